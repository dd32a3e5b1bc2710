"""MATLAB files: plain variables, structs, and Eigenvector data sets."""

import io
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats
from nirapp.formats import axis as axes
from nirapp.formats import limits
from nirapp.formats.spectra import parsing
from nirapp.formats.tables.cells import Layout
from nirapp.formats.tables.samples import describe_samples
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import number_texts
from nirapp.records.dataset import Dataset
from nirapp.records.files import require_unpacked_size
from nirapp.records.request import ReadOptions

_HEADER_BYTES, _COMPRESSED = 128, 15
_AXIS_NAME = re.compile(r"wave|^w[lnv]?$|lambda|axis|nm|freq|^v(ars?)?$", re.IGNORECASE)


class Variable(NamedTuple):
    values: NDArray[Any]  # numbers in one or two dimensions, or a list of texts
    axis: Floats | None = None  # these three come with an Eigenvector data set
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None

    @property
    def is_matrix(self) -> bool:
        return self.values.ndim == 2


def _require_modest(data: bytes, source: str) -> None:
    """Each variable states its unpacked size in its first bytes."""
    order = "<" if data[126:_HEADER_BYTES] == b"IM" else ">"
    start, unpacked = _HEADER_BYTES, 0
    while start + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, start)
        if kind == _COMPRESSED:
            tag = zlib.decompressobj().decompress(data[start + 8 : start + 1000], 8)
            unpacked += struct.unpack(f"{order}II", tag)[1]
        start += 8 + size
    require_unpacked_size(source, unpacked, limits.MAX_UNPACKED_BYTES)


def _texts(array: NDArray[Any]) -> list[str] | None:
    items = [np.asarray(item) for item in array.ravel()]
    if not items or any(item.dtype.kind != "U" or item.size > 1 for item in items):
        return None
    return ["".join(item.ravel()).strip() for item in items]


def _data_set(fields: dict[str, Any]) -> Variable:
    """Its labels and scales are cells, whose rows stand for the samples and the variables."""
    scale = np.asarray(fields["axisscale"][1, 0], dtype=float).ravel()
    row_labels, column_labels = (_texts(np.asarray(one)) for one in fields["label"][:2, 0])
    values = np.asarray(fields["data"])
    return Variable(values, scale if scale.size else None, row_labels, column_labels)


def _variables(name: str, array: Any) -> Iterator[tuple[str, Variable | None]]:
    """Yield what a variable holds, with None for what is neither numbers nor texts."""
    if not isinstance(array, np.ndarray):
        yield name, None
    elif array.dtype.names and array.size == 1 and type(array).__name__ != "MatlabOpaque":
        fields = {field: array[field].item() for field in array.dtype.names}
        if {"data", "axisscale", "label"} <= fields.keys():
            yield name, _data_set(fields)
        else:
            for field, value in fields.items():
                yield from _variables(f"{name}.{field}", value)
    elif array.dtype.kind in "fiub" and array.ndim == 2 and array.size:
        yield name, Variable(array.ravel() if 1 in array.shape else array)
    else:
        labels = None if array.dtype.names else _texts(array)
        yield name, Variable(np.array(labels, dtype=object)) if labels else None


def _is_axis(name: str, variable: Variable) -> bool:
    values = variable.values
    if variable.is_matrix or values.dtype == object or len(values) < 3:
        return False
    steps = np.diff(values.astype(float))
    is_plausible = axes.PLAUSIBLE[0] <= values.min() and values.max() <= axes.PLAUSIBLE[1]
    is_named = bool(_AXIS_NAME.search(name.rpartition(".")[2]))
    is_even = bool(np.all(abs(np.diff(steps)) < abs(steps[1:]) / 2))
    return len(set(np.sign(steps))) == 1 and (is_named or (is_plausible and is_even))


def _chosen(variables: dict[str, Variable], source: str, wanted: str) -> str:
    matrices = {name: one.values.shape for name, one in variables.items() if one.is_matrix}
    if wanted:
        named = [name for name in matrices if name == wanted]
        named = named or [name for name in matrices if name.casefold() == wanted.casefold()]
        if not named:
            raise InputError(
                "no_matrix",
                "{source} has no matrix '{name}'. Its matrices: {names}.",
                source=source,
                name=wanted,
                names=short_list(matrices, 20),
            )
        return named[0]
    wide = [name for name, shape in matrices.items() if shape[1] >= axes.MIN_COUNTERS]
    names = wide or list(matrices)
    if not names:
        raise InputError(
            "no_matrices",
            "{source} holds no matrix of numbers. A MATLAB table cannot be read: save it with "
            "writetable.",
            source=source,
        )
    if len(names) > 1:
        raise Question(
            "sheet", "{source} has several matrices that could be meant.", names, source=source
        )
    return names[0]


