"""Support vector regression, with C and γ from the studies' grid."""

from functools import lru_cache
from itertools import product

import numpy as np
from sklearn import config_context
from sklearn.svm import SVR

from chemometrics.arrays import Floats, distances
from chemometrics.base import Regressor, finite_inverse
from chemometrics.inference.models import KernelExpansion
from chemometrics.plots import Plot, Series
from chemometrics.progress import Event, Progress
from chemometrics.regression.pls import interleaved_folds
from chemometrics.translatable import N_

GRID = np.arange(-20, 20.25, 0.5)  # log₂ of both C and γ
USUAL = range(20, 61)  # the studies' part of it, from −10 to 10
EPSILON = 0.05  # of the references' SD
FOLDS = 5
MAX_SEARCH_SAMPLES = 400
EXPECTED_CELLS = 120

Cell = tuple[int, int]  # positions of C and γ on the grid


class GridSearch:
    """Finds the usual grid's best cell while fitting only about a hundred of its 1,681."""

    def __init__(self, scaled: Floats, y: Floats, progress: Progress) -> None:
        self._squared = distances(scaled, scaled) ** 2
        self._y = y
        self._progress = progress
        folds = interleaved_folds(y, FOLDS)
        self._held = [folds == fold for fold in range(folds.max() + 1)]
        self._kernels = lru_cache(maxsize=8)(self._fold_kernels)
        self.errors: dict[Cell, float] = {}

    def _fold_kernels(self, gamma: int) -> list[tuple[Floats, Floats]]:
        kernel = np.exp(-(2 ** GRID[gamma]) * self._squared)
        return [(kernel[np.ix_(~h, ~h)], kernel[np.ix_(h, ~h)]) for h in self._held]

    def error(self, cell: Cell) -> float:
        """Return the mean over folds of the mean squared error."""
        if cell not in self.errors:
            self._progress(Event("svm", min(len(self.errors) / EXPECTED_CELLS, 0.95)))
            machine = SVR(kernel="precomputed", C=2 ** GRID[cell[0]], epsilon=EPSILON)
            total = 0.0
            for held, (among, across) in zip(self._held, self._kernels(cell[1]), strict=True):
                with config_context(assume_finite=True, skip_parameter_validation=True):
                    machine.fit(among, self._y[~held])
                predicted = across[:, machine.support_] @ machine.dual_coef_[0] + machine.intercept_
                total += np.mean((predicted - self._y[held]) ** 2)
            self.errors[cell] = float(total / len(self._held))
        return self.errors[cell]

    def _promising(self) -> list[Cell]:
        """Least-squares SVM scores every C at once, and has its valley in much the same place."""
        cells = []
        for gamma in USUAL[::4]:
            values, vectors = np.linalg.eigh(np.exp(-(2 ** GRID[gamma]) * self._squared))
            shrunk = 1 / (np.maximum(values, 0) + 2 ** -GRID[USUAL, None])
            residuals = (shrunk * (self._y @ vectors)) @ vectors.T / (shrunk @ (vectors**2).T)
            errors = np.mean(residuals**2, axis=1)
            cells.append((errors.min(), USUAL[errors.argmin()], gamma))
        return [(c, gamma) for _, c, gamma in sorted(cells)[:4]]

    def _descend(self, cell: Cell, within: range) -> None:
        for stride in (4, 2, 1):
            while self.error(cell):
                moves = stride * np.array(list(product((0, -1, 1), repeat=2)))
                around = map(tuple, np.clip(cell + moves, within[0], within[-1]).tolist())
                better: Cell = min(around, key=self.error)
                # The valley floor is long and flat, and fits at its far end are slow.
                if self.error(better) > 0.999 * self.error(cell):
                    break
                cell = better

    def best(self) -> Cell:
        # The floor has several dips, and the best start need not lie above the deepest.
        for cell in self._promising():
            self._descend(cell, USUAL)
        if {USUAL[0], USUAL[-1]}.intersection(cell := min(self.errors, key=self.error)):
            self._descend(cell, range(len(GRID)))
        return min(self.errors, key=self.error)


class SVMRegressor(Regressor):
    """An RBF support vector machine on inputs scaled to a range of 1.

    It has no parameters: C and γ are chosen by five-fold error, on a log₂ grid from −10 to 10 in
    steps of 0.5. If the best lies on its edge, the search goes on, as far as ±20. It uses at most
    400 samples, and the final fit all.

    Attributes
    ----------
    C_, gamma_ : float
        The chosen values.
    error_ : float
        Their mean squared error, as a share of the references' variance.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> KernelExpansion:
        mean = X.mean(axis=0)
        scale = finite_inverse(np.ptp(X, axis=0))
        y_scale = y.std() or 1.0
        scaled, target = (X - mean) * scale, (y - y.mean()) / y_scale
        rows = np.sort(y.argsort(kind="stable")[:: -(-len(y) // MAX_SEARCH_SAMPLES)])
        search = GridSearch(scaled[rows], target[rows], progress)
        cell = search.best() if y.std() else (USUAL[0], USUAL[0])
        self.C_, self.gamma_ = 2 ** GRID[list(cell)]
        self.error_ = search.error(cell)
        machine = SVR(C=self.C_, gamma=self.gamma_, epsilon=EPSILON).fit(scaled, target)
        tried = GRID[np.array(list(search.errors))]
        best = GRID[np.array([cell])]
        series = (
            Series("points", tried[:, 0], tried[:, 1], N_("Tried")),
            Series("points", best[:, 0], best[:, 1], N_("Chosen")),
        )
        self.plots_.append(Plot(N_("SVM search"), "log₂ C", "log₂ γ", series))
        return KernelExpansion(
            kernel="gaussian",
            mean=mean,
            scale=scale,
            centres=scaled[machine.support_],
            lengths=np.array([self.gamma_**-0.5]),
            weights=y_scale * machine.dual_coef_,
            intercept=float(y.mean() + y_scale * machine.intercept_[0]),
        )
