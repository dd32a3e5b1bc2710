"""The columns of the review's table, and their means by lot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nirapp.messages import render, tr
from nirapp.records.dataset import number_text, numbered
from nirapp.records.rows import Fruit
from nirapp.reports.wording import in_unit, moment, property_text, verdict_text
from nirapp.tasks.predict import REASONS, REJECTED
from nirapp.tasks.review.browse import Applied, Map, Results, Review


@dataclass(frozen=True)
class Column:
    name: str  # in English, as it is exported
    cells: NDArray[Any]
    kind: str = ""  # "time", "verdict", "reason", "reference" or "prediction"
    unit: str = ""
    letter: str = ""  # of an applied calibration

    def _titled(self, name: str) -> str:
        return in_unit(f"{self.letter}: {name}" if self.letter else name, self.unit)

    @property
    def key(self) -> str:
        return self._titled(self.name)

    @property
    def heading(self) -> str:
        return self._titled(property_text(self.name) if self.kind == "reference" else tr(self.name))

    @property
    def is_numeric(self) -> bool:
        return bool(self.cells.dtype != object)

    @property
    def is_filled(self) -> bool:
        return bool((~np.isnan(self.cells) if self.is_numeric else self.cells != "").any())

    @cached_property
    def decimals(self) -> int:
        """Four digits of the largest value, but of a mere aid no more than two places."""
        largest = np.abs(self.cells[np.isfinite(self.cells)]).max(initial=0) or 1
        places = max(0, 3 - math.floor(math.log10(largest)))
        return places if self.kind else min(places, 2)

    def number_text(self, value: float) -> str:
        return "" if np.isnan(value) else f"{value:z.{self.decimals}f}"

    def text(self, row: int) -> str:
        cell = self.cells[row]
        if not isinstance(cell, str):
            return self.number_text(cell)
        if self.kind == "verdict":
            return cell and verdict_text(cell)
        if self.kind == "reason":
            return cell and render(REASONS[cell])
        return moment(cell) if self.kind == "time" and cell[10:11] == "T" else cell

    def exported(self, rows: NDArray[Any]) -> list[str]:
        cells = self.cells[rows].tolist()
        if self.kind == "reason":
            return [str(REASONS.get(code, "")) for code in cells]
        return list(map(number_text, cells)) if self.is_numeric else cells


def _result_columns(name: str, results: Results, letter: str = "") -> list[Column]:
    # As at the bench, a rejected number is not shown: it would be believed.
    accepted = np.where(results.verdicts == REJECTED, np.nan, results.predicted)
    return [
        Column(name, accepted, "prediction", results.unit, letter),
        Column("Verdict", results.verdicts, "verdict", letter=letter),
    ]


def table_columns(review: Review, applied: Sequence[Applied], found: Map | None) -> list[Column]:
    fruit = review.session[Fruit]
    columns = [
        Column("Excluded", fruit["excluded"]),
        Column("Lot", fruit["lot"]),
        Column("Time", fruit["time"], "time"),
    ]
    for name, values in review.references.items():
        units = review.facts.distinct(f"{name}_unit")
        columns.append(Column(name, values, "reference", "".join(units[:1])))
    columns += _result_columns("At the time", review.at_the_time)
    reasons = [Column("Reason", review.at_the_time.reasons, "reason")]
    for letter, one in zip("AB", applied, strict=False):
        columns += _result_columns("Predicted", one.results, letter)
        reasons.append(Column("Reason", one.results.reasons, "reason", letter=letter))
    if found:
        columns.append(Column("Oddness", found.distance))
    if review.whites:
        columns.append(Column("Reference level", review.whites.levels, unit="%"))
    columns += [
        *reasons,
        Column("Operator", fruit["operator"]),
        Column("Variety", fruit["variety"]),
        Column("Notes", fruit["notes"]),
        Column("Fruit °C", fruit["temperature"]),
    ]
    return [Column("Id", fruit["sample"]), *(column for column in columns if column.is_filled)]


def lot_table(review: Review, columns: Sequence[Column]) -> tuple[list[str], list[list[str]]]:
    """Return each lot's count and the mean of every column of numbers."""
    included = review.included
    lots = review.session[Fruit]["lot"][included]
    groups = numbered(lots.tolist())
    counts = np.bincount(groups)
    rejected = np.bincount(
        groups[review.at_the_time.verdicts[included] == REJECTED], None, len(counts)
    )
    table = {
        tr("Lot"): list(dict.fromkeys(lots.tolist())),
        tr("Fruit"): list(map(str, counts)),
        tr("Rejected"): list(map(str, rejected)),
    }
    numeric = [column for column in columns if column.is_numeric]
    predictions = [column for column in numeric if column.kind == "prediction"]
    references = [column for column in numeric if column.kind == "reference"]
    if predictions and len(references) == 1:  # the two means may be of different fruit
        errors = predictions[0].cells - references[0].cells
        checked = np.bincount(groups[~np.isnan(errors[included])], minlength=len(counts))
        table[tr("Oven checks")] = list(map(str, checked))
        numeric.insert(0, Column("Predicted − reference", errors, unit=references[0].unit))
    for column in numeric:
        values = column.cells[included]
        known = np.bincount(groups, ~np.isnan(values))
        means = np.bincount(groups, np.nan_to_num(values)) / np.where(known, known, np.nan)
        table[column.heading] = list(map(column.number_text, means))
    return list(table), list(map(list, zip(*table.values(), strict=True)))
