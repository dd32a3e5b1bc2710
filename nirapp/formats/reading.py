"""Any file of samples that is not one of ours."""

from pathlib import Path

from nirapp.formats.delimited import decode, read_grid
from nirapp.formats.limits import read_bytes
from nirapp.formats.tables import read_table
from nirapp.records.dataset import Dataset
from nirapp.records.request import ReadOptions


def read_file(path: Path, options: ReadOptions) -> Dataset:
    return read_table(read_grid(decode(read_bytes(path), path.name), path.name), options)
