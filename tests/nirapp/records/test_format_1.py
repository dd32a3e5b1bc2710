"""Whatever release 0.1.0 stored opens whole, and gives the numbers that it gave then."""

import csv
import io
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import h5py
import pytest

from nirapp.records.history import Library
from nirapp.records.journal import SessionWriter, read_session
from nirapp.records.session import Session
from nirapp.tasks.workspace import Workspace

FILES = Path(__file__).parents[2] / "format1"
EXPECTED = json.loads((FILES / "expected.json").read_text())
STORED_KINDS = {
    *("chain", "columns", "snv", "msc", "unit_length", "filter", "residual", "banded", "steps"),
    *("blend", "kernel", "linear", "network", "screen", "predictor", "list"),
    *("plot", "series", "listing"),
}


@pytest.fixture(autouse=True)
def installation(private_home, tmp_path, monkeypatch):
    folder = shutil.copytree(FILES, tmp_path / "0.1.0")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("NIRAPP_HOME", str(folder / "home"))
    return folder


def with_numbers(row):
    numeric = ("predicted", "lower", "upper", "error", "sd")
    return {name: float(cell) if cell and name in numeric else cell for name, cell in row.items()}


def assert_same_facts(facts, expected):
    """A later release may say more, but nothing less or different."""
    assert {name: facts[name] for name in expected} == {
        name: pytest.approx(value, rel=1e-7) if isinstance(value, float) else value
        for name, value in expected.items()
    }


def assert_same_rows(rows, expected):
    for row, wanted in zip(rows, expected, strict=True):
        assert_same_facts(with_numbers(row), with_numbers(wanted))


def assert_same_tables(session, expected):
    for table, columns in expected.items():
        for column, wanted in columns.items():
            cells = session.tables[table][column]
            found = cells.sum(axis=1) if cells.ndim == 2 else cells
            assert found.tolist() == pytest.approx(wanted, nan_ok=True), f"{table}.{column}"


def test_the_calibrations_hold_every_stored_kind():
    kinds = set()
    for name in EXPECTED["calibrations"]:
        with h5py.File(f"{name}.h5") as file:
            file.visititems(lambda _, item: kinds.add(item.attrs.get("kind", b"list").decode()))
    assert kinds == STORED_KINDS


@pytest.mark.parametrize("name", EXPECTED["calibrations"])
def test_a_calibration_gives_the_same_predictions_intervals_and_verdicts(run, name):
    expected = EXPECTED["calibrations"][name]
    assert_same_rows(run("predict", f"{name}.h5", expected["data"]).rows, expected["predicted"])
    assert_same_facts(run("info", f"{name}.h5", "--json").json, expected["info"])


@pytest.mark.parametrize("name", EXPECTED["sessions"])
def test_a_session_opens_whole_and_stays_so_when_written_again(name):
    path = Path(f"{name}.h5")
    assert_same_tables(read_session(path), EXPECTED["sessions"][name])
    with SessionWriter(path) as writer:
        writer.rewrite(lambda session: (session, None))
    assert_same_tables(Session.from_file(path), EXPECTED["sessions"][name])


def test_the_crashed_session_needs_its_journal():
    assert len(Session.from_file(Path("crashed.h5")).tables["fruit"]) == 1
    assert len(read_session(Path("crashed.h5")).tables["fruit"]) == 3


@pytest.mark.parametrize("name", EXPECTED["disputes"])
def test_a_dispute_file_is_reproduced(run, name):
    facts = run("info", f"{name}.zip", "--json").json
    assert facts["reproduced"]
    assert_same_facts(facts, EXPECTED["disputes"][name])


def test_the_history_keeps_its_chart_versions_and_checks(run, installation):
    chart = run("monitor", "moisture.h5")
    assert chart.status == 1
    assert_same_rows(csv.DictReader(io.StringIO(chart.out)), EXPECTED["chart"])
    listed = [row | {"file": Path(row["file"]).name} for row in run("calibrations").rows]
    assert listed == EXPECTED["listed"]
    history = Library(installation / "home")
    for kind, entries in EXPECTED["entries"].items():
        assert [asdict(entry) for entry in history.entries(kind)] == entries
    assert run("check", "--device", "mock", "--json").json["n_earlier"] == 1


def test_the_preferences_come_back():
    preferences = json.loads(json.dumps(asdict(Workspace().preferences)))
    assert_same_facts(preferences, EXPECTED["preferences"])
