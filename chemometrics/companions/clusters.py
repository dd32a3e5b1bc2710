"""Choosing among named variables by clustering them."""

import numpy as np
from scipy.cluster import hierarchy

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, unit_columns
from chemometrics.inference.transforms import Columns
from chemometrics.plots import Listing, Plot, Series
from chemometrics.progress import Progress
from chemometrics.translatable import N_

GROUPS = 2


class VariableClusters(Selector):
    """Cluster each family of variables in two, and keep from each the best correlated with y.

    A family shares the word before the first underscore of its names. The distance is 1 − |r|.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising: at most two a family.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Columns:
        unit = unit_columns(X)
        r = unit.T @ unit_columns(y[:, None])[:, 0]
        families = np.array([name.partition("_")[0] if "_" in name else "" for name in self.names_])
        kept: list[int] = []
        rows: list[list[str]] = []
        for family in dict.fromkeys(families):
            members = np.flatnonzero(families == family)
            groups, order = self._cluster(unit[:, members], family, first_number=len(rows))
            kept += [max(members[groups == one], key=lambda c: abs(r[c])) for one in set(groups)]
            for column, group in zip(members[order], groups[order], strict=True):
                cells = [self.names_[column], str(group + 1), f"{r[column]:.3f}"]
                rows.append([str(len(rows) + 1), *cells, "✓" if column in kept else ""])
        headings = ("#", N_("Variable"), N_("Cluster"), "r", N_("Kept"))
        self.plots_.append(Listing.of(N_("Variable clusters"), headings, rows))
        self.selected_ = np.sort(kept)
        return Columns(self.selected_)

    def _cluster(self, unit: Floats, family: str, first_number: int) -> tuple[Indices, Indices]:
        """Return each variable's cluster, and the variables in the order of the dendrogram."""
        count = unit.shape[1]
        if count <= GROUPS:
            return np.arange(count), np.arange(count)
        apart = np.maximum(1 - abs(unit.T @ unit), 0)
        tree = hierarchy.linkage(apart[np.triu_indices(count, 1)], "average")
        drawn = hierarchy.dendrogram(tree, no_plot=True)
        # scipy puts the leaves at 5, 15, 25 …; a NaN after each link lifts the pen.
        places = np.array(drawn["icoord"]) / 10 + 0.5 + first_number
        heights = np.c_[drawn["dcoord"], np.full(len(places), np.nan)]
        line = Series("line", np.c_[places, places[:, 3]].ravel(), heights.ravel(), family)
        self.plots_.append(
            Plot(N_("Dendrogram"), N_("Variable, as numbered in the table"), "1 − |r|", (line,))
        )
        return hierarchy.cut_tree(tree, GROUPS)[:, 0], np.array(drawn["leaves"])
