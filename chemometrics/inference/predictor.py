"""A prediction with its interval and the grounds for its verdict."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Mask
from chemometrics.inference.models import Model
from chemometrics.inference.stored import Stored
from chemometrics.inference.transforms import Transform, apply_all
from chemometrics.inference.uncertainty import Uncertainty


@dataclass(frozen=True, eq=False, repr=False)
class Screen(Stored, kind="screen"):
    """Principal components of the calibration spectra, with limits on T² and Q."""

    steps: tuple[Transform, ...]
    mean: Floats
    loadings: Floats  # (n_variables, n_components)
    variances: Floats
    t2_limit: float
    q_limit: float

    def distances(self, spectra: Floats) -> tuple[Floats, Floats]:
        """Return Hotelling's T² and the residual Q, each as a multiple of its limit."""
        centred = apply_all(self.steps, spectra) - self.mean
        scores = centred @ self.loadings
        residual = centred - scores @ self.loadings.T
        t2 = scores**2 @ (1 / self.variances)
        return t2 / self.t2_limit, np.einsum("ij,ij->i", residual, residual) / self.q_limit


def farthest(screens: tuple[Screen, ...], spectra: Floats) -> Floats:
    """Return each spectrum's largest distance as a multiple of its limit; NaN if it is flat."""
    distance = np.zeros(len(spectra))
    with np.errstate(all="ignore"):
        for screen in screens:
            distance = np.maximum(distance, np.maximum(*screen.distances(spectra)))
    return distance


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """One entry a spectrum. `predicted` is NaN where it cannot be evaluated."""

    predicted: Floats
    distance: Floats  # above 1, the spectrum is not like the calibration's
    out_of_range: Mask


@dataclass(frozen=True, eq=False, repr=False)
class Predictor(Stored, kind="predictor"):
    model: Model
    screens: tuple[Screen, ...]
    half_width: float  # of a typical 95 % interval
    low: float  # the range of the calibration's reference values
    high: float
    spread_limit: float  # how far apart the predictions of one sample's replicates may lie
    uncertainty: Uncertainty | None = None  # without it, as in format 1, every interval is typical

    def predict(self, spectra: Floats) -> Floats:
        with np.errstate(all="ignore"):
            predicted = self.model(spectra)
        return np.where(np.isfinite(predicted), predicted, np.nan)

    def half_widths(
        self, spectra: Floats, predicted: Floats, more_variance: Floats | float = 0.0
    ) -> Floats:
        if not self.uncertainty:
            return np.full(len(predicted), self.half_width)
        return self.uncertainty.half_widths(
            self.uncertainty.doubts(spectra, predicted), more_variance
        )

    def assess(self, spectra: Floats) -> Assessment:
        predicted = self.predict(spectra)
        distance = farthest(self.screens, spectra)
        predicted[np.isnan(distance)] = np.nan
        return Assessment(predicted, distance, (predicted < self.low) | (predicted > self.high))
