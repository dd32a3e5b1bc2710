"""Fitting the outlier screen, with limits from cross-validated distances.

It is fitted without the outliers among its own samples, or one of them would widen it for all.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask
from chemometrics.filters import savitzky_golay
from chemometrics.inference.models import Model
from chemometrics.inference.predictor import Screen, farthest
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
MIN_SLOPE_VARIABLES, SLOPE_WINDOW = 20, 11
MAX_SAMPLES = 2000  # more would hardly change the components or the limits
FAR = 3.5  # robust SDs of a distance's logarithm
MAD_TO_SD = 1.4826
MAX_OUTLIER_SHARE = 0.15  # more are a second kind of sample, which belongs to the calibration
TRIMMING_ROUNDS = 2
MARGIN = 1.5  # real distances have longer tails than χ², and trimming has cut them off

Steps = tuple[Transform, ...]


class Screening(NamedTuple):
    screens: tuple[Screen, ...]
    distances: Floats  # of its own samples, each as if it were new. Above 1 it is an outlier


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


def _outliers(distances: Floats, families: Indices) -> Mask:
    is_far = np.zeros(len(distances), dtype=bool)
    logarithms = np.log(distances + np.finfo(float).tiny)
    for rows in (families == family for family in np.unique(families)):
        deviations = logarithms[rows] - np.median(logarithms[rows])
        found = deviations > FAR * MAD_TO_SD * np.median(abs(deviations))
        is_far[rows] = found & (found.mean() <= MAX_OUTLIER_SHARE)
    return is_far


def _ordinary(treated: Floats, families: Indices) -> Indices:
    """Outliers that resemble each other hide in the components, but not from the median."""
    rows = np.flatnonzero(~np.isnan(treated).any(axis=1))
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:MAX_SAMPLES])
    from_median = np.empty(len(rows))
    for own in (families[rows] == family for family in np.unique(families[rows])):
        spectra = treated[rows[own]]
        from_median[own] = np.sum((spectra - np.median(spectra, axis=0)) ** 2, axis=1)
    return np.asarray(rows[~_outliers(from_median, families[rows])])


def _fit_screen(
    steps: Steps,
    spectra: Floats,
    folds: Indices,
    lot_folds: Indices | None,
    families: Indices,
    at_least: int,
) -> tuple[Screen, Floats]:
    """In-sample residuals are too small: limits fitted to them flag most good new samples."""
    with np.errstate(all="ignore"):
        treated = apply_all(steps, spectra)
    rows = _ordinary(treated, families)
    for rounds_left in range(TRIMMING_ROUNDS, -1, -1):
        count, t2, q = held_out_distances(treated[rows], folds[rows], at_least)
        is_far = _outliers(t2, families[rows]) | _outliers(q, families[rows])
        if not (rounds_left and is_far.any()):
            break
        rows = rows[~is_far]
    members = [families[rows] == family for family in np.unique(families[rows])]
    pairs = [(t2[own], q[own]) for own in members if own.sum() > 1]
    if (
        lot_folds is not None
        and len(rows) - np.bincount(lot_folds[rows]).max() >= SAMPLES_PER_COMPONENT
    ):
        pairs.append(held_out_distances(treated[rows], lot_folds[rows], at_least)[1:])
    t2_limit, q_limit = (
        MARGIN * max(map(chi_squared_limit, kind)) for kind in zip(*pairs, strict=True)
    )
    screen = replace(_unlimited(treated[rows], count), t2_limit=t2_limit, q_limit=q_limit)
    distances = farthest((screen,), treated)
    distances[rows] = np.maximum(t2 / t2_limit, q / q_limit)
    return replace(screen, steps=steps), np.where(np.isnan(distances), np.inf, distances)


def fit_screens(
    views: Sequence[Steps],
    spectra: Floats,
    folds: Indices,
    *,
    lot_folds: Indices | None = None,
    families: Indices | None = None,
    at_least: int = 1,
    spread: Callable[..., Iterator[tuple[Screen, Floats]]] = map,
) -> Screening:
    """Fit one screen after each of the `views`' steps.

    With `lot_folds`, the limits also hold a lot that was left out. Samples of different `families`,
    such as two instruments, are not outliers to each other. `at_least` is a number of components.
    `spread` is a `map` that may use several cores.
    """
    families = np.zeros(len(spectra), dtype=np.intp) if families is None else families

    def fit(steps: Steps) -> tuple[Screen, Floats]:
        return _fit_screen(steps, spectra, folds, lot_folds, families, at_least)

    screens, distances = zip(*spread(fit, views), strict=True)
    return Screening(screens, np.max(distances, axis=0))


def _ignores_level(model: Model, spectra: Floats) -> bool:
    few = spectra[:20]
    with np.errstate(all="ignore"):
        return bool(np.allclose(model(1.5 * few + few.std()), model(few), rtol=1e-5))


def spectral_views(spectra: Floats, columns: Indices, model: Model | None = None) -> list[Steps]:
    """Return the steps that leave the shape, its slope and, if the model feels it, the level."""
    crop: Steps = (Columns(columns),) if len(columns) < spectra.shape[1] else ()
    if (
        len(columns) < MIN_SHAPE_VARIABLES
        or is_flat(spectra[:, columns]).mean() > MAX_OUTLIER_SHARE
    ):
        return [crop]
    views = [(*crop, NormalVariate())]
    if len(columns) >= MIN_SLOPE_VARIABLES:  # another material differs in its narrow bands
        window = min(SLOPE_WINDOW, len(columns) // 8 * 2 + 1)
        views.append((*views[0], savitzky_golay(window, 1)))
    return views if model and _ignores_level(model, spectra) else [*views, crop]


def standardising_steps(X: Floats) -> tuple[Transform, ...]:
    """Named columns have no shape, and no common unit."""
    scale = 1 / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)
    return (Banded(np.arange(X.shape[1])[:, None], scale[:, None], np.zeros(X.shape[1])),)
