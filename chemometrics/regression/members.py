"""The models that `auto` blends, each with a cheap estimate of its own error."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from chemometrics.arrays import Floats, Indices, distances
from chemometrics.base import spread
from chemometrics.inference.models import KERNELS, KernelExpansion, Linear
from chemometrics.inference.transforms import Columns, NormalVariate, Projection, Transform
from chemometrics.regression.lot_ridge import RidgeFit, ridge_fits
from chemometrics.regression.ridge import GramDecomposition
from chemometrics.translatable import N_

REGION_COUNTS = (2, 3, 4)
MIN_REGION = 8
BANDS, MIN_BAND, REWEIGHTINGS = 20, 5, 3
LENGTHS = (2.0, 8.0)  # in units of the typical distance between samples
MAX_EXACT_SAMPLES = 800  # an exact kernel costs n³
LANDMARKS = 300
KERNEL_COMPONENTS = 40
KERNEL = N_("kernel ridge")


@dataclass(frozen=True)
class Member:
    family: str
    error: float  # the `squared_mean` of its cross-validated residuals
    model: Linear | KernelExpansion
    steps: tuple[Transform, ...] = ()  # from the pretreated spectrum to the model's inputs


# Takes pretreated spectra, reference values and any lots.
Fit = Callable[[Floats, Floats, Indices | None], list[Member]]


def regions(count: int, divisions: tuple[int, ...] = REGION_COUNTS) -> list[slice]:
    """Return the halves, thirds or quarters of so many columns, unless they are too narrow."""
    usable = (parts for parts in divisions if count >= parts * MIN_REGION)
    pieces = (piece for parts in usable for piece in np.array_split(np.arange(count), parts))
    return [slice(piece[0], piece[-1] + 1) for piece in pieces]


def _ridge(
    X: Floats, y: Floats, lots: Indices | None, family: str, columns: slice, scale: Floats | float
) -> list[Member]:
    mean, members = X[:, columns].mean(axis=0), []
    features = (X[:, columns] - mean) * scale
    for fit in ridge_fits(GramDecomposition.of_features(features), y, lots):
        coefficients = np.zeros(X.shape[1])
        coefficients[columns] = fit.duals @ features * scale
        model = Linear(coefficients, float(fit.adjusted.mean() - mean @ coefficients[columns]))
        members.append(Member(family, fit.error, model))
    return members


def plain_ridge(
    X: Floats, y: Floats, lots: Indices | None, columns: slice, standardise: bool = False
) -> list[Member]:
    family = N_("ridge") if columns == slice(None) else N_("ridge on a region")
    return _ridge(X, y, lots, family, columns, 1 / spread(X[:, columns]) if standardise else 1.0)


def locally_normalised_ridge(
    X: Floats, y: Floats, lots: Indices | None, columns: slice
) -> list[Member]:
    """SNV within a region is not swayed by noise or a strong band elsewhere."""
    region, snv = Columns(np.arange(X.shape[1])[columns]), NormalVariate()
    if np.isnan(treated := snv(region(X))).any():
        return []
    members = _ridge(treated, y, lots, N_("ridge on a region"), slice(None), 1.0)
    return [replace(member, steps=(region, snv)) for member in members]


def band_weighted_ridge(X: Floats, y: Floats, lots: Indices | None) -> list[Member]:
    """Each band's weight moves toward the highest marginal likelihood, by MacKay's rule."""
    bands = np.arange(X.shape[1]) * BANDS // X.shape[1]
    scale = 1 / np.sqrt(spread(X))
    for _ in range(REWEIGHTINGS):
        features = (X - X.mean(axis=0)) * scale
        gram = GramDecomposition.of_features(features)
        shrinking, loadings = (
            1 / (gram.eigenvalues + gram.evidence(y)[0]),
            features.T @ gram.directions,
        )
        squares = (loadings @ ((y - y.mean()) @ gram.directions * shrinking)) ** 2
        freedom = loadings**2 @ shrinking
        if not squares.sum():
            return []
        # Half a parameter of average size in each band keeps any from vanishing at once.
        sizes = np.bincount(bands, squares) + squares.sum() / freedom.sum() / 2
        growth = np.sqrt(sizes / (np.bincount(bands, freedom) + 0.5))
        scale = scale * growth[bands] / growth.max()
    optimism = 1.3 ** (60 / len(y))  # the weights have seen the samples that are left out
    members = _ridge(X, y, lots, N_("ridge on weighted bands"), slice(None), scale)
    return [replace(member, error=optimism * member.error) for member in members]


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


def _kernel_ridge(X: Floats, y: Floats, lots: Indices | None, scale: Floats) -> list[Member]:
    """The kernel is Matérn's. The members share their centres."""
    mean = X.mean(axis=0)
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
            members.append(Member(KERNEL, error, model))
    return members


def kernel_ridge(X: Floats, y: Floats, lots: Indices | None) -> list[Member]:
    return _kernel_ridge(X, y, lots, 1 / (spread(X) * np.sqrt(2 * X.shape[1])))


def whitened_kernel_ridge(X: Floats, y: Floats, lots: Indices | None) -> list[Member]:
    """The kernel is on half-whitened principal components.

    What tells the reference often lies in minor ones, which whole spectra's distance hardly feels.
    """
    scale = 1 / spread(X)
    standard = (X - X.mean(axis=0)) * scale
    gram = GramDecomposition.of_features(standard)
    if not (variances := gram.eigenvalues[:KERNEL_COMPONENTS]).size:
        return []
    loadings = standard.T @ gram.directions[:, : len(variances)] / np.sqrt(variances)
    lift = np.maximum(variances / variances[0], 1e-7) ** -0.25
    projection = Projection(scale[:, None] * loadings * lift)
    scores = projection(X)
    evenly = np.full(len(variances), 1 / np.sqrt(2 * scores.var(axis=0).sum()))
    members = _kernel_ridge(scores, y, lots, evenly)
    return [replace(member, steps=(projection,)) for member in members]


def first_fits(count: int) -> list[Fit]:
    """Return the few by which pretreatments of so many columns are compared."""
    return [
        kernel_ridge,
        partial(plain_ridge, columns=slice(None), standardise=True),
        *(partial(plain_ridge, columns=one) for one in (slice(None), *regions(count, (3,)))),
    ]


def further_fits(count: int, *, is_normalised: bool) -> list[Fit]:
    """Return the rest, which only the better pretreatments get."""
    fits: list[Fit] = [whitened_kernel_ridge]
    fits += [partial(plain_ridge, columns=one) for one in regions(count, (2, 4))]
    fits += [partial(plain_ridge, columns=one, standardise=True) for one in regions(count)]
    if not is_normalised:
        fits += [partial(locally_normalised_ridge, columns=one) for one in regions(count)]
    return [*fits, band_weighted_ridge] if count >= BANDS * MIN_BAND else fits
