"""Dividing samples into calibration and test sets, and into folds."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_array

from chemometrics.arrays import Floats, Indices, Mask, distances, group_means
from chemometrics.errors import DataError
from chemometrics.parallel import one_blas_thread

TEST_SHARE = 50 / 220  # the jujube study's
BLOCK_ROWS = 256


class _Distances:
    """Euclidean distances, a few rows at a time, so that no n × n matrix is ever held."""

    def __init__(self, points: Floats) -> None:
        self._points = points - points.mean(axis=0)

        self.blocks = [slice(row, row + BLOCK_ROWS) for row in range(0, len(points), BLOCK_ROWS)]
        self._largest = 1.0
        self._largest = max(self.scaled(rows, rows.start).max() for rows in self.blocks) or 1.0

    def scaled(self, rows: slice, first: int = 0) -> Floats:
        """Return distances from `rows` to the points from `first` on, over the largest."""
        return distances(self._points[rows], self._points[first:]) / self._largest


def _farthest_first(spaces: list[Floats], count: int) -> Indices:
    """Start from the most distant pair, then add whichever point is farthest from all chosen."""
    measures = [_Distances(points) for points in spaces]

    def joint(rows: slice, first: int = 0) -> Floats:
        return np.asarray(sum(space.scaled(rows, first) for space in measures))

    reach = np.concatenate([joint(rows, rows.start).max(axis=1) for rows in measures[0].blocks])
    chosen = [int(reach.argmax())]
    nearest = np.full(len(reach), np.inf)
    while len(chosen) < count:
        np.minimum(nearest, joint(slice(chosen[-1], chosen[-1] + 1))[0], out=nearest)
        nearest[chosen[-1]] = -1
        chosen.append(int(nearest.argmax()))
    return np.array(chosen)


class SPXY(BaseCrossValidator, BaseEstimator):
    """One split whose calibration set spans both spectra and references (Galvão et al., 2005).

    `split(X, y, groups)` yields one pair of row indices: calibration, then test. Samples of one
    group stay together. The test set lies inside the calibration set's cloud, so its error
    flatters.

    Parameters
    ----------
    test_size : float or int, default 50/220
        A share below 1, or a count, of the groups. At least two must be left.
    """

    def __init__(self, test_size: float = TEST_SHARE) -> None:
        self.test_size = test_size

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return 1

    def _spaces(self, X: ArrayLike, y: ArrayLike | None) -> list[Floats]:
        return [check_array(X, dtype=float), check_array(np.c_[np.asarray(y)], dtype=float)]

    def _iter_test_masks(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[Mask]:
        spaces = self._spaces(X, y)
        units = _numbered(groups, len(spaces[0]))
        count = int(units.max()) + 1
        n_test = round(self.test_size * count) if self.test_size < 1 else int(self.test_size)
        if not 1 <= n_test <= count - 2:
            raise DataError(
                "bad_test_size",
                "{count} samples cannot be split with {n_test} held out.",
                count=count,
                n_test=n_test,
            )
        with one_blas_thread():
            chosen = _farthest_first([group_means(s, units) for s in spaces], count - n_test)
        yield ~np.isin(units, chosen)


class KennardStone(SPXY):
    """Like `SPXY`, but by the spectra alone (Kennard and Stone, 1969), so `y` may be None.

    Parameters
    ----------
    test_size : float or int, default 50/220
        A share below 1, or a count, of the groups. At least two must be left.
    """

    def _spaces(self, X: ArrayLike, y: ArrayLike | None) -> list[Floats]:
        return [check_array(X, dtype=float)]


def _numbered(groups: ArrayLike | None, count: int) -> Indices:
    if groups is None:
        return np.arange(count)
    return np.unique(np.asarray(groups), return_inverse=True)[1]


def random_holdout(groups: Indices, seed: int, share: float = TEST_SHARE) -> Mask:
    """Mark whole groups, drawn at random, until they come closest to `share` of the samples."""
    units = _numbered(groups, len(groups))
    sizes = np.bincount(units)
    order = np.random.default_rng(seed).permutation(len(sizes))
    # One large group must not swallow the calibration set.
    order = order[sizes[order] <= max(2 * share * len(units), sizes.min())]
    last = abs(np.cumsum(sizes[order]) - share * len(units)).argmin()
    return np.isin(units, order[: last + 1])


def assign_folds(groups: Indices, seed: int, count: int = 5) -> Indices:
    """Return each sample's fold: whole groups, in folds of nearly equal size."""
    units = _numbered(groups, len(groups))
    sizes = np.bincount(units)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    folds = np.empty(len(sizes), dtype=np.intp)
    filled = np.zeros(count)
    for unit in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        folds[unit] = filled.argmin()
        filled[folds[unit]] += sizes[unit]
    return folds[units]
