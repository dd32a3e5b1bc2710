"""A limit never vanishes or changes its meaning unless somebody says so."""

from dataclasses import replace

import pytest

from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.journal import read_session
from nirapp.records.request import CalibrationRequest
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.station import Station
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.lab import Lab
from nirapp.tasks.load import load
from nirapp.tasks.lots.certificate import certify
from nirapp.tasks.lots.decision import Limits, require_plausible
from nirapp.tasks.lots.products import define_product

WHO = Actor.named("Li")
TARGETS = {
    "plain": Target("moisture"),
    "dry": Target("moisture", "%", basis="dry"),
    "headed": Target("moisture (% d.b.)", "% d.b."),
    "grams": Target("moisture", "g/kg"),
}
BOTH = {"moisture": "18:22", "sugar": "40:"}


@pytest.fixture(scope="module")
def others(fruit_file, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("others"), load(fruit_file)
    column = rows.references[rows.with_target("moisture")[1]]
    for name, target in TARGETS.items():
        request = CalibrationRequest((), target.property, "snv+pls")
        stated = replace(rows, references={target: column}, headings={})
        calibrate(request, rows=stated)[0].save(folder / f"{name}.h5")
    return {name: folder / f"{name}.h5" for name in TARGETS}


@pytest.fixture
def revise(run, calibration_file, sugar_file):
    """Return the status of a revision, and the limits as they are stored after it."""

    def revised(*options):
        status = run("product", "G", *options).status
        return status, {r["property"]: f"{r['low']}:{r['high']}" for r in run("products").rows}

    calibrations = ("--calibration", calibration_file, "--calibration", sugar_file)
    limits = ("--limit", "moisture=:22", "--limit", "Water=18:", "--limit", "sugar=40:")
    assert revised(*calibrations, *limits) == (0, BOTH)
    return revised


def test_one_new_calibration_without_a_unit_leaves_every_limit(revise, others):
    assert revise("--calibration", others["plain"]) == (0, BOTH)


def test_a_property_goes_only_when_it_is_removed(revise):
    assert revise("--remove", "sugr") == (2, BOTH)
    assert revise("--remove", "sugar", "--limit", "sugar=41:") == (2, BOTH)
    assert revise("--remove", "sugar", "--remove", "moisture") == (2, BOTH)
    assert revise("--remove", "Sugar") == (0, {"moisture": "18:22"})


def test_a_side_goes_only_when_it_is_none(revise):
    assert revise("--limit", "moisture=:") == (0, BOTH)
    assert revise("--limit", "moisture=:23", "--limit", "moisture=:24") == (2, BOTH)
    assert revise("--limit", "moisture=19:")[1]["moisture"] == "19:22"
    assert revise("--limit", "moisture=:none")[1]["moisture"] == "19:"


@pytest.mark.parametrize("other", ["dry", "grams"])
def test_another_basis_or_unit_needs_both_limits_again(revise, others, other):
    swap = ("--calibration", others[other])
    assert revise(*swap) == (2, BOTH)
    assert revise(*swap, "--limit", "moisture=19:") == (2, BOTH)
    assert revise(*swap, "--limit", "moisture=18:22") == (0, BOTH)
    assert revise("--calibration", others["plain"]) == (2, BOTH)


def test_the_whole_list_can_drop_a_property_but_not_carry_limits_over(revise, others, calibration):
    for name in ("dry", "headed"):
        swapped = Calibration.load(others[name])
        with pytest.raises(InputError, match="were set for"):
            define_product(Lab(), WHO, "G", [swapped], {swapped.target.property: Limits(18, 22)})
    define_product(Lab(), WHO, "G", [calibration], {"moisture": Limits(high=22)})
    assert revise() == (0, {"moisture": ":22"})


@pytest.mark.parametrize(("other", "stay"), [("plain", True), ("dry", False), ("grams", False)])
def test_the_bench_keeps_limits_only_on_one_scale(others, calibration_file, other, stay):
    station = Station(Lab(), Choices(limits=Limits(high=22), limit_property="moisture"))
    station.use_calibration(WHO, calibration_file)
    assert station.choices.limits == Limits(high=22)
    restarted = Station(Lab(), station.choices)
    notes = restarted.use_calibration(WHO, others[other])
    assert bool(restarted.choices.limits) == stay
    assert [note.code for note in notes] == ([] if stay else ["limits_cleared"])


def test_a_fraction_is_not_taken_for_a_percentage(revise, calibration, fruit_file):
    assert revise("--limit", "moisture=0.26:") == (2, BOTH)
    for honest in (Limits(0, 40), Limits(5, 35), Limits(1, 100)):
        require_plausible(honest, calibration)
    lot = (read_session(fruit_file), "sim-lot-01", calibration, Limits(0.26))
    with pytest.raises(InputError, match="enter 26"):
        certify(*lot)
    assert certify(*lot, rule=1).judgement.limits.low == 0.26  # as a dispute file is verified


def test_the_quick_question_names_its_property(run, sugar_file, fruit_file):
    facts = run("lot", sugar_file, fruit_file, "--lot", "sim-lot-01", "--json").json
    assert (facts["property"], facts["unit"]) == ("sugar", "%")
