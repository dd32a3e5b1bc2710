"""Numbers as people write them: 0,25 and 1.234,5 and 1 234.5 and −0.3."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from chemometrics.arrays import Floats
from nirapp.records.cells import cell_number

POINT, COMMA = "point", "comma"

_NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?", re.ASCII)
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}%?")  # 1,234 or 1.234: either reading fits
_SCIENTIFIC = re.compile(r"[-+]?\d[.,]\d+[eE][-+]?\d+")
_SPACED_GROUP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = {
    POINT: re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?%?"),
    COMMA: re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?%?"),
}


def _tidy(cell: str) -> str | None:
    """Return the cell with plain digits and signs, or None if it is no number."""
    if _NUMBER.fullmatch(cell):
        return cell
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace(" %", "%")
    text = _SPACED_GROUP.sub("", text)
    return text if _NUMBER.fullmatch(text) else None


def _own_mark(number: str) -> str | None:
    if _SCIENTIFIC.fullmatch(number):
        return POINT if "." in number else COMMA
    fits = [mark for mark, pattern in _GROUPED.items() if pattern.fullmatch(number)]
    return fits[0] if len(fits) == 1 else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark of the first cell that can be read in one way only."""
    marks = (_own_mark(number) for cell in cells if (number := _tidy(cell)))
    return next(filter(None, marks), None)


def is_ambiguous(cell: str) -> bool:
    return bool(_ONE_GROUP.fullmatch(_tidy(cell) or ""))


def plain_number(cell: str, mark: str | None = POINT) -> str | None:
    """Return the cell as Python writes numbers, keeping any % sign; None if it is no number.

    `mark` settles the likes of 1,234. Without one, such a cell is no number.
    """
    number = _tidy(cell)
    if number is None or not ("," in number or "." in number):
        return number
    mark = mark if _ONE_GROUP.fullmatch(number) else _own_mark(number)
    if mark is None:
        return None
    return number.replace(",", "") if mark == POINT else number.replace(".", "").replace(",", ".")


def is_number(cell: str) -> bool:
    return plain_number(cell) is not None


def typical_numbers(rows: Sequence[Sequence[str]]) -> Floats:
    """Return each column's median, good enough to judge a layout by; NaN if it has no number."""
    mark = decimal_mark(chain(*rows)) or POINT
    numbers = np.full((len(rows), max(map(len, rows))), np.nan)
    for values, row in zip(numbers, rows, strict=True):
        values[: len(row)] = [cell_number(plain_number(cell, mark) or "") for cell in row]
    known = [column[~np.isnan(column)] for column in numbers.T]
    return np.array([np.median(column) if column.size else np.nan for column in known])
