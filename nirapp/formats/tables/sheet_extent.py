"""How far a workbook's cells reach, found before the library fills the whole rectangle."""

import re
import struct

from nirapp.formats.limits import require_size
from nirapp.messages import InputError

ALWAYS_READ_CELLS = 2_000_000
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)
_ODS_TAGS = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)\b(?!-)([^>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _require_dense(source: str, rows: int, columns: int, stored_bytes: int) -> None:
    """A real cell takes several bytes, so a larger rectangle is nearly empty."""
    require_size(source, rows, columns)
    if rows * columns > max(ALWAYS_READ_CELLS, stored_bytes):
        raise InputError(
            "stray_cell",
            "A sheet of {source} reaches row {rows:,} and column {columns:,}, but is nearly empty. "
            "Delete the stray cells far below or to the right of its table, and save it again.",
            source=source,
            rows=rows,
            columns=columns,
        )


def require_modest_xlsx(xml: bytes, source: str) -> None:
    letters = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', xml))
    if letters:
        rows = map(int, re.findall(rb' r="(\d+)"[^>]*(?<!/)>', xml))
        # Rows that are only formatted do not count.
        last_cell = re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', xml[-100_000:])
        height = max(map(int, last_cell)) if last_cell else max(rows, default=1)
        _require_dense(source, height, max(map(column_number, letters)), len(xml))


def require_modest_xls(data: bytes, source: str) -> None:
    for record in _XLS_DIMENSIONS.findall(data):
        top, bottom, left, right = struct.unpack("<IIHH", record)
        if top < bottom <= 65_536 and left < right <= 256:
            _require_dense(source, bottom - top, right - left, len(data))


def require_modest_ods(xml: bytes, source: str) -> None:
    row = column = widest = 0
    for tag in _ODS_TAGS.finditer(xml):
        repeats = _ODS_REPEATS.search(tag[2])
        count = int(repeats[1]) if repeats else 1
        if tag[1] == b"table":
            row = widest = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in tag[2]:
                widest = max(widest, column)
                _require_dense(source, row, widest, len(xml))
