import numpy as np
import pytest

from nirapp.messages import InputError
from nirapp.records.dishes import dishes, rejected_without_value
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.oven import weighing
from nirapp.tasks.oven.coverage import WantedRange
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.worklist import find_dish, worklist
from tests.support.bench import WHO

STUDY, VACUUM = METHODS.values()


@pytest.fixture
def bench(rig):
    rig.standards()
    for _ in range(3):
        rig.fruit()
    return rig


def put_in(rig, samples, name, grams, method):
    weighing.put_in(rig.lab, WHO, rig.session.path, weighing.WetDish(name, samples, *grams, method))


def listed(rig, **options):
    return dishes(rig.session.snapshot(), rig.session.path, **options)


def dry(rig, name, *weights):
    for grams in weights:
        dish = find_dish(listed(rig), name)
        weighed = weighing.weigh_dry(
            rig.lab, WHO, dish, grams, WantedRange(18, 32), from_notebook=True
        )
    return weighed.answer.code


def fruit(rig):
    return session_dataset(rig.session.snapshot()).averaged()


def test_the_study_stops_at_two_milligrams(bench):
    put_in(bench, ["1"], "7", (20, 30), STUDY)
    assert dry(bench, "7", 27.6) == dry(bench, "7", 27.505, 27.502) == "dry_again"
    assert not fruit(bench).has("moisture")
    assert dry(bench, "7", 27.5) == "dried"
    assert fruit(bench).numbers("moisture")[0] == 25
    assert [target.method for target in fruit(bench).references] == [STUDY.name]


def test_duplicates_are_averaged_and_a_group_shares_its_value(bench):
    for dish, samples, grams in (("a", ["1"], 7.4), ("b", ["1"], 7.6), ("c", ["2", "3"], 8)):
        put_in(bench, samples, dish, (0, 10), VACUUM)
        dry(bench, dish, grams)
    assert fruit(bench).numbers("moisture") == pytest.approx([25, 20, 20])
    alone, second, third = fruit(bench).column("moisture_group")
    assert not alone
    assert second == third != ""


def test_two_methods_are_never_pooled(bench):
    put_in(bench, ["1"], "a", (0, 10), VACUUM)
    put_in(bench, ["2"], "b", (0, 10), STUDY)
    dry(bench, "a", 8)
    dry(bench, "b", 7, 7)
    with pytest.raises(InputError, match=r"several ways.*vacuum.*105"):
        fruit(bench).numbers("moisture")


def test_a_weighing_can_be_taken_back(bench):
    put_in(bench, ["1"], "a", (0, 10), VACUUM)
    dry(bench, "a", 5)
    weighing.take_back(bench.lab, WHO, *listed(bench, finished=True))
    dry(bench, "a", 7.5)
    assert fruit(bench).numbers("moisture")[0] == 25


@pytest.mark.parametrize(
    ("mistake", "code"),
    [
        (lambda bench: put_in(bench, ["9"], "b", (1, 2), STUDY), "unknown_fruit"),
        (lambda bench: put_in(bench, ["2"], "A", (1, 2), STUDY), "dish_in_use"),
        (lambda bench: put_in(bench, ["2"], "b", (30, 20), STUDY), "bad_wet_weight"),
        (lambda bench: dry(bench, "a", 31), "bad_dry_weight"),
        (lambda bench: dry(bench, "a", 7.5), "bad_dry_weight"),
        (lambda bench: dry(bench, "a", 27, 28), "regained"),
        (lambda bench: dry(bench, "z", 27), "unknown_dish"),
    ],
)
def test_impossible_entries_are_refused(bench, mistake, code):
    put_in(bench, ["1"], "a", (20, 30), STUDY)
    with pytest.raises(InputError) as caught:
        mistake(bench)
    assert caught.value.code == code


def test_rejected_fruit_are_stored_and_offered_until_they_are_weighed(make_rig, calibration):
    rig = make_rig(calibration)
    rig.standards()
    rig.mock.show(np.linspace(0.2, 0.6, 256))
    assert [rig.advance() for _ in range(3)][-1].result.verdict == "rejected"
    assert rejected_without_value(rig.session.snapshot()) == ["1"]
    put_in(rig, ["1"], "a", (0, 9), STUDY)
    assert not rejected_without_value(rig.session.snapshot())


def test_the_ranges_still_lacking():
    values = np.repeat([21.0, 23, 27, 40], [10, 12, 10, 1])
    assert WantedRange(18, 30).lacking(values) == [(18, 20), (24, 26), (28, 30)]


def test_a_slipped_decimal_mark_gives_no_value(bench):
    put_in(bench, ["1"], "7", (20.5, 300.12), VACUUM)
    with pytest.raises(InputError, match=r"97\.4 % moisture"):
        dry(bench, "7", 27.7)


def test_the_dish_of_an_undone_fruit_does_not_count(bench):
    for name in ("2", "3"):
        put_in(bench, [name], name, (0, 10), VACUUM)
        dry(bench, name, 10 - int(name))
    bench.bench.ledger.undo(WHO)
    done = listed(bench, finished=True)
    assert [dish.is_used for dish in done] == [True, False]
    assert list(worklist(bench.lab).values) == [20]


def test_a_dish_that_was_weighed_elsewhere_meanwhile_is_not_weighed_blindly(bench):
    put_in(bench, ["1"], "a", (0, 10), VACUUM)
    (stale,) = listed(bench)
    dry(bench, "a", 7.5)
    with pytest.raises(InputError, match="changed meanwhile"):
        weighing.weigh_dry(bench.lab, WHO, stale, 7.0, WantedRange(18, 32))
