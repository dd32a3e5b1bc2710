"""No alarm goes missing, however the calibration was built and whatever happens afterwards."""

import csv
import io
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import nirapp
from instrument.acquisition import Settings
from instrument.mock import MockSpectrometer, Orchard
from nirapp.records.rows import Fruit
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.devices import Device, SimulatedOperator
from nirapp.tasks.bench.station import Station
from nirapp.tasks.lab import Lab
from nirapp.tasks.maintain.instrument_check import InstrumentCheck
from nirapp.tasks.review.corrections import Corrections
from tests.support.bench import WHO
from tests.support.commands import write_table


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch, fruit_file, calibration_file):
    monkeypatch.chdir(tmp_path)
    shutil.copy(fruit_file, "fruit.h5")
    shutil.copy(calibration_file, "model.h5")


@pytest.fixture
def measure(run):
    def measure_fruit(session, *options, count=3):
        return run(
            "measure", session, "--device", "mock", "--seed", 1, "--fruit", count, *options
        ).rows

    return measure_fruit


@pytest.fixture
def give_values(run):
    def give(session, rows, error, *options):
        values = [float(row["predicted"]) - error for row in rows]
        write_table(
            "oven.csv", [], [[]] * len(rows), sample=[r["sample"] for r in rows], moisture=values
        )
        outcome = run("import", session, "--references", "oven.csv", *options)
        assert outcome.status == 0, outcome.err
        return outcome

    return give


@pytest.fixture
def chart(run):
    def charted(*arguments, calibration="model.h5"):
        outcome = run("monitor", calibration, *arguments)
        assert outcome.status in (0, 1), outcome.err
        errors = [round(float(row["error"]), 3) for row in csv.DictReader(io.StringIO(outcome.out))]
        return errors, bool(outcome.status)

    return charted


def test_a_quantity_stated_at_the_bench_holds_everywhere(
    run, measure, give_values, chart, monkeypatch
):
    fruit = nirapp.read("fruit.h5").averaged().with_variables(slice(20, -20))
    write_table("t.csv", fruit.axis, -np.log10(fruit.values), moisture=fruit.numbers("moisture"))
    run("calibrate", "t.csv", "--target", "moisture", "--recipe", "snv+pls", "-o", "model.h5")
    rows = measure("s.h5", "--calibration", "model.h5", "--given", "absorbance")
    at_the_bench = [float(row["predicted"]) for row in rows]
    give_values("s.h5", rows, 12)
    assert chart() == ([12] * 3, True)
    assert run("predict", "model.h5", "s.h5").numbers("predicted") == pytest.approx(at_the_bench)
    assert nirapp.predict("model.h5", "s.h5").predicted == pytest.approx(at_the_bench)
    assert run("validate", "model.h5", "s.h5", "--json").json["bias"] == pytest.approx(12)
    parent, child, *_ = run("calibrations").rows
    assert (child["parent"], child["adjustment"]) == (parent["id"], "stated as absorbance")

    monkeypatch.setenv("NIRAPP_HOME", "elsewhere")
    assert "--given" in run("predict", "model.h5", "s.h5").err
    told = run("predict", "model.h5", "s.h5", "--given", "absorbance")
    assert told.numbers("predicted") == pytest.approx(at_the_bench)


def test_a_calibration_on_one_of_two_methods_is_charted_and_validated(
    run, measure, give_values, chart
):
    fruit = nirapp.read("fruit.h5").averaged()
    give_values(
        "fruit.h5",
        [{"sample": s, "predicted": 50} for s in fruit.samples],
        0,
        "--method",
        "Karl Fischer",
    )
    target = "moisture [%; simulated oven; whole fruit, wet basis]"
    options = ("--target", target, "--recipe", "snv+pls", "-o", "model.h5", "--json")
    assert run("calibrate", "fruit.h5", *options).json["target"] == "moisture"
    rows = measure("s.h5", "--calibration", "model.h5")
    assert (
        "not on the control chart" in give_values("s.h5", rows, 1, "--method", "Karl Fischer").err
    )
    give_values("s.h5", rows, 8, "--method", "simulated oven")
    assert chart() == ([8] * 3, True)
    assert run("validate", "model.h5", "s.h5", "--json").json["bias"] == pytest.approx(8)


