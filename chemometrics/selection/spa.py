"""The successive projections algorithm (Araújo et al., 2001)."""

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, error_by_count, require_count, spread
from chemometrics.filters import gaussian, savitzky_golay
from chemometrics.inference.transforms import (
    Columns,
    Filter,
    Joined,
    NormalVariate,
    Steps,
    Transform,
)
from chemometrics.parallel import thread_map
from chemometrics.plots import CHOSEN, WAVELENGTH, Plot, Series
from chemometrics.progress import Event, Progress, part
from chemometrics.translatable import N_

BATCH_VALUES = 400_000  # basis vectors held at once, so that a batch of starts stays in cache
MIN_SMOOTHED_WIDTH = 25  # SDs; a shorter spectrum has too few pixels to spare
MAX_SMOOTHED_STARTS = 256  # once smoothed, neighbouring starts grow the same chain
VIEW_STARTS = 32  # with several views; the best of more chains is only luckier
SLOPE_WINDOW, CURVATURE_WINDOW = 9, 11
BROAD_SD, BROAD_BANDS = 3.0, 130  # a broad band's SD is at least 3 pixels, and 1/130 of them all
POOLED_TITLE = N_("Error of the best chain, and the count after pooling")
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


def _as_combinations(basis: Floats, chained: Floats) -> Floats:
    """Return the weights that make each basis vector from its chain's columns."""
    is_spent = ~basis.any(axis=2, keepdims=True)
    triangle = np.tril(chained @ basis.mT) + is_spent * np.eye(basis.shape[1])
    return np.where(is_spent, 0, np.linalg.inv(triangle))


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
    whole, centred = np.ascontiguousarray(scaled.T), y - y.mean()
    columns = np.asarray(np.linalg.qr(scaled, mode="r")).T.copy() if is_tall else whole

    def score(batch: Indices) -> tuple[Indices, Floats]:
        chains, basis = _grow_chains(columns, batch, length)
        if is_tall:
            basis = _as_combinations(basis, columns[chains]) @ whole[chains]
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


def spectrum_views(count: int, smoothing: Filter) -> dict[str, Transform]:
    """Return the spectrum and its derivatives. Their errors differ, so their mean is better."""
    broad = gaussian(max(BROAD_SD, count / BROAD_BANDS))
    slope, curvature = savitzky_golay(SLOPE_WINDOW, 1), savitzky_golay(CURVATURE_WINDOW, 2)
    return {
        N_("Spectrum"): smoothing,
        N_("Broad slope"): Steps((slope, broad, NormalVariate())),
        N_("Curvature"): Steps((curvature, smoothing)),
        N_("Broad curvature"): Steps((curvature, broad, NormalVariate())),
    }


def _evenly(count: int, most: int) -> Indices:
    return np.unique(np.linspace(0, count - 1, most).astype(np.intp))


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
    derivatives : bool, default False
        With `smooth`, choose up to `max_variables` from each of four views: the spectrum, its
        slope and two of its curvature. Their chains may reach half the samples.
    published : bool, default False
        The method as published: one chain of unsmoothed wavelengths, as long as the samples allow.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising; with `derivatives`, those of each view in turn.
    errors_ : ndarray of shape (chain_length,)
        The best leave-one-out RMSE for 1, 2 … wavelengths.
    """

    def __init__(
        self,
        max_variables: int = 50,
        smooth: int = 0,
        pool: bool = False,
        derivatives: bool = False,
        published: bool = False,
    ) -> None:
        self.max_variables = max_variables
        self.smooth = smooth
        self.pool = pool
        self.derivatives = derivatives
        self.published = published

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("max_variables", self.max_variables, 1, 500)
        require_count("smooth", self.smooth, 0, 20)
        count = X.shape[1]
        if self.published or not 0 < MIN_SMOOTHED_WIDTH * self.smooth <= count:
            longest = len(y) - 2 if self.published else len(y) // 3
            return self._keep(X, self._chosen(X, y, np.arange(count), longest, progress))
        smoothing = gaussian(self.smooth)
        if self.derivatives:
            return self._fit_views(X, y, smoothing, progress)
        X, starts = smoothing(X), _evenly(count, MAX_SMOOTHED_STARTS)
        return Steps((smoothing, self._keep(X, self._chosen(X, y, starts, len(y) // 3, progress))))

    def _chosen(
        self, X: Floats, y: Floats, starts: Indices, longest: int, progress: Progress
    ) -> Indices:
        length = min(self.max_variables, longest, X.shape[1])
        chains, errors = search_chains(X, y, starts, length, progress)
        is_pooled = self.pool and not self.published
        ranked = errors.min(axis=1).argsort(kind="stable")[: None if is_pooled else 1]
        pooled = dict.fromkeys(c for s in ranked for c in chains[s, : errors[s].argmin() + 1])
        chosen = np.sort(list(pooled)[: self.max_variables])
        if not self.plots_:  # of the spectrum itself
            self.errors_ = errors.min(axis=0)
            self._draw_errors(len(chosen) if is_pooled else 0)
        return chosen

    def _draw_errors(self, pooled: int) -> None:
        plot = error_by_count(self.errors_, range(1, len(self.errors_) + 1))
        if pooled:
            finite = self.errors_[np.isfinite(self.errors_)]
            height = np.array([finite.min(), finite.max()]) if finite.size else np.zeros(2)
            used = Series("guide", np.full(2, float(pooled)), height, N_("Used"))
            curve, lowest = plot.series
            series = (curve, replace(lowest, label=N_("Lowest")), used)
            plot = replace(plot, title=POOLED_TITLE, series=series)
        self.plots_.append(plot)

    def _fit_views(self, X: Floats, y: Floats, smoothing: Filter, progress: Progress) -> Transform:
        views, mean = spectrum_views(X.shape[1], smoothing), X.mean(axis=0)
        starts, chosen = _evenly(X.shape[1], VIEW_STARTS), {}
        for number, (name, view) in enumerate(views.items()):
            if not np.isnan(treated := view(X)).any():  # a straight spectrum has no curvature
                report = part(progress, number / len(views), (number + 1) / len(views))
                chosen[name] = self._chosen(treated, y, starts, len(y) // 2, report)
        self.selected_ = np.concatenate(list(chosen.values()))
        self.views_out_ = np.repeat(np.arange(len(chosen)), list(map(len, chosen.values())))
        # Each view's marks stand a little above the last one's, or they would hide each other.
        lift = np.ptp(mean) / 12
        marks = (
            Series("points", self.axis_[columns], mean[columns] + number * lift, name)
            for number, (name, columns) in enumerate(chosen.items())
        )
        series = (Series("line", self.axis_, mean, N_("Mean spectrum")), *marks)
        self.plots_.append(Plot(CHOSEN, WAVELENGTH, N_("Pretreated signal"), series))
        return Joined(tuple(Steps((views[name], Columns(kept))) for name, kept in chosen.items()))

    def transform(self, X: ArrayLike) -> Floats:
        return self._apply(X) if self.smooth else cast(Floats, super().transform(X))
