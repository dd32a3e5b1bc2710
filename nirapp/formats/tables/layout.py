"""Finding the table in a grid, and which way round it lies."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from nirapp.formats.axis import find_axis, heading_value, is_smooth, names_axis
from nirapp.formats.numbers import is_number
from nirapp.formats.tables.bare_matrix import bare_layout, is_data_row
from nirapp.formats.tables.cells import Layout, clean, filled, id_rank
from nirapp.formats.tables.delimited import Grid
from nirapp.formats.tables.heading_row import (
    heading_row,
    is_units_row,
    with_dry_basis,
    with_subheadings,
)
from nirapp.messages import InputError, Question
from nirapp.records.cells import folded

MIN_TALL_AXIS = 3
MAX_DETECTORS = 4


def _counts_up(values: list[float]) -> bool:
    return set(np.diff(values)) == {1}


def _is_monotonic(values: list[float]) -> bool:
    """A long axis may step back where one detector hands over to the next."""
    steps = np.sign(np.diff(values))
    return bool(abs(steps.sum()) >= len(steps) - 2 * min(len(steps) // 20, MAX_DETECTORS - 1))


def _axis_column(headings: list[str], rows: list[list[str]]) -> tuple[int, list[float]] | None:
    """Return the column that holds an axis, if any: the first, or the second after row numbers."""
    for column, heading in enumerate(headings[:2]):
        cells = [row[column] if column < len(row) else "" for row in rows]
        # Ids such as S401 are likelier than wavelengths, where the headings are an axis too.
        any_prefix = names_axis(heading) or (not column and len(find_axis(headings)[0]) < 2)
        if not (any_prefix or is_number(cells[-1]) or heading_value(cells[-1])):
            continue
        found, are_counters = find_axis(cells, heading, any_prefix=any_prefix)
        values = list(found.values())
        if are_counters or len(set(values)) < max(MIN_TALL_AXIS, len(cells) / 2):
            continue
        after_row_numbers = not headings[0] or folded(headings[0]) in ("index", "pixel", "#")
        if names_axis(heading) or ((column == 0 or after_row_numbers) and _is_monotonic(values)):
            return column, values
    return None


def _lies_in_columns(headings: list[str], column: int, down: list[float], source: str) -> bool:
    corner = headings[column]
    found, are_counters = find_axis(headings[column + 1 :], any_prefix=not names_axis(corner))
    across = list(found.values())
    if len(across) < 2 or are_counters:
        if names_axis(corner):
            return True
        # Rising sample numbers look like an axis, but an axis is long and has no id heading.
        if id_rank(corner) is None:
            return not are_counters and (not corner or is_number(corner))
        return not are_counters and len(down) >= 20 and not _counts_up(down) and is_smooth(down)
    if heading_value(corner) is not None and column == 0:  # there is no corner, so no heading
        return not _is_monotonic([heading_value(corner) or 0, *across])
    if id_rank(corner) is not None and (_is_monotonic(across) and not _counts_up(across)):
        return False
    if _counts_up(across) != _counts_up(down):
        return _counts_up(across) and not (id_rank(corner) is not None and len(across) > len(down))
    if not names_axis(corner) and (corner or is_smooth(across) or not is_smooth(down)):
        return False
    raise Question(
        "samples_in",
        "In {source} both the first row and the first column could be the wavelengths, so "
        "the samples may be in rows or in columns.",
        source=source,
        choices=("rows", "columns"),
    )


def _turn(layout: Layout, column: int, heading_line: int) -> Layout:
    rows, lines = [layout.headings, *layout.rows], [heading_line, *layout.lines]
    first = layout.headings[column]
    if is_bare := is_number(first) or heading_value(first) is not None:
        stem = PurePath(layout.source).stem
        count = filled(layout.headings[column + 1 :])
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
    samples = [sample for sample in samples if filled(sample)]
    turned = replace(layout, headings=list(map(clean, headings)), rows=samples, lines=lines)
    row_numbers = [[row[0] for row in rows[:4]]] * column
    return replace(turned, turned=True, is_bare=is_bare).passing_over(row_numbers)


def _without_ragged_rows(layout: Layout, needed: int) -> Layout:
    width = len(layout.headings)
    rows = []
    for row, line in zip(layout.rows, layout.lines, strict=True):
        if len(row) < needed or (len(row) > width and filled(row[width:])):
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


def no_rows(source: str) -> InputError:
    return InputError("empty_table", "{source} has no rows of data.", source=source)


def _below_headings(grid: Grid) -> tuple[Layout, int]:
    """Return the table as it lies in the file, and the line of its headings."""
    top = heading_row(grid.rows)
    headings, unused = [clean(cell) for cell in grid.rows[top]], grid.rows[:top]
    body = list(range(top + 1, len(grid.rows)))
    if not is_data_row(headings, []):  # files that were joined end to end repeat their heading
        body = [row for row in body if grid.rows[row] != grid.rows[top]]
    if len(body) > 1 and is_units_row(grid.rows[body[0]]):
        unused.append(grid.rows[body.pop(0)])
        headings = with_dry_basis(headings, unused[-1])
    elif len(body) > 1 and (joined := with_subheadings(headings, grid.rows[body[0]])):
        headings, body = joined, body[1:]
    rows = [grid.rows[row] for row in body]
    if rows and all(len(row) == len(headings) + 1 and row[-1].strip() for row in rows):
        headings.insert(0, "")  # R writes no heading above its row names
    layout = Layout(headings, rows, [grid.lines[row] for row in body], grid.source)
    return layout.passing_over(unused), grid.lines[top]


def find_layout(grid: Grid, samples_in: str = "") -> Layout:
    if not grid.rows:
        raise no_rows(grid.source)
    layout, heading_line = _below_headings(grid)
    headings, rows = layout.headings, layout.rows
    tall = _axis_column(headings, rows) if rows and samples_in != "rows" else None
    last = max((position for position, heading in enumerate(headings) if heading), default=0)
    if not tall and is_data_row(headings, rows):
        rows = _without_ragged_rows(layout, last + 1).rows
        block = [row[: last + 1] for row in (headings, *rows)]
        bare = bare_layout(block, [heading_line, *layout.lines], grid.source, samples_in)
        beyond = [row[last + 1 :] for row in rows if filled(row[last + 1 :])]
        return replace(bare, notes=layout.notes + bare.notes).passing_over(beyond)
    if not rows:
        raise no_rows(grid.source)
    if samples_in == "columns" or (tall and _lies_in_columns(headings, *tall, grid.source)):
        layout = _without_ragged_rows(layout, last + 1)
        return _turn(layout, tall[0] if tall else 0, heading_line)
    return _without_ragged_rows(layout, max(find_axis(headings)[0], default=-1) + 1)
