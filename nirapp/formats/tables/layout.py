"""Finding the table in a grid: its heading row, and which way round it lies."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from nirapp.formats.axis import find_axis, heading_value, names_axis
from nirapp.formats.numbers import plain_number
from nirapp.formats.tables.delimited import Grid
from nirapp.messages import InputError, Question
from nirapp.records.cells import folded

# In order of preference.
ID_HEADINGS = (
    "sample", "sample id", "sampleid", "sample name", "sample no", "sample number", "samples",
    "样品编号", "样本编号", "样品号", "样本号", "样品名称", "样品", "样本", "fruit", "fruit id",
    "specimen", "id", "编号", "name", "名称", "probe", "muestra", "échantillon",
)  # fmt: skip
SEARCHED_ROWS = 100
MIN_TALL_AXIS = 3

_UNIT = re.compile(r"units?|单位|nm|cm-1|abs|au|a\.u\.|%[rt]?|[rt]%|m?g|°c|counts|-")
_OTHER_ID = re.compile(
    r"(sample|fruit|specimen|lab|jujube) ?(code|no|nr|number|id|label|name)|.{1,4}编号"
)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\ufeff\u200b]")


def clean(cell: str) -> str:
    """Return text as it is kept: trimmed, composed, and without the guard that exports add."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _CONTROLS.sub("", cell))
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(tuple("=+-@")) else cell


