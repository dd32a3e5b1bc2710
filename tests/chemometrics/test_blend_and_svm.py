import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVR

from chemometrics import AutoRegressor, PLSRegressor, SVMRegressor
from chemometrics.inference.models import KERNELS
from chemometrics.inference.transforms import apply_all
from chemometrics.regression import auto, members
from chemometrics.regression.ridge import GramDecomposition
from chemometrics.regression.svm import EPSILON
from tests.support.spectra import mixtures

X, y = mixtures(70, 60)


@pytest.mark.parametrize("columns", [10, 60])
def test_a_ridge_member_is_ridge_with_its_leave_one_out_error(columns):
    some, values = X[:40, :columns], y[:40]
    member = members.plain_ridge(some, values, None, slice(None))[0]
    ridge = Ridge(GramDecomposition.of_features(some).evidence(values)[0], solver="svd")
    assert_allclose(member.model(some), ridge.fit(some, values).predict(some), rtol=1e-6)
    left_out = cross_val_predict(ridge, some, values, cv=LeaveOneOut())
    assert member.error == pytest.approx(np.mean(abs(left_out - values)) ** 2, rel=1e-5)


def test_the_matern_kernel_matches_scikit_learn():
    places = np.linspace(0, 5, 20)
    assert_allclose(KERNELS["matern"](places), Matern(nu=2.5)([[0]], places[:, None])[0])


def test_the_low_rank_form_agrees_with_the_exact_one(monkeypatch):
    exact = members.kernel_ridge(X, y, None)[0]
    monkeypatch.setattr(members, "MAX_EXACT_SAMPLES", 10)
    monkeypatch.setattr(members, "LANDMARKS", 70)
    low_rank = members.kernel_ridge(X, y, None)[0]
    assert_allclose(low_rank.model(X), exact.model(X), rtol=1e-5)
    assert low_rank.error == pytest.approx(exact.error, rel=1e-3)


def test_the_merged_blend_is_the_weighted_mean_of_its_members(monkeypatch):
    monkeypatch.setattr(auto, "PURSUED", 100)
    new, errors, predictions = mixtures(5, 60, seed=1)[0], [], []
    for name, steps in auto.pretreatment_bank(60).items():
        for fit in members.first_fits(60) + members.further_fits(60, is_normalised="snv" in name):
            for member in fit(apply_all(steps, X), y, None):
                errors.append(member.error)
                predictions.append(member.model(apply_all((*steps, *member.steps), new)))
    model = AutoRegressor().fit(X, y)
    assert_allclose(
        model.predict(new),
        auto.blend_weights(np.array(errors), 0.7 * 70**0.5) @ predictions,
        rtol=1e-6,
    )
    assert sum(model.weights_.values()) == pytest.approx(1)


def test_auto_follows_a_curve_that_pls_cannot():
    new, truth = mixtures(200, 60, seed=1)
    errors = [
        np.std(model.fit(X, (y - 10) ** 2).predict(new) - (truth - 10) ** 2)
        for model in (AutoRegressor(), PLSRegressor())
    ]
    assert errors[0] < errors[1] / 2


def test_the_svm_predicts_as_libsvm_does():
    model = SVMRegressor().fit(X, y)
    scaled = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    machine = SVR(C=model.C_, gamma=model.gamma_, epsilon=EPSILON).fit(
        scaled, (y - y.mean()) / y.std()
    )
    assert_allclose(model.predict(X), y.mean() + y.std() * machine.predict(scaled), atol=0.02)
    assert model.score(*mixtures(50, 60, seed=1)) > 0.9


def test_with_very_many_samples_the_finalists_do_about_as_well(monkeypatch):
    (many, values), (new, truth) = mixtures(400, 60, seed=2), mixtures(300, 60, seed=1)
    errors = []
    for limit in (1000, 100):
        monkeypatch.setattr(auto, "MAX_RACED", limit)
        monkeypatch.setattr(auto, "FINALIST_BUDGET", 1)
        errors.append(np.std(AutoRegressor().fit(many, values).predict(new) - truth))
    assert errors[1] < 1.1 * errors[0]


def test_weighted_bands_find_a_narrow_signal_in_noise():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(260, 200))
    value = noise[:, 50:60].sum(axis=1)
    fits = members.band_weighted_ridge(noise[:60], value[:60], None)
    fits += members.plain_ridge(noise[:60], value[:60], None, slice(None))
    weighted, plain = (np.std(one.model(noise[60:]) - value[60:]) for one in fits)
    assert weighted < plain / 3
