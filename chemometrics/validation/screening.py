"""Fitting the outlier screen, with limits from cross-validated distances."""

from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Model
from chemometrics.inference.predictor import Screen
from chemometrics.inference.transforms import (
    Banded,
    Columns,
    NormalVariate,
    Transform,
    apply_all,
    is_flat,
)

FALSE_ALARM_RATE = 0.001
PLANE_RADIUS = float(np.sqrt(-2 * np.log(FALSE_ALARM_RATE)))  # the same limit, for two scores
EXPLAINED = 0.999
MAX_COMPONENTS = 15
SAMPLES_PER_COMPONENT = 5
MIN_SHAPE_VARIABLES = 8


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
    from scipy.special import chdtri  # slow to import, and a review may never need it

    freedom = 2 * mean**2 / variance
    return float(mean / freedom * chdtri(freedom, FALSE_ALARM_RATE))


def _unlimited(spectra: Floats, count: int) -> Screen:
    mean, loadings, variances = principal_components(spectra, count)
    return Screen((), mean, loadings, variances[:count], 1.0, 1.0)


def held_out_distances(
    treated: Floats, folds: Indices, at_least: int = 1
) -> tuple[int, Floats, Floats]:
    """Return the number of components, and each sample's T² and Q without its own fold."""
    variances = principal_components(treated, 0)[2]
    needed = int(np.searchsorted(variances.cumsum(), EXPLAINED * variances.sum())) + 1
    count = max(at_least, min(needed, MAX_COMPONENTS, len(treated) // SAMPLES_PER_COMPONENT))
    t2, q = np.empty((2, len(treated)))
    for fold in np.unique(folds):
        held = folds == fold
        t2[held], q[held] = _unlimited(treated[~held], count).distances(treated[held])
    # Where the components span everything, Q is rounding error and must not reject.
    return count, t2, np.maximum(q, 1e-12 * variances.sum())


def fit_screen(
    steps: tuple[Transform, ...], spectra: Floats, folds: Indices, at_least: int = 1
) -> Screen:
    """In-sample residuals are too small: limits fitted to them flag most good new samples."""
    treated = apply_all(steps, spectra)
    count, t2, q = held_out_distances(treated, folds, at_least)
    limits = {"t2_limit": chi_squared_limit(t2), "q_limit": chi_squared_limit(q)}
    return replace(_unlimited(treated, count), steps=steps, **limits)  # type: ignore[arg-type]


def shape_steps(spectra: Floats, columns: Indices) -> tuple[Transform, ...]:
    """Return the steps that leave a spectrum's shape, whatever a model keeps of it."""
    crop = (Columns(columns),) if len(columns) < spectra.shape[1] else ()
    has_shape = len(columns) >= MIN_SHAPE_VARIABLES and not is_flat(spectra[:, columns]).any()
    return (*crop, NormalVariate()) if has_shape else crop


def fit_screens(
    model: Model, spectra: Floats, columns: Indices, folds: Indices
) -> tuple[Screen, ...]:
    """Judge the shape always, and the level too if the model is sensitive to it."""
    steps, few = shape_steps(spectra, columns), spectra[:20]
    screens = [fit_screen(steps, spectra, folds)]
    with np.errstate(all="ignore"):
        ignores_level = np.allclose(model(1.5 * few + few.std()), model(few), rtol=1e-5)
    if steps and isinstance(steps[-1], NormalVariate) and not ignores_level:
        screens.append(fit_screen(steps[:-1], spectra, folds))
    return tuple(screens)


def standardising_steps(X: Floats) -> tuple[Transform, ...]:
    """Named columns have no shape, and no common unit."""
    scale = 1 / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)
    return (Banded(np.arange(X.shape[1])[:, None], scale[:, None], np.zeros(X.shape[1])),)
