"""Single cells and columns of text: blanks, numbers, and labels."""

import math
from collections.abc import Iterable

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts

MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "#n/a", "n.d.", "nd", "/", "无", "-", "–", "—", "."}
)


def texts(values: Iterable[str]) -> Texts:
    return np.array(list(values), dtype=object)


def blanks(count: int) -> Texts:
    return np.full(count, "", dtype=object)


def is_blank(cell: str) -> bool:
    return cell.casefold() in MISSING


def distinct(cells: Texts) -> list[str]:
    """Return the cells that hold anything, each once, in order of first appearance."""
    return [cell for cell in dict.fromkeys(cells.tolist()) if cell]


def folded(name: str) -> str:
    """Return a name as it is compared: without regard to case, spaces or underscores."""
    return " ".join(name.replace("_", " ").casefold().split())


def numbered(labels: Iterable[object]) -> Indices:
    """Number the distinct labels from 0, in order of first appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


def number_text(value: float) -> str:
    """Return the shortest text that reads back as the same number; nothing for NaN."""
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")


def number_texts(values: Floats) -> Texts:
    unique, inverse = np.unique(values, return_inverse=True)
    return texts(map(number_text, unique))[inverse]


def cell_number(cell: str) -> float:
    """Return the cell's number, or NaN if it holds none. A percent sign is ignored."""
    try:
        number = float(cell.removesuffix("%"))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) and "_" not in cell else math.nan


def cell_numbers(cells: Texts) -> Floats:
    listed = cells.tolist()
    numbers = {cell: cell_number(cell) for cell in set(listed)}
    return np.array([numbers[cell] for cell in listed], dtype=float)


def unread_rows(cells: Texts, numbers: Floats) -> list[int]:
    """Return the rows whose cell is neither blank nor a number."""
    doubtful = np.flatnonzero(np.isnan(numbers) & (cells != "")).tolist()
    return [row for row in doubtful if not is_blank(cells[row])]
