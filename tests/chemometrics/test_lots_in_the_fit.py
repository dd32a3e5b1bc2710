"""The closed forms for lots, against fits that really leave each lot out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from chemometrics import make_recipe
from chemometrics.regression.lot_ridge import fit_lots, most_likely, out_of_fold_residuals
from chemometrics.regression.ridge import GramDecomposition

RANDOM = np.random.default_rng(0)
LOTS = np.repeat([0, 1, 2], [30, 8, 12])


def mixed_model(X, y, lots, penalty, ratio):
    """Return the coefficients, intercept and lot effects, by penalised least squares."""
    design = np.c_[X, np.ones(len(y)), np.eye(3)[lots]]
    penalties = np.r_[np.full(X.shape[1], penalty), 0, np.full(3, 1 / ratio if ratio else 1e14)]
    return np.linalg.solve(design.T @ design + np.diag(penalties), design.T @ y)


@pytest.mark.parametrize("columns", [6, 80])
@pytest.mark.parametrize("ratio", [0.0, 2.0])
def test_the_fit_and_both_errors(columns, ratio):
    X = RANDOM.normal(size=(50, columns))
    y = X[:, 0] + np.array([0, 2, -1])[LOTS] + RANDOM.normal(size=50)
    design = np.c_[X, np.ones(50), np.eye(3)[LOTS]]

    def error(groups):
        residuals = [
            y[held] - design[held] @ mixed_model(X[~held], y[~held], LOTS[~held], 3.0, ratio)
            for held in (groups == group for group in np.unique(groups))
        ]
        return np.mean(abs(np.concatenate(residuals))) ** 2

    fit = fit_lots(GramDecomposition.of_features(X), y, LOTS, 3.0, ratio)
    whole = mixed_model(X, y, LOTS, 3.0, ratio)
    assert_allclose(fit.duals @ (X - X.mean(axis=0)), whole[:columns], atol=1e-8)
    assert_allclose(y - fit.adjusted, whole[-3:][LOTS], atol=1e-8)
    assert fit.error == pytest.approx(np.sqrt(error(np.arange(50)) * error(LOTS)))


def test_out_of_fold_residuals():
    X, y = RANDOM.normal(size=(50, 9)), RANDOM.normal(size=50)
    y += X[:, 1]
    gram, held = GramDecomposition.of_features(X), LOTS == 1
    fitted = mixed_model(X[~held], y[~held], LOTS[~held], gram.evidence(y)[0], 0)
    expected = y[held] - X[held] @ fitted[:9] - fitted[9]
    assert_allclose(out_of_fold_residuals(gram, y, LOTS)[held], expected, atol=1e-8)


@pytest.mark.parametrize(("lot_sd", "ratios"), [(0.0, (0.03, 0.1)), (3.0, (3.0, 10.0, 100.0))])
def test_the_likelihood_finds_how_much_lots_differ(lot_sd, ratios):
    X, lots = RANDOM.normal(size=(400, 5)), np.arange(400) % 20
    y = X[:, 0] + RANDOM.normal(0, lot_sd, 20)[lots] + RANDOM.normal(size=400)
    assert most_likely(GramDecomposition.of_features(X), y, lots)[1] in ratios


@pytest.mark.parametrize("recipe", ["auto", "elm"])
def test_a_band_that_only_tells_the_lots_apart_is_not_learned(recipe):
    random, lots = np.random.default_rng(1), np.repeat(np.arange(4), 30)
    truth, marker = random.normal(size=120), np.array([-1.0, 0, 1, -4])[lots]
    bands = np.exp(-(((np.arange(40) - np.array([[10], [30]])) / 3) ** 2))
    X = 1 + np.c_[truth, marker] @ bands / 20 + random.normal(0, 0.003, (120, 40))
    y, known = truth + np.array([-0.6, 0.3, 0.6, 0])[lots], lots < 3

    def bias(**fitting):
        model = make_recipe(recipe).fit(X[known], y[known], **fitting)
        return abs(np.mean(model.predict(X[~known]) - y[~known]))

    assert bias(lots=lots[known]) < bias()
