"""Pretreatments: each spectrum is corrected by itself, whatever else is in its batch."""

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from chemometrics.arrays import Floats
from chemometrics.base import Pretreatment, require_count
from chemometrics.errors import DataError
from chemometrics.filters import savitzky_golay
from chemometrics.inference.transforms import (
    Columns,
    NormalVariate,
    Residual,
    ScatterCorrection,
    Transform,
    UnitLength,
)
from chemometrics.progress import Progress


class SNV(OneToOneFeatureMixin, Pretreatment):
    """Standard normal variate: each spectrum less its mean, over its sample SD.

    Removes the offset and gain that scatter adds. A flat spectrum has no SNV.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return NormalVariate()


class Crop(Pretreatment):
    """Keep the wavelengths from `low` to `high`, inclusive, in the axis's unit."""

    def __init__(self, low: float | None = None, high: float | None = None) -> None:
        self.low = low
        self.high = high

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high
        self.selected_ = np.flatnonzero((self.axis_ >= low) & (self.axis_ <= high))
        if not self.selected_.size:
            raise DataError(
                "empty_crop",
                "The crop keeps no wavelength: the spectra run from {first:g} to {last:g}.",
                first=self.axis_.min(),
                last=self.axis_.max(),
            )
        return Columns(self.selected_)


class MSC(OneToOneFeatureMixin, Pretreatment):
    """Multiplicative scatter correction: undo each spectrum's offset and gain against the mean."""

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return ScatterCorrection(X.mean(axis=0))


class VectorNormaliser(OneToOneFeatureMixin, Pretreatment):
    """Scale each spectrum to unit Euclidean length."""

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return UnitLength()


class SavitzkyGolay(OneToOneFeatureMixin, Pretreatment):
    """Smooth or differentiate by a moving parabola, per pixel.

    `window` is odd, and is narrowed if the spectrum is shorter.
    """

    def __init__(self, derivative: int = 0, window: int = 11) -> None:
        self.derivative = derivative
        self.window = window

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("derivative", self.derivative, 0, 2)
        require_count("window", self.window, 3, 301)
        if not self.window % 2:
            raise DataError("even_window", "The window must be an odd number of pixels.")
        return savitzky_golay(min(self.window, X.shape[1] - 1 + X.shape[1] % 2), self.derivative)


class Detrend(OneToOneFeatureMixin, Pretreatment):
    """Subtract from each spectrum its own best polynomial in wavelength."""

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("degree", self.degree, 0, 6)
        places = (self.axis_ - self.axis_.mean()) / (np.ptp(self.axis_) or 1)
        return Residual(np.linalg.qr(np.vander(places, self.degree + 1))[0])
