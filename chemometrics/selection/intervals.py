"""Synergy interval PLS (Nørgaard et al., 2000)."""

import math
from itertools import combinations

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Selector, require_count
from chemometrics.errors import DataError
from chemometrics.inference.transforms import Transform
from chemometrics.plots import WAVELENGTH, Listing, Plot, Series
from chemometrics.progress import Event, Progress
from chemometrics.selection.subsets import bin_variables, subset_scorer
from chemometrics.translatable import N_

MAX_COMBINATIONS = 1_000_000
REPORT_EVERY = 500


class SiPLS(Selector):
    """Cut the spectrum into equal intervals, and keep those on which PLS cross-validates best.

    Parameters
    ----------
    intervals : int, default 20
        How many the spectrum is cut into, up to 100.
    combine : int, default 4
        How many are kept. Every combination is tried, up to a million.
    max_components : int, default 10
        Each combination is scored by its best PLS with at most this many components.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising.
    intervals_ : ndarray of shape (combine,)
        The numbers of the chosen intervals, from 0.
    errors_ : ndarray of shape (n_combinations,)
        Each one's five-fold RMSECV, in the order of `itertools.combinations`.
    """

    scorer = staticmethod(subset_scorer)

    def __init__(self, intervals: int = 20, combine: int = 4, max_components: int = 10) -> None:
        self.intervals = intervals
        self.combine = combine
        self.max_components = max_components

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("intervals", self.intervals, 1, 100)
        require_count("combine", self.combine, 1, self.intervals)
        require_count("max_components", self.max_components, 1, 50)
        if math.comb(self.intervals, self.combine) > MAX_COMBINATIONS:
            raise DataError(
                "too_many_combinations",
                "si-PLS tries at most {limit:,} combinations. Use fewer intervals.",
                limit=MAX_COMBINATIONS,
            )
        binned, bins = bin_variables(X)
        count = min(self.intervals, binned.shape[1])
        interval_of = np.arange(binned.shape[1]) * count // binned.shape[1]
        candidates = np.array(list(combinations(range(count), min(self.combine, count))))
        errors = []
        with self.scorer(binned, y, self.max_components) as score:
            for start in range(0, len(candidates), REPORT_EVERY):
                progress(Event("si-pls", start / len(candidates)))
                chosen = candidates[start : start + REPORT_EVERY, :, None]
                errors.append(score((chosen == interval_of).any(axis=1)))
        self.errors_ = np.concatenate(errors)
        self.intervals_ = candidates[self.errors_.argmin()]
        ends = np.array([self.axis_[interval_of[bins] == one][[0, -1]] for one in self.intervals_])
        series = (
            Series("line", self.axis_, X.mean(axis=0), N_("Mean spectrum")),
            Series("bands", ends[:, 0], ends[:, 1], N_("Chosen")),
        )
        self.plots_.append(
            Plot(N_("Chosen intervals"), WAVELENGTH, N_("Pretreated signal"), series)
        )
        rows = [
            (str(number + 1), f"{low:g}", f"{high:g}")
            for number, (low, high) in zip(self.intervals_, ends, strict=True)
        ]
        headings = (N_("Interval"), N_("From"), N_("To"))
        self.plots_.append(Listing.of(N_("Chosen intervals"), headings, rows))
        return self._keep(X, np.flatnonzero(np.isin(interval_of[bins], self.intervals_)))
