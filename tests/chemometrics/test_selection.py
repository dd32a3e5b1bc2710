from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from chemometrics import GAPLS, SPA, SiPLS, make_recipe
from chemometrics.regression.pls import interleaved_folds
from chemometrics.selection.subsets import subset_scorer
from tests.support.spectra import mixtures


def textbook_error(X, y, components):
    folds = PredefinedSplit(interleaved_folds(y, 5))
    counts = range(1, min(components, X.shape[1]) + 1)
    fits = (cross_val_predict(PLSRegression(n, scale=False), X, y, cv=folds) for n in counts)
    return min(np.sqrt(np.mean((predicted - y) ** 2)) for predicted in fits)


@pytest.mark.parametrize("samples", [32, 400])
@pytest.mark.parametrize("share", [0.08, 0.6])
def test_subsets_score_as_refitting_does(samples, share):
    X, y = mixtures(samples, 50)
    subsets = np.random.default_rng(0).random((5, 50)) < share
    subsets[:, 7] = True
    with subset_scorer(X, y, 4) as score:
        assert_allclose(score(subsets), [textbook_error(X[:, s], y, 4) for s in subsets], rtol=1e-7)


def test_si_pls_tries_every_combination():
    X, y = mixtures(40, 30)
    selector = SiPLS(intervals=5, combine=2, max_components=3).fit(X, y)
    parts = np.split(np.arange(30), 5)
    expected = [textbook_error(X[:, np.r_[a, b]], y, 3) for a, b in combinations(parts, 2)]
    assert_allclose(selector.errors_, expected, rtol=1e-7)
    assert len(SiPLS().fit(*mixtures(30, 247)).errors_) == 4845


@pytest.mark.parametrize(
    "selector", [SiPLS(10, 2), GAPLS(20, 25, random_state=0), SPA(4)], ids=repr
)
@pytest.mark.parametrize("repeat", [1, 8])
def test_planted_wavelengths_are_found(selector, repeat):
    X = np.random.default_rng(0).normal(size=(90, 40))
    y = X[:, 5] - X[:, 30]
    planted = {5, 30}
    if isinstance(selector, SPA):  # it finds what is longest after projection, so plant just one
        y, planted = X[:, 5], {5}
    chosen = selector.fit(X.repeat(repeat, axis=1), y).get_support(indices=True) // repeat
    assert planted <= set(chosen)
    assert len(set(chosen)) <= 12


def test_pooling_keeps_the_best_chain_and_the_limit():
    X, y = mixtures(60, 80)
    single, pooled = SPA(15).fit(X, y), SPA(15, pool=True).fit(X, y)
    assert set(single.selected_) <= set(pooled.selected_)
    assert len(pooled.selected_) == 15


def test_after_another_selector_spa_does_not_smooth_across_gaps():
    X, y = mixtures(40, 300)
    recipe = make_recipe("si-pls(intervals=6,combine=3)+spa+pls").fit(X, y)
    assert_array_equal(recipe[:-1].transform(X), X[:, recipe[-1].axis_.astype(int)])
