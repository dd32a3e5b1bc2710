"""Principal components of the spectra under review."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.progress import Progress
from chemometrics.validation.screening import chi_squared_limit, principal_components
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity
from nirapp.tasks.review.browse import MIN_SPECTRA, Review

MAX_COMPONENTS = 10
EXPLAINED = 0.99  # by the components that T² and Q are of


@dataclass(frozen=True)
class Components:
    """Scores, T² and Q have one row a fruit, and are NaN where a spectrum is unusable."""

    axis: Floats
    axis_unit: str
    loadings: Floats  # (n_wavelengths, n_components)
    variances: Floats
    shares: Floats  # of the whole variance
    scores: Floats
    used: int  # how many components T² and Q are of
    t2: Floats
    q: Floats
    limits: tuple[float, float]


def components_of(
    review: Review, quantity: Quantity, recipe: str, progress: Progress
) -> Components | None:
    """Fit them to the included fruit after the pretreatment in `recipe`. None if too few are."""
    if len(rows := review.fitted_rows) < MIN_SPECTRA:
        return None
    quiet = review.quiet_range(rows)
    treat = review.pretreatment(recipe, quantity, quiet)

    def treated(some: Indices) -> Dataset:
        return treat(review.spectra(some, quantity))

    own = treated(rows)
    is_whole = ~np.isnan(own.values).any(axis=1)
    if is_whole.sum() < MIN_SPECTRA or not own.axis.size:
        return None
    mean, loadings, variances = principal_components(own.values[is_whole], MAX_COMPONENTS)
    if len(variances) < 2:
        return None
    loadings *= np.sign(loadings[abs(loadings).argmax(axis=0), np.arange(loadings.shape[1])])
    shares, variances = variances / variances.sum(), variances[:MAX_COMPONENTS]
    used = int(np.clip(np.searchsorted(shares.cumsum(), EXPLAINED) + 1, 2, len(variances)))
    blocks, squares = [], []
    for block in review.blocks(progress):
        centred = treated(block).values - mean
        blocks.append(centred @ loadings)
        squares.append(np.vecdot(centred, centred))
    scores = np.concatenate(blocks)
    t2 = scores[:, :used] ** 2 @ (1 / variances[:used])
    q = np.maximum(np.concatenate(squares) - np.sum(scores[:, :used] ** 2, axis=1), 0)
    limits = chi_squared_limit(t2[rows[is_whole]]), chi_squared_limit(q[rows[is_whole]])
    return Components(
        own.axis,
        own.axis_unit,
        loadings,
        variances,
        shares[:MAX_COMPONENTS],
        scores,
        used,
        t2,
        q,
        limits,
    )
