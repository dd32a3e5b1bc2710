"""Whatever release 0.1.0 stored opens whole, and gives the numbers that it gave then."""

import contextlib
import csv
import io
import json
import shutil
import sqlite3
import zipfile
from dataclasses import asdict
from pathlib import Path

import h5py
import pytest

from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.history import History
from nirapp.records.journal import read_session
from nirapp.records.register import Register
from nirapp.records.session import Session
from nirapp.records.session_writer import SessionWriter
from nirapp.tasks.lots import decision
from nirapp.tasks.workspace import Workspace

FILES = Path(__file__).parents[2] / "format1"
EXPECTED = json.loads((FILES / "expected.json").read_text())
COMPANION_FIGURES = (
    "willmott_d",
    "confidence_c",
    "nrmse",
    "linear_rmsecv",
    "linear_rmsep",
    "predictors",
)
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


def migrated(tables):
    """Say what format 2 holds differently: a batch is the lot, and certificates name their rule."""
    fruit, events = dict(tables["fruit"]), dict(tables["events"])
    if all(fruit["details"]):
        fruit["lot"] = [json.loads(details)["batch"] for details in fruit["details"]]
        fruit["details"] = ['{"farm": "north"}'] * len(fruit["lot"])
    events["details"] = [
        details.removesuffix("}") + ', "rule": 1}' if kind == "certificate" else details
        for kind, details in zip(events["kind"], events["details"], strict=True)
    ]
    return tables | {"fruit": fruit, "events": events}


def assert_same_tables(session, expected):
    for table, columns in migrated(expected).items():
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
    info = expected["info"] | ({"target": "sugar"} if name == "one-method" else {})
    if not info["predictors"]:
        info = {key: value for key, value in info.items() if key not in COMPANION_FIGURES}
    assert_same_facts(run("info", f"{name}.h5", "--json").json, info)
    facts, stored = Calibration.load(f"{name}.h5").facts, expected["facts"]
    assert list(map(list, facts.suspects)) == stored["suspects"]
    assert list(facts.varieties) == stored["varieties"]
    assert list(facts.temperatures or ()) == stored.get("temperatures", [])


@pytest.mark.parametrize("name", EXPECTED["calibrations"])
def test_a_calibration_is_copied_as_its_bytes(tmp_path, monkeypatch, name):
    monkeypatch.setenv("NIRAPP_HOME", str(tmp_path / "new"))
    calibration = Calibration.load(f"{name}.h5")
    calibration.save("copy.h5")
    copies = (Path("copy.h5"), History(tmp_path / "new").path_of(calibration.id))
    assert {copy.read_bytes() for copy in copies} == {Path(f"{name}.h5").read_bytes()}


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
    history = History(installation / "home")
    for kind, entries in EXPECTED["entries"].items():
        renamed = json.loads(json.dumps(entries).replace('"era"', '"last_change"'))
        assert [asdict(entry) for entry in history.entries(kind)] == renamed
    assert run("check", "--device", "mock", "--json").json["n_earlier"] == 1


def test_an_old_pls_tells_its_components(run):
    (curve,) = (
        p.series[0] for p in Calibration.load("pls.h5").plots if p.title == "PLS components"
    )
    found = [run("info", name, "--json").json["components"] for name in ("pls.h5", "svm.h5")]
    assert found == [curve.x[curve.y.argmin()], None]


def test_the_preferences_come_back():
    preferences = json.loads(json.dumps(asdict(Workspace().preferences)))
    assert_same_facts(preferences, EXPECTED["preferences"])


def test_an_old_dispute_file_is_verified_by_its_own_rule(run, monkeypatch):
    def stricter(results, calibration, limits):
        return decision.first_rule(results, calibration, decision.Limits(high=1))

    monkeypatch.setitem(decision.RULES, 1000, stricter)
    monkeypatch.setattr(decision, "CURRENT_RULE", 1000)
    lot = run("lot", "moisture.h5", "session.h5", "--lot", "L7", "--max", 32, "--json").json
    assert (lot["rule"], lot["decision"]) == (1000, "fail")
    facts = run("info", "dispute.zip", "--json").json
    assert (facts["rule"], facts["decision"], facts["reproduced"]) == (1, "pass", True)


def test_an_old_session_and_calibration_go_on_working(run):
    run("oven", "session.h5", "--dish", 3, "--dry", 27.5)
    chart = run("monitor", "moisture.h5")
    assert [row["fruit"] for row in csv.DictReader(io.StringIO(chart.out))] == ["4", "1"]
    measure = ("--device", "mock", "--calibration", "moisture.h5")
    assert [row["sample"] for row in run("measure", "crashed.h5", *measure).rows] == ["4"]
    options = ("--target", "Moisture (%)", "--recipe", "pls", "-o", "new.h5", "--json")
    assert run("calibrate", "imported.h5", *options).json["split"] == "lots"


def set_user_version(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def test_every_newer_format_is_refused_by_name_and_left_alone(run):
    with h5py.File("session.h5", "r+") as file:
        file.attrs["format_version"] = 99
    set_user_version("crashed.h5.journal")
    set_user_version("home/history.sqlite")
    with zipfile.ZipFile("newer.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format_version": 99}')
    for command in ("info session.h5", "info crashed.h5", "info newer.zip", "calibrations"):
        outcome = run(*command.split())
        assert (outcome.status, "newer nirapp (format 99)" in outcome.err) == (2, True), command

    Path("home/preferences.json").write_text(newer := '{"format_version": 99, "lot": "L1"}')
    workspace = Workspace()
    workspace.prefer(lot="L2")
    assert isinstance(workspace.take_problem(), InputError)
    assert Path("home/preferences.json").read_text() == newer


@pytest.mark.parametrize("interrupted_in", ["", "add_sessions", "set", "take_in"])
def test_an_installation_becomes_a_lab(run, monkeypatch, interrupted_in):
    def interrupt(*_):
        raise KeyboardInterrupt

    session = Path("session.h5").read_bytes()
    if interrupted_in:
        with monkeypatch.context() as patched:
            patched.setattr(Register, interrupted_in, interrupt)
            assert run("lots").status == 130
    (lot,) = run("lots", "--lot", "L7").rows
    assert (lot["certificate"], lot["property"]) == ("42302211-002", "moisture")
    assert "is on record" in run("certificate", "42302211-001", "-o", "old.pdf").err
    assert [Path(row["session"]).name for row in run("sessions").rows] == ["session.h5"]
    assert len(run("calibrations").rows) == len(list(Path("home/calibrations").iterdir()))
    assert Path("session.h5").read_bytes() == session
