"""Columns that are not what their headings suggest."""

import numpy as np

from chemometrics.arrays import Texts
from nirapp.formats.numbers import typical_numbers
from nirapp.formats.tables.cells import Layout
from nirapp.messages import Message, short_list
from nirapp.records.cells import cell_numbers, number_texts

MAX_STRAYS = 5  # at either end
MIN_REGULAR_AXIS = 8
SAMPLED_ROWS = 30
DUPLICATES_WITHIN = 0.15  # of their mean


def _is_stray(layout: Layout, position: int, value: float, axis: dict[int, float]) -> bool:
    """`axis` holds the headings further in, which run one way."""
    wavelengths, positions = np.array(list(axis.values())), list(axis)
    nearest = int(abs(wavelengths - value).argmin())
    step = abs(np.diff(wavelengths))[min(nearest, len(axis) - 2)]
    is_in_step = 0.75 * step < abs(wavelengths[nearest] - value) < 1.25 * step
    is_beyond = not wavelengths.min() <= value <= wavelengths.max()
    if is_in_step and is_beyond:
        return False
    neighbour = 0 if position < positions[0] else len(axis) - 1
    if not is_beyond or nearest != neighbour:
        return True
    rows = [[row[p] for p in (position, *positions)] for row in layout.rows[:SAMPLED_ROWS]]
    own, *spectrum = typical_numbers(rows)
    return bool(
        abs(own - spectrum[neighbour]) > np.fmax.reduce(spectrum) - np.fmin.reduce(spectrum)
    )


def stray_headings(layout: Layout, found: dict[int, float]) -> list[int]:
    """Return the numbered columns, such as a property `2023`, that lie off the axis beside them."""
    positions, values = list(found), np.array(list(found.values()))
    if len(found) < MIN_REGULAR_AXIS:
        return []
    steps = np.diff(values)
    with np.errstate(all="ignore"):
        breaks = np.flatnonzero(~(abs(steps[1:] / steps[:-1] - 1) < 0.25))
    middle = len(steps) // 2
    first = max(breaks[breaks < middle], default=-1) + 1
    last = min(breaks[breaks >= middle], default=len(steps) - 1) + 1
    ends = positions[:first], positions[last + 1 :]
    if max(map(len, ends)) > MAX_STRAYS or last - first + 1 < MIN_REGULAR_AXIS - 2:
        return []
    axis = {position: found[position] for position in positions[first : last + 1]}
    strays = []
    for position in [*reversed(ends[0]), *ends[1]]:  # outwards
        if _is_stray(layout, position, found[position], axis):
            strays.append(position)
        else:
            axis = dict(sorted((axis | {position: found[position]}).items()))
    return strays


def _are_duplicates(columns: list[Texts]) -> bool:
    numbers = np.array([cell_numbers(cells) for cells in columns])
    in_all = numbers[:, ~np.isnan(numbers).any(axis=0)]
    if not in_all.size:
        return False
    return bool(np.median(np.ptp(in_all, axis=0)) <= DUPLICATES_WITHIN * np.median(abs(in_all)))


def with_duplicates_averaged(
    layout: Layout, columns: dict[int, Texts]
) -> tuple[dict[int, str], dict[int, Texts], list[Message]]:
    """Return names and cells, where like columns under one merged heading have become their mean.

    Each of those columns also stays, under the heading and its number.
    """
    names = {p: layout.headings[p] or f"column {p + 1}" for p in columns}
    spans: dict[int, list[int]] = {}
    start = -1
    for position in columns:
        heading = layout.headings[position]
        is_next = start >= 0 and position == spans[start][-1] + 1
        if is_next and heading in ("", layout.headings[start]):
            spans[start].append(position)
        elif heading:
            start, spans[position] = position, [position]

    cells, notes = dict(columns), []
    for start, span in spans.items():
        if len(span) == 1 or not _are_duplicates([columns[position] for position in span]):
            continue
        heading, key = layout.headings[start], -1 - start
        numbers = np.ma.masked_invalid([cell_numbers(columns[position]) for position in span])
        means = number_texts(np.round(numbers.mean(axis=0).filled(np.nan), 10))
        sign = "%" if any(cell.endswith("%") for cell in columns[start]) else ""
        names[key], cells[key] = heading, np.where(means == "", "", means + sign)
        names |= {position: f"{heading} #{n}" for n, position in enumerate(span, start=1)}
        notes.append(
            Message(
                "duplicate_columns",
                "In {source}, {heading} is the mean of the {count} columns under that heading.",
                source=layout.source,
                heading=heading,
                count=len(span),
            )
        )
    return names, cells, notes


def strays_note(layout: Layout, strays: list[int]) -> Message:
    return Message(
        "stray_headings",
        "In {source}, these headings are off the wavelength axis, and were read as properties: "
        "{headings}.",
        source=layout.source,
        headings=short_list(layout.headings[position] for position in sorted(strays)),
    )
