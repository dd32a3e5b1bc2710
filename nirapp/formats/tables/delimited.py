"""Delimited text to rows of cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from nirapp.formats.limits import require_size
from nirapp.formats.numbers import is_number
from nirapp.messages import InputError

SEPARATORS = "\t;|,"  # the comma last, since it may be a decimal mark
SAMPLE_LINES, LAST_LINES = 60, 5


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """The rows that hold anything, each with its line number in the file."""

    rows: list[list[str]]
    lines: list[int]
    source: str
    separator: str = ""


def _splits_into_numbers(line: str, separator: str) -> bool:
    cells = line.split(separator if separator != " " else None, 20)[:20]
    cells = [cell for cell in cells if cell.strip()]
    return len(cells) > 1 and all(map(is_number, cells))


def find_separator(lines: list[str]) -> str:
    """Return the first separator that splits most lines alike. Title lines may differ."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        return declared[1]
    filled = [line for line in lines[:SAMPLE_LINES] + lines[SAMPLE_LINES:][-SAMPLE_LINES:] if line]
    for separator in "\t;| ,":  # a long preamble may have separators of its own
        if filled and all(_splits_into_numbers(line, separator) for line in filled[-LAST_LINES:]):
            return separator
    unquoted = [re.sub(r'"[^"]*"', "_", line) for line in filled if line.strip()]
    agreement = {}
    for separator in SEPARATORS:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        agreement[separator] = max(counts.values(), default=0)
    best = max(agreement.values())
    if not best:
        return " "
    return next(separator for separator in SEPARATORS if agreement[separator] >= 0.8 * best)


def _with_units_joined(row: list[str]) -> list[str]:
    """Where spaces separate cells, `Wavelength (nm)` is still one."""
    cells: list[str] = []
    for cell in row:
        if cells and cell.startswith(("(", "[", "%")):
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells


def _require_closed_quote(
    row: list[str], separator: str, width: int, line: int, source: str
) -> None:
    """A cell may have several lines, but not ones that are rows of the table."""
    for cell in (cell for cell in row if "\n" in cell):
        swallowed = [text.count(separator) for text in cell.split("\n")]
        # The next quotation mark in the same column ends the cell, and leaves one whole row.
        has_a_row = max(swallowed) >= width - 1 or sum(swallowed) >= max(width - 1, 3)
        if has_a_row or (len(row) < width and cell.endswith("\n")):
            raise InputError(
                "open_quote",
                "Line {line} of {source} has a quotation mark that is not closed. Close or remove "
                "it.",
                line=line,
                source=source,
            )


def read_grid(lines: list[str], source: str) -> Grid:
    separator = find_separator(lines)
    require_size(source, len(lines), max(line.count(separator) for line in lines) + 1)
    if separator == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    numbers, last_line, width = [], 0, 2
    try:
        for row in reader:
            if reader.line_num > last_line + 1 or (row and row[-1].endswith("\n")):
                _require_closed_quote(row, separator, width, last_line + 1, source)
            last_line, width = reader.line_num, max(width, len(row))
            if any(cell.strip() for cell in row) and not row[0].startswith("```"):
                rows.append(_with_units_joined(row) if separator == " " else row)
                numbers.append(reader.line_num)
    except csv.Error as error:
        raise InputError(
            "bad_csv",
            "{source} cannot be read as a table at line {line}: {detail}.",
            source=source,
            line=last_line + 1,
            detail=error,
        ) from error
    return Grid(rows, numbers, source, separator)
