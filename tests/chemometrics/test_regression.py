import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict

from chemometrics import ELMRegressor, GAELMRegressor, PLSRegressor
from chemometrics.regression.elm import DIRECT_WEIGHT
from chemometrics.regression.ga_elm import leave_one_out_rmse
from chemometrics.regression.pls import cross_validate_pls, interleaved_folds
from chemometrics.regression.ridge import GramDecomposition
from tests.support.spectra import mixtures

X, y = mixtures(50, 12)
TEXTBOOK = {"sigmoid": expit, "sine": np.sin, "hardlim": lambda drive: 1.0 * (drive >= 0)}


@pytest.mark.parametrize("shape", [(50, 12), (20, 90)])
def test_pls_matches_scikit_learn(shape):
    X, y = mixtures(*shape)
    expected = PLSRegression(8, scale=False).fit(X, y).predict(X)
    assert_allclose(PLSRegressor(8).fit(X, y).predict(X), expected, rtol=1e-8)


def test_pls_cross_validation_matches_refitting_each_fold():
    folds = PredefinedSplit(interleaved_folds(y, 10))
    expected = cross_val_predict(PLSRegression(5, scale=False), X, y, cv=folds)
    assert_allclose(cross_validate_pls(X, y, 5)[0][-1], expected, rtol=1e-8)


def test_pls_survives_running_out_of_rank():
    repeated = np.tile(X[:, :2], 4)
    expected = PLSRegressor(2).fit(repeated, y).predict(repeated)
    assert_allclose(PLSRegressor(7).fit(repeated, y).predict(repeated), expected, rtol=1e-6)


@pytest.mark.parametrize("activation", TEXTBOOK)
@pytest.mark.parametrize("kind", [ELMRegressor, GAELMRegressor])
def test_the_network_is_ridge_on_a_textbook_hidden_layer(kind, activation):
    model = kind(n_hidden=20, activation=activation, random_state=0).fit(X, y)
    inputs = (X - X.mean(axis=0)) @ model.design_.shape
    hidden = TEXTBOOK[activation](inputs @ model.layer_[:, :-1].T + model.layer_[:, -1])
    hidden = np.c_[hidden, DIRECT_WEIGHT * inputs]
    expected = Ridge(model.design_.penalty, solver="svd").fit(hidden, y).predict(hidden)
    assert_allclose(model.predict(X), expected, rtol=1e-7)
    assert abs(model.layer_).max() <= 1


@pytest.mark.parametrize(("precision", "tolerance"), [(np.float64, 1e-9), (np.float32, 1e-3)])
@pytest.mark.parametrize("hidden_count", [10, 70])
def test_fitness_is_the_error_of_refitting_without_each_sample(precision, tolerance, hidden_count):
    layers = np.random.default_rng(0).uniform(-1, 1, (3, hidden_count, 13))
    inputs, centred = np.vstack([X.T, np.ones(50)]), y - y.mean()
    expected = [
        np.sqrt(np.mean((cross_val_predict(Ridge(0.01), hidden, y, cv=LeaveOneOut()) - y) ** 2))
        for hidden in expit(layers @ inputs).mT
    ]
    given = (np.ascontiguousarray(array, dtype=precision) for array in (layers, inputs, centred))
    assert_allclose(leave_one_out_rmse(*given, "sigmoid", 0.01), expected, rtol=tolerance)


def test_evidence_is_the_gaussian_marginal_likelihood():
    spectrum, centred = GramDecomposition.of_features(X), X - X.mean(axis=0)

    def cost(penalty):
        covariance = np.eye(50) + centred @ centred.T / penalty
        squares = (y - y.mean()) @ np.linalg.solve(covariance, y - y.mean())
        return 49 * np.log(squares) + np.linalg.slogdet(covariance)[1]

    penalty, least = spectrum.evidence(y)
    assert least == pytest.approx(cost(penalty), rel=1e-7)
    assert least < min(cost(penalty * 2), cost(penalty / 2))


def test_the_search_runs_every_generation_and_never_gets_worse():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(120, 3))
    model = GAELMRegressor(8, 20, 30, random_state=0).fit(inputs, np.sin(2 * inputs).sum(axis=1))
    assert len(model.fitness_) == 31
    assert np.all(np.diff(model.fitness_) <= 0)
    assert model.fitness_[-1] < 0.9 * model.fitness_[0]
