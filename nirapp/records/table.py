"""Rows of one type, held as columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Indices, Mask
from nirapp.records.ids import new_ids
from nirapp.records.rows import Row
from nirapp.records.times import now

R = TypeVar("R", bound=Row, covariant=True)

_DTYPES: dict[object, type] = {str: object, bool: np.bool_, int: np.int64}


@dataclass(frozen=True, eq=False, repr=False)
class Table(Generic[R]):
    row_type: type[R]
    columns: dict[str, NDArray[Any]]

    @classmethod
    def of_rows(cls, row_type: type[R], rows: Sequence[Row], pixels: int) -> Self:
        columns: dict[str, NDArray[Any]] = {
            field.name: np.array(
                [getattr(row, field.name) for row in rows], dtype=_DTYPES.get(field.type, float)
            )
            for field in fields(row_type)
        }
        if "values" in columns:
            columns["values"] = columns["values"].reshape(len(rows), pixels)
        return cls(row_type, columns)

    @classmethod
    def of_columns(cls, row_type: type[R], stored: Mapping[str, NDArray[Any]]) -> Self:
        columns: dict[str, NDArray[Any]] = {
            field.name: np.asarray(stored[field.name], dtype=_DTYPES.get(field.type, float))
            for field in fields(row_type)
        }
        if len({len(column) for column in columns.values()}) != 1:
            raise ValueError(f"the columns of {row_type.TABLE} differ in length")
        return cls(row_type, columns)

    @classmethod
    def filled(cls, row_type: type[R], count: int, **given: Any) -> Self:
        """Return new rows from whole columns or single values; the rest take their defaults."""
        cells: dict[str, Any] = {field.name: field.default for field in fields(row_type)}
        cells |= {"id": given["id"] if "id" in given else new_ids(count), "time": now()} | given
        kinds = {field.name: _DTYPES.get(field.type, float) for field in fields(row_type)}
        columns: dict[str, Any] = {
            n: np.full(count, c, dtype=kinds[n]) if np.isscalar(c) else c for n, c in cells.items()
        }
        return cls.of_columns(row_type, columns)

    def __len__(self) -> int:
        return len(self.columns["id"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[R]:
        cells = [c.tolist() if c.ndim == 1 else c for c in self.columns.values()]
        for values in zip(*cells, strict=True):
            yield self.row_type(**dict(zip(self.columns, values, strict=True)))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {row_id: position for position, row_id in enumerate(self["id"].tolist())}

    def positions(self, ids: Iterable[str]) -> Indices:
        """Return where each id is, or −1."""
        find = self._positions.get
        return np.array([find(row_id, -1) for row_id in ids], dtype=np.intp)

    def row(self, row_id: str) -> R:
        return next(iter(self.take(np.array([self._positions[row_id]]))))

    def take(self, rows: Mask | Indices) -> Self:
        if rows.dtype == bool and rows.all():
            return self
        return type(self)(self.row_type, {name: c[rows] for name, c in self.columns.items()})

    def where(self, **wanted: object) -> Self:
        return self.take(np.all([self[name] == value for name, value in wanted.items()], axis=0))

    def extended(self, more: "Table[Row]") -> Self:
        if not len(more):
            return self
        if not len(self):
            return type(self)(self.row_type, more.columns)
        joined = {name: np.concatenate([c, more[name]]) for name, c in self.columns.items()}
        return type(self)(self.row_type, joined)
