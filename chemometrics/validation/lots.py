"""The uncertainty of a lot's mean: sampling error, and the error that its samples share."""

import math
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices, group_means
from chemometrics.validation.student import t_975

MIN_LOTS = 4
PRIOR_LOTS = 2


@dataclass(frozen=True)
class SharedError:
    """Where it is not known, `sd` is the whole error, which bounds it."""

    sd: float
    freedom: float
    is_known: bool


def _lot_scatter(residuals: Floats, lots: Indices) -> tuple[Floats, float]:
    """Return each lot's squared mean error beyond sampling noise, and the variance within lots."""
    sizes = np.bincount(lots)
    means = group_means(residuals, lots)
    scatter = float(np.sum((residuals - means[lots]) ** 2))
    within = scatter / (len(lots) - len(sizes)) if len(lots) >= 2 * len(sizes) else 0.0
    return means**2 - within / sizes, within


def shared_error(residuals: Floats, lots: Indices) -> SharedError:
    """Estimate it for a calibration of format 1, which did not store it.

    It is the scatter of the lots' mean out-of-fold residuals, beyond sampling noise.
    """
    sizes = np.bincount(lots)
    if len(sizes) < MIN_LOTS or len(residuals) < 2 * len(sizes):
        return SharedError(float(np.sqrt(np.mean(residuals**2))), len(residuals), is_known=False)
    excess, within = _lot_scatter(residuals, lots)
    # Taken about zero, so that a common bias counts. The calibration's own level is never
    # known better than its samples allow.
    between = max(float(np.mean(excess)), within / len(residuals))
    return SharedError(math.sqrt(between), len(sizes) - 1, is_known=True)


def new_lot_error(residuals: Floats, lots: Indices, sample_variance: float) -> tuple[float, float]:
    """Return the SD of the error that a new lot's samples share, and its degrees of freedom.

    `residuals` are with each sample's lot left out. A few lots may agree by luck, so their
    estimate is drawn toward a whole sample's error.
    """
    excess, _ = _lot_scatter(residuals, lots)
    between = max(float(np.sum(excess)), 0.0)
    freedom = len(excess) + PRIOR_LOTS
    return math.sqrt((between + PRIOR_LOTS * sample_variance) / freedom), freedom


def mean_half_width(values: Floats, shared: SharedError) -> float:
    """Return the 95 % half-width, with Satterthwaite's degrees of freedom; NaN for one value."""
    if len(values) < 2:
        return math.nan
    sampling = float(values.var(ddof=1)) / len(values)
    common = shared.sd**2
    if not sampling + common:
        return 0.0
    freedom = (sampling + common) ** 2 / (
        sampling**2 / (len(values) - 1) + common**2 / shared.freedom
    )
    return t_975(freedom) * math.sqrt(sampling + common)
