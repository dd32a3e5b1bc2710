"""Choosing among named variables by correlation, Lasso and VIF."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, unit_columns
from chemometrics.companions.linear import least_squares
from chemometrics.inference.transforms import Columns
from chemometrics.plots import Listing
from chemometrics.progress import Progress
from chemometrics.translatable import N_

MIN_CORRELATION = 0.05
MAX_VIF = 10.0


def variance_inflation(X: Floats) -> Floats:
    unit = unit_columns(X)
    return np.diag(np.linalg.inv(unit.T @ unit + 1e-12 * np.eye(X.shape[1])))


class LassoScreen(Selector):
    """Drop what hardly correlates, let the Lasso pick, then prune by VIF and by extended BIC.

    It keeps at least one variable, and at most one for every four samples.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Columns:
        unit, target = unit_columns(X), unit_columns(y[:, None])[:, 0]
        r = unit.T @ target
        pool = np.flatnonzero(abs(r) >= min(MIN_CORRELATION, abs(r).max()))
        weights = np.zeros(len(pool))
        if y.std() and r.any():
            lasso = LassoCV(cv=min(5, len(y)), alphas=40, eps=0.01, tol=1e-3)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                weights = lasso.fit(unit[:, pool], target).coef_
        ranked = pool[np.argsort(-abs(weights), kind="stable")]
        kept = ranked[: np.clip(np.count_nonzero(weights), 1, max(1, len(y) // 4))]

        def cost(columns: Indices) -> float:
            squares = np.sum(
                (least_squares(unit[:, columns], target)(unit[:, columns]) - target) ** 2
            )
            return float(
                len(y) * np.log(squares + 1e-12) + len(columns) * np.log(len(y) * X.shape[1] ** 2)
            )

        def pruned(kept: Indices) -> Indices:
            while len(kept) > 1:
                fewer = min((np.delete(kept, place) for place in range(len(kept))), key=cost)
                inflation = variance_inflation(X[:, kept])
                if cost(fewer) >= cost(kept) and inflation.max() <= MAX_VIF:
                    break
                kept = fewer if cost(fewer) < cost(kept) else np.delete(kept, inflation.argmax())
            return kept

        kept = pruned(kept)
        # Among near-copies, such as overlapping windows, the Lasso's pick is not always the best.
        for place in range(len(kept)):
            alike = np.setdiff1d(np.flatnonzero(abs(unit.T @ unit[:, kept[place]]) > 0.7), kept)
            kept = min(
                [kept, *(np.where(kept == kept[place], other, kept) for other in alike)], key=cost
            )
        kept = pruned(kept)
        self.selected_ = np.sort(kept)
        facts = zip(self.selected_, variance_inflation(X[:, self.selected_]), strict=True)
        rows = [(self.names_[column], f"{r[column]:.3f}", f"{vif:.2f}") for column, vif in facts]
        self.plots_.append(Listing.of(N_("Inputs kept"), (N_("Variable"), "r", "VIF"), rows))
        strongest = [
            (self.names_[column], f"{r[column]:.3f}") for column in np.argsort(-abs(r))[:10]
        ]
        self.plots_.append(
            Listing.of(N_("Strongest correlations"), (N_("Variable"), "r"), strongest)
        )
        return Columns(self.selected_)
