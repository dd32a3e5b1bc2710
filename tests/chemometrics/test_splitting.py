import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score

from chemometrics import SPXY, KennardStone, PLSRegressor
from chemometrics.splitting import assign_folds, random_holdout
from tests.support.spectra import mixtures


def textbook_selection(distances, count):
    chosen = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(chosen) < count:
        chosen.append(distances[chosen].min(axis=0).argmax())
    return sorted(chosen)


@pytest.mark.parametrize("samples", [30, 600])
def test_spxy_matches_the_full_distance_matrix(samples):
    X, y = mixtures(samples)
    in_x, in_y = cdist(X, X), abs(y[:, None] - y)
    chosen, test = next(SPXY(10).split(X, y))
    assert list(chosen) == textbook_selection(in_x / in_x.max() + in_y / in_y.max(), samples - 10)
    assert len(test) == 10


def test_spxy_holds_out_50_of_220_and_serves_as_a_cross_validator():
    X, y = mixtures(220)
    assert len(next(SPXY().split(X, y))[1]) == 50
    assert cross_val_score(PLSRegressor(), X, y, cv=SPXY())[0] > 0.9


def test_no_split_or_fold_parts_a_group():
    X, y = mixtures(90)
    groups = np.random.default_rng(0).integers(20, size=90)
    spxy = np.isin(np.arange(90), next(SPXY().split(X, y, groups))[1])
    for sides in (spxy, random_holdout(groups, 0), assign_folds(groups, 0)):
        assert len(set(sides)) > 1
        assert all(len(set(sides[groups == group])) == 1 for group in set(groups))


def test_kennard_stone_ignores_the_references():
    X, _ = mixtures(50)
    assert list(next(KennardStone(10).split(X))[0]) == textbook_selection(cdist(X, X), 40)
