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
EXPECTED_CELLS = 60
SEARCH_TOLERANCE = 0.01  # libsvm's last digits take half its time
HOPELESS_LAGS = (0.2, 0.08, 0.04, 0.02)  # after one fold, two folds, and so on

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
        self._fold_errors: dict[tuple[Cell, int], float] = {}
        self.errors: dict[Cell, float] = {}

    def _fold_kernels(self, gamma: int) -> list[tuple[Floats, Floats]]:
        kernel = np.exp(-(2 ** GRID[gamma]) * self._squared)
        return [(kernel[np.ix_(~h, ~h)], kernel[np.ix_(h, ~h)]) for h in self._held]

    def _fold_error(self, cell: Cell, fold: int) -> float:
        if (cell, fold) not in self._fold_errors:
            held, (among, across) = self._held[fold], self._kernels(cell[1])[fold]
            machine = SVR(
                kernel="precomputed", C=2 ** GRID[cell[0]], epsilon=EPSILON, tol=SEARCH_TOLERANCE
            )
            with config_context(assume_finite=True, skip_parameter_validation=True):
                machine.fit(among, self._y[~held])
            predicted = across[:, machine.support_] @ machine.dual_coef_[0] + machine.intercept_
            self._fold_errors[cell, fold] = float(np.mean((predicted - self._y[held]) ** 2))
        return self._fold_errors[cell, fold]

    def _mean_error(self, cell: Cell, folds: int) -> float:
        return sum(self._fold_error(cell, fold) for fold in range(folds)) / folds

    def error(self, cell: Cell) -> float:
        """Return the mean over folds of the mean squared error."""
        if cell not in self.errors:
            self._progress(Event("svm", min(len(self.errors) / EXPECTED_CELLS, 0.95)))
            self.errors[cell] = self._mean_error(cell, len(self._held))
        return self.errors[cell]

    def _may_beat(self, cell: Cell, rival: Cell) -> bool:
        """A cell that is clearly behind on the first folds is not fitted on the rest."""
        return all(
            self._mean_error(cell, folds) <= (1 + lag) * self._mean_error(rival, folds)
            for folds, lag in enumerate(HOPELESS_LAGS[: len(self._held) - 1], start=1)
        )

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

    def _descend(self, cell: Cell, within: range, strides: tuple[int, ...], gain: float) -> None:
        for stride in strides:
            while self.error(cell):
                moves = stride * np.array(list(product((0, -1, 1), repeat=2)))
                around = map(tuple, np.clip(cell + moves, within[0], within[-1]).tolist())
                rivals = [one for one in around if self._may_beat(one, cell)]
                better: Cell = min(rivals, key=self.error)
                if self.error(better) > (1 - gain) * self.error(cell):
                    break
                cell = better

    def best(self) -> Cell:
        # The floor has several dips, and the best start need not lie above the deepest.
        for cell in self._promising():
            self._descend(cell, USUAL, (4, 2, 1), gain=0.001)
        if {USUAL[0], USUAL[-1]}.intersection(cell := min(self.errors, key=self.error)):
            # The valley floor is long and flat, and fits at its far end are slow.
            self._descend(cell, range(len(GRID)), (4,), gain=0.02)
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
