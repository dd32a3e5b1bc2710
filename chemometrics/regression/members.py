"""The models that `auto` blends, each with a cheap estimate of its own error."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, distances
from chemometrics.base import spread
from chemometrics.inference.models import KERNELS, KernelExpansion, Linear
from chemometrics.regression.pls import cross_validate_pls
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


def _ridge(features: Floats, y: Floats) -> tuple[Floats, float]:
    """Return the coefficients for centred features, and the leave-one-out mean square."""
    duals, error = GramDecomposition.of_features(features).solve(y)
    return duals @ features, error


def linear_members(X: Floats, y: Floats) -> list[Member]:
    """Ridge on the whole spectrum and on its halves, thirds and quarters; and PLS."""
    mean, count = X.mean(axis=0), X.shape[1]
    centred = X - mean

    def member(family: str, coefficients: Floats, error: float) -> Member:
        return Member(family, error, Linear(coefficients, float(y.mean() - mean @ coefficients)))

    sd = spread(X)
    coefficients, error = _ridge(centred / sd, y)
    members = [
        member(N_("ridge"), *_ridge(centred, y)),
        member(N_("ridge"), coefficients / sd, error),
    ]
    for parts in REGION_COUNTS:
        if count < parts * MIN_REGION:
            break
        for region in np.array_split(np.arange(count), parts):
            coefficients = np.zeros(count)
            coefficients[region], error = _ridge(centred[:, region[0] : region[-1] + 1], y)
            members.append(member(N_("ridge on a region"), coefficients, error))
    predictions, path = cross_validate_pls(X, y, min(MAX_COMPONENTS, count, len(y) // 2))
    errors = np.mean((predictions - y) ** 2, axis=1)
    return [*members, member("PLS", path[errors.argmin()], float(errors.min()))]


def _exact_kernel_ridge(kernel: Floats, y: Floats) -> tuple[Floats, float]:
    means = kernel.mean(axis=0)
    duals, error = GramDecomposition.of_gram(kernel - means - means[:, None] + means.mean()).solve(
        y
    )
    return duals - duals.mean(), error


def _low_rank_kernel_ridge(
    kernel: Floats, among_landmarks: Floats, y: Floats
) -> tuple[Floats, float]:
    """Nyström's approximation: ridge on the kernel to the landmarks, whitened among them."""
    landmarks = GramDecomposition.of_gram(among_landmarks)
    whitening = landmarks.directions / np.sqrt(landmarks.eigenvalues)
    coefficients, error = _ridge((kernel - kernel.mean(axis=0)) @ whitening, y)
    return whitening @ coefficients, error


def kernel_members(X: Floats, y: Floats) -> list[Member]:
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
            weights, error = _exact_kernel_ridge(kernel, y)
        else:
            weights, error = _low_rank_kernel_ridge(kernel, kernel[rows], y)
        intercept = float(y.mean() - kernel.mean(axis=0) @ weights)
        model = KernelExpansion(
            "matern", mean, scale, centres, np.array([length]), weights[None], intercept
        )
        members.append(Member(N_("kernel ridge"), error, model))
    return members
