"""Ridge regression on samples that come in lots, from the decomposition of the plain fit.

With M = I − H, where H is the hat matrix, the residuals of a lot that is left out of the fit are
(M_gg)⁻¹ (M y)_g. A random intercept for each lot lowers M by a term of low rank.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from chemometrics.arrays import Floats, Indices
from chemometrics.regression.ridge import GramDecomposition

# The variance of the lots' intercepts over that of the noise.
VARIANCE_RATIOS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0)


class RidgeFit(NamedTuple):
    duals: Floats
    adjusted: Floats  # the reference values less their lots' intercepts
    error: float  # the `squared_mean` by which it is judged


def squared_mean(residuals: Floats) -> Floats:
    """Return the square of their mean size. A few wrong references would rule a mean square."""
    return np.asarray(abs(residuals).mean(axis=-1) ** 2)


def combined_error(on_new_samples: ArrayLike, on_new_lots: ArrayLike) -> Floats:
    """A few lots give too noisy an error to go by alone."""
    return np.asarray(np.sqrt(np.multiply(on_new_samples, on_new_lots)))


def _left_out(hat_root: Floats, residuals: Floats) -> Floats:
    """Return (I − B Bᵀ)⁻¹ r for a stack of each, by whichever of the two forms is smaller."""
    _, count, rank = hat_root.shape
    columns = residuals[..., None]
    if count <= rank:
        outer = (1 + 1e-12) * np.eye(count) - hat_root @ hat_root.mT
        return np.asarray(np.linalg.solve(outer, columns)[..., 0])
    inner = (1 + 1e-12) * np.eye(rank) - hat_root.mT @ hat_root
    return np.asarray(columns + hat_root @ np.linalg.solve(inner, hat_root.mT @ columns))[..., 0]


def _hat_root(gram: GramDecomposition, penalty: float) -> Floats:
    """Return B, for which the hat matrix is B Bᵀ."""
    explained, count = gram.eigenvalues / (gram.eigenvalues + penalty), len(gram.directions)
    return np.asarray(np.c_[gram.directions * np.sqrt(explained), np.full(count, count**-0.5)])


def _residuals(hat_root: Floats, y: Floats) -> Floats:
    centred = y - y.mean()
    return np.asarray(centred - hat_root @ (centred @ hat_root))


def _each_left_out(hat_root: Floats, residuals: Floats, groups: Indices) -> Floats:
    apart, by_group = np.empty(len(groups)), groups.argsort(kind="stable")
    sizes = np.unique(groups, return_counts=True)[1]
    size_of_each = np.repeat(sizes, sizes)
    for size in np.unique(sizes):  # groups of one size are solved together
        rows = by_group[size_of_each == size].reshape(-1, size)
        apart[rows] = _left_out(hat_root[rows], residuals[rows])
    return apart


def out_of_fold_residuals(gram: GramDecomposition, y: Floats, folds: Indices) -> Floats:
    """Return reference less prediction with each fold left out, at the most likely penalty."""
    hat_root = _hat_root(gram, gram.evidence(y)[0])
    return _each_left_out(hat_root, _residuals(hat_root, y), folds)


def most_likely(gram: GramDecomposition, y: Floats, lots: Indices) -> tuple[float, float]:
    """Return the penalty and the variance ratio of highest marginal likelihood."""
    indicators = np.eye(lots.max() + 1)[lots]
    columns = np.c_[indicators, y]
    columns -= columns.mean(axis=0)
    along = gram.directions.T @ columns
    outside = columns - gram.directions @ along
    penalties = gram.penalties[::2]
    unexplained = penalties[:, None] / (gram.eigenvalues + penalties[:, None])
    products = (along.T * unexplained[:, None, :]) @ along + outside.T @ outside
    spreads, axes = np.linalg.eigh(products[:, :-1, :-1])
    pulls = (products[:, None, -1, :-1] @ axes)[:, 0]
    ratios = np.array(VARIANCE_RATIOS)[:, None, None]
    lifts = 1 + ratios * np.maximum(spreads, 0)
    squares = products[:, -1, -1] - (ratios * pulls**2 / lifts).sum(axis=2)
    cost = (len(y) - 1) * np.log(np.maximum(squares, np.finfo(float).tiny))
    cost += np.log(lifts).sum(axis=2) - np.log(unexplained).sum(axis=1)
    ratio, penalty = np.unravel_index(cost.argmin(), cost.shape)
    return float(penalties[penalty]), VARIANCE_RATIOS[ratio]


def fit_lots(
    gram: GramDecomposition, y: Floats, lots: Indices, penalty: float, ratio: float = 0.0
) -> RidgeFit:
    """Fit with a random intercept for each lot, or with a `ratio` of 0 without any."""
    hat_root, adjusted = _hat_root(gram, penalty), y
    if ratio:
        indicators = np.eye(lots.max() + 1)[lots]
        unexplained = indicators - hat_root @ (hat_root.T @ indicators)
        precision = indicators.T @ unexplained + np.eye(indicators.shape[1]) / ratio
        whitening = np.linalg.inv(np.linalg.cholesky(precision))
        more = unexplained @ whitening.T
        adjusted = y - (whitening.T @ (more.T @ y))[lots]
        hat_root = np.c_[hat_root, more]
    residuals = _residuals(hat_root, y)
    freedom = np.maximum(1 - np.vecdot(hat_root, hat_root), 1e-12)
    apart = _each_left_out(hat_root, residuals, lots)
    along = (adjusted - adjusted.mean()) @ gram.directions
    return RidgeFit(
        gram.directions @ (along / (gram.eigenvalues + penalty)),
        adjusted,
        float(combined_error(squared_mean(residuals / freedom), squared_mean(apart))),
    )


def ridge_fits(gram: GramDecomposition, y: Floats, lots: Indices | None) -> list[RidgeFit]:
    """Return the plain fit and, if there are lots, one with an intercept for each."""
    if lots is None:
        duals, residuals = gram.leave_one_out(y)
        return [RidgeFit(duals, y, float(squared_mean(residuals)))]
    plain = fit_lots(gram, y, lots, gram.evidence(y)[0])
    return [plain, fit_lots(gram, y, lots, *most_likely(gram, y, lots))]
