"""Fitting the outlier screen, with limits from cross-validated distances."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.predictor import Screen
from chemometrics.inference.transforms import Transform, apply_all

FALSE_ALARM_RATE = 0.001
EXPLAINED = 0.999
MAX_COMPONENTS = 15


def principal_components(spectra: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """Return the mean, up to `count` loadings (n_variables, count) and all the variances."""
    mean = spectra.mean(axis=0)
    centred = spectra - mean
    is_wide = len(centred) < centred.shape[1]
    values, vectors = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1]
    loadings = vectors[:, kept[:count]]
    if is_wide:
        loadings = centred.T @ (loadings / np.sqrt(values[kept[:count]]))
    return mean, np.ascontiguousarray(loadings), values[kept] / (len(centred) - 1)


def chi_squared_limit(distances: Floats) -> float:
    """The 99.9 % point of the scaled χ² that has the distances' mean and variance."""
    mean, variance = distances.mean(), distances.var(ddof=1)
    if not variance:
        return float(mean)
    freedom = 2 * mean**2 / variance
    return float(mean / freedom * chdtri(freedom, FALSE_ALARM_RATE))


def _unlimited(spectra: Floats, count: int) -> Screen:
    mean, loadings, variances = principal_components(spectra, count)
    return Screen((), mean, loadings, variances[:count], 1.0, 1.0)


def fit_screen(steps: tuple[Transform, ...], spectra: Floats, folds: Indices) -> Screen:
    """In-sample residuals are too small: limits fitted to them flag most good new samples."""
    treated = apply_all(steps, spectra)
    variances = principal_components(treated, 0)[2]
    needed = int(np.searchsorted(variances.cumsum(), EXPLAINED * variances.sum())) + 1
    count = max(1, min(needed, MAX_COMPONENTS, len(treated) // 5))
    t2, q = np.empty((2, len(treated)))
    for fold in np.unique(folds):
        held = folds == fold
        t2[held], q[held] = _unlimited(treated[~held], count).distances(treated[held])
    # Where the components span everything, Q is rounding error and must not reject.
    q_limit = max(chi_squared_limit(q), 1e-12 * float(variances.sum()))
    return replace(
        _unlimited(treated, count), steps=steps, t2_limit=chi_squared_limit(t2), q_limit=q_limit
    )
