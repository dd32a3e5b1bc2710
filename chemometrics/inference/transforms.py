"""Fitted pretreatments. Each maps (n_samples, n_in) to (n_samples, n_out), row by row.

A row that a transform is undefined for comes out as NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask
from chemometrics.inference.stored import Stored


class Transform(Stored):
    def __call__(self, spectra: Floats) -> Floats:
        raise NotImplementedError


def apply_all(steps: Sequence[Transform], spectra: Floats) -> Floats:
    for step in steps:
        spectra = step(spectra)
    return spectra


def is_flat(spectra: Floats) -> Mask:
    """Rounding leaves a constant row a spread near 1e-16, which must not be scaled up."""
    high, low = spectra.max(axis=1), spectra.min(axis=1)
    return np.asarray(high - low <= 1e-12 * np.maximum(abs(high), abs(low)))


@dataclass(frozen=True)
class Columns(Transform, kind="columns"):
    indices: Indices

    def __call__(self, spectra: Floats) -> Floats:
        return spectra[:, self.indices]


@dataclass(frozen=True)
class NormalVariate(Transform, kind="snv"):
    def __call__(self, spectra: Floats) -> Floats:
        centred = spectra - spectra.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", centred, centred) / max(spectra.shape[1] - 1, 1)
        return np.asarray(centred / np.where(is_flat(spectra), np.nan, np.sqrt(variance))[:, None])
