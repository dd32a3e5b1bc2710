"""The review's columns as people read them."""

import math
from collections.abc import Callable

import numpy as np

from nirapp.messages import render, tr
from nirapp.records.verdicts import EXPLANATIONS
from nirapp.reports.wording import moment, property_text, verdict_text
from nirapp.tasks.review.table import Column, Content, LotSummary


def heading(column: Column) -> str:
    if column.content == Content.IMPORTED:
        return column.name
    is_users = column.content == Content.REFERENCE
    return column.titled(property_text(column.name) if is_users else tr(column.name))


def _decimals(column: Column) -> int:
    """Four digits of the largest value, but of a mere aid no more than two places."""
    largest = np.abs(column.cells[np.isfinite(column.cells)]).max(initial=0) or 1
    if not (column.cells[np.isfinite(column.cells)] % 1).any():  # a year, or a count
        return 0
    places = max(0, 3 - math.floor(math.log10(largest)))
    return min(places, 2) if column.content == Content.PLAIN else places


def cell_texts(column: Column) -> Callable[[int], str]:
    """Return a function that gives the text of any row."""
    cells = column.cells
    if column.is_numeric:
        decimals = _decimals(column)
        return lambda row: "" if np.isnan(cells[row]) else f"{cells[row]:z.{decimals}f}"
    worded: dict[Content, Callable[[str], str]] = {
        Content.VERDICT: verdict_text,
        Content.REASON: lambda reason: render(EXPLANATIONS[reason]),
        Content.TIME: moment,
    }
    word = worded.get(column.content, str)
    return lambda row: word(cells[row]) if cells[row] else ""


def lot_table(summary: LotSummary) -> tuple[list[str], list[list[str]]]:
    headings = [tr("Lot"), *map(tr, summary.counts), *map(heading, summary.means)]
    means = [cell_texts(column) for column in summary.means]
    rows = [
        [
            lot,
            *(str(counts[row]) for counts in summary.counts.values()),
            *(text(row) for text in means),
        ]
        for row, lot in enumerate(summary.lots)
    ]
    return headings, rows
