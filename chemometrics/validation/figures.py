"""Figures of merit, and the interval that errors imply."""

import math

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.validation.student import t_975

COVERAGE = 0.95


def rmse(predicted: Floats, reference: Floats) -> float:
    return float(np.sqrt(np.mean((predicted - reference) ** 2)))


def correlation(predicted: Floats, reference: Floats) -> float | None:
    if len(reference) < 2 or not (np.ptp(predicted) and np.ptp(reference)):
        return None
    return float(np.corrcoef(predicted, reference)[0, 1])


def r_squared(predicted: Floats, reference: Floats) -> float | None:
    """The share of variance explained. Worse than predicting the mean is negative."""
    return (
        float(1 - rmse(predicted, reference) ** 2 / reference.var()) if np.ptp(reference) else None
    )


def rpd(predicted: Floats, reference: Floats) -> float | None:
    """The references' SD over the RMSE."""
    error = rmse(predicted, reference)
    return float(reference.std(ddof=1) / error) if error and len(reference) > 1 else None


def conformal_half_width(residuals: Floats) -> float:
    """Return the size that 95 % of new errors stay within, from out-of-fold residuals.

    Fewer than 19 residuals have no such rank, so Student's t prediction interval is used.
    """
    sizes = np.sort(abs(residuals))
    rank = math.ceil((len(sizes) + 1) * COVERAGE)
    if rank <= len(sizes):
        return float(sizes[rank - 1])
    return float(max(sizes[-1], t_975(len(sizes)) * np.sqrt(np.mean(sizes**2))))


def willmott(predicted: Floats, reference: Floats) -> float | None:
    """Willmott's index of agreement, d."""
    if not reference.size:
        return None
    reach = np.sum((abs(predicted - reference.mean()) + abs(reference - reference.mean())) ** 2)
    return float(1 - np.sum((predicted - reference) ** 2) / reach) if reach else None
