"""Student's t quantile in numpy alone, so that the bench need not load scipy."""

import math

import numpy as np


def t_975(freedom: float) -> float:
    """Return the 97.5 % point for 1 or more degrees of freedom, to about six digits."""
    if freedom > 1e6:
        return 1.959964
    # With t = √ν tan θ, the density is proportional to cos θ to the power ν − 1.
    angles = np.linspace(0, math.atan(13 / math.sqrt(freedom)), 4001)
    density = np.cos(angles) ** (freedom - 1)
    area = np.concatenate([[0], np.cumsum(density[1:] + density[:-1])]) * angles[1] / 2
    whole = math.exp(math.lgamma(freedom / 2) - math.lgamma((freedom + 1) / 2)) * math.sqrt(math.pi)
    return math.sqrt(freedom) * math.tan(np.interp(0.475 * whole, area, angles))
