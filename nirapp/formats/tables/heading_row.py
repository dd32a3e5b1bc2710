"""Finding the row of headings below a table's title or an instrument's preamble."""

import re
from collections import Counter

import numpy as np

from nirapp.formats.axis import heading_value, names_axis
from nirapp.formats.numbers import is_number
from nirapp.formats.tables.cells import clean, filled, id_rank
from nirapp.records.targets import Target

SEARCHED_ROWS = 100
MAX_PREAMBLE_ROWS = 1000
AXIS_ROWS = 10  # so many wavelengths in a row are no part of a preamble

_BASIS = r"%? ?\(?([dw]\.?[bm]\.?|(dry|wet) (basis|matter)|[干湿]基)"
_UNIT = re.compile(rf"units?|单位|nm|cm-1|abs|au|a\.u\.|%[rt]?|[rt]%|m?g|°c|counts|-|{_BASIS}")
_REPLICATE = re.compile(r"(rep(licate)?|det|no|平行|重复)?[ .#]*([1-9a-d]|i{1,3})", re.IGNORECASE)

Rows = list[list[str]]


def is_units_row(row: list[str]) -> bool:
    cells = [cell.strip(" ()[]").casefold() for cell in row if cell.strip()]
    return all(_UNIT.fullmatch(cell) for cell in cells)


def with_dry_basis(headings: list[str], units: list[str]) -> list[str]:
    """Return the headings with any unit from the row below that makes them another property."""
    below = [re.sub(r"[()\[\]]", "", clean(cell)) for cell in units] + [""] * len(headings)
    return [
        f"{heading} ({unit})" if heading and Target("", basis=unit).is_dry_basis() else heading
        for heading, unit in zip(headings, below, strict=False)
    ]


def _first_wavelength_row(rows: Rows) -> int | None:
    """Return where a column of wavelengths begins, each with numbers beside it."""
    run: list[float] = []
    for number, row in enumerate(rows[:MAX_PREAMBLE_ROWS]):
        is_data = is_number(row[0]) and any(map(str.strip, row[1:]))
        value = heading_value(row[0], in_micrometres=True) if is_data else None
        run = [*run, value][-AXIS_ROWS:] if value else []
        if len(run) == AXIS_ROWS and abs(np.sign(np.diff(run)).sum()) == AXIS_ROWS - 1:
            return number + 1 - AXIS_ROWS
    return None


def _below_preamble(rows: Rows) -> int | None:
    """Return the heading of a column of wavelengths, or its first row if it has no heading."""
    start = _first_wavelength_row(rows)
    if not start:
        return None
    width, above = filled(rows[start]), start - 1
    if any(filled(row) == width and id_rank(clean(row[0])) is not None for row in rows[:start]):
        return None  # the rows above the wavelengths describe the samples
    if above and is_units_row(rows[above]) and names_axis(rows[above - 1][0]):
        above -= 1
    if names_axis(rows[above][0]) and not rows[above][0].rstrip().endswith((":", "=")):
        return above
    is_marker = filled(rows[above]) <= width / 2 or rows[above][0].rstrip().endswith((":", "="))
    return start if is_marker and rows[above][0].strip() else None


def heading_row(rows: Rows) -> int:
    """Title rows are those above the table that are much narrower than it."""
    if (row := _below_preamble(rows)) is not None:
        return row
    widths = [filled(row) for row in rows[:SEARCHED_ROWS]]
    usual = Counter(widths[len(widths) // 2 :]).most_common(1)[0][0]
    wide = [row for row, width in enumerate(widths) if width > usual / 2 and width >= min(2, usual)]
    for row in wide:
        cells = [clean(cell) for cell in rows[row][:30]]
        has_id = any(id_rank(cell) is not None for cell in cells)
        is_above_subheadings = row + 1 < len(rows) and not rows[row + 1][0].strip()
        if has_id and (widths[row] >= usual or is_above_subheadings):
            return row
        if sum(map(is_number, cells)) >= 2:
            break
    # In a narrow table a "key, value" row is as wide as the heading, which comes last.
    first = wide[0]
    while (
        usual <= 3
        and not names_axis(rows[first][0])
        and first + 1 in wide
        and not any(map(is_number, rows[first + 1]))
    ):
        first += 1
    return first


def with_subheadings(headings: list[str], below: list[str]) -> list[str] | None:
    """Return the headings joined with the row below, if that only divides merged headings."""
    spans = list(headings)
    for position in range(1, len(spans)):
        spans[position] = spans[position] or spans[position - 1]
    counts = Counter(spans)
    labels = {p: clean(cell) for p, cell in enumerate(below[: len(spans)]) if clean(cell)}
    labels = {position: label for position, label in labels.items() if label != spans[position]}
    if len(labels) < 2 or any(counts[spans[p]] < 2 or not spans[p] for p in labels):
        return None
    if all(map(_REPLICATE.fullmatch, labels.values())):
        return [spans[p] if p in labels else heading for p, heading in enumerate(headings)]
    if any(map(is_number, labels.values())):
        return None
    return [f"{spans[p]} {labels[p]}" if p in labels else one for p, one in enumerate(headings)]
