"""Columns of reference values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask, Texts
from nirapp.records.cells import blanks, number_texts
from nirapp.records.replicates import Disagreements, Replicates
from nirapp.records.targets import Target


@dataclass(frozen=True, eq=False, repr=False)
class ReferenceColumn:
    """One entry a row of the dataset."""

    values: Floats  # NaN where there is none
    shared: Texts  # a label common to samples with one determination between them, or nothing
    written: Texts  # the cell as a file had it, or nothing

    @classmethod
    def of(cls, values: Floats) -> "ReferenceColumn":
        return cls(values, blanks(len(values)), blanks(len(values)))

    @classmethod
    def stacked(cls, parts: Sequence["ReferenceColumn"]) -> "ReferenceColumn":
        return cls(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.shared for part in parts]),
            np.concatenate([part.written for part in parts]),
        )

    @property
    def is_known(self) -> Mask:
        return np.asarray(~np.isnan(self.values))

    def cells(self) -> Texts:
        return np.where(self.written != "", self.written, number_texts(self.values))

    def take(self, rows: Mask | Indices) -> "ReferenceColumn":
        return ReferenceColumn(self.values[rows], self.shared[rows], self.written[rows])

    def only(self, rows: Mask) -> "ReferenceColumn":
        """Return the column with every other row blank."""
        return ReferenceColumn(
            np.where(rows, self.values, np.nan),
            np.where(rows, self.shared, ""),
            np.where(rows, self.written, ""),
        )

    def filled_from(self, other: "ReferenceColumn") -> "ReferenceColumn":
        """Return the column with the other's entries wherever it has no value of its own."""
        is_taken = ~self.is_known & (other.is_known | (self.written == ""))
        return ReferenceColumn(
            np.where(is_taken, other.values, self.values),
            np.where(is_taken, other.shared, self.shared),
            np.where(is_taken, other.written, self.written),
        )

    def differs_from(self, other: "ReferenceColumn") -> Mask:
        """Return the rows in which both have a value, and not the same."""
        return np.asarray(abs(self.values - other.values) > 1e-9)

    def averaged(self, replicates: Replicates) -> tuple["ReferenceColumn", Disagreements]:
        """Return one entry a sample. A sample whose rows disagree has no value."""
        values, disagreements = replicates.common_number(self.values)
        written, spellings = replicates.common_text(self.written)
        written[list(spellings)] = ""
        for sample, cells in disagreements.items():
            written[sample] = " | ".join(cells)
        return ReferenceColumn(
            values, replicates.common_text(self.shared)[0], written
        ), disagreements


References = dict[Target, ReferenceColumn]


def joined_references(columns: Iterable[tuple[Target, ReferenceColumn]]) -> References:
    """Return the columns, with those joined that are one property determined in one way.

    Two that disagree on a row stay apart, whatever they are called.
    """
    joined: References = {}
    for target, column in columns:
        for known, earlier in joined.items():
            if known.is_same_way(target) and not earlier.differs_from(column).any():
                del joined[known]
                target = replace(known, unit=known.unit or target.unit)
                column = earlier.filled_from(column)
                break
        joined[target] = column
    return joined
