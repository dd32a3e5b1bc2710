"""Competitive adaptive reweighted sampling (Li et al., 2009)."""

import numpy as np

from chemometrics.arrays import Floats, Mask
from chemometrics.base import Selector, error_by_count, generator, require_count
from chemometrics.inference.transforms import Transform
from chemometrics.progress import Event, Progress
from chemometrics.regression.pls import cross_validate_pls, interleaved_folds, pls_coefficients

SAMPLED_SHARE = 0.8
FOLDS = 5


class CARS(Selector):
    """Keep the wavelengths whose PLS coefficients stay large while the weakest are dropped.

    Each run fits PLS to a random 80 % of the samples. It keeps a share of the wavelengths that
    falls exponentially from all to two, and then draws among them in proportion to their
    coefficients. The run with the lowest five-fold RMSECV wins.

    Parameters
    ----------
    runs : int, default 50
        From 2 to 1,000.
    max_components : int, default 10
        The most that a PLS model has.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising.
    errors_ : ndarray of shape (runs,)
        The RMSECV of the wavelengths that each run kept.
    """

    def __init__(
        self, runs: int = 50, max_components: int = 10, random_state: int | None = None
    ) -> None:
        self.runs = runs
        self.max_components = max_components
        self.random_state = random_state

    def _components(self, X: Floats) -> int:
        return max(1, min(self.max_components, X.shape[1], len(X) // 2))

    def _error(self, X: Floats, y: Floats) -> float:
        predicted, _ = cross_validate_pls(X, y, self._components(X), interleaved_folds(y, FOLDS))
        return float(np.sqrt(np.mean((predicted - y) ** 2, axis=1).min()))

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("runs", self.runs, 2, 1000)
        require_count("max_components", self.max_components, 1, 50)
        rng, count = generator(self.random_state), X.shape[1]
        kept: list[Mask] = [np.ones(count, dtype=bool)]
        for run, allowed in enumerate(np.geomspace(count, min(2, count), self.runs).round()):
            progress(Event("cars", run / self.runs))
            rows = rng.permutation(len(y))[: round(SAMPLED_SHARE * len(y))]
            sampled, weights = X[np.ix_(rows, kept[-1])], np.zeros(count)
            coefficients = pls_coefficients(sampled, y[rows], self._components(sampled))
            weights[kept[-1]] = abs(coefficients) + np.finfo(float).tiny
            weights[np.argsort(-weights, kind="stable")[int(allowed) :]] = 0
            kept.append(rng.multinomial(count, weights / weights.sum()) > 0)
        subsets = np.array(kept[1:])
        self.errors_ = np.array([self._error(X[:, subset], y) for subset in subsets])
        self.plots_.append(error_by_count(self.errors_, subsets.sum(axis=1)))
        return self._keep(X, np.flatnonzero(subsets[self.errors_.argmin()]))
