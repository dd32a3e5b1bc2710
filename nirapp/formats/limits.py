"""The largest input that is read. Each limit is checked before the memory is spent."""

from pathlib import Path

from nirapp.messages import InputError
from nirapp.records.files import reading

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 1_000_000
MAX_COLUMNS = 200_000
MAX_CELLS = 100_000_000


def checked_size(path: Path) -> int:
    with reading(path):
        size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise InputError(
            "too_large",
            "{path} is larger than the limit of {limit} MB.",
            path=path,
            limit=MAX_FILE_BYTES >> 20,
        )
    return size


def require_size(source: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            "too_many_cells",
            "{source} has {rows:,} rows and {columns:,} columns. The limits are {max_rows:,} rows, "
            "{max_columns:,} columns and {max_cells:,} cells.",
            source=source,
            rows=rows,
            columns=columns,
            max_rows=MAX_ROWS,
            max_columns=MAX_COLUMNS,
            max_cells=MAX_CELLS,
        )
