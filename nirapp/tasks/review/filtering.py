"""The review's filter: any text, or tests such as `lot=L4 moisture>26`."""

import operator
import re
from collections.abc import Callable, Sequence

import numpy as np

from chemometrics.arrays import Indices, Mask
from nirapp.formats.numbers import plain_number
from nirapp.tasks.review.table import Column

COMPARISONS = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
FORMER_HEADINGS = {"at the time": "bench result", "oddness": "outlier distance"}


def _meets(column: Column, sign: str, text: str) -> Mask:
    compare = COMPARISONS[sign]
    if column.is_numeric:
        number = float((plain_number(text.replace(",", ".")) or "nan").removesuffix("%"))
        return np.asarray(compare(column.cells, number))
    return np.array([compare(cell.casefold(), text) for cell in column.cells.tolist()], dtype=bool)


def _mentions(columns: Sequence[Column], text: str) -> Mask:
    found = np.zeros(len(columns[0].cells), dtype=bool)
    for cells in (column.cells.tolist() for column in columns if not column.is_numeric):
        if hits := {cell for cell in set(cells) if text in cell.casefold()}:
            found |= np.array([cell in hits for cell in cells])
    return found


def matching(columns: Sequence[Column], text: str, heading_of: Callable[[Column], str]) -> Indices:
    """Return the fruit that meet every test. A heading needs no unit, and may be in English.

    `heading_of` gives a column's heading as the user sees it.
    """
    named = {
        name.casefold(): column
        for column in columns
        for title in (column.key, heading_of(column))
        for name in (title, title.removesuffix(f" ({column.unit})"))
    }
    named = {old: named[new] for old, new in FORMER_HEADINGS.items() if new in named} | named
    headings = "|".join(map(re.escape, named))
    test = rf"(?:^|[\s;,]+)({headings})\s*({'|'.join(COMPARISONS)})"
    words, *tests = (part.strip() for part in re.split(test, text.strip().casefold()))
    kept = _mentions(columns, words) if words else np.ones(len(columns[0].cells), dtype=bool)
    for heading, sign, value in zip(tests[::3], tests[1::3], tests[2::3], strict=True):
        kept &= _meets(named[heading], sign, value)
    return np.flatnonzero(kept)
