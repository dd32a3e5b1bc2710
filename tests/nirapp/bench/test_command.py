import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.commands import Outcome
from tests.support.standin import JUJUBE, NM, driver_processes

QUICK = ("--integration-ms", "10", "--scans", "4", "--boxcar", "0")


def measure(path, operate, *options):
    """Answer each prompt after `operate(step, prompts so far)` has set the stage."""
    command = [sys.executable, "-m", "nirapp", "measure", path, *options]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    said, prompts = [], []
    with subprocess.Popen(command, text=True, **pipes) as process:
        for line in process.stderr:
            said.append(line)
            if line.startswith(("dark:", "reference:", "point ", "exposure:")):
                prompts.append(line.partition(":")[0])
                operate(prompts[-1], len(prompts))
                print(file=process.stdin, flush=True)
        return Outcome(process.wait(), process.stdout.read(), "".join(said)), prompts


def spectrum(row):
    return np.array([float(cell) for name, cell in row.items() if name[0].isdigit()])


@pytest.mark.parametrize("stale", ["0", "2"])
def test_a_fruit_through_the_real_driver(standin, run, tmp_path, monkeypatch, stale):
    monkeypatch.setenv("NIRQ_STALE", stale)
    path = tmp_path / "real.h5"
    outcome, prompts = measure(path, lambda step, _: standin.show_for(step), *QUICK, "--lot", "L1")
    assert prompts == ["dark", "reference", "point 1/3", "point 2/3", "point 3/3"]
    assert [row["sample"] for row in outcome.rows] == ["1"]
    (row,) = run("export", path).rows
    assert (row["simulated"], row["quantity"], row["lot"]) == ("false", "reflectance", "L1")
    assert_allclose(spectrum(row), JUJUBE, atol=0.003)
    assert run("measure", path, "--device", "mock").status == 2


def test_a_zero_polynomial_gives_finite_results_and_a_note(standin, run, tmp_path, monkeypatch):
    monkeypatch.setenv("NIRQ_SLOT6", "0")
    outcome, _ = measure(tmp_path / "s.h5", lambda step, _: standin.show_for(step), *QUICK)
    assert "note: The nonlinearity correction" in outcome.err
    assert_allclose(spectrum(run("export", tmp_path / "s.h5").rows[0]), JUJUBE, atol=0.003)


def test_a_refused_step_is_asked_again(standin, tmp_path):
    def operate(step, count):
        standin.show_for("reference" if count in (1, 4) else step)

    outcome, prompts = measure(tmp_path / "s.h5", operate, *QUICK)
    assert prompts[:5] == ["dark", "dark", "reference", "point 1/3", "point 1/3"]
    assert len(outcome.rows) == 1


def test_automatic_exposure(standin, run, tmp_path):
    measure(
        tmp_path / "s.h5", lambda step, _: standin.show_for(step), "--auto-exposure", "--scans", "2"
    )
    assert run("export", tmp_path / "s.h5").rows[0]["integration_ms"] == "21"


def test_unplugging_ends_with_status_3_and_keeps_what_was_confirmed(standin, run, tmp_path):
    def operate(step, count):
        standin.show(0, "unplug") if count == 7 else standin.show_for(step)

    outcome, _ = measure(tmp_path / "s.h5", operate, *QUICK, "--fruit", "3")
    assert (outcome.status, outcome.out.count("\n")) == (3, 2)
    assert "USB cable" in outcome.err
    assert run("info", tmp_path / "s.h5", "--json").json["n_fruit"] == 1


def test_without_an_instrument_the_mock_is_not_used(standin, run, tmp_path):
    assert run("devices").rows[0]["serial"] == "NQ25A0001"
    standin.show(0, "unplug")
    assert run("measure", tmp_path / "s.h5").status == 3
    assert not (tmp_path / "s.h5").exists()
    assert not driver_processes()


def test_the_mock_appends_and_predicts(run, tmp_path, calibration_file):
    path, options = tmp_path / "s.h5", ("--device", "mock", "--calibration", calibration_file)
    rows = run("measure", path, *options, "--fruit", 2).rows + run("measure", path, *options).rows
    predicted = run("predict", calibration_file, path)
    assert [row["sample"] for row in rows] == ["1", "2", "3"]
    assert list(rows[0]) == ["sample", "predicted", "lower", "upper", "verdict", "reason"]
    assert_allclose([float(row["predicted"]) for row in rows], predicted.numbers("predicted"))
    assert "simulated" in predicted.err
    assert len(spectrum(run("export", path).rows[0])) == len(NM)


@pytest.mark.parametrize("milliseconds", ["0", "0.5", "18.5"])
def test_a_bad_integration_time_is_bad_input(run, tmp_path, milliseconds):
    outcome = run(
        "measure", tmp_path / "s.h5", "--device", "mock", "--integration-ms", milliseconds
    )
    assert outcome.status == 2
    assert "whole number of milliseconds from 1" in outcome.err
    assert not list(tmp_path.iterdir())


def test_settings_that_contradict_the_calibration_are_refused(run, tmp_path, calibration_file):
    options = ("--device", "mock", "--calibration", calibration_file, "--scans", "4")
    assert "--scans 32" in run("measure", tmp_path / "s.h5", *options).err


def test_the_oven_list_spans_sessions(run, tmp_path):
    paths = [tmp_path / "monday.h5", tmp_path / "tuesday.h5"]
    for dish, path in enumerate(paths):
        run("measure", path, "--device", "mock")
        run("oven", path, "--sample", "1", "--dish", dish, "--empty", 20, "--wet", 30)
    assert [row["session"] for row in run("oven", *paths).rows] == ["monday.h5", "tuesday.h5"]
    run("oven", *paths, "--dish", 1, "--dry", 27.501)
    assert len(run("oven", *paths, "--dish", 1, "--dry", 27.5, "--notebook").rows) == 1
    assert run("export", paths[1]).numbers("moisture") == [25]


def test_a_dish_number_in_two_sessions_is_never_guessed(run, tmp_path):
    paths = [tmp_path / "monday.h5", tmp_path / "tuesday.h5"]
    for path in paths:
        run("measure", path, "--device", "mock")
        run("oven", path, "--sample", "1", "--dish", 1, "--empty", 20, "--wet", 30)
    assert "More than one dish" in run("oven", *paths, "--dish", 1, "--dry", 27.5).err


def test_the_first_reference_is_compared_with_the_sessions_last(standin, tmp_path):
    def fruit_for_tile(step, count):
        standin.show_for("point" if count == 2 else step)

    measure(tmp_path / "s.h5", lambda step, _: standin.show_for(step), *QUICK)
    outcome, _ = measure(tmp_path / "s.h5", fruit_for_tile, *QUICK)
    assert "in place of the white tile" in outcome.err


def test_a_far_off_dry_weight_is_warned_of_and_an_id_in_two_sessions_refused(run, tmp_path):
    paths = [tmp_path / "monday.h5", tmp_path / "tuesday.h5"]
    for count, path in enumerate(paths, start=1):
        run("measure", path, "--device", "mock", "--fruit", count)
    wet = ("--dish", 1, "--empty", 20, "--wet", 30)
    assert "More than one session" in run("oven", *paths, "--sample", 1, *wet).err
    assert run("oven", *paths, "--sample", 2, *wet).rows[0]["session"] == "tuesday.h5"
    assert "far from the wanted range" in run("oven", *paths, "--dish", 1, "--dry", 22.75).err
