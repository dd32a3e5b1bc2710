"""Describing a trait, and grading its values into ranges."""

import numpy as np

from chemometrics.arrays import Floats


def describe_values(values: Floats) -> dict[str, float]:
    """Skew and excess kurtosis are the plain moment ratios."""
    centred = values - values.mean()
    with np.errstate(all="ignore"):
        sd = np.sqrt(centred @ centred / np.float64(len(values) - 1))
        moment = np.mean(centred**2)
        shape = {
            "cv": sd / values.mean(),
            "skew": np.mean(centred**3) / moment**1.5,
            "kurtosis": np.mean(centred**4) / moment**2 - 3,
        }
    return {
        "n": len(values),
        "min": values.min(),
        "max": values.max(),
        "mean": values.mean(),
        "sd": sd,
    } | shape


def grade_shares(
    values: Floats, low: float, best_low: float, best_high: float, high: float
) -> dict[str, float]:
    best = np.mean((values >= best_low) & (values <= best_high))
    outside = np.mean((values < low) | (values > high))
    return {"best": float(best), "suitable": float(1 - best - outside), "outside": float(outside)}
