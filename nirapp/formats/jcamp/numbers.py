"""JCAMP-DX's packed rows of numbers (plain, squeezed, differences and repeats)."""

import math
import re
from collections.abc import Iterable, Sequence

# A letter stands for a sign and a first digit.
_SQUEEZED = {letter: str(digit) for digit, letter in enumerate("ihgfedcba@ABCDEFGHI", start=-9)}
_DIFFERENCE = {letter: str(digit) for digit, letter in enumerate("rqponmlkj%JKLMNOPQR", start=-9)}
_REPEAT = {letter: str(digit) for digit, letter in enumerate("STUVWXYZs", start=1)}
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[Ee][-+]?\d+)?|\?")
_PACKED = re.compile(r"[@%A-Za-s]\d*\.?\d*|[-+]?(?:\d+\.?\d*|\.\d+)|\?|[^\s,;]")
_PACKED_LETTER = re.compile(r"[@%A-DF-Za-df-s]")


def _row(tokens: list[str], room: int) -> tuple[list[float], bool]:
    """Return a row's values, and whether it ended in differences."""
    values: list[float] = []
    step: float | None = None
    for token in tokens:
        first, rest = token[0], token[1:]
        if first in _REPEAT:
            count = int(_REPEAT[first] + rest)
            if count > room - len(values) + 2:
                raise ValueError("it has more values than NPOINTS")
            start = values[-1]
            values += [start + (step or 0) * times for times in range(1, count)]
        elif first in _DIFFERENCE:
            step = float(_DIFFERENCE[first] + rest)
            values.append(values[-1] + step)
        else:
            step = None
            values.append(math.nan if first == "?" else float(_SQUEEZED.get(first, first) + rest))
    return values, step is not None


def read_ordinates(lines: Iterable[str], count: int) -> list[float]:
    """Read `(X++(Y..Y))` rows. After differences, a row repeats the last value as a check."""
    rows = [line for line in lines if line.strip()]
    # E is an exponent in plain rows and a digit in packed ones; plain rows have separators.
    is_packed = any(
        _PACKED_LETTER.search(row) or len(_PLAIN.findall(row)) < 2 for row in rows[:-1] or rows
    )
    values: list[float] = []
    is_check = False
    for number, line in enumerate(rows, start=1):
        row, ends_in_differences = _row(
            (_PACKED if is_packed else _PLAIN).findall(line)[1:], count - len(values)
        )
        # Some programs write a nought as the very last check.
        if is_check and not math.isclose(row[0], values[-1], abs_tol=1e-6) and len(values) < count:
            raise ValueError(f"the check value of data row {number} is wrong")
        values += row[is_check:]
        is_check = ends_in_differences
    return values


def require_ordered(lines: Sequence[str], is_rising: bool) -> None:
    """Each row starts with its x. Rows out of order would put their values in the wrong place."""
    starts = [
        float(found[0]) for line in lines if (found := re.match(r"[-+]?[\d.]+", line.strip()))
    ]
    if starts != sorted(starts, reverse=not is_rising) and not any("E+" in line for line in lines):
        raise ValueError("its rows are out of order")
