"""Delimited text to rows of cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from nirapp.formats.limits import require_size
from nirapp.messages import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
SEPARATORS = "\t;|,"  # the comma last, since it may be a decimal mark
SAMPLE_LINES = 60


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """The rows that hold anything, each with its line number in the file."""

    rows: list[list[str]]
    lines: list[int]
    source: str
    separator: str = ""


def encoding_of(data: bytes) -> str:
    if data.isascii():  # loading chardet would double the time of a prediction
        return "utf-8"
    import chardet

    return (
        chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
        or "utf-8"
    )


def decode(data: bytes, source: str) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeError:
        raise InputError(
            "not_text",
            "{source} is not text in UTF-8, UTF-16, GB18030 or Windows-1252, nor a kind of file "
            "that nirapp reads.",
            source=source,
        ) from None


def split_lines(text: str, source: str) -> list[str]:
    """Unlike `str.splitlines`, leave form feeds and the like inside their cell."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_size(source, text.count("\n"), 1)
    return text.split("\n")


def find_separator(lines: list[str]) -> str:
    """Return the first separator that splits most lines alike. Title lines may differ."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        return declared[1]
    filled = [line for line in lines[:SAMPLE_LINES] + lines[SAMPLE_LINES:][-SAMPLE_LINES:] if line]
    unquoted = [re.sub(r'"[^"]*"', "_", line) for line in filled if line.strip()]
    agreement = {}
    for separator in SEPARATORS:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        agreement[separator] = max(counts.values(), default=0)
    best = max(agreement.values())
    if not best:
        return " "
    return next(separator for separator in SEPARATORS if agreement[separator] >= 0.8 * best)


def read_grid(lines: list[str], source: str) -> Grid:
    separator = find_separator(lines)
    require_size(source, len(lines), max(line.count(separator) for line in lines) + 1)
    if separator == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows, numbers = [], []
    try:
        for row in reader:
            if any(cell.strip() for cell in row) and not row[0].startswith("```"):
                rows.append(row)
                numbers.append(reader.line_num)
    except csv.Error as error:
        raise InputError(
            "bad_csv",
            "{source} cannot be read as a table at line {line}: {detail}.",
            source=source,
            line=reader.line_num,
            detail=error,
        ) from error
    return Grid(rows, numbers, source, separator)
