import numpy as np
import pytest
from scipy import stats

from chemometrics.steps import STEPS
from chemometrics.validation.figures import r_squared
from chemometrics.validation.screening import chi_squared_limit, fit_screens, spectral_views
from chemometrics.validation.suspects import find_suspects
from chemometrics.validation.training import train
from tests.support.spectra import mixtures

FOLDS = np.arange(60) % 5
RECIPES = [
    "snv+spa+ga-elm(generations=20)",
    "emsc+cars(runs=10)+pls",
    "msc+ga-pls(population=20,generations=15,runs=1)+spa+svm",
    "vn+si-pls(intervals=10,combine=3)+elm",
    "crop(low=5)+detrend+sg0+sg1+sg2+pls",
    "auto",
]


def test_the_recipes_below_use_every_step():
    used = {step.partition("(")[0] for recipe in RECIPES for step in recipe.split("+")}
    assert used >= {name for name, kind in STEPS.items() if kind.for_spectra}


@pytest.mark.parametrize("recipe", RECIPES)
def test_shuffled_references_cannot_be_predicted(recipe):
    scores = []
    for seed in range(3):
        X, y = mixtures(60, 80, seed, noise=0.02)
        shuffled = np.random.default_rng(seed).permutation(y)
        trained = train(recipe, X, shuffled, FOLDS, axis=np.arange(80.0))
        scores.append(r_squared(trained.cross_validated, shuffled))
    assert np.mean(scores) < 0.05


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_folds_predictions_ignore_its_own_references(recipe):
    X, y = mixtures(60, 80)
    before, after = (
        train(recipe, X, values, FOLDS, axis=np.arange(80.0)).cross_validated
        for values in (y, y + 5 * (FOLDS == 2))
    )
    assert np.array_equal(before[FOLDS == 2], after[FOLDS == 2])
    assert not np.allclose(before[FOLDS != 2], after[FOLDS != 2])


def test_cancelling_stops_every_fold():
    def cancel(event):
        if event.curve:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train("ga-elm(generations=100000)", *mixtures(), FOLDS, progress=cancel)


def test_the_limit_of_a_true_chi_squared_is_its_quantile():
    values = 3 * stats.chi2.rvs(6, size=200_000, random_state=0)
    assert chi_squared_limit(values) == pytest.approx(3 * stats.chi2.ppf(0.999, 6), rel=0.02)


@pytest.mark.parametrize(("recipe", "screens"), [("snv+pls", 2), ("pls", 3)])
def test_the_level_is_screened_only_for_models_that_feel_it(recipe, screens):
    X, y = mixtures()
    trained = train(recipe, X, y, FOLDS)
    assert len(spectral_views(X, trained.columns, trained.model)) == screens


def test_planted_suspects_are_found_and_nothing_else():
    X, y = mixtures()
    X[3, 20:23] += 0.2
    y[8] += 9
    X[40], y[40] = X[11], y[11]
    found = find_suspects(
        fit_screens([()], X, FOLDS).distances, X, train("pls", X, y, FOLDS).cross_validated - y
    )
    assert list(np.flatnonzero(found.spectral > 1)) == [3]
    assert set(np.flatnonzero(abs(found.residual) > 1)) - {3} == {8}
    assert {row: twin for row, twin in enumerate(found.duplicate_of) if twin >= 0} == {40: 11}
