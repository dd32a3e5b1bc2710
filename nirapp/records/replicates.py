"""Making one row of each sample's replicate rows, a column at a time."""

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from nirapp.records.cells import is_blank, number_text, numbered

Disagreements = dict[int, list[str]]  # for each sample that has any, what its rows say


class Replicates:
    """The rows that share an id. Samples are numbered in order of first appearance."""

    def __init__(self, samples: Texts) -> None:
        self.groups = numbered(samples.tolist())
        self.firsts: Indices = np.unique(self.groups, return_index=True)[1]

    def mean(self, values: Floats) -> Floats:
        """Return the mean of each sample's known values, which is exact if they are equal."""
        common, disagreements = self.common_number(values)
        if not disagreements:
            return common
        is_known = ~np.isnan(values)
        totals = np.bincount(self.groups, np.where(is_known, values, 0))
        means = totals / np.maximum(np.bincount(self.groups, is_known), 1)
        differing = list(disagreements)
        common[differing] = means[differing]
        return common

    def common_number(self, values: Floats) -> tuple[Floats, Disagreements]:
        """Return each sample's one known value: NaN if it has none, or several."""
        common = values[self.firsts]
        is_known = ~np.isnan(values)
        common[self.groups[is_known]] = values[is_known]
        differing = self.groups[is_known & (values != common[self.groups])]
        found: dict[int, dict[str, None]] = {}
        for row in np.flatnonzero(is_known & np.isin(self.groups, differing)):
            found.setdefault(int(self.groups[row]), {})[number_text(values[row])] = None
        common[differing] = np.nan
        return common, {sample: list(cells) for sample, cells in found.items()}

    def common_text(self, cells: Texts) -> tuple[Texts, Disagreements]:
        """Return each sample's text. Rows that differ, other than in case, are all quoted."""
        common = cells[self.firsts]
        variants: dict[int, dict[str, str]] = {}
        for row in np.flatnonzero(cells != common[self.groups]):
            sample = int(self.groups[row])
            seen = variants.setdefault(sample, {})
            for cell in (common[sample], cells[row]):
                if not is_blank(cell):
                    seen.setdefault(cell.casefold(), cell)
        for sample, seen in variants.items():
            common[sample] = " | ".join(seen.values())
        return common, {one: list(seen.values()) for one, seen in variants.items() if len(seen) > 1}
