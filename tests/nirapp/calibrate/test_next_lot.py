"""What a calibration says of lots that it has not seen, and of samples unlike its own."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nirapp
from nirapp.records.calibration import Role
from nirapp.records.session_dataset import session_dataset
from nirapp.reports.calibration import grade_text
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.calibrate.trust import findings
from nirapp.tasks.load.importing import as_session
from nirapp.tasks.lots.decision import Limits, judge
from nirapp.tasks.review.browse import Review
from tests.support.commands import write_table

AXIS = np.arange(1000, 2000, 20)
BANDS = np.exp(-(((AXIS - np.array([[1200], [1450], [1800]])) / 70) ** 2))


def harvest(sizes, seed=0, lot_sd=0.0, heading="lot"):
    """The samples of one lot share an error that no spectrum shows."""
    random, lots = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    contents = random.normal(size=(len(lots), 3))
    X = 0.5 + AXIS / 5000 + contents @ BANDS / 50 + random.normal(0, 0.001, (len(lots), 50))
    y = 25 + 3 * contents[:, 1] + random.normal(0, lot_sd, len(sizes))[lots]
    columns = {heading: [f"L{lot}" for lot in lots]} if heading else {}
    noise = random.normal(0, 0.3, len(y))
    return nirapp.Dataset.from_arrays(X, AXIS, quantity="absorbance", moisture=y + noise, **columns)


def built(data, **options):
    return nirapp.calibrate(data, "moisture", **{"recipe": "pls", "test": "none"} | options)


def codes(model):
    return [finding.code for finding in findings(model)]


@pytest.mark.parametrize(
    ("heading", "options"), [("batch", {}), ("day", {}), ("year", {"folds": "year"})]
)
def test_lots_count_from_two(heading, options):
    model = built(harvest([40, 40], lot_sd=2, heading=heading), test="", **options)
    own = model.samples.own
    assert len(set(zip(model.samples.lot[own], model.samples.fold[own], strict=True))) == 2
    assert (model.facts.split, codes(model)) == ("spxy", ["lot_errors", "more_lots"])
    assert model.facts.folds_by == {"batch": "lots", "day": "days"}.get(heading, heading)
    assert model.shared_error.is_known


def test_a_number_of_folds_ignores_lots():
    data = harvest([12, 12])
    assert len(set(built(data, folds=3).samples.fold)) == 3
    assert len(set(built(data, folds="loo").samples.fold)) == 24
    with pytest.raises(nirapp.InputError, match="from 2 to 24"):
        built(data, folds=1)


@pytest.mark.parametrize("count", [3, 10])
def test_intervals_hold_the_next_lots(count):
    covered, means = [], []
    for seed in range(8):
        model = built(harvest([120 // count] * count, seed, lot_sd=0.6))
        new = harvest([8] * 25, 100 + seed, lot_sd=0.6)
        found = nirapp.predict(model, new)
        errors = found.predicted - new.numbers("moisture")
        covered += list(abs(errors) <= found.half_widths)
        means += list(abs(errors.reshape(25, 8).mean(axis=1)) <= 2.3 * model.shared_error.sd)
    assert 0.9 < np.mean(covered) < 0.995
    assert np.mean(means) > 0.9


def test_one_known_lot_is_said_and_allowed_for():
    unnamed, single = built(harvest([80], heading="")), built(harvest([80]))
    assert (codes(unnamed)[0], codes(single)) == ("no_lots", ["one_lot", "more_lots"])
    assert single.predictor.half_width > 1.25 * unnamed.predictor.half_width
    new = harvest([1000], seed=1)
    found = nirapp.predict(unnamed, new)
    assert 0.9 < np.mean(abs(found.predicted - new.numbers("moisture")) <= found.half_widths) < 0.99


def test_an_unfamiliar_spectrum_has_a_wider_interval_and_so_has_its_lot():
    model, new = built(harvest([30] * 3)), harvest([20], seed=1)
    odd = replace(new, values=new.values + 0.002 * np.exp(-(((AXIS - 1400) / 30) ** 2)))
    usual, unusual = nirapp.predict(model, new), nirapp.predict(model, odd)
    assert unusual.half_widths.mean() > 1.02 * usual.half_widths.mean()
    lots = [
        judge([one.result(row) for row in range(20)], model, Limits()) for one in (usual, unusual)
    ]
    assert lots[1].shared.sd > lots[0].shared.sd


def test_one_point_has_a_wider_interval_than_three(calibration, fruit_file):
    rows = session_dataset(simulated_session(10, seed=3))
    from_means = built(nirapp.read(fruit_file).averaged(), recipe="snv+pls")
    for model in (calibration, from_means):
        three = nirapp.predict(model, rows).half_widths
        assert (
            nirapp.predict(model, rows.take(np.arange(0, 30, 3))).half_widths > 1.1 * three
        ).all()
        exported = replace(rows.averaged(), tile=None)
        assert_allclose(nirapp.predict(model, exported).half_widths, three)


def test_one_gross_outlier_does_not_blunt_the_screen():
    data, new = harvest([60], heading=""), harvest([25], seed=1)
    data.values[3, 25:] += 0.05
    model = built(data, recipe="snv+pls")
    other = replace(new, values=new.values + 0.02 * (AXIS >= 1500))
    assert set(nirapp.predict(model, other).verdicts) == {"rejected"}
    assert np.sum(nirapp.predict(model, new).verdicts == "rejected") <= 1


def test_corn_with_an_outlier_still_rejects_another_instrument(shared):
    m5, mp5 = (
        nirapp.read(shared / "data/corn/data.csv", where=f"instrument={n}") for n in ("m5", "mp5")
    )
    known = m5.take(np.arange(55))
    known.values[3, 300:] += 0.05
    found = nirapp.predict(built(known, recipe="snv+pls"), mp5.take(np.arange(55, 80)))
    assert set(found.verdicts) == {"rejected"}


def test_rows_in_percent_are_suspects():
    data = harvest([60], heading="")
    data.values[:5] *= 100
    odd = {one.sample for one in built(data).facts.suspects if one.code == "odd_spectrum"}
    assert odd == set("12345")


@pytest.mark.parametrize("noise", [0, 0.001])
def test_a_blank_scan_is_odd_in_review(noise):
    data = harvest([60])
    data.values[7] = np.random.default_rng(0).normal(0, noise, 50)
    distance = Review(as_session(data), None).outlier_distances()
    assert distance[7] > 100
    assert np.delete(distance, 7).max() < 1


def test_a_calibration_that_predicts_nothing_says_so_and_passes_no_lot(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, y = harvest([80]), np.random.default_rng(5).normal(10, 1, 80)
    write_table("t.csv", AXIS, data.values, lot=["L"] * 80, brix=y)
    given = ("--given", "absorbance")
    assert (
        "predicts nothing"
        in run(
            "calibrate", "t.csv", *given, "--target", "brix", "--recipe", "pls", "-o", "m.h5"
        ).err
    )
    assert "ok" not in {row["verdict"] for row in run("predict", "m.h5", "t.csv", *given).rows}
    run("import", "s.h5", "t.csv", *given)
    outcome = run("lot", "m.h5", "s.h5", "--lot", "L", "--max", 20, "--json")
    assert (outcome.status, outcome.json["decision"]) == (1, "no_basis")


def test_the_grade_follows_the_more_cautious_figure():
    model = built(harvest([120], heading=""), test="spxy")
    samples, noise = model.samples, np.tile([1.0, -1.0], 60)
    assert (samples.role == Role.TEST).any()

    def graded(validation_error, test_bias):
        changed = replace(
            samples,
            cross_validated=samples.reference + validation_error * noise,
            predicted=samples.reference + 0.2 * noise + test_bias,
        )
        return grade_text(replace(model, samples=changed))

    assert graded(0.2, 0.0) == "excellent"
    assert graded(1.4, 0.0).startswith("rough. The grade follows the cross-validated")
    assert graded(0.2, 0.4).startswith("good. The grade is one lower")
