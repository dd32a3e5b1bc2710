"""Testing a calibration against new reference values: bias, SEP and slope.

These follow the outline of ISO 12099 as commonly taught. No conformity is claimed.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats, Indices, group_means
from chemometrics.validation.lots import SharedError, mean_half_width
from chemometrics.validation.student import t_975

MIN_LOTS = 3
MAX_OUTSIDE_SHARE = 0.2  # of the reference values, outside their 95 % intervals


@dataclass(frozen=True)
class Test:
    value: float
    limit: float

    @property
    def passed(self) -> bool:
        return abs(self.value) <= self.limit


def bias_test(errors: Floats, lots: Indices | None, shared: SharedError) -> Test:
    """Fruit of one lot share errors, so where lots are known their means are what is tested."""
    if lots is not None and lots.max() + 1 >= MIN_LOTS:
        errors = group_means(errors, lots)
    elif lots is not None and shared.is_known:
        # Two lots' means are too few to show their own scatter, but they do average it.
        shares = np.bincount(lots) / len(lots)
        common = replace(shared, sd=shared.sd * math.sqrt(shares @ shares))
        return Test(float(errors.mean()), mean_half_width(errors, common))
    standard_error = errors.std(ddof=1) / math.sqrt(len(errors))
    return Test(float(errors.mean()), float(t_975(len(errors) - 1) * standard_error))


def sep_test(errors: Floats, secv: float, calibration_count: int) -> Test:
    from scipy.special import fdtri  # slow to import

    ratio = fdtri(len(errors) - 1, calibration_count - 1, 0.95)
    return Test(float(errors.std(ddof=1)), secv * math.sqrt(ratio))


def slope_test(predicted: Floats, reference: Floats) -> tuple[float, Test]:
    """Return b of reference = a + b · predicted, and the t-test of its distance from 1."""
    x = predicted - predicted.mean()
    y = reference - reference.mean()
    limit = t_975(len(x) - 2)
    if not x @ x:
        return math.nan, Test(math.inf, limit)
    slope = float(x @ y / (x @ x))
    standard_error = math.sqrt(np.sum((y - slope * x) ** 2) / (len(x) - 2) / (x @ x))
    return slope, Test(abs(slope - 1) / max(standard_error, 1e-12), limit)
