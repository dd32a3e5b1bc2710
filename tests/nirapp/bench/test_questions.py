"""Mishaps that would give a wrong reading that looks right."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.gates import rates
from nirapp.records.history import Kind
from nirapp.tasks.bench.devices import SimulatedOperator
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.lots.decision import Limits, judge
from tests.support.bench import WHO


def refusal(action):
    with pytest.raises(Refused) as caught:
        action()
    return caught.value


def new_reference(rig):
    rig.bench.retake(Step.DARK)
    rig.standards()


def test_each_mishap_is_caught_and_good_fruit_are_not_stopped(tmp_path, calibration):
    found = rates(tmp_path, calibration, fruit=100, trials=10)
    assert found.pop("good fruit stopped") == 0
    assert found.pop("a tile that is 5 % damp") in (0, 1)  # it lies near the limit
    assert set(found.values()) == {1}


def test_a_damp_tile_is_refused_at_first_use_by_the_calibrations_own(make_rig, calibration):
    rig = make_rig(calibration)
    rig.mock.faults.tile_dampness = 0.1
    assert "Clean the tile" in str(refusal(rig.standards))
    assert rig.bench.step == Step.REFERENCE
    rig.mock.show(0.85)  # an even dimming
    rig.advance()
    assert rig.bench.step == Step.POINT


@pytest.mark.parametrize("has_own_tile", [True, False])
def test_dampness_that_creeps_is_caught_too(make_rig, calibration, has_own_tile):
    if not has_own_tile:
        calibration = replace(calibration, inputs=replace(calibration.inputs, tile=np.empty(0)))
    rig = make_rig(calibration)

    def creep():
        for rig.mock.faults.tile_dampness in np.arange(0, 0.1, 0.005):
            new_reference(rig)

    assert refusal(creep).code == "tile_changed"


def test_the_instruments_history_outlives_the_session_and_a_real_change_is_recorded(make_rig):
    make_rig().standards()
    rig = make_rig()
    rig.mock.faults.tile_dampness = 0.02
    rig.standards()
    rig.mock.faults.tile_dampness = 0.08
    refusal(lambda: new_reference(rig))
    rig.bench.answer(WHO, yes=True)
    assert rig.bench.step == Step.POINT
    assert [one.details["who"] for one in rig.lab.history.entries(Kind.CHANGE, "mock")] == ["Li"]
    new_reference(rig)


def test_a_calibration_that_is_loaded_later_checks_the_reference(rig, calibration):
    rig.mock.faults.tile_dampness = 0.1
    rig.standards()
    rig.bench.configure(rig.bench.settings, [calibration], 3)
    assert (rig.bench.step, rig.bench.state.notice.code) == (Step.REFERENCE, "tile_changed")


def test_one_press_too_many_never_averages_two_fruit(make_rig, calibration):
    rig = make_rig(calibration)
    rig.standards()
    rig.fruit()
    rig.advance()
    jujube = replace(rig.orchard.pick(), skin_moisture=25)
    rig.point(jujube)
    assert refusal(lambda: rig.point(jujube)).code == "mixed_fruit_found"
    assert refusal(rig.advance).code == "mixed_fruit_found"  # Space is no answer
    rig.bench.answer(WHO, yes=False)
    assert rig.bench.state.done == (False, True, True)
    assert rig.point(jujube).fruit.flag == ""


def test_a_fruit_left_in_place_is_asked_about_and_counts_once(make_rig, calibration):
    rig = make_rig(calibration)
    rig.standards()
    rig.mock.show_fruit(rig.orchard.pick())
    results = [[rig.advance() for _ in range(3)][-1].result]  # its own points may be all alike
    for _ in range(4):
        assert "the same fruit" in str(refusal(lambda: [rig.advance() for _ in range(3)]))
        results.append(rig.bench.answer(WHO, yes=None).result)
    assert [result.verdict for result in results] == ["ok"] + ["caution"] * 4
    assert judge(results, calibration, Limits(high=40)).decision.code == "more"


@pytest.mark.parametrize(("moves", "lot"), [(True, "B"), (False, "A")])
def test_a_lot_that_changes_halfway_is_asked_about(rig, moves, lot):
    rig.standards()
    jujube, rig.bench.details = rig.orchard.pick(), Details(lot="A")
    rig.point(jujube), rig.point(jujube)
    rig.bench.details = Details(lot="B")
    assert refusal(lambda: rig.point(jujube)).code == "lot_changed"
    rig.bench.answer(WHO, moves)
    assert rig.point(jujube).fruit.lot == lot
    assert rig.fruit().fruit.lot == "B"


def test_the_terminal_refuses_a_damp_tile_and_cautions_a_repeated_fruit(
    run, tmp_path, calibration_file, monkeypatch
):
    measure = ("measure", tmp_path / "s.h5", "--device", "mock", "--calibration", calibration_file)
    run(*measure, "--seed", 1)
    assert run(*measure, "--seed", 1).rows[0]["verdict"] == "caution"
    prepare = SimulatedOperator.prepare

    def with_a_damp_tile(operator, *step):
        operator._mock.faults.tile_dampness = 0.1
        prepare(operator, *step)

    monkeypatch.setattr(SimulatedOperator, "prepare", with_a_damp_tile)
    refused = run(*measure)
    assert (refused.status, refused.out, "Clean the tile" in refused.err) == (3, "", True)
    assert [run(*measure, *more).status for more in (["--new-tile"], [])] == [0, 0]


def test_two_dry_weights_seconds_apart_need_a_notebook(run, tmp_path):
    run("measure", session := tmp_path / "s.h5", "--device", "mock")
    oven = ("oven", session, "--dish", 1)
    run(*oven, "--sample", 1, "--empty", 20, "--wet", 30)
    run(*oven, "--dry", 27.5)
    again = run(*oven, "--dry", 27.5)
    assert (again.status, "--notebook" in again.err) == (2, True)
    assert "25.00 % moisture" in run(*oven, "--dry", 27.5, "--notebook").err
