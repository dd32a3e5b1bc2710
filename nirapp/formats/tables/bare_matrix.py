"""A block of numbers with no headings, as MATLAB and numpy write one."""

from itertools import zip_longest

import numpy as np

from nirapp.formats.axis import MIN_COUNTERS, find_axis, names_axis
from nirapp.formats.numbers import is_number, typical_numbers
from nirapp.formats.tables.cells import Layout, clean, filled, id_rank
from nirapp.messages import Message, Question, short_list

MAX_OTHER_COLUMNS = 12  # of ids and reference values, at either end
SAMPLED_ROWS = 50


def _is_axis(row: list[str]) -> bool:
    found, are_counters = find_axis(row)
    steps = np.sign(np.diff(list(found.values())))
    # Headings that were sorted as text, or that are spliced, still mostly run one way.
    return are_counters or (len(found) > filled(row) / 2 and abs(steps.sum()) > 0.8 * len(steps))


def is_data_row(row: list[str], below: list[list[str]]) -> bool:
    """Return whether a table's first row is already numbers, and no axis."""
    if id_rank(clean(row[0])) is not None or names_axis(row[0]):
        return False
    numbers = sum(map(is_number, row))
    is_all_numbers = numbers == len(row) > 2 and bool(below)
    if not is_all_numbers and numbers < max(MIN_COUNTERS, filled(row) - MAX_OTHER_COLUMNS):
        return False
    if not below:
        return not _is_axis(row)
    if _is_axis(row):  # unless it is a rising spectrum, like the next row's
        first, second = (list(find_axis(one)[0].values()) or [0] for one in (row, below[0]))
        return _is_axis(below[0]) and not find_axis(row)[1] and 0.7 < second[0] / first[0] < 1.3
    return len(find_axis(row)[0]) < numbers / 2 or len(find_axis(below[0])[0]) > numbers / 2


def _spectral_columns(rows: list[list[str]]) -> range:
    """Columns at either end are ids or references if the typical row jumps there."""
    typical = typical_numbers(rows[:SAMPLED_ROWS])
    margin = min(MAX_OTHER_COLUMNS, len(typical) // 4)
    core = typical[margin : len(typical) - margin]
    jumps = ~(abs(np.diff(typical)) <= np.fmax.reduce(core) - np.fmin.reduce(core))
    first = max(np.flatnonzero(jumps[:margin]), default=-1) + 1
    last = len(typical) - 1 - max(np.flatnonzero(jumps[::-1][:margin]), default=-1)
    return range(first, last)


def bare_layout(rows: list[list[str]], lines: list[int], source: str, samples_in: str) -> Layout:
    """Return the block with counters for headings. All its rows are equally long."""
    if not samples_in and len(rows) > len(rows[0]):
        raise Question(
            "samples_in",
            "{source} has no headings, and more rows than columns, so its samples may be in rows "
            "or in columns.",
            source=source,
            choices=("rows", "columns"),
        )
    if turned := samples_in == "columns":
        rows = list(map(list, zip_longest(*rows, fillvalue="")))
    spectral = _spectral_columns(rows)
    others = [position + 1 for position in range(len(rows[0])) if position not in spectral]
    headings = [
        str(position + 1 - spectral.start) if position in spectral else ""
        for position in range(len(rows[0]))
    ]
    note = Message(
        "no_headings",
        "{source} has no headings. It was read as {count} spectra of {points} points. Columns that "
        "lie apart from the spectra, and were kept as they are: {others}.",
        see="--samples-in",
        source=source,
        count=len(rows),
        points=len(spectral),
        others=short_list(others),
    )
    return Layout(headings, rows, lines, source, turned=turned, is_bare=True, notes=(note,))