def _in_rows(matrix: Variable, others: dict[str, Variable], source: str, answer: str) -> bool:
    """An axis fits the variables, and anything else the samples."""
    if answer or matrix.axis is not None:
        return answer != "columns"
    rows, columns = matrix.values.shape
    axis_lengths = {len(one.values) for name, one in others.items() if _is_axis(name, one)}
    lengths = {len(one.values) for name, one in others.items() if not _is_axis(name, one)}
    if (columns in axis_lengths) != (rows in axis_lengths):
        return columns in axis_lengths
    if (rows in lengths) != (columns in lengths):
        return rows in lengths
    if columns > rows:
        return True
    raise Question(
        "samples_in",
        "Nothing in {source} shows whether its samples are in rows or in columns.",
        choices=("rows", "columns"),
        source=source,
    )


def _columns(name: str, variable: Variable) -> dict[str, list[str]]:
    values, name = variable.values, name.rpartition(".")[2]
    if values.dtype == object:
        return {name: values.tolist()}
    each = values.reshape(len(values), -1).T
    numbered = [f"{name} {number + 1}" for number in range(len(each))] if len(each) > 1 else [name]
    return {
        heading: number_texts(column.astype(str).astype(float)).tolist()  # 0.1 in single stays 0.1
        for heading, column in zip(variable.column_labels or numbered, each, strict=True)
    }


def _dataset(found: dict[str, Variable | None], source: str, options: ReadOptions) -> Dataset:
    others = {name: variable for name, variable in found.items() if variable}
    matrix = others.pop(used := _chosen(others, source, options.sheet))
    in_rows = _in_rows(matrix, others, source, options.samples_in)
    limits.require_size(source, *matrix.values.shape)
    values = np.array(matrix.values if in_rows else matrix.values.T, dtype=float, order="C")
    values[np.isinf(values)] = np.nan
    count, points = values.shape

    axis, label, taken = matrix.axis, "", {used}
    columns = {"sample": matrix.row_labels} if matrix.row_labels and in_rows else {}
    for name, one in others.items():
        if axis is None and len(one.values) == points and _is_axis(name, one):
            axis, label = one.values.astype(float), name
        elif len(one.values) == count and one.values.size < count * axes.MIN_COUNTERS:
            new = _columns(name, one)
            columns |= {f"{name} {h}" if h in columns else h: cells for h, cells in new.items()}
        else:
            continue
        taken.add(name)
    unit = axes.INDEX
    if axis is None or axes.are_counters(axis):
        axis = np.arange(1.0, points + 1)
    else:
        unit = axes.axis_unit(axis, label, source, options.axis_unit)

    layout = Layout(list(columns), [], [], source)
    dataset = describe_samples(layout, dict(enumerate(columns.values())), count, None)
    dataset = replace(dataset, values=values, axis=axis, axis_unit=unit)
    if unused := [name for name in found if name not in taken]:
        note = Message(
            "other_variables",
            "The spectra of {source} are its matrix {name}. Passed over: {others}.",
            source=source,
            name=used,
            others=short_list(unused, 20),
        )
        dataset = dataset.noting(note)
    return axes.in_rising_nm(dataset)


def read_matlab(data: bytes, source: str, options: ReadOptions) -> Dataset:
    """Variables with one entry a sample become the columns beside the chosen matrix."""
    from scipy.io import loadmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(
            "matlab_7_3",
            "{source} is a MATLAB 7.3 file, which cannot be read. Save it again with -v7.",
            source=source,
        )
    with parsing(source, "a MATLAB file"), warnings.catch_warnings(action="ignore"):
        _require_modest(data, source)
        stored = {n: v for n, v in loadmat(io.BytesIO(data)).items() if not n.startswith("__")}
        found = dict(pair for name, array in stored.items() for pair in _variables(name, array))
        return _dataset(found, source, options)
