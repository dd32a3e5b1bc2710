"""Tables out, as CSV that a spreadsheet opens as meant."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.numbers import plain_number
from nirapp.records.cells import folded, number_text
from nirapp.records.columns import text_columns
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import QUANTITY_HEADINGS

BLOCK_ROWS = 500


@dataclass(frozen=True, eq=False, repr=False)
class Output:
    """Columns of text, and optionally a block of spectra to their right."""

    columns: dict[str, Sequence[str]]
    axis: Floats = field(default_factory=lambda: np.empty(0))
    spectra: Floats = field(default_factory=lambda: np.empty((0, 0)))

    @classmethod
    def of_dataset(cls, dataset: Dataset) -> "Output":
        own = text_columns(dataset)
        columns = {"sample": dataset.samples}
        columns |= {f"{h} (own)" if h == "sample" else h: cells for h, cells in own.items()}
        is_taken = any(folded(heading) == QUANTITY_HEADINGS[0] for heading in own)
        columns[QUANTITY_HEADINGS[is_taken]] = np.full(
            len(dataset), dataset.quantity.value, dtype=object
        )
        if not dataset.has("simulated"):
            columns["simulated"] = dataset.info.cells("simulated")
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


def csv_file(output: Output) -> Iterator[bytes]:
    # Excel reads UTF-8 only after a byte-order mark, which some other programs trip over.
    if not all("".join([name, *cells]).isascii() for name, cells in output.columns.items()):
        yield "\ufeff".encode()
    yield from map(str.encode, csv_chunks(output))


def flat(facts: dict[str, Any]) -> dict[str, Any]:
    """Return facts fit for JSON, with None for whatever is absent."""
    return {
        name: None
        if value == "" or (isinstance(value, float) and not math.isfinite(value))
        else value
        for name, value in facts.items()
    }
