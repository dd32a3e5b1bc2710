from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from instrument.acquisition import Settings
from instrument.mock import MockSpectrometer
from instrument.spectrometer import InstrumentError
from nirapp.messages import DiskError, InputError
from nirapp.records.labels import following
from nirapp.records.rows import Fruit, Point, Result, Standard
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.predict import predict
from tests.support.bench import WHO


def refusal(rig):
    with pytest.raises(Refused) as caught:
        rig.advance()
    return caught.value.code


@pytest.mark.parametrize("options", [{}, {"pixels": 512}, {"pixels": 128, "cooled": False}])
def test_a_fruit_is_the_mean_reflectance_of_its_points(make_rig, options):
    rig = make_rig(**options)
    rig.standards()
    for share in (0.3, 0.35, 0.4):
        rig.mock.show(share)
        measured = rig.advance()
    session = rig.session.snapshot()
    (spectrum,) = session_dataset(session).averaged().values
    assert_allclose(spectrum[(session.axis > 1000) & (session.axis < 2300)], 0.35, atol=0.002)
    assert measured.fruit.simulated
    assert measured.result is None


def test_the_stored_result_is_near_the_truth_and_is_what_predict_gives(make_rig, calibration):
    rig = make_rig(calibration)
    rig.standards()
    jujubes = [rig.orchard.pick() for _ in range(30)]
    for jujube in jujubes:
        rig.fruit(jujube)
    session = rig.session.snapshot()
    stored = session[Result]["predicted"]
    assert_allclose(stored, predict(calibration, session_dataset(session)).predicted, rtol=1e-9)
    assert np.sqrt(np.mean((stored - [jujube.moisture for jujube in jujubes]) ** 2)) < 1.1
    assert set(session[Result]["checksum"]) == {calibration.checksum}
    assert len(session[Standard]) == 2


def test_good_fruit_pass_every_gate(rig):
    for _ in range(15):
        rig.orchard.next_lot()
        rig.bench.retake(Step.DARK)
        rig.standards()
        assert all(rig.fruit() for _ in range(20))


@pytest.mark.parametrize(
    ("steps", "scene", "code"),
    [
        (0, 1.0, "light_in_dark"),
        (0, 0.05, "light_in_dark"),
        (0, 5.0, "saturated_dark"),
        (1, 0.0, "lamp_off"),
        (1, 1.4, "saturated"),
        (2, 1.4, "saturated"),
        (2, 1.0, "white_tile"),
        (2, 0.006, "empty_stage"),
        (2, 0.0, "empty_stage"),
    ],
)
def test_the_wrong_thing_in_the_beam_is_refused(rig, steps, scene, code):
    [lambda: None, rig.dark, rig.standards][steps]()
    before = rig.bench.state
    rig.mock.show(scene)
    assert refusal(rig) == code
    assert (rig.bench.step, rig.bench.state.done) == (before.step, before.done)


def test_a_faint_leak_is_caught_once_something_reads_darker(rig):
    rig.mock.show(0.02)
    rig.advance()
    rig.mock.block_light()
    assert refusal(rig) == "dark_had_light"
    assert rig.bench.step == Step.DARK


def test_a_fruit_left_in_place_of_the_tile_is_refused(rig):
    rig.standards()
    rig.bench.retake(Step.REFERENCE)
    rig.mock.show_fruit(rig.orchard.pick())
    assert refusal(rig) == "not_the_tile"


def test_a_first_reference_taken_on_a_fruit_is_noticed_at_the_fruit(rig):
    rig.dark()
    jujube = rig.orchard.pick()
    rig.mock.show_fruit(jujube)
    rig.advance()
    rig.mock.show_white_tile()
    assert refusal(rig) == "brighter_than_tile"
    assert rig.bench.step == Step.REFERENCE


def test_a_fruit_that_moves_is_refused(rig):
    rig.standards()
    rig.mock.show(0.4)
    still = list(rig.mock.scans(17))
    rig.mock.show(0.2)
    moved = still + list(rig.mock.scans(17))
    rig.mock.scans = lambda count: iter(moved)
    assert refusal(rig) == "unsteady"


def test_a_settling_lamp_is_waited_for(rig):
    rig.mock.faults.lamp_settling_s = 60
    rig.dark()
    rig.mock.show_white_tile()
    assert refusal(rig) == "lamp_settling"
    rig.now += 300
    rig.advance()
    assert rig.bench.step == Step.POINT


def test_a_settling_cooler_is_waited_for(rig):
    rig.mock.faults.cooler_settling_s = 30
    assert refusal(rig) == "cooler_settling"
    rig.now += 300
    rig.dark()
    assert rig.bench.step == Step.REFERENCE


def test_old_standards_are_retaken_without_losing_the_points(rig):
    rig.standards()
    jujube = rig.orchard.pick()
    rig.point(jujube)
    rig.now += 31 * 60
    assert refusal(rig) == "old_dark"
    rig.standards()
    rig.point(jujube)
    assert rig.point(jujube)
    assert len(set(rig.session.snapshot()[Point]["dark"])) == 2


