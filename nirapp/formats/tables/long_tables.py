"""The quick way through a long, clean table: its numbers never become separate strings."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas

from chemometrics.arrays import Floats
from nirapp.formats.limits import require_size
from nirapp.formats.numbers import COMMA, POINT
from nirapp.formats.tables.cells import Layout, clean
from nirapp.formats.tables.delimited import read_grid
from nirapp.formats.tables.samples import describe_samples, is_summary, read_table
from nirapp.formats.text import decode, encoding_of, split_lines
from nirapp.messages import InputError
from nirapp.records.dataset import Dataset
from nirapp.records.files import read_start
from nirapp.records.request import ReadOptions

SAMPLE_LINES = 12
START_BYTES = 1_000_000
BLOCK_ROWS = 256
_OF_AXIS = ("wavenumbers", "micrometres", "counters", "stray_headings")


def _by_rows(values: Floats) -> Floats:
    """Turn pandas' columns into rows, in blocks that stay in the cache."""
    rows = np.empty(values.shape)
    for start in range(0, len(values), BLOCK_ROWS):
        rows[start : start + BLOCK_ROWS] = values[start : start + BLOCK_ROWS]
    return rows


def _read(path: Path, options: ReadOptions) -> Dataset | None:
    """The first lines are read with care, to learn the layout and to check the quick reading."""
    start = read_start(path, START_BYTES).rpartition(b"\n")[0]
    source = path.name
    encoding = options.encoding or encoding_of(start)
    text, notes = decode(start, source, encoding)
    lines = split_lines(text, source)
    head = read_grid(lines[:SAMPLE_LINES], source)
    sample, headings = read_table(head, options), head.rows[0]
    leading = len(headings) - sample.axis.size
    if (
        len(sample) != SAMPLE_LINES - 1
        or not sample.axis.size
        or any(n.code == "no_headings" for n in sample.notes)
    ):
        return None
    has_commas = any("," in cell for row in head.rows[1:] for cell in row[leading:])
    frame = pandas.read_csv(
        path,
        compression=None,
        encoding=encoding,
        sep=head.separator,
        decimal="," if has_commas else ".",
        header=None,
        skiprows=1,
        skipinitialspace=True,
        dtype=dict.fromkeys(range(leading), object),
        na_filter=False,  # a blank, or a row cut short, then leaves its column as text
    )
    numbers = frame.iloc[:, leading:]
    if frame.shape[1] != len(headings) or any(kind.kind not in "if" for kind in numbers.dtypes):
        return None
    require_size(source, *frame.shape)
    values = numbers.to_numpy(dtype=float)
    others = {position: frame[position].tolist() for position in range(leading)}
    if others and (
        headings[0] in others[0] or is_summary(headings, frame.iloc[-1, :leading].tolist())
    ):
        return None
    if any("\n" in "".join(cells) for cells in others.values()):  # perhaps an unclosed quote
        return None
    layout = Layout([clean(cell) for cell in headings], [], [], source)
    for ordered in (values, values[:, ::-1]):  # whichever way the axis runs
        if np.array_equal(ordered[: len(sample)], sample.values) and np.isfinite(values).all():
            described = describe_samples(
                layout, others, len(values), COMMA if has_commas else POINT
            )
            return replace(
                described,
                values=_by_rows(ordered),
                axis=sample.axis,
                axis_unit=sample.axis_unit,
                notes=(*notes, *described.notes, *(n for n in sample.notes if n.code in _OF_AXIS)),
            )
    return None


def read_long_table(path: Path, options: ReadOptions) -> Dataset | None:
    """Return None if the table needs reading cell by cell, which also names what is wrong."""
    try:
        with warnings.catch_warnings(action="ignore", category=pandas.errors.DtypeWarning):
            return _read(path, options)
    except (ValueError, IndexError, OSError, InputError):
        return None
