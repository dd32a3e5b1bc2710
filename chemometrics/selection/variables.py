"""Choosing among named variables: by clustering, or by correlation, Lasso and VIF."""

import warnings

import numpy as np
from scipy.cluster import hierarchy
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, spread
from chemometrics.inference.transforms import Columns
from chemometrics.plots import Listing, Plot, Series
from chemometrics.progress import Progress
from chemometrics.regression.linear import least_squares

GROUPS = 2
MIN_CORRELATION = 0.05
MAX_VIF = 10.0


def _standardised(X: Floats) -> Floats:
    """Columns of unit length, so that their products are correlations."""
    return np.asarray((X - X.mean(axis=0)) / (spread(X) * np.sqrt(len(X))))


def variance_inflation(X: Floats) -> Floats:
    unit = _standardised(X)
    return np.diag(np.linalg.inv(unit.T @ unit + 1e-12 * np.eye(X.shape[1])))


class VariableClusters(Selector):
    """Cluster each family of variables in two, and keep from each the best correlated with y.

    A family shares the word before the first underscore. The distance is 1 − |r|.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Columns:
        unit = _standardised(X)
        families = np.array([n.partition("_")[0] * ("_" in n) for n in self.names_])
        r = unit.T @ _standardised(y[:, None])[:, 0]
        kept = list[int]()
        rows = list[list[str]]()
        for family in dict.fromkeys(families):
            members = np.flatnonzero(families == family)
            groups = np.arange(len(members))
            order = list(range(len(members)))
            if len(members) > GROUPS:
                apart = np.maximum(1 - abs(unit[:, members].T @ unit[:, members]), 0)
                tree = hierarchy.linkage(apart[np.triu_indices(len(members), 1)], "average")
                groups = hierarchy.cut_tree(tree, GROUPS)[:, 0]
                drawn = hierarchy.dendrogram(tree, no_plot=True)
                order = drawn["leaves"]
                x = np.array(drawn["icoord"])
                height = np.array(drawn["dcoord"])
                line = Series(
                    "line",
                    np.c_[x, x[:, 3]].ravel() / 10 + 0.5 + len(rows),
                    np.c_[height, np.full(len(x), np.nan)].ravel(),
                    family,
                )
                self.plots_.append(
                    Plot("Dendrogram", "Variable, as numbered in the table", "1 − |r|", (line,))
                )
            kept += [
                max(members[groups == group], key=lambda c: abs(r[c])) for group in set(groups)
            ]
            for place in order:
                column = members[place]
                rows.append(
                    [
                        str(len(rows) + 1),
                        self.names_[column],
                        str(groups[place] + 1),
                        f"{r[column]:.3f}",
                        "✓" * (column in kept),
                    ]
                )
        self.plots_.append(
            Listing.of("Variable clusters", ("#", "Variable", "Cluster", "r", "Kept"), rows)
        )
        self.selected_ = np.sort(kept)
        return Columns(self.selected_)


class LassoScreen(Selector):
    """Drop what hardly correlates, let the Lasso pick, then prune by VIF and by extended BIC."""

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Columns:
        unit, target = _standardised(X), _standardised(y[:, None])[:, 0]
        r = unit.T @ target
        pool = np.flatnonzero(abs(r) >= min(MIN_CORRELATION, abs(r).max()))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weights = (
                LassoCV(cv=min(5, len(y)), alphas=40, eps=0.01, tol=1e-3)
                .fit(unit[:, pool], target)
                .coef_
                if y.std() and r.any()
                else pool * 0
            )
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
        self.plots_.append(Listing.of("Inputs kept", ("Variable", "r", "VIF"), rows))
        strongest = [
            (self.names_[column], f"{r[column]:.3f}") for column in np.argsort(-abs(r))[:10]
        ]
        self.plots_.append(Listing.of("Strongest correlations", ("Variable", "r"), strongest))
        return Columns(self.selected_)
