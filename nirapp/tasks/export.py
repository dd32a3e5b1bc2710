"""Samples out, one row each."""

from collections.abc import Sequence
from pathlib import Path

from nirapp.formats.writing import Output, write_csv
from nirapp.records.dataset import Dataset
from nirapp.records.files import require_expendable
from nirapp.records.quantities import COUNTS
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load


def exported(
    path: Path, options: ReadOptions, where: Sequence[str], quantity: str | None
) -> Dataset:
    """Points are averaged as reflectance before any conversion, as they are for a prediction."""
    dataset = load(path, options, where, quantity=COUNTS if quantity == COUNTS else None).averaged()
    return dataset.converted(quantity or dataset.quantity)


def save(output: Output, path: Path, sources: Sequence[Path] = ()) -> None:
    require_expendable(path, sources)
    write_csv(path, output)
