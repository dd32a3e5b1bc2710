"""Opening DATA: a session, or any other file that holds samples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nirapp.formats.reading import read_file
from nirapp.messages import InputError
from nirapp.records.dataset import Dataset
from nirapp.records.files import is_hdf5
from nirapp.records.journal import read_session
from nirapp.records.quantities import UNSTATED
from nirapp.records.request import ReadOptions
from nirapp.records.session_dataset import session_dataset

AS_FOUND = ReadOptions()


def load(
    path: Path,
    options: ReadOptions = AS_FOUND,
    where: Sequence[str] = (),
    *,
    boxcar: int | None = None,
    quantity: str | None = None,
) -> Dataset:
    """Return one row a spectrum. `boxcar` and `quantity` say how to present a session's counts."""
    if is_hdf5(path):
        dataset = session_dataset(read_session(path), path.name, boxcar, quantity)
    else:
        dataset = read_file(path, options)
    if not len(dataset):
        raise InputError("no_samples", "{source} holds no samples.", source=dataset.source)
    if options.given and dataset.quantity == UNSTATED:
        dataset = replace(dataset, quantity=options.given)
    for condition in where:
        dataset = dataset.take(np.flatnonzero(dataset.matches(condition)))
    return dataset
