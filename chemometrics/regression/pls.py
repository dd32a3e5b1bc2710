"""Partial least squares for one property, many fits at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Regressor, require_count
from chemometrics.inference.models import Linear
from chemometrics.plots import WAVELENGTH, Plot, Series, with_chosen
from chemometrics.progress import Progress
from chemometrics.regression.lot_ridge import combined_error
from chemometrics.splitting import assign_folds
from chemometrics.translatable import N_

INNER_FOLDS = 10
MAX_COMPONENTS = 100
SHOWN_LOADINGS = 4


def pls_path(
    gram_times: Callable[[Floats], Floats], covariance: Floats, components: int
) -> Iterator[Floats]:
    """Yield the coefficients of 1, 2 … `components` components for a stack of problems.

    This is Dayal and MacGregor's second kernel algorithm (1997). `covariance` is Xᵀy, of shape
    (..., n_variables); `gram_times(r)` gives XᵀX r. Once a problem's rank is used up, its
    coefficients stop changing.
    """
    xy = covariance.copy()
    R = np.zeros((*xy.shape[:-1], components, xy.shape[-1]))
    P = np.zeros_like(R)
    coefficients = np.zeros_like(xy)
    floor = 1e-26 * np.vecdot(xy, xy)
    for a in range(components):
        r = xy - ((xy[..., None, :] @ P[..., :a, :].mT) @ R[..., :a, :])[..., 0, :]
        loading = gram_times(r)
        tt = np.vecdot(r, loading)
        weight = (1 / np.where((np.vecdot(xy, xy) > floor) & (tt > 0), tt, np.inf))[..., None]
        q = np.vecdot(r, xy)[..., None] * weight
        R[..., a, :], P[..., a, :] = r, loading * weight
        xy -= loading * q
        coefficients = coefficients + r * q
        yield coefficients


def pls_coefficients(X: Floats, y: Floats, components: int) -> Floats:
    centred = X - X.mean(axis=0)
    return list(pls_path(lambda r: centred @ r @ centred, y @ centred, components))[-1]


def loadings_and_vip(X: Floats, y: Floats, components: int) -> tuple[Floats, Floats]:
    """Return the loadings (components, n_variables), and each variable's importance (Wold, 1993).

    The squares of the importances average 1.
    """
    left, loadings, weighted = X - X.mean(axis=0), [], np.zeros(X.shape[1])
    for _ in range(components):
        scores = left @ (weights := y @ left)
        squares = scores @ scores + np.finfo(float).tiny
        loadings.append(scores @ left / squares * np.linalg.norm(weights))
        left -= np.outer(scores, scores @ left / squares)
        weighted += (scores @ y) ** 2 / squares * weights**2 / (weights @ weights or 1)
    return np.array(loadings), np.sqrt(weighted / (weighted.mean() or 1))


def interleaved_folds(y: Floats, count: int) -> Indices:
    """Deal the samples out in order of reference value, so that every fold spans the range."""
    return y.argsort(kind="stable").argsort() % min(count, len(y))


def cross_validate_pls(
    X: Floats, y: Floats, components: int, folds: Indices | None = None
) -> tuple[Floats, Floats]:
    """Fit every fold and the whole in one pass.

    Returns out-of-fold predictions (components, n_samples) and the coefficients on all the
    samples (components, n_variables).
    """
    folds = interleaved_folds(y, INNER_FOLDS) if folds is None else folds
    training = (folds != np.arange(folds.max() + 2)[:, None]).astype(float)  # the last has all
    share = training / training.sum(axis=1, keepdims=True)
    X = X - X.mean(axis=0)

    def centred(values: Floats) -> Floats:
        return np.asarray(values - np.vecdot(share, values)[:, None])

    def gram_times(r: Floats) -> Floats:
        return np.asarray((training * centred(r @ X.T)) @ X)

    predictions, coefficients = [], []
    for stack in pls_path(gram_times, (training * centred(y)) @ X, components):
        predictions.append((centred(stack @ X.T) + (share @ y)[:, None])[folds, np.arange(len(y))])
        coefficients.append(stack[-1])
    return np.array(predictions), np.array(coefficients)


def pls_errors(
    X: Floats, y: Floats, components: int, lots: Indices | None
) -> tuple[Floats, Floats]:
    """Return the mean square by which each count of components is judged, and its coefficients."""
    predictions, coefficients = cross_validate_pls(X, y, components)
    errors = np.mean((predictions - y) ** 2, axis=1)
    if lots is None:
        return errors, coefficients
    folds = assign_folds(lots, seed=0, count=INNER_FOLDS)
    apart = np.mean((cross_validate_pls(X, y, components, folds)[0] - y) ** 2, axis=1)
    return combined_error(errors, apart), coefficients


class PLSRegressor(Regressor):
    """Partial least squares for one property, on centred, unscaled spectra.

    Parameters
    ----------
    n_components : int or None, default None
        None takes the count with the lowest ten-fold cross-validated error.
    max_components : int, default 25
        The most that are tried, and never more than half the samples.

    Attributes
    ----------
    n_components_ : int
        The count that is used.
    coef_ : ndarray of shape (n_wavelengths,)
        The regression coefficients.
    loadings_ : ndarray of shape (n_components_, n_wavelengths)
    vip_ : ndarray of shape (n_wavelengths,)
        Each wavelength's importance in the projection. Above 1 is above average.
    """

    def __init__(self, n_components: int | None = None, max_components: int = 25) -> None:
        self.n_components = n_components
        self.max_components = max_components

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Linear:
        require_count("max_components", self.max_components, 1, MAX_COMPONENTS)
        rank = min(len(y) - 1, X.shape[1], MAX_COMPONENTS)
        if self.n_components is not None:
            require_count("components", self.n_components, 1, rank)
        most = self.n_components or min(self.max_components, rank, max(1, len(y) // 2))
        squares, coefficients = pls_errors(X, y, most, self.lots_)
        errors = np.sqrt(squares)
        self.n_components_ = self.n_components or int(errors.argmin()) + 1
        self.coef_ = coefficients[self.n_components_ - 1]
        self.loadings_, self.vip_ = loadings_and_vip(X, y - y.mean(), self.n_components_)
        self._draw(errors)
        return Linear(self.coef_, float(y.mean() - X.mean(axis=0) @ self.coef_))

    def _draw(self, errors: Floats) -> None:
        chosen, axis = self.n_components_, self.axis_
        curve = with_chosen(np.arange(1.0, len(errors) + 1), errors, chosen - 1)
        note = f"n = {chosen}, RMSECV {errors[chosen - 1]:.4g}"
        loadings = tuple(
            Series("line", axis, loading, str(number))
            for number, loading in enumerate(self.loadings_[:SHOWN_LOADINGS], start=1)
        )
        vip = Series("line", axis, self.vip_), Series("guide", axis[[0, -1]], np.ones(2))
        self.plots_ += [
            Plot(
                N_("PLS components"), N_("Components"), N_("RMSECV (used to choose)"), curve, note
            ),
            Plot(N_("PLS loadings"), WAVELENGTH, N_("Loading"), loadings),
            Plot(N_("Variable importance (VIP)"), WAVELENGTH, "VIP", vip),
        ]
