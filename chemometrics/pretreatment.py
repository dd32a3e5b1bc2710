"""Pretreatments: each spectrum is corrected by itself, whatever else is in its batch."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin

from chemometrics.arrays import Floats, Mask, Texts
from chemometrics.base import Pretreatment, require_count
from chemometrics.errors import DataError
from chemometrics.filters import savitzky_golay
from chemometrics.inference.transforms import (
    Banded,
    Columns,
    NormalVariate,
    Residual,
    ScatterCorrection,
    Steps,
    Transform,
    UnitLength,
)
from chemometrics.progress import Progress
from chemometrics.steps import parse_ranges


class SNV(OneToOneFeatureMixin, Pretreatment):
    """Standard normal variate: each spectrum less its mean, over its sample SD.

    Removes the offset and gain that scatter adds. Maps (n_samples, n_wavelengths) to the same
    shape. A flat spectrum has no SNV, and raises `DataError`.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return NormalVariate()


class Crop(Pretreatment):
    """Keep one or several ranges of wavelengths.

    The wavelengths come from `fit(X, axis=...)`, from `make_recipe`, or from a DataFrame's
    headings. Without them, or if none is in the range, `fit` raises `DataError`.

    Parameters
    ----------
    low, high : float or None, default None
        The ends, inclusive, in the axis's unit. None leaves that end open.
    ranges : str, default ""
        Keep only these too, as in "1100-1350/1500-1800".

    Attributes
    ----------
    selected_ : ndarray of shape (n_kept,)
        The columns that are kept.
    """

    def __init__(
        self, low: float | None = None, high: float | None = None, ranges: str = ""
    ) -> None:
        self.low = low
        self.high = high
        self.ranges = ranges

    def keeps(self, axis: Floats) -> Mask:
        low = -np.inf if self.low is None else self.low
        high = np.inf if self.high is None else self.high
        inside = [(axis >= start) & (axis <= end) for start, end in parse_ranges(self.ranges)]
        return np.asarray(
            (axis >= low) & (axis <= high) & (np.any(inside, axis=0) if inside else True)
        )

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        if not self.has_axis_ and (self.low, self.high, self.ranges) != (None, None, ""):
            raise DataError(
                "crop_needs_wavelengths",
                "The crop does not know the columns' wavelengths. Fit it to a DataFrame headed by "
                "them, or give them to fit or make_recipe as axis.",
            )
        self.selected_ = np.flatnonzero(self.keeps(self.axis_))
        if not self.selected_.size:
            raise DataError(
                "empty_crop",
                "The crop keeps no wavelength: the spectra run from {first:g} to {last:g}.",
                first=self.axis_.min(),
                last=self.axis_.max(),
            )
        return Columns(self.selected_)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Texts:
        """Return the kept wavelengths as headings, so that a later step knows them too."""
        return np.array([repr(nm) for nm in self.axis_[self.selected_].tolist()], dtype=object)


class MSC(OneToOneFeatureMixin, Pretreatment):
    """Multiplicative scatter correction: undo each spectrum's offset and gain.

    They are fitted against the mean of the spectra given to `fit`. Maps (n_samples, n_wavelengths)
    to the same shape. A flat spectrum raises `DataError`.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return ScatterCorrection(X.mean(axis=0))


class VectorNormaliser(OneToOneFeatureMixin, Pretreatment):
    """Scale each spectrum to unit Euclidean length.

    Maps (n_samples, n_wavelengths) to the same shape. A spectrum of zeros raises `DataError`.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return UnitLength()


class SavitzkyGolay(OneToOneFeatureMixin, Pretreatment):
    """Smooth or differentiate by a moving parabola.

    Maps (n_samples, n_wavelengths) to the same shape. Derivatives are per pixel, not per nm.

    Parameters
    ----------
    derivative : {0, 1, 2}, default 0
        0 only smooths.
    window : int, default 11
        An odd number of pixels from 3 to 301. It is narrowed if the spectrum is shorter.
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
    """Subtract from each spectrum its own best polynomial in wavelength.

    Maps (n_samples, n_wavelengths) to the same shape. Without an axis, pixels count as evenly
    spaced.

    Parameters
    ----------
    degree : int, default 2
        From 0 to 6.
    """

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        return _less_a_polynomial(self.axis_, self.degree)


class EMSC(OneToOneFeatureMixin, Pretreatment):
    """Extended multiplicative scatter correction (Martens and Stark, 1991).

    Each spectrum is fitted as a multiple of the mean spectrum plus a polynomial in wavelength. The
    polynomial is then taken away, and the multiple undone. Maps (n_samples, n_wavelengths) to the
    same shape. A flat spectrum raises `DataError`.

    Parameters
    ----------
    degree : int, default 2
        From 0, which is plain MSC, to 6.
    """

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        mean, count = X.mean(axis=0), X.shape[1]
        detrend = _less_a_polynomial(self.axis_, min(self.degree, max(count - 2, 0)))
        shape = detrend(mean)
        restore = Banded(np.arange(count)[:, None], np.ones((count, 1)), mean - shape)
        # SNV first changes nothing, except that it marks a flat spectrum.
        return Steps((NormalVariate(), detrend, ScatterCorrection(shape), restore))


def _less_a_polynomial(axis: Floats, degree: int) -> Residual:
    require_count("degree", degree, 0, 6)
    places = (axis - axis.mean()) / (np.ptp(axis) or 1)
    return Residual(np.linalg.qr(np.vander(places, degree + 1))[0])
