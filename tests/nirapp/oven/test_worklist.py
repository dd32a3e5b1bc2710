import numpy as np
import pytest

from nirapp.messages import InputError
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.oven import worklist as oven
from nirapp.tasks.oven.coverage import coverage, finished_values, lacking

STUDY, VACUUM = oven.METHODS.values()


@pytest.fixture
def writer(rig):
    rig.standards()
    for _ in range(3):
        rig.fruit()
    return rig.writer


def dry(writer, name, *weights):
    for grams in weights:
        dish = oven.find_dish(oven.dishes(writer.snapshot(), writer.path), name)
        answer = oven.weigh_dry(writer, dish, grams)
    return answer.code


def fruit(writer):
    return session_dataset(writer.snapshot()).averaged()


def test_the_study_stops_at_two_milligrams(writer):
    oven.put_in(writer, ["1"], "7", (20, 30), STUDY)
    assert dry(writer, "7", 27.6) == dry(writer, "7", 27.505, 27.502) == "dry_again"
    assert not fruit(writer).find("moisture")
    assert dry(writer, "7", 27.5) == "dried"
    assert fruit(writer).numbers("moisture")[0] == 25
    assert fruit(writer).distinct("moisture_method") == [STUDY.name]


def test_duplicates_are_averaged_and_a_group_shares_its_value(writer):
    for dish, samples, grams in (("a", ["1"], 7.4), ("b", ["1"], 7.6), ("c", ["2", "3"], 8)):
        oven.put_in(writer, samples, dish, (0, 10), VACUUM)
        dry(writer, dish, grams)
    assert fruit(writer).numbers("moisture") == pytest.approx([25, 20, 20])
    alone, second, third = fruit(writer).column("moisture_group")
    assert not alone
    assert second == third != ""


def test_two_methods_are_never_pooled(writer):
    oven.put_in(writer, ["1"], "a", (0, 10), VACUUM)
    oven.put_in(writer, ["2"], "b", (0, 10), STUDY)
    dry(writer, "a", 8)
    dry(writer, "b", 7, 7)
    with pytest.raises(InputError, match=r"several ways.*vacuum.*105"):
        fruit(writer).numbers("moisture")


def test_a_weighing_can_be_taken_back(writer):
    oven.put_in(writer, ["1"], "a", (0, 10), VACUUM)
    dry(writer, "a", 5)
    oven.take_back(writer, *oven.dishes(writer.snapshot(), writer.path, finished=True))
    dry(writer, "a", 7.5)
    assert fruit(writer).numbers("moisture")[0] == 25


@pytest.mark.parametrize(
    ("mistake", "code"),
    [
        (lambda writer: oven.put_in(writer, ["9"], "b", (1, 2), STUDY), "unknown_fruit"),
        (lambda writer: oven.put_in(writer, ["2"], "A", (1, 2), STUDY), "dish_in_use"),
        (lambda writer: oven.put_in(writer, ["2"], "b", (30, 20), STUDY), "bad_wet_weight"),
        (lambda writer: dry(writer, "a", 31), "bad_dry_weight"),
        (lambda writer: dry(writer, "a", 7.5), "bad_dry_weight"),
        (lambda writer: dry(writer, "a", 27, 28), "regained"),
        (lambda writer: dry(writer, "z", 27), "unknown_dish"),
    ],
)
def test_impossible_entries_are_refused(writer, mistake, code):
    oven.put_in(writer, ["1"], "a", (20, 30), STUDY)
    with pytest.raises(InputError) as caught:
        mistake(writer)
    assert caught.value.code == code


def test_rejected_fruit_are_stored_and_offered_until_they_are_weighed(make_rig, calibration):
    rig = make_rig(calibration)
    rig.standards()
    rig.mock.show(np.linspace(0.2, 0.6, 256))
    assert [rig.bench.advance() for _ in range(3)][-1].result.verdict == "rejected"
    assert oven.rejected_without_value(rig.writer.snapshot()) == ["1"]
    oven.put_in(rig.writer, ["1"], "a", (0, 9), STUDY)
    assert not oven.rejected_without_value(rig.writer.snapshot())


def test_the_ranges_still_lacking():
    edges, counts = coverage(np.repeat([21.0, 23, 27, 40], [10, 12, 10, 1]), 18, 30)
    assert lacking(edges, counts, 18, 30) == [(18, 20), (24, 26), (28, 30)]


def test_a_slipped_decimal_mark_gives_no_value(writer):
    oven.put_in(writer, ["1"], "7", (20.5, 300.12), VACUUM)
    with pytest.raises(InputError, match=r"97\.4 % moisture"):
        dry(writer, "7", 27.7)


def test_the_dish_of_an_undone_fruit_does_not_count(rig, writer):
    for name in ("2", "3"):
        oven.put_in(writer, [name], name, (0, 10), VACUUM)
        dry(writer, name, 10 - int(name))
    rig.bench.ledger.undo("")
    done = oven.dishes(writer.snapshot(), writer.path, finished=True)
    assert [dish.is_used for dish in done] == [True, False]
    assert list(finished_values(writer.snapshot())) == [20]