def test_only_an_acknowledgement_ends_an_alarm(run, measure, give_values, chart):
    measure("s.h5")
    shutil.copy("s.h5", "backup.h5")
    rows = run("predict", "model.h5", "s.h5").rows
    give_values("s.h5", rows[:2], 9)
    assert chart("s.h5") == ([9, 9], True)
    run("oven", "s.h5", "--sample", 3, "--dish", 1, "--empty", 20, "--wet", 30)
    run("oven", "s.h5", "--dish", 1, "--dry", 27.5)
    assert chart() == chart("backup.h5") == ([9, 9], True)

    ids = Lab().read(Path("s.h5"))[Fruit]["id"]
    Corrections(Lab(), WHO, Path("s.h5")).toggle_fruit(ids[:2], "mixed up")
    assert chart() == ([], True)
    assert chart("--acknowledge", "the dishes were swapped") == ([], False)


def test_an_older_copy_does_not_bring_back_a_corrected_value(measure, give_values, chart):
    give_values("s.h5", measure("s.h5", "--calibration", "model.h5"), 0.5)
    shutil.copy("s.h5", "backup.h5")
    Corrections(Lab(), WHO, Path("s.h5")).toggle_fruit(
        Lab().read(Path("s.h5"))[Fruit]["id"][:1], "dropped"
    )
    assert chart("backup.h5") == ([0.5, 0.5], False)


def test_an_added_session_stays_on_the_chart_as_its_values_come_in(
    run, measure, give_values, chart
):
    measure("s.h5")
    assert chart("s.h5") == ([], False)
    give_values("s.h5", run("predict", "model.h5", "s.h5").rows, 9)
    assert chart() == ([9] * 3, True)


def test_an_acknowledgement_does_not_cover_later_fruit_of_the_lot(measure, give_values, chart):
    rows = measure("s.h5", "--calibration", "model.h5", "--lot", "L1")
    give_values("s.h5", rows[:1], 4)
    assert chart("--acknowledge", "one odd dish") == ([4], False)
    give_values("s.h5", rows[1:], 10)
    assert chart() == ([8], True)


def test_a_fruit_undone_at_the_bench_leaves_the_chart(measure, give_values, chart, tmp_path):
    give_values("s.h5", measure("s.h5", "--calibration", "model.h5"), 0.5)
    station = Station(Lab(), Choices())
    station.open_session(tmp_path / "s.h5")
    station.undo(WHO)
    assert chart() == ([0.5, 0.5], False)
    station.close()


def test_a_chart_that_cannot_be_updated_is_reported(measure, give_values, private_home):
    rows = measure("s.h5", "--calibration", "model.h5")
    (private_home / "history.sqlite").write_text("damaged" * 100)
    assert "stored, but not on the control chart" in give_values("s.h5", rows, 9).err


def test_a_new_lamp_resets_only_its_own_instruments_baseline(run):
    def earlier_checks(serial):
        mock = MockSpectrometer(1)
        mock.info = replace(mock.info, serial=serial)
        device = Device(mock, SimulatedOperator(mock, Orchard(1)))
        routine = InstrumentCheck(Lab(), WHO, device, Settings(scans=2))
        return [routine.advance() for _ in range(3)][-1].earlier

    assert [earlier_checks(serial) for serial in ("mock", "NQ2")] == [0, 0]
    assert "for the instrument mock" in run("monitor", "model.h5", "--mark", "lamp").err
    assert [earlier_checks(serial) for serial in ("mock", "NQ2")] == [0, 1]
    run("monitor", "model.h5", "--mark", "lamp", "--device", "NQ2")
    assert [earlier_checks(serial) for serial in ("mock", "NQ2")] == [1, 0]
    assert "--device mock|NQ2" in run("monitor", "model.h5", "--mark", "tile").err
