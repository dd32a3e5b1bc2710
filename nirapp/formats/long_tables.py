"""The quick way through a long, clean table: its numbers never become separate strings."""

import csv
from dataclasses import replace

import numpy as np
import orjson

from nirapp.formats.delimited import Grid, find_separator, read_grid
from nirapp.formats.limits import require_size
from nirapp.formats.tables import read_table
from nirapp.messages import InputError
from nirapp.records.dataset import Dataset
from nirapp.records.request import ReadOptions

SAMPLE_LINES = 40
KEPT_WAVELENGTHS = 2  # left with the other columns, so that they still read as a table of spectra


def _split(line: str, separator: str, leading: int) -> tuple[list[str], str]:
    """Return the leading cells, and the rest of the line."""
    cells: list[str] = []
    if quoted := line.rfind('"') + 1:
        cells = next(
            csv.reader([line[:quoted]], delimiter=separator, skipinitialspace=True, strict=True)
        )
        line = line[quoted + 1 :]
    if len(cells) > leading:
        raise ValueError("a quote among the numbers")
    *more, rest = line.split(separator, leading - len(cells))
    return cells + more, rest


def _read(lines: list[str], source: str, options: ReadOptions) -> Dataset:
    head = read_grid(lines[:SAMPLE_LINES], source)
    sample, separator = read_table(head, options), head.separator
    width, leading = sample.axis.size, len(head.rows[0]) - sample.axis.size
    if (
        len(sample) != SAMPLE_LINES - 1
        or width <= KEPT_WAVELENGTHS
        or separator != find_separator(lines)
    ):
        raise ValueError("not a plain table")
    require_size(source, len(lines), len(head.rows[0]))
    values, rows = np.empty((len(lines) - 1, width)), [head.rows[0][: leading + KEPT_WAVELENGTHS]]
    for number, line in enumerate(lines[1:]):
        cells, numbers = _split(line, separator, leading)
        if separator != ",":
            has_commas = "," in numbers
            if has_commas and ("." in numbers or options.decimal == "point"):
                raise ValueError("mixed marks")
            numbers = (numbers.replace(",", ".") if has_commas else numbers).replace(separator, ",")
        spectrum = orjson.loads(f"[{numbers}]")
        if len(spectrum) != width or "u" in numbers or "l" in numbers:  # true, null, false
            raise ValueError("not only numbers")
        values[number] = spectrum
        rows.append(cells + numbers.split(",", KEPT_WAVELENGTHS)[:KEPT_WAVELENGTHS])
    rest = read_table(
        Grid(rows, list(range(1, len(rows) + 1)), source, separator),
        replace(options, samples_in="rows"),
    )
    # Both readings of the first rows must agree, whichever way the axis runs.
    for ordered in (values, values[:, ::-1]):
        agrees = np.array_equal(ordered[: len(sample)], sample.values)
        if agrees and len(rest) == len(values) and rest.axis.size == KEPT_WAVELENGTHS:
            return replace(
                rest, values=np.ascontiguousarray(ordered), axis=sample.axis, notes=sample.notes
            )
    raise ValueError("not a plain table")


def read_long_table(lines: list[str], source: str, options: ReadOptions) -> Dataset | None:
    """Return None if the table needs reading cell by cell, which also names what is wrong."""
    while lines and not lines[-1].strip():
        lines = lines[:-1]
    if len(lines) < 3 * SAMPLE_LINES:
        return None
    try:
        return _read(lines, source, options)
    except (ValueError, TypeError, csv.Error, InputError):
        return None