def test_a_detector_that_warmed_needs_a_new_dark(rig):
    rig.standards()
    rig.mock.temperature = lambda: -17.0
    assert refusal(rig) == "detector_drifted"


def test_other_settings_need_new_standards_but_another_boxcar_does_not(rig):
    rig.standards()
    rig.bench.configure(Settings(boxcar=1), [], 3)
    assert rig.bench.step == Step.POINT
    rig.bench.configure(Settings(12), [], 3)
    assert (rig.bench.step, rig.bench.state.notice.code) == (Step.DARK, "other_settings")


@pytest.mark.parametrize("repeats", [False, True])
def test_an_odd_point_is_retaken_and_flagged_only_if_it_repeats(make_rig, calibration, repeats):
    rig = make_rig(calibration)
    rig.standards()
    jujube = rig.orchard.pick()
    blemish = np.linspace(0.2, 0.6, 256)
    rig.point(jujube)
    rig.mock.show(blemish)
    rig.advance()
    rig.mock.show_fruit(jujube)
    assert refusal(rig) == "odd_point"
    assert rig.bench.state.point == 2
    rig.mock.show(blemish) if repeats else rig.mock.show_fruit(jujube)
    measured = rig.advance()
    assert measured.fruit.flag == ("points_disagree" if repeats else "")
    assert (measured.result.verdict == "ok") != repeats


def test_ids_count_up_and_are_never_used_twice(rig):
    rig.standards()
    rig.bench.details = Details(sample="A009")
    assert [rig.fruit().fruit.sample for _ in range(2)] == ["A009", "A010"]
    rig.bench.details = Details(sample="a009")
    assert refusal(rig) == "id_taken"
    assert [following(label) for label in ("", "x", "7b", "枣99")] == ["1", "x-2", "8b", "枣100"]


def test_redo_and_undo(rig):
    rig.standards()
    rig.point(rig.orchard.pick())
    rig.bench.redo_point()
    assert rig.bench.state.point == 1
    rig.fruit()
    rig.bench.ledger.undo(WHO)
    assert rig.fruit().fruit.sample == "1"
    session = rig.session.snapshot()
    assert list(session[Fruit]["excluded"]) == ["undone at the bench", ""]
    assert len(session_dataset(session)) == 3


def test_the_number_of_points_can_be_set(rig):
    rig.bench.configure(Settings(), [], 5)
    rig.standards()
    rig.fruit()
    assert list(rig.session.snapshot()[Point]["number"]) == [1, 2, 3, 4, 5]


def test_points_survive_an_unplugging(rig):
    rig.standards()
    jujube = rig.orchard.pick()
    rig.point(jujube)
    rig.mock.faults.unplug_after_scans = 0
    with pytest.raises(InstrumentError):
        rig.point(jujube)
    rig.mock = MockSpectrometer(2)
    rig.bench.connect(Device(rig.mock))
    rig.standards()
    assert rig.bench.state.point == 2


def test_a_fruit_that_could_not_be_stored_is_kept_for_another_try(rig, monkeypatch):
    def fail(rows):
        raise DiskError("not_stored", "Disk full.")

    rig.standards()
    with monkeypatch.context() as patch:
        patch.setattr(rig.session, "append", fail)
        with pytest.raises(DiskError):
            rig.fruit()
    assert rig.bench.step == Step.STORE
    assert rig.advance().fruit.sample == "1"
    assert len(rig.session.snapshot()[Standard]) == 2


def test_a_calibrations_settings_rule(make_rig, calibration):
    rig = make_rig(calibration)
    rig.bench.configure(Settings(5, 4, 0), [calibration], 3)
    assert rig.bench.settings == Settings(18, 32, 3)
    with pytest.raises(Refused, match="calibration decides"):
        rig.bench.retake(Step.EXPOSURE)


def test_a_simulated_calibration_is_refused_on_a_real_instrument(make_rig, calibration):
    rig = make_rig(calibration)
    rig.mock.info = replace(rig.mock.info, simulated=False)
    with pytest.raises(InputError, match="simulated data"):
        rig.bench.connect(Device(rig.mock))


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        (Details(temperature=35), "other_temperature"),
        (Details(variety="Jun"), "other_variety"),
        (Details(temperature=21, variety="hami"), ""),
    ],
)
def test_unseen_conditions_are_flagged(make_rig, calibration, details, reason):
    seen = replace(calibration.facts, temperatures=(18, 24), varieties=("Hami",))
    rig = make_rig(replace(calibration, facts=seen))
    rig.standards()
    rig.bench.details = details
    assert rig.fruit().result.reason == reason


def test_the_next_id_cannot_take_over_the_fruit_under_way(rig):
    rig.standards()
    jujube = rig.orchard.pick()
    rig.bench.details = Details(sample="J6")
    rig.point(jujube)
    rig.bench.details = Details(sample="J7")
    with pytest.raises(Refused, match="begun as J6"):
        rig.point(jujube)
    rig.bench.details = Details()
    assert [rig.point(jujube) for _ in range(2)][-1].fruit.sample == "J6"
