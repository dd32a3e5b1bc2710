import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nirapp.records.calibration import Calibration
from tests.support.commands import write_table
from tests.support.spectra import mixtures

X, Y = mixtures(40, 30)
AXIS = 1000 + 10 * np.arange(30)
IDS = [f"s{number}" for number in range(40)]


@pytest.fixture
def table(tmp_path):
    def write(axis=AXIS, spectra=X, name="table.csv", **columns):
        return write_table(tmp_path / name, axis, spectra, **{"sample": IDS, "fat": Y} | columns)

    return write


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.h5"


@pytest.fixture
def calibrate(run, model):
    def command(data, *options, target="fat"):
        return run(
            "calibrate",
            data,
            "--target",
            target,
            "-o",
            model,
            "--json",
            "--recipe",
            "snv+pls",
            *options,
        )

    return command


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({}, ["--target", "protein"], "no column 'protein'"),
        ({"fat": [""] * 40}, [], "is empty"),
        ({"fat": [5] * 40}, [], "the same fat"),
        ({"fat": [f"high {n}" for n in range(40)]}, [], "s0 has 'high 0'"),
        ({"spectra": X[:6]}, [], "at least 10 samples"),
        ({"spectra": X[:11]}, [], "Too few"),
        ({"spectra": np.vstack([X[:39], np.ones(30)])}, [], "s39 is flat"),
        ({"spectra": np.vstack([X[:39], np.r_[X[0, 1:], np.nan]])}, [], "s39 has a missing"),
        ({"sample": IDS[:20] * 2}, [], "--where"),
        ({"fat_method": ["a", "b"] * 20}, [], "never pooled"),
        ({}, ["--where", "fat=-3"], "No row"),
        ({}, ["--test", "lots"], "not a way"),
        ({}, ["--recipe", "snv+magic"], "not a recipe step"),
        ({}, ["--exclude", "nobody=why"], "no sample nobody"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(calibrate, table, tmp_path, changes, options, words):
    data = table(**changes)
    outcome = calibrate(data, *options)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert words in outcome.err
    assert list(tmp_path.iterdir()) == [data]


def test_data_is_never_overwritten(run, table, fruit_copy):
    for path in (table(), fruit_copy):
        before = path.read_bytes()
        assert run("calibrate", path, "--target", "fat", "-o", path).status == 2
        assert run("export", path, "-o", path).status == 2
        assert run("simulate", path).status == 2
        assert path.read_bytes() == before


def test_blank_targets_are_counted_and_exclusions_recorded(calibrate, table, model):
    facts = calibrate(
        table(fat=["", "NA", *Y[2:]]), "--exclude", "s5=dropped", "--test", "none"
    ).json
    assert [facts[f"n_{n}"] for n in ("skipped", "excluded", "calibration", "test")] == [
        2,
        1,
        37,
        0,
    ]
    assert facts["rmsep"] is None
    assert Calibration.load(model).samples.reason[3] == "dropped"


@pytest.mark.parametrize(
    ("column", "cells", "split"),
    [
        ("Lot", [f"L{n // 5}" for n in range(40)], "lots"),
        ("date", [f"{n // 5 + 9}/3/2026 10:{n:02}" for n in range(40)], "days"),
        ("lot", [f"L{n // 10}" for n in range(40)], "spxy"),
    ],
)
def test_lots_and_days_stay_whole(calibrate, table, model, column, cells, split):
    assert calibrate(table(**{column: cells})).json["split"] == split
    folds = Calibration.load(model).samples.fold.reshape(8, 5)
    assert (np.ptp(folds, axis=1).max() == 0) == (split != "spxy")


def test_test_samples_take_no_part(calibrate, table, model):
    sets, predictors = ["cal"] * 30 + ["test"] * 10, []
    for shift in (0, 1):
        changed = np.r_[np.zeros(30), np.full(10, shift)]
        calibrate(
            table(spectra=X + changed[:, None] * AXIS, fat=Y + changed, set=sets),
            "--test",
            "set=test",
        )
        predictors.append(Calibration.load(model).predictor)
    assert_array_equal(*(predictor.assess(X).predicted for predictor in predictors))
    assert_array_equal(*(predictor.assess(X).distance for predictor in predictors))
    assert predictors[0].half_width == predictors[1].half_width


def test_wavelengths_are_matched_by_value(calibrate, run, table, model):
    calibrate(table())
    expected = run("predict", model, table()).numbers("predicted")
    shuffled = table(np.r_[AXIS[::-1] + 0.005, 700], np.c_[X[:, ::-1], Y])
    assert_array_equal(run("predict", model, shuffled).numbers("predicted"), expected)
    outcome = run("predict", model, table(AXIS + 0.5))
    assert (outcome.status, outcome.out) == (2, "")
    assert "another wavelength axis" in outcome.err


def test_verdicts(calibrate, run, table, model):
    calibrate(table(), "--test", "none")
    low, high, middle = X[Y.argmin()], X[Y.argmax()], X[np.argsort(Y)[20]]
    spectra = [middle, np.ones(30), np.r_[np.nan, middle[1:]], middle[::-1], low, high]
    rows = run("predict", model, table(spectra=spectra, sample="abcdee", fat=[""] * 6)).rows
    assert [row["verdict"] for row in rows] == ["ok", "rejected", "rejected", "rejected", "caution"]
    assert [row["predicted"] == "" for row in rows] == [False, True, True, False, False]
    assert "disagree" in rows[-1]["reason"]


def test_a_session_and_its_export_give_the_same_calibration(calibrate, run, fruit_file, tmp_path):
    run("export", fruit_file, "-o", tmp_path / "fruit.csv")
    direct = calibrate(fruit_file, target="moisture").json
    exported = calibrate(tmp_path / "fruit.csv", target="MOISTURE").json
    for name in ("rmsep", "simulated", "method", "boxcar", "n_wavelengths", "quantity", "split"):
        assert direct[name] == exported[name]
    assert direct["simulated"]
    assert 900 < direct["axis_first"] < 960


def test_the_same_seed_gives_the_same_calibration_on_any_number_of_threads(fruit_file, tmp_path):
    results = []
    for threads in "14":
        path = tmp_path / f"{threads}.h5"
        names = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
        command = ["calibrate", fruit_file, "--target", "moisture", "-o", path]
        command += ["--recipe", "snv+spa+ga-elm(generations=10)"]
        environment = os.environ | dict.fromkeys(names, threads)
        subprocess.run([sys.executable, "-m", "nirapp", *command], env=environment, check=True)
        results.append(Calibration.load(path).samples)
    assert_array_equal(results[0].predicted, results[1].predicted)
    assert_array_equal(results[0].cross_validated, results[1].cross_validated)


def test_tecator_accuracy_and_predict_reproduces_it(run, shared, model):
    data, errors = shared / "data/tecator/data.csv", []
    for seed in range(5):
        options = ["--test", "set=test", "-o", model, "--seed", seed, "--json"]
        errors.append(run("calibrate", data, "--target", "moisture", *options).json["rmsep"])
    assert np.median(errors) <= 0.85
    assert max(errors) <= 0.95
    rows = csv.DictReader(data.read_text().splitlines())
    reference = [float(row["moisture"]) for row in rows if row["set"] == "test"]
    predicted = run("predict", model, data, "--where", "set=test").numbers("predicted")
    assert_allclose(np.sqrt(np.mean((predicted - reference) ** 2)), errors[-1], rtol=1e-7)


def test_replicates_are_averaged_and_instruments_are_not(calibrate, run, shared, model):
    data = shared / "data/sugarcane_micronir1700/data.csv"
    facts = calibrate(data, target="total_sugar").json
    assert facts["n_calibration"] + facts["n_test"] + facts["n_skipped"] == 60
    assert len(run("predict", model, data).rows) == 60
    mixed = calibrate(shared / "data/corn/data.csv", target="moisture")
    assert "differ in instrument" in mixed.err
    assert "--where" in mixed.err


def test_suspects_are_listed_and_kept(calibrate, table):
    outcome = calibrate(table(fat=np.r_[Y[0] + 9, Y[1:]]), "--test", "none")
    assert "suspect: s0: Its reference value may be wrong" in outcome.err
    assert outcome.json["n_calibration"] == 40


def test_auto_says_what_carries_its_weight_and_survives_its_file(calibrate, run, table, model):
    outcome = calibrate(table(), "--recipe", "auto", "--test", "kennard-stone")
    assert "What carries the weight" in outcome.err
    stored = Calibration.load(model).samples.predicted
    assert_allclose(run("predict", model, table()).numbers("predicted"), stored, rtol=1e-8)


def test_a_replaced_calibration_is_kept(run, fruit_file, calibration_file, tmp_path):
    output = Path(shutil.copy(calibration_file, tmp_path))
    outcome = run("calibrate", fruit_file, "--target", "moisture", "--recipe", "pls", "-o", output)
    kept = re.search(r"is kept as (.+)\.", outcome.err)[1]
    assert run("info", kept, "--json").json == run("info", calibration_file, "--json").json


def test_the_report_names_a_rejected_test_sample(run, tmp_path, pdf_text):
    X, y = mixtures(50, 30)
    X[-1] = X[-1, ::-1]
    columns = {"sample": [f"s{n}" for n in range(50)], "fat": y, "part": "a" * 40 + "b" * 10}
    table = write_table(tmp_path / "t.csv", 1000 + 10 * np.arange(30), X, **columns)
    options = ["--recipe", "pls", "--test", "part=b", "--report", tmp_path / "r.pdf"]
    run("calibrate", table, "--target", "fat", "-o", tmp_path / "m.h5", *options)
    report = pdf_text(tmp_path / "r.pdf")
    assert re.search(r"Test samples rejected +s49\.", report)
    made = Calibration.load(tmp_path / "m.h5")
    inside = np.sum(abs(made.samples.predicted - y)[40:] <= made.predictor.half_width)
    assert re.search(rf"within it +{inside} of 10", report)
