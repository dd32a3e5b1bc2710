"""Tables out, as CSV that a spreadsheet opens as meant."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.numbers import plain_number
from nirapp.records.dataset import Dataset, number_text
from nirapp.records.files import write_atomically

BLOCK_ROWS = 500


@dataclass(frozen=True)
class Output:
    """Columns of text, and optionally a block of spectra to their right."""

    columns: dict[str, Sequence[str]]
    axis: Floats = field(default_factory=lambda: np.empty(0))
    spectra: Floats = field(default_factory=lambda: np.empty((0, 0)))

    @classmethod
    def of_dataset(cls, dataset: Dataset) -> "Output":
        columns = {"sample": dataset.samples} | dataset.columns
        columns["quantity"] = np.full(len(dataset), dataset.quantity, dtype=object)
        if not dataset.find("simulated"):
            columns["simulated"] = np.full(len(dataset), "false", dtype=object)
        return cls(
            {name: cells.tolist() for name, cells in columns.items()}, dataset.axis, dataset.values
        )

    @property
    def headings(self) -> list[str]:
        return [*self.columns, *map(number_text, self.axis)]


def guard(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula. Our reader takes the mark off again."""
    is_formula = cell.lstrip("' \t\r\n").startswith(tuple("=+-@")) and plain_number(cell) is None
    return f"'{cell}" if is_formula else cell


def csv_line(cells: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(guard, cells))
    return line.getvalue().removesuffix("\r\n")


def csv_chunks(output: Output) -> Iterator[str]:
    yield csv_line(output.headings) + "\n"
    rows = list(zip(*output.columns.values(), strict=True))
    for start in range(0, len(rows), BLOCK_ROWS):
        lines = [csv_line(row) for row in rows[start : start + BLOCK_ROWS]]
        if output.axis.size:
            import orjson  # writes the same shortest digits as repr, ten times faster

            block = np.ascontiguousarray(output.spectra[start : start + BLOCK_ROWS])
            text = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY).decode()
            spectra = text[2:-2].replace("null", "").split("],[")
            lines = [f"{line},{spectrum}" for line, spectrum in zip(lines, spectra, strict=True)]
        yield "\n".join(lines) + "\n"


def write_csv(path: Path, output: Output) -> None:
    # Excel reads UTF-8 only after a byte-order mark, which some other programs trip over.
    is_ascii = all("".join([name, *cells]).isascii() for name, cells in output.columns.items())
    mark = [] if is_ascii else ["\ufeff"]
    write_atomically(path, (text.encode() for part in (mark, csv_chunks(output)) for text in part))
