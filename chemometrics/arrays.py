"""Array types, and averaging rows by group."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]


def group_means(values: Floats, groups: Indices) -> Floats:
    """Return the mean row of each group, for groups numbered 0, 1, 2 … without gaps."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    if sizes.max() > 32:
        totals = np.add.reduceat(values[order], starts, axis=0)
    else:  # many small groups, for which reduceat is several times slower
        totals = values[order[starts]]
        for member in range(1, sizes.max()):
            present = slice(None) if member < sizes.min() else sizes > member
            totals[present] += values[order[starts[present] + member]]
    return np.asarray((totals.T / sizes).T)


def distances(points: Floats, others: Floats) -> Floats:
    """Return Euclidean distances between rows. Centre both first, or rounding will show."""
    squared: Floats = points @ others.T
    squared *= -2
    squared += np.vecdot(points, points)[:, None]
    squared += np.vecdot(others, others)
    return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)