def id_rank(heading: str) -> int | None:
    name = folded(re.sub(r"[.\-#]", " ", heading))
    if name in ID_HEADINGS:
        return ID_HEADINGS.index(name)
    return len(ID_HEADINGS) if _OTHER_ID.fullmatch(name) else None


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """A table with one sample a row. `lines` locate its rows, or its columns if it was turned."""

    headings: list[str]
    rows: list[list[str]]
    lines: list[int]
    source: str
    turned: bool = False

    def line_of(self, row: int, column: int) -> int:
        return self.lines[column if self.turned else row]


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _heading_row(grid: Grid) -> int:
    """Title and metadata rows are those above the table that are much narrower than it."""
    widths = [_filled(row) for row in grid.rows[:SEARCHED_ROWS]]
    usual = Counter(widths[len(widths) // 2 :]).most_common(1)[0][0]
    wide = [row for row, width in enumerate(widths) if width > usual / 2 and width >= min(2, usual)]
    for row in wide:
        cells = [clean(cell) for cell in grid.rows[row][:30]]
        if widths[row] >= usual and any(id_rank(cell) is not None for cell in cells):
            return row
        if sum(plain_number(cell) is not None for cell in cells) >= 2:
            break
    # In a narrow table a "key, value" row is as wide as the heading, which comes last.
    first = wide[0]
    while (
        usual <= 3
        and not names_axis(grid.rows[first][0])
        and first + 1 in wide
        and not any(map(plain_number, grid.rows[first + 1]))
    ):
        first += 1
    return first


def _counts_up(values: list[float]) -> bool:
    return set(np.diff(values)) == {1}


def _is_monotonic(values: list[float]) -> bool:
    return set(np.sign(np.diff(values))) in ({1}, {-1})


def _axis_column(headings: list[str], rows: list[list[str]]) -> tuple[int, list[float]] | None:
    """Return the column that holds an axis, if any: the first, or the second after row numbers."""
    for column, heading in enumerate(headings[:2]):
        cells = [row[column] if column < len(row) else "" for row in rows]
        if heading_value(cells[-1]) is None and not names_axis(heading):
            continue
        found, are_counters = find_axis(cells, heading)
        values = list(found.values())
        if are_counters or len(set(values)) < max(MIN_TALL_AXIS, len(cells) / 2):
            continue
        after_row_numbers = not headings[0] or folded(headings[0]) in ("index", "pixel", "#")
        if names_axis(heading) or ((column == 0 or after_row_numbers) and _is_monotonic(values)):
            return column, values
    return None


def _lies_in_columns(headings: list[str], column: int, down: list[float], source: str) -> bool:
    found, are_counters = find_axis(headings[column + 1 :])
    across, corner = list(found.values()), headings[column]
    if len(across) < 2 or are_counters:
        if names_axis(corner):
            return True
        # Rising sample numbers look like an axis, but an axis is long and has no id heading.
        if id_rank(corner) is None:
            return not are_counters and (not corner or heading_value(corner) is not None)
        return not are_counters and len(down) >= 20 and not _counts_up(down) and _is_smooth(down)
    if heading_value(corner) is not None and column == 0:  # there is no corner, so no heading
        return not _is_monotonic([heading_value(corner) or 0, *across])
    if id_rank(corner) is not None and (_is_monotonic(across) and not _counts_up(across)):
        return False
    if _counts_up(across) != _counts_up(down):
        return _counts_up(across) and not (id_rank(corner) is not None and len(across) > len(down))
    if not names_axis(corner) and (corner or _is_smooth(across) or not _is_smooth(down)):
        return False
    raise Question(
        "samples_in",
        "In {source} both the first row and the first column could be the wavelengths, so "
        "the samples may be in rows or in columns.",
        source=source,
        choices=("rows", "columns"),
    )


def _is_smooth(values: list[float]) -> bool:
    steps = abs(np.diff(values))
    return bool(np.all(abs(np.diff(steps)) < steps[1:] / 2))


def _turn(layout: Layout, column: int, heading_line: int) -> Layout:
    rows, lines = [layout.headings, *layout.rows], [heading_line, *layout.lines]
    if heading_value(layout.headings[column]) is not None:  # numbers from the very first line
        stem = PurePath(layout.source).stem
        count = _filled(layout.headings[column + 1 :])
        names = [stem] if count == 1 else [f"{stem} {number + 1}" for number in range(count)]
        rows, lines = [[""] * (column + 1) + names, *rows], [0, *lines]
    if any(
        names_axis(heading) and heading == layout.headings[column]
        for heading in layout.headings[column + 1 :]
    ):
        raise InputError(
            "several_axes",
            "{source} has more than one column of wavelengths. Keep one, or save each spectrum by "
            "itself.",
            source=layout.source,
        )
    headings, *samples = list(map(list, zip_longest(*rows, fillvalue="")))[column:]
    samples = [sample for sample in samples if _filled(sample)]
    return Layout([clean(cell) for cell in headings], samples, lines, layout.source, turned=True)


def _without_ragged_rows(layout: Layout, needed: int) -> Layout:
    width = len(layout.headings)
    rows = []
    for row, line in zip(layout.rows, layout.lines, strict=True):
        if len(row) < needed or (len(row) > width and _filled(row[width:])):
            raise InputError(
                "ragged_row",
                "Line {line} of {source} has {found} cells where its heading has {width}. "
                "The file may be cut short, or a cell may hold the separator.",
                line=line,
                source=layout.source,
                found=len(row),
                width=width,
            )
        rows.append(row if len(row) == width else (row + [""] * width)[:width])
    return replace(layout, rows=rows)


def _is_units_row(row: list[str]) -> bool:
    cells = [cell.strip(" ()[]").casefold() for cell in row if cell.strip()]
    return all(_UNIT.fullmatch(cell) for cell in cells)


def no_rows(source: str) -> InputError:
    return InputError("empty_table", "{source} has no rows of data.", source=source)


def find_layout(grid: Grid, samples_in: str = "") -> Layout:
    if len(grid.rows) < 2:
        raise no_rows(grid.source)
    top = _heading_row(grid)
    headings = [clean(cell) for cell in grid.rows[top]]
    # Files that were joined end to end repeat their heading.
    body = [row for row in range(top + 1, len(grid.rows)) if grid.rows[row] != grid.rows[top]]
    if not body:
        raise no_rows(grid.source)
    rows = [grid.rows[row] for row in body]
    if len(rows) > 1 and _is_units_row(rows[0]):
        rows, body = rows[1:], body[1:]
    if all(len(row) == len(headings) + 1 and row[-1].strip() for row in rows):
        headings.insert(0, "")  # R writes no heading above its row names
    layout = Layout(headings, rows, [grid.lines[row] for row in body], grid.source)
    tall = None if samples_in == "rows" else _axis_column(headings, rows)
    if samples_in == "columns" or (tall and _lies_in_columns(headings, *tall, grid.source)):
        last = max(position for position, heading in enumerate(headings) if heading)
        layout = _without_ragged_rows(layout, last + 1)
        return _turn(layout, tall[0] if tall else 0, grid.lines[top])
    return _without_ragged_rows(layout, max(find_axis(headings)[0], default=-1) + 1)
