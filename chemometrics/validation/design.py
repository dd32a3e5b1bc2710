"""Choosing which samples to get reference values for."""

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.validation.screening import principal_components

COMPONENTS = 10
PRIOR = 0.1  # samples' worth of information, so that the first choices are defined


def most_informative(candidates: Floats, known: Floats, count: int) -> Indices:
    """Greedily pick the candidates that most reduce a linear model's variance over all of them.

    This is I-optimal design on principal components. Unlike picking the farthest, it prefers
    what is both new and common to a lone oddity.
    """
    if len(candidates) < 3:
        return np.arange(min(count, len(candidates)))
    mean, loadings, variances = principal_components(np.vstack([candidates, known]), COMPONENTS)

    def scores(spectra: Floats) -> Floats:
        scaled = (spectra - mean) @ loadings / np.sqrt(variances[:COMPONENTS])
        return np.asarray(np.c_[np.ones(len(spectra)), scaled])

    pool, learned = scores(candidates), scores(known)
    wanted = pool.T @ pool / len(pool)
    covariance = np.linalg.inv(learned.T @ learned + PRIOR * np.eye(pool.shape[1]))
    chosen: list[int] = []
    for _ in range(min(count, len(pool))):
        reach = pool @ covariance
        leverage = np.vecdot(reach, pool)
        gain = np.vecdot(reach @ wanted, reach) / (1 + leverage)
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        covariance -= np.outer(reach[best], reach[best]) / (1 + leverage[best])
    return np.array(chosen, dtype=np.intp)
