import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict

from chemometrics import ELMRegressor, GAELMRegressor, PLSRegressor, make_recipe
from chemometrics.inference.sensitivity import sensitivity
from chemometrics.plots import Listing
from chemometrics.regression.elm import DIRECT_WEIGHT
from chemometrics.regression.ga_elm import leave_one_out_residuals
from chemometrics.regression.plain_elm import PlainELM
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
    (group,) = model.groups_
    inputs = (X - X.mean(axis=0)) @ group.design.shape
    hidden = TEXTBOOK[activation](inputs @ model.layer_[:, :-1].T + model.layer_[:, -1])
    hidden = np.c_[hidden, DIRECT_WEIGHT * inputs]
    expected = Ridge(group.design.penalty, solver="svd").fit(hidden, y).predict(hidden)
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
    residuals = leave_one_out_residuals(*given, "sigmoid", 0.01)
    assert_allclose(np.sqrt(np.mean(residuals**2, axis=1)), expected, rtol=tolerance)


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


def test_a_recipes_search_stops_once_it_has_stalled_and_says_so():
    model = make_recipe("ga-elm").fit(X, y)[-1]
    (listing,) = (one for one in model.plots_ if isinstance(one, Listing))
    assert listing.rows[0][-2:] == [str(len(model.fitness_) - 1), "it stalled"]
    assert model.fitness_[-1] > 0.99 * model.fitness_[-6]
    assert len(make_recipe("ga-elm(generations=40)").fit(X, y)[-1].fitness_) == 41


def textbook_hidden_layer(layer):
    scaled = 2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1
    return expit(scaled @ layer[:, :-1].T + layer[:, -1])


@pytest.mark.parametrize("kind", [ELMRegressor, GAELMRegressor])
def test_the_published_network_is_least_squares_on_scaled_inputs(kind):
    model = kind(n_hidden=15, random_state=0, published=True).fit(X, y)
    hidden, middle = textbook_hidden_layer(model.layer_), (y.min() + y.max()) / 2
    assert_allclose(model.predict(X), hidden @ np.linalg.pinv(hidden) @ (y - middle) + middle)
    assert abs(model.layer_).max() <= 1


@pytest.mark.parametrize("hidden_count", [10, 70])
def test_the_published_fitness_is_a_held_out_error(hidden_count):
    layer = np.random.default_rng(0).uniform(-1, 1, (hidden_count, 13))
    hidden, held = textbook_hidden_layer(layer), interleaved_folds(y, 4) == 1
    centred = y - (y.min() + y.max()) / 2
    errors = hidden[held] @ np.linalg.pinv(hidden[~held]) @ centred[~held] - centred[held]
    (found,) = PlainELM(X, y, "sigmoid").held_out_rmse(layer[None])
    assert found == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-2)


def test_loadings_and_vip_match_those_from_scikit_learn():
    ours, theirs = PLSRegressor(4).fit(X, y), PLSRegression(4, scale=False).fit(X, y)
    explained = theirs.y_loadings_[0] ** 2 * np.sum(theirs.x_scores_**2, axis=0)
    assert_allclose(abs(ours.loadings_), abs(theirs.x_loadings_.T), rtol=1e-6)
    assert_allclose(ours.vip_, np.sqrt(12 * theirs.x_weights_**2 @ explained / explained.sum()))


def test_sensitivity_is_the_gradient_through_the_pretreatment():
    plain, treated = (make_recipe(one).fit(X, y) for one in ("pls", "vn+pls"))
    mean = X.mean(axis=0)
    assert_allclose(sensitivity(plain.chain(), mean), plain[-1].coef_, rtol=1e-6)
    unit, weights = mean / np.linalg.norm(mean), treated[-1].coef_
    expected = (weights - unit * (unit @ weights)) / np.linalg.norm(mean)
    assert_allclose(sensitivity(treated.chain(), mean), expected, rtol=1e-5)
