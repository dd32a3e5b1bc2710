"""Pretreatments: each spectrum is corrected by itself, whatever else is in its batch."""

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from chemometrics.arrays import Floats
from chemometrics.base import Pretreatment
from chemometrics.errors import DataError
from chemometrics.inference.transforms import Columns, NormalVariate, Transform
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
