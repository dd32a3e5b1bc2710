"""Moving-window filters. Widths and derivatives count pixels, not nanometres."""

import math

import numpy as np

from chemometrics.inference.transforms import Filter


def savitzky_golay(window: int, derivative: int, degree: int = 2) -> Filter:
    """The ends take their values from the polynomial of the first and last window."""
    places = np.arange(window) - window // 2
    powers = np.arange(degree + 1)
    fit = np.linalg.pinv(places[:, None].astype(float) ** powers)
    factors = [math.perm(power, derivative) for power in powers]
    slopes = factors * places[:, None].astype(float) ** np.maximum(powers - derivative, 0)
    return Filter(np.ascontiguousarray((slopes @ fit).T))


def gaussian(sd: float) -> Filter:
    places = np.arange(2 * math.ceil(4 * sd) + 1)
    weights = np.exp(-0.5 * ((places[:, None] - places) / sd) ** 2)
    return Filter(weights / weights.sum(axis=0))
