"""Cross-validating PLS on many subsets of the wavelengths, from each fold's XᵀX and Xᵀy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask, group_means
from chemometrics.parallel import thread_map
from chemometrics.regression.pls import interleaved_folds, pls_path

FOLDS = 5
MAX_BINS = 300  # finer spectra are searched as averages of neighbours, which repeat each other
BATCH_VALUES = 500_000  # of gathered Gram matrices
GATHER_BELOW = 0.27  # share of the variables; above it, one masked product is cheaper
MASKED_BATCH = 24

Scorer = Callable[[Mask], Floats]


def bin_variables(X: Floats) -> tuple[Floats, Indices]:
    """Return the binned spectra, and the bin of each wavelength."""
    bins = np.arange(X.shape[1]) // -(-X.shape[1] // MAX_BINS)
    return np.ascontiguousarray(group_means(X.T, bins).T), bins


class _Folds:
    """A last variable of zeros pads subsets of unequal size."""

    def __init__(self, X: Floats, y: Floats, components: int) -> None:
        folds = interleaved_folds(y, FOLDS)
        table = np.c_[X, np.zeros(len(y)), y]
        self._samples = len(y)
        self._components = components
        grams: list[Floats] = []
        factors: list[Floats] = []
        for fold in range(folds.max() + 1):
            centred = table - table[folds != fold].mean(axis=0)
            training = centred[folds != fold]
            grams.append(training.T @ training)
            # A triangular factor gives the same squared errors as the held-out rows themselves.
            factors.append(np.asarray(np.linalg.qr(centred[folds == fold], mode="r")))
        held = np.zeros((len(factors), table.shape[1], max(map(len, factors))))
        for padded, factor in zip(held, factors, strict=True):
            padded[:, : len(factor)] = factor.T
        self._grams = np.array(grams)[:, :-1, :-1].copy()
        self._covariances = np.array(grams)[:, -1, :-1]
        self._held, self._held_y = held[:, :-1].copy(), held[:, -1]

    def _best(self, predicted: Floats) -> Floats:
        """predicted : (folds, subsets, components, rows)"""
        predicted -= self._held_y[:, None, None]
        return np.asarray(
            np.sqrt(np.vecdot(predicted, predicted).sum(axis=0).min(axis=1) / self._samples)
        )

    def gathered(self, subsets: Mask) -> Floats:
        folds, size, _ = self._grams.shape
        columns = np.sort(np.where(subsets, np.arange(size - 1), size - 1), axis=1)
        columns = columns[:, : max(1, subsets.sum(axis=1).max())]
        cells = columns[:, :, None] * size + columns[:, None, :]
        grams = self._grams.reshape(folds, -1).take(cells, axis=1, mode="clip")
        covariances = self._covariances.take(columns, axis=1)
        path = pls_path(lambda r: (grams @ r[..., None])[..., 0], covariances, self._components)
        return self._best(np.stack(list(path), axis=2) @ self._held.take(columns, axis=1))

    def masked(self, subsets: Mask) -> Floats:
        # As a search converges, ever more variables are in none of its subsets.
        used = np.flatnonzero(np.r_[subsets.any(axis=0), True])
        mask = np.c_[subsets, np.zeros(len(subsets))][:, used]
        grams = self._grams.take(used, axis=1).take(used, axis=2)
        covariances, held = self._covariances[:, None, used] * mask, self._held[:, used]
        path = pls_path(lambda r: (r @ grams) * mask, covariances, self._components)
        return self._best(np.stack([coefficients @ held for coefficients in path], axis=2))


@contextmanager
def subset_scorer(X: Floats, y: Floats, components: int) -> Iterator[Scorer]:
    """Give a function from masks (n_subsets, n_variables) to each one's best five-fold RMSECV."""
    folds = _Folds(X, y, max(1, min(components, len(y) // 2)))
    with thread_map() as spread_over_cores:

        def score(subsets: Mask) -> Floats:
            widest = max(1, int(subsets.sum(axis=1).max()))
            is_narrow = widest < GATHER_BELOW * X.shape[1]
            size = max(1, BATCH_VALUES // (FOLDS * widest**2)) if is_narrow else MASKED_BATCH
            batches = np.array_split(subsets, -(-len(subsets) // size))
            scores = spread_over_cores(folds.gathered if is_narrow else folds.masked, batches)
            return np.concatenate(list(scores))

        yield score
