"""Spectra that are already in memory."""

from collections.abc import Mapping
from datetime import date

import numpy as np
from numpy.typing import ArrayLike

from chemometrics.arrays import Texts
from nirapp.formats.axis import in_rising_nm
from nirapp.formats.columns import interpret_columns
from nirapp.messages import InputError
from nirapp.records.cells import number_text, texts
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import stated

SOURCE = "the data given"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value)


def _cells(name: str, column: ArrayLike, count: int) -> Texts:
    values = np.asarray(column)
    if values.shape != (count,):
        raise InputError(
            "column_shape",
            "{name} must have one entry for each of the {count} spectra, not the shape {shape}.",
            name=name,
            count=count,
            shape=values.shape,
        )
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]")  # the finest that becomes a datetime
    return texts(map(_cell, values.tolist()))


def dataset_of_arrays(
    X: ArrayLike, wavelengths: ArrayLike, quantity: str, columns: Mapping[str, ArrayLike]
) -> Dataset:
    try:
        values, axis = np.array(X, dtype=float, ndmin=2), np.array(wavelengths, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(
            "not_numbers", "The spectra and wavelengths must be numbers ({detail}).", detail=error
        ) from error
    if axis.ndim != 1 or values.shape[1:] != axis.shape or not values.size:
        raise InputError(
            "array_shape",
            "The spectra must be rows of {count} values, one a wavelength, but have the shape "
            "{shape}.",
            count=axis.size,
            shape=values.shape,
        )
    values[np.isinf(values)] = np.nan
    extra = {name: _cells(name, column, len(values)) for name, column in columns.items()}
    samples = extra.pop("sample", texts(str(row + 1) for row in range(len(values))))
    table = Dataset(samples, values, axis, extra=extra, source=SOURCE, has_ids="sample" in columns)
    return stated(interpret_columns(in_rising_nm(table)), quantity)
