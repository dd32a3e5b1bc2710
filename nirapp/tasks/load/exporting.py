"""Samples and results out, as CSV, xlsx or JCAMP-DX."""

from collections.abc import Sequence
from pathlib import Path

from nirapp.formats.writing import Output, csv_file
from nirapp.messages import InputError
from nirapp.records import hdf5
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity, quantity_named
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load_all
from nirapp.tasks.outputs import require_safe_output, write_output

JCAMP_SUFFIXES = (".jdx", ".dx", ".jcamp")


def is_calibration(path: Path) -> bool:
    return path.is_file() and hdf5.kind_of(path) == hdf5.CALIBRATION


def exported(
    path: Path, options: ReadOptions, where: Sequence[str], quantity: str | None
) -> Dataset:
    """Points are averaged as reflectance before any conversion, as they are for a prediction."""
    rows = load_all(
        [path],
        options,
        counts=quantity == Quantity.COUNTS,
        as_given=not quantity and path.is_file(),
    )
    dataset = rows.where(where).averaged()
    if not dataset.axis.size:
        dataset = dataset.noting(dataset.no_spectra())
    return dataset.converted(quantity_named(quantity)) if quantity else dataset


def save(content: Dataset | Output, path: Path) -> None:
    """The file's suffix decides its kind."""
    require_safe_output(path)
    suffix = path.suffix.lower()
    if suffix in JCAMP_SUFFIXES:
        from nirapp.formats.jcamp.writing import jcamp_chunks

        if not (isinstance(content, Dataset) and content.axis.size and content.axis_unit == "nm"):
            raise InputError("not_for_jcamp", "JCAMP-DX holds only spectra with wavelengths.")
        write_output(path, map(str.encode, jcamp_chunks(content)))
        return
    if suffix in (".xls", ".ods", ".h5", ".pdf"):
        raise InputError(
            "bad_suffix", "Tables are saved as .csv, .xlsx or .jdx, not {suffix}.", suffix=suffix
        )
    output = Output.of_dataset(content) if isinstance(content, Dataset) else content
    if suffix == ".xlsx":
        from nirapp.formats.xlsx_writing import xlsx_bytes

        write_output(path, xlsx_bytes(output))
    else:
        write_output(path, csv_file(output))
