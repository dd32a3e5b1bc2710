"""The models that `auto` blends, each with a cheap estimate of its own error."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices, distances
from chemometrics.base import spread
from chemometrics.inference.models import KERNELS, KernelExpansion, Linear
from chemometrics.regression.lot_ridge import RidgeFit, ridge_fits
from chemometrics.regression.pls import pls_errors
from chemometrics.regression.ridge import GramDecomposition
from chemometrics.translatable import N_

REGION_COUNTS = (2, 3, 4)
MIN_REGION = 8
LENGTHS = (2.0, 8.0)  # in units of the typical distance between samples
MAX_EXACT_SAMPLES = 800  # an exact kernel costs n³
LANDMARKS = 500
MAX_COMPONENTS = 25


@dataclass(frozen=True)
class Member:
    family: str
    error: float  # cross-validated mean square
    model: Linear | KernelExpansion


def ridge_views(X: Floats) -> list[tuple[str, slice, Floats]]:
    """Return the whole spectrum, standardised too, and its halves, thirds and quarters.

    Each comes as its family's name, its columns, and their scale.
    """
    count = X.shape[1]
    views = [(N_("ridge"), slice(None), np.ones(count)), (N_("ridge"), slice(None), 1 / spread(X))]
    for parts in (parts for parts in REGION_COUNTS if count >= parts * MIN_REGION):
        for region in np.array_split(np.arange(count), parts):
            columns = slice(region[0], region[-1] + 1)
            views.append((N_("ridge on a region"), columns, np.ones(region.size)))
    return views


def ridge_members(X: Floats, y: Floats, lots: Indices | None = None) -> list[Member]:
    mean, count, members = X.mean(axis=0), X.shape[1], []
    for family, columns, scale in ridge_views(X):
        features = (X[:, columns] - mean[columns]) * scale
        for fit in ridge_fits(GramDecomposition.of_features(features), y, lots):
            coefficients = np.zeros(count)
            coefficients[columns] = fit.duals @ features * scale
            model = Linear(coefficients, float(fit.adjusted.mean() - mean @ coefficients))
            members.append(Member(family, fit.error, model))
    return members


def pls_member(X: Floats, y: Floats, lots: Indices | None = None) -> Member:
    errors, path = pls_errors(X, y, min(MAX_COMPONENTS, X.shape[1], len(y) // 2), lots)
    best = path[errors.argmin()]
    return Member("PLS", float(errors.min()), Linear(best, float(y.mean() - X.mean(axis=0) @ best)))


def _exact_kernel_ridge(kernel: Floats, y: Floats, lots: Indices | None) -> list[RidgeFit]:
    means = kernel.mean(axis=0)
    gram = GramDecomposition.of_gram(kernel - means - means[:, None] + means.mean())
    return [fit._replace(duals=fit.duals - fit.duals.mean()) for fit in ridge_fits(gram, y, lots)]


def _low_rank_kernel_ridge(
    kernel: Floats, among_landmarks: Floats, y: Floats, lots: Indices | None
) -> list[RidgeFit]:
    """Nyström's approximation: ridge on the kernel to the landmarks, whitened among them."""
    landmarks = GramDecomposition.of_gram(among_landmarks)
    whitening = landmarks.directions / np.sqrt(landmarks.eigenvalues)
    features = (kernel - kernel.mean(axis=0)) @ whitening
    fits = ridge_fits(GramDecomposition.of_features(features), y, lots)
    return [fit._replace(duals=whitening @ (fit.duals @ features)) for fit in fits]


def kernel_members(X: Floats, y: Floats, lots: Indices | None = None) -> list[Member]:
    """Matérn kernel ridge on standardised spectra. The members share their centres."""
    mean = X.mean(axis=0)
    scale = 1 / (spread(X) * np.sqrt(2 * X.shape[1]))
    scaled = (X - mean) * scale
    is_exact = len(y) <= MAX_EXACT_SAMPLES
    evenly = np.linspace(0, len(y) - 1, LANDMARKS).astype(int)
    rows = np.arange(len(y)) if is_exact else y.argsort(kind="stable")[evenly]
    centres = scaled[rows]
    apart, members = distances(scaled, centres), []
    for length in LENGTHS:
        kernel = KERNELS["matern"](apart / length)
        if is_exact:
            fits = _exact_kernel_ridge(kernel, y, lots)
        else:
            fits = _low_rank_kernel_ridge(kernel, kernel[rows], y, lots)
        for weights, adjusted, error in fits:
            intercept = float(adjusted.mean() - kernel.mean(axis=0) @ weights)
            model = KernelExpansion(
                "matern", mean, scale, centres, np.array([length]), weights[None], intercept
            )
            members.append(Member(N_("kernel ridge"), error, model))
    return members
