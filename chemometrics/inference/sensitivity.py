"""How a model's prediction answers to each of its inputs."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.models import Model

RELATIVE_STEP = 1e-6
BLOCK = 256


def sensitivity(model: Model, spectrum: Floats) -> Floats:
    """Return the change in the prediction for a unit change at each wavelength of `spectrum`.

    It is a central difference through the whole model, pretreatments included. For a linear model
    on untreated spectra, that is the regression coefficients.
    """
    steps = RELATIVE_STEP * np.maximum(abs(spectrum), np.median(abs(spectrum)) or 1.0)
    slopes = []
    for start in range(0, len(spectrum), BLOCK):
        own = steps[start : start + BLOCK]
        nudges = np.eye(len(own), len(spectrum), start) * own[:, None]
        slopes.append((model(spectrum + nudges) - model(spectrum - nudges)) / (2 * own))
    return np.concatenate(slopes)
