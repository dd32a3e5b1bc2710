"""A calibration's figures of merit."""

from typing import Any

import numpy as np

from chemometrics.validation.figures import correlation, r_squared, rmse, rpd
from nirapp.records.calibration import Calibration, Role


def figures_of_merit(calibration: Calibration) -> dict[str, Any]:
    if calibration.facts.summary:
        return calibration.facts.summary.figures
    samples = calibration.samples
    own, test = samples.own, samples.role == Role.TEST
    fitted = samples.predicted[own], samples.reference[own]
    validated = samples.cross_validated[own], samples.reference[own]
    tested = samples.predicted[test], samples.reference[test]
    errors = tested[0] - tested[1]
    new_sample_error = calibration.facts.new_sample_error
    if calibration.facts.folds_by == "samples":
        new_sample_error = rmse(*validated)
    return {
        "n_calibration": int(own.sum()),
        "n_test": int(test.sum()),
        "n_excluded": int(np.sum(samples.role == Role.EXCLUDED)),
        "n_skipped": calibration.facts.skipped,
        "rmsec": rmse(*fitted),
        "rc": correlation(*fitted),
        "rmsecv": rmse(*validated),
        "rmsecv_samples": new_sample_error,
        "n_lots": len(set(samples.lot[own]) - {""}),
        "r2_cv": r_squared(*validated),
        "rpd_cv": rpd(*validated),
        "rmsep": rmse(*tested) if errors.size else None,
        "rp": correlation(*tested),
        "bias": float(errors.mean()) if errors.size else None,
        "sep": float(errors.std(ddof=1)) if errors.size > 1 else None,
        "rpd": rpd(*tested) if errors.size else None,
        "r2": r_squared(*samples.judged),
    }
