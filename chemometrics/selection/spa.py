"""The successive projections algorithm (Araújo et al., 2001)."""

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, error_by_count, require_count, spread
from chemometrics.filters import gaussian
from chemometrics.inference.transforms import Steps, Transform
from chemometrics.parallel import thread_map
from chemometrics.progress import Event, Progress
from chemometrics.translatable import N_

BATCH_VALUES = 400_000  # basis vectors held at once, so that a batch of starts stays in cache
MIN_SMOOTHED_WIDTH = 25  # SDs; a shorter spectrum has too few pixels to spare
MAX_SMOOTHED_STARTS = 256  # once smoothed, neighbouring starts grow the same chain
POOLED_TITLE = N_("Error of the best chain, before pooling")
SPENT = 1e-12  # share of a column's squared length below which it is only rounding error


def _grow_chains(columns: Floats, starts: Indices, length: int) -> tuple[Indices, Floats]:
    """Return each start's chain, and an orthonormal basis for every prefix of it.

    This is a pivoted Cholesky factorisation of the Gram matrix, with each row of the factor
    got by one product for the whole batch. A chain that has run out of rank gets zero vectors.
    """
    batch = np.arange(len(starts))
    chains = np.empty((len(starts), length), dtype=np.intp)
    basis = np.empty((len(starts), length, columns.shape[1]))
    remaining = np.tile(np.vecdot(columns, columns), (len(starts), 1))
    floor = SPENT * remaining.max()
    pivots = starts
    for step in range(length):
        chains[:, step] = pivots
        vectors, earlier = columns[pivots][:, None, :], basis[:, :step]
        for _ in range(2):  # once is not enough for nearly collinear wavelengths
            vectors -= (vectors @ earlier.mT) @ earlier
        squares = np.vecdot(vectors, vectors)
        basis[:, step] = vectors[:, 0] / np.sqrt(np.where(squares > floor, squares, np.inf))
        remaining -= np.square(basis[:, step] @ columns.T)
        remaining[batch, pivots] = -np.inf
        pivots = remaining.argmax(axis=1)
    return chains, basis


def _leave_one_out(basis: Floats, y: Floats) -> Floats:
    """Return the exact leave-one-out RMSE of least squares on each prefix of each basis."""
    residuals = np.tile(y, (len(basis), 1))
    freedom = np.full(residuals.shape, 1 - 1 / len(y))
    errors = np.empty(basis.shape[:2])
    for step, vectors in enumerate(basis.transpose(1, 0, 2)):
        residuals -= vectors * (vectors @ y)[:, None]
        freedom -= vectors * vectors
        left_out = residuals / np.maximum(freedom, 1e-12)
        errors[:, step] = np.where(vectors.any(axis=1), np.vecdot(left_out, left_out), np.inf)
    return np.sqrt(errors / len(y))


def search_chains(
    X: Floats, y: Floats, starts: Indices, length: int, progress: Progress
) -> tuple[Indices, Floats]:
    """Return the chain from each start and the error of each prefix: both (n_starts, length)."""
    scaled = (X - X.mean(axis=0)) / spread(X)
    # Projections need only the columns' inner products, which a triangular factor keeps.
    is_tall = len(scaled) > 2 * scaled.shape[1]
    lift, reduced = np.linalg.qr(scaled) if is_tall else (None, scaled)
    columns, centred = np.ascontiguousarray(reduced.T), y - y.mean()

    def score(batch: Indices) -> tuple[Indices, Floats]:
        chains, basis = _grow_chains(columns, batch, length)
        if lift is not None:
            basis = (basis.reshape(-1, lift.shape[1]) @ lift.T).reshape(len(batch), length, -1)
        return chains, _leave_one_out(basis, centred)

    size = max(4, BATCH_VALUES // (length * len(y)))
    batches = np.array_split(starts, -(-len(starts) // size))
    scored = []
    with thread_map() as spread_over_cores:
        for result in spread_over_cores(score, batches):
            scored.append(result)
            progress(Event("spa", len(scored) / len(batches)))
    chains, errors = zip(*scored, strict=True)
    return np.concatenate(chains), np.concatenate(errors)


class SPA(Selector):
    """Successive projections: choose the least collinear wavelengths that predict best.

    From every starting wavelength a chain grows by the column that is longest after projecting out
    those before it. The prefix with the lowest leave-one-out error wins.

    Parameters
    ----------
    max_variables : int, default 50
        Chains stop here or at a third of the samples, beyond which they fit noise.
    smooth : int, default 0
        SD in pixels of a Gaussian applied first, so that each wavelength is a narrow band.
    pool : bool, default False
        Join the best chains up to `max_variables`. One chain's lead is mostly luck, and a
        regularised model can use them all.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising.
    errors_ : ndarray of shape (chain_length,)
        The best leave-one-out RMSE for 1, 2 … wavelengths.
    """

    def __init__(self, max_variables: int = 50, smooth: int = 0, pool: bool = False) -> None:
        self.max_variables = max_variables
        self.smooth = smooth
        self.pool = pool

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("max_variables", self.max_variables, 1, 500)
        require_count("smooth", self.smooth, 0, 20)
        count, smoothing = X.shape[1], None
        starts = np.arange(count)
        if self.smooth and count >= MIN_SMOOTHED_WIDTH * self.smooth:
            smoothing = gaussian(self.smooth)
            X = smoothing(X)
            starts = np.unique(np.linspace(0, count - 1, MAX_SMOOTHED_STARTS).astype(int))
        length = min(self.max_variables, len(y) // 3, count)
        chains, errors = search_chains(X, y, starts, length, progress)
        self.errors_ = errors.min(axis=0)
        curve = error_by_count(self.errors_, range(1, length + 1))
        self.plots_.append(replace(curve, title=POOLED_TITLE) if self.pool else curve)
        ranked = errors.min(axis=1).argsort(kind="stable")[: None if self.pool else 1]
        chosen = dict.fromkeys(c for s in ranked for c in chains[s, : errors[s].argmin() + 1])
        columns = self._keep(X, np.array(list(chosen)[: self.max_variables]))
        return Steps((smoothing, columns)) if smoothing else columns

    def transform(self, X: ArrayLike) -> Floats:
        return self._apply(X) if self.smooth else cast(Floats, super().transform(X))
