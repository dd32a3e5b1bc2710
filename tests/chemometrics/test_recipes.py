import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from chemometrics import CARS, EMSC, SVMRegressor, make_recipe
from chemometrics.errors import DataError
from chemometrics.inference.stored import from_tree, to_tree
from chemometrics.regression import svm
from chemometrics.steps import STEPS, parse_recipe
from chemometrics.validation.training import train, train_all
from tests.support.spectra import mixtures

X, y = mixtures()
AXIS = np.linspace(1000, 1390, 40)


def test_a_recipe_is_a_pipeline_whose_plain_arrays_predict_the_same():
    recipe = clone(make_recipe(" SNV + spa+GA-ELM(hidden=30, generations=2)")).fit(X, y)
    assert isinstance(recipe, Pipeline)
    assert recipe[-1].n_hidden == 30
    assert_allclose(from_tree(to_tree(recipe.chain()))(X), recipe.predict(X), rtol=1e-10)


def test_each_step_gets_the_axis_that_survives_to_it():
    recipe = make_recipe("crop(low=1100)+snv+crop(high=1300)+spa+pls", axis=AXIS).fit(X, y)
    assert_array_equal(recipe["spa"].axis_, AXIS[10:31])
    assert_array_equal(recipe["pls"].axis_, AXIS[10:31][recipe["spa"].get_support()])


@pytest.mark.parametrize(
    ("recipe", "code"),
    [
        ("snv+magic", "unknown_step"),
        ("snv", "no_model"),
        ("pls+pls", "no_model"),
        ("", "unknown_step"),
        ("pls(depth=3)", "unknown_option"),
        ("pls(components=x)", "bad_option"),
        ("pls(components=__import__('os'))", "unknown_step"),
        ("elm(hidden=0)", "bad_count"),
        ("elm(activation=relu)", "bad_choice"),
        ("crop(low=5000)+pls", "empty_crop"),
    ],
)
def test_a_bad_recipe_is_named(recipe, code):
    with pytest.raises(DataError) as caught:
        make_recipe(recipe, axis=AXIS).fit(X, y)
    assert caught.value.code == code


@given(st.lists(st.sampled_from([*STEPS, *"+(),= 1.e-", "hidden", "low"]), max_size=12))
def test_any_text_is_refused_or_survives_a_round_trip(tokens):
    try:
        steps = parse_recipe("".join(tokens))
    except DataError:
        return
    assert parse_recipe("+".join(map(str, steps))) == steps


def test_progress_rises_to_the_end_and_raising_cancels():
    events = []
    make_recipe("snv+spa+ga-elm(generations=5)").fit(X, y, progress=events.append)
    fractions = np.array([event.fraction for event in events])
    assert np.all(np.diff(fractions) > -1e-12)
    assert fractions[-1] == 1

    def cancel(event):
        if event.curve:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        make_recipe("ga-elm(generations=100000)").fit(X, y, progress=cancel)


def test_a_crop_keeps_several_ranges():
    recipe = make_recipe("crop(high=1300,ranges=1000-1020/1280-1350)+pls", axis=AXIS).fit(X, y)
    assert list(recipe["pls"].axis_) == [1000, 1010, 1020, 1280, 1290, 1300]
    with pytest.raises(DataError, match="1200-1100"):
        make_recipe("crop(ranges=1200-1100)+pls", axis=AXIS).fit(X, y)


def test_emsc_is_the_textbook_regression():
    terms = np.c_[X.mean(axis=0), np.vander(AXIS - AXIS.mean(), 3)]
    fitted = np.linalg.lstsq(terms, X.T)[0]
    expected = ((X.T - terms[:, 1:] @ fitted[1:]) / fitted[0]).T
    assert_allclose(EMSC().fit(X, axis=AXIS).transform(X), expected, atol=1e-9)


def test_cars_finds_the_few_columns_that_matter():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(80, 120))
    value = noise[:, [7, 50, 99]] @ [3, -2, 2.5] + rng.normal(0, 0.1, 80)
    chosen = CARS(random_state=0).fit(noise, value).selected_
    assert {7, 50, 99} <= set(chosen) and len(chosen) < 25


def test_the_svm_search_goes_on_past_the_edge_of_its_grid(monkeypatch):
    rng = np.random.default_rng(0)
    inputs = rng.uniform(size=(60, 1)) + 0.01 * rng.normal(size=(60, 3))
    value = inputs[:, 0] - inputs[:, 1]  # it lies in a minor direction, which needs a large C
    machine = SVMRegressor().fit(inputs, value)
    monkeypatch.setattr(svm, "GRID", svm.GRID[: svm.USUAL.stop])
    assert machine.C_ > 2**10
    assert machine.error_ < 0.8 * SVMRegressor().fit(inputs, value).error_


def test_recipes_that_share_their_first_steps_give_what_each_gives_alone():
    folds, recipes = np.arange(len(y)) % 3, ["snv+spa+pls", "snv+spa+svm", "snv+pls"]
    together = train_all([(one, 0) for one in recipes], X, y, folds)
    for recipe, trained in zip(recipes, together, strict=True):
        assert_array_equal(trained.cross_validated, train(recipe, X, y, folds).cross_validated)
