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


@dataclass(frozen=True, eq=False, repr=False)
class Steps(Transform, kind="steps"):
    steps: tuple[Transform, ...]

    def __call__(self, spectra: Floats) -> Floats:
        return apply_all(self.steps, spectra)


def is_flat(spectra: Floats) -> Mask:
    """Rounding leaves a constant row a spread near 1e-16, which must not be scaled up."""
    high, low = spectra.max(axis=1), spectra.min(axis=1)
    return np.asarray(high - low <= 1e-12 * np.maximum(abs(high), abs(low)))


@dataclass(frozen=True, eq=False, repr=False)
class Columns(Transform, kind="columns"):
    indices: Indices

    def __call__(self, spectra: Floats) -> Floats:
        return spectra[:, self.indices]


@dataclass(frozen=True, eq=False, repr=False)
class NormalVariate(Transform, kind="snv"):
    def __call__(self, spectra: Floats) -> Floats:
        centred = spectra - spectra.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", centred, centred) / max(spectra.shape[1] - 1, 1)
        return np.asarray(centred / np.where(is_flat(spectra), np.nan, np.sqrt(variance))[:, None])


@dataclass(frozen=True, eq=False, repr=False)
class ScatterCorrection(Transform, kind="msc"):
    reference: Floats

    def __call__(self, spectra: Floats) -> Floats:
        shape = self.reference - self.reference.mean()
        centred = spectra - spectra.mean(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            gain = centred @ shape / (shape @ shape)
        gain[is_flat(spectra) | (gain == 0)] = np.nan
        return np.asarray(centred / gain[:, None] + self.reference.mean())


@dataclass(frozen=True, eq=False, repr=False)
class UnitLength(Transform, kind="unit_length"):
    def __call__(self, spectra: Floats) -> Floats:
        lengths = np.linalg.norm(spectra, axis=1, keepdims=True)
        return np.asarray(spectra / np.where(lengths > 0, lengths, np.nan))


@dataclass(frozen=True, eq=False, repr=False)
class Filter(Transform, kind="filter"):
    """A moving window. Column j of the square `weights` gives the value at the window's place j.

    The middle column slides along the spectrum; the others serve its two ends.
    """

    weights: Floats

    def __call__(self, spectra: Floats) -> Floats:
        width = len(self.weights)
        half = width // 2
        windows = np.lib.stride_tricks.sliding_window_view(spectra, width, axis=1)
        head = windows[:, 0] @ self.weights[:, :half]
        tail = windows[:, -1] @ self.weights[:, half + 1 :]
        middle = np.einsum("ijk,k->ij", windows, np.ascontiguousarray(self.weights[:, half]))
        return np.hstack([head, middle, tail])


@dataclass(frozen=True, eq=False, repr=False)
class Residual(Transform, kind="residual"):
    basis: Floats  # (n_variables, n_shapes), orthonormal

    def __call__(self, spectra: Floats) -> Floats:
        return np.asarray(spectra - (spectra @ self.basis) @ self.basis.T)


@dataclass(frozen=True, eq=False, repr=False)
class Banded(Transform, kind="banded"):
    """Each output is a weighted sum of a few inputs, plus an offset."""

    indices: Indices  # (n_out, width)
    weights: Floats
    offset: Floats

    def __call__(self, spectra: Floats) -> Floats:
        terms = zip(self.indices.T, self.weights.T, strict=True)
        return np.asarray(
            sum(spectra[:, columns] * weights for columns, weights in terms) + self.offset
        )


@dataclass(frozen=True, eq=False, repr=False)
class Joined(Transform, kind="joined"):
    """The outputs of several transforms, side by side."""

    parts: tuple[Transform, ...]

    def __call__(self, spectra: Floats) -> Floats:
        return np.hstack([part(spectra) for part in self.parts])


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Transform, kind="projection"):
    matrix: Floats  # (n_in, n_out)

    def __call__(self, spectra: Floats) -> Floats:
        return spectra @ self.matrix
