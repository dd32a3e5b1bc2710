"""The figures by which the companion studies judge a calibration."""

import numpy as np

from chemometrics.validation.figures import correlation, rmse, willmott
from nirapp.records.calibration import Calibration


def agreement_figures(calibration: Calibration) -> dict[str, float | None]:
    """Return them for the test samples, or without those for the cross-validation."""
    predicted, reference = calibration.samples.judged
    agreement, r = willmott(predicted, reference), correlation(predicted, reference)
    mean, baseline = float(np.mean(reference)), calibration.facts.baseline
    return {
        "willmott_d": agreement,
        "confidence_c": None if agreement is None or r is None else agreement * r,
        "nrmse": rmse(predicted, reference) / mean if mean > 0 else None,
        "linear_rmsecv": baseline.rmsecv if baseline else None,
        "linear_rmsep": baseline.rmsep if baseline else None,
    }
