"""Honest mistakes with new samples neither flatten a calibration nor let it pass."""

from datetime import datetime, timedelta

import numpy as np
import pytest

import nirapp
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.lab import Lab
from nirapp.tasks.oven.coverage import WantedRange
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.weighing import WetDish, put_in, weigh_dry
from nirapp.tasks.oven.worklist import worklist
from tests.support.commands import write_table


@pytest.fixture(scope="module")
def harvest(tmp_path_factory):
    simulate(path := tmp_path_factory.mktemp("harvest") / "new.h5", 63, seed=8)
    return nirapp.read(path).averaged()


@pytest.fixture
def read_as(harvest, calibration):
    return nirapp.predict(calibration, harvest).predicted


@pytest.fixture
def table(harvest, tmp_path):
    def write(rows=slice(None), **columns):
        spectra = harvest.values[rows]
        columns = {"sample": [f"n{n}" for n in range(len(spectra))]} | columns
        return write_table(tmp_path / "new.csv", harvest.axis, spectra, **columns)

    return write


def noise(count, sd=0.3):
    return np.random.default_rng(0).normal(0, sd, count)


def test_one_composite_value_for_each_lot_is_asked_about(run, table, read_as, calibration_file):
    lots = np.arange(63) // 21
    means = [round(read_as[lots == lot].mean(), 1) for lot in lots]
    path = table(lot=[f"L{lot}" for lot in lots], moisture=means)
    words = ("adjust", calibration_file, path, "-o", path.with_suffix(".h5"))
    assert "--replicates average|separate" in run(*words).err
    assert "has 3." in run(*words, "--replicates", "average").err
    forced = run(*words, "--replicates", "separate", "--method", "slope", "--json")
    assert forced.json["predicts_nothing"]


def test_fruit_that_shared_a_dish_are_one_sample(run, tmp_path, calibration):
    session, lab, who = tmp_path / "s.h5", Lab(), Actor.named()
    run("measure", session, "--device", "mock", "--seed", 3, "--fruit", 18)
    predicted = nirapp.predict(calibration, session).predicted.reshape(6, 3).mean(axis=1)
    for dish, mean in enumerate(predicted):
        ids = [str(3 * dish + n) for n in (1, 2, 3)]
        put_in(lab, who, session, WetDish(str(dish), ids, 20, 30, METHODS["vacuum-70c"]))
        (pending,) = worklist(lab, 0).pending
        weigh_dry(lab, who, pending, 30 - (mean + 2) / 10, WantedRange(15, 35), from_notebook=True)
    calibration.save(model := tmp_path / "m.h5")
    run("monitor", model, session, "--same-method")
    adjusted = nirapp.adjust(calibration, session, method="bias")
    assert adjusted.reference == pytest.approx(predicted + 2)
    assert adjusted.errors["bias"] < 0.25


def test_a_narrow_harvest_does_not_flatten_the_slope(table, read_as, calibration, harvest):
    rows = np.argsort(read_as)[20:44]
    values = (
        read_as[rows].mean() + 2 + noise(24, 0.4) + 0.3 * (read_as[rows] - read_as[rows].mean())
    )
    adjusted = nirapp.adjust(calibration, table(rows, moisture=values))
    assert "slope" not in adjusted.errors
    after = nirapp.predict(adjusted.calibration, harvest).predicted
    assert np.polyfit(read_as, after, 1)[0] > 0.85


def test_the_sheet_of_another_season_gives_a_version_that_passes_nothing(
    table, read_as, calibration
):
    adjusted = nirapp.adjust(calibration, table(moisture=np.roll(read_as, 17)))
    assert adjusted.summary.code == "adjusted_to_nothing"
    assert adjusted.calibration.facts.predicts_nothing


def test_a_typing_mistake_is_named_and_the_settings_stay(table, read_as, calibration):
    values = read_as + 1 + noise(63)
    values[7] -= 10
    adjusted = nirapp.adjust(calibration, table(moisture=values), method="bias")
    assert [note.values["sample"] for note in adjusted.notes if note.code == "suspect"] == ["n7"]
    assert adjusted.calibration.inputs.integration_ms == calibration.inputs.integration_ms


def test_seven_fruit_of_three_points_cannot_pass(table, read_as, calibration):
    rows = np.arange(7).repeat(3)
    ids = [f"F{row}_{number % 3 + 1}" for number, row in enumerate(rows)]
    path = table(rows, sample=ids, moisture=(read_as[:7] + noise(7, 0.1))[rows])
    found = nirapp.validate(calibration, path)
    assert (found.next_step.code, found.notes[-1].code) == ("too_few", "counted_once")
    assert nirapp.validate(calibration, path, replicates="average").facts["n"] == 7


def test_lots_that_disagree_do_not_excuse_a_bias(table, read_as, calibration, harvest):
    lots, reach = np.arange(63) // 21, nirapp.predict(calibration, harvest).half_widths
    values = read_as + reach * np.array([0.8, 1.15, 0.35])[lots] + noise(63, 0.1)
    found = nirapp.validate(calibration, table(lot=[f"L{n}" for n in lots], moisture=values))
    assert found.tests["bias"].passed
    assert (found.next_step.code, found.raises_alarm) == ("outside", True)


def test_days_are_lots_in_a_validation_too(table, read_as, calibration):
    days = np.arange(63) // 21
    values = read_as + np.array([0.5, -0.1, 0.4])[days] + noise(63)
    times = [(datetime(2026, 10, 1, 9) + timedelta(days=int(day))).isoformat() for day in days]
    by_day = nirapp.validate(calibration, table(time=times, moisture=values))
    by_lot = nirapp.validate(calibration, table(lot=[f"L{n}" for n in days], moisture=values))
    assert (by_day.passed, by_day.tests["bias"]) == (True, by_lot.tests["bias"])


def test_folds_by_a_tins_number_do_not_narrow_a_lots_interval(table, harvest):
    tins = [f"T{n % 21}" for n in range(63)]
    path = table(lot=harvest.info.lot, tin=tins, moisture=harvest.numbers("moisture"))
    model = nirapp.calibrate(path, "moisture", recipe="snv+pls", folds="tin", test="none")
    assert model.shared_error.sd > 0.9 * model.secv[0]


def test_points_are_not_imported_as_fruit_unasked(run, table, tmp_path):
    ids = [f"F{n // 3}_{n % 3 + 1}" for n in range(6)]
    words = ("import", tmp_path / "s.h5", table(slice(6), sample=ids), "--lot", "L1")
    assert "--replicates average|separate" in run(*words).err
    assert "6 spectra of 2 samples" in run(*words, "--replicates", "average").err


def test_a_harvest_of_three_lots_is_judged_on_lots_left_out(table, read_as, calibration):
    lots = np.arange(63) // 21
    values = read_as + np.array([2.0, -1.5, 0.5])[lots] + noise(63)
    path = table(lot=[f"L{n}" for n in lots], moisture=values)
    adjusted = nirapp.adjust(calibration, path, method="refit")
    assert adjusted.calibration.facts.folds_by == "lots"
    assert min(adjusted.errors["refit"], 1.4 * adjusted.calibration.shared_error.sd) > 1.4


def test_a_harvest_of_one_lot_may_be_off_by_itself(table, read_as, calibration):
    path = table(lot=["L1"] * 63, moisture=read_as + 2 + noise(63))
    shared = nirapp.adjust(calibration, path, method="bias").calibration.shared_error
    assert shared.sd == pytest.approx(2**0.5 * calibration.shared_error.sd)
