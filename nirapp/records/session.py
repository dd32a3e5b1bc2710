"""A session in memory, and its HDF5 layout."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

import nirapp
from chemometrics.arrays import Floats
from nirapp.records import hdf5, migrations
from nirapp.records.ids import new_id
from nirapp.records.rows import ROW_TYPES, Edit, Fruit, Point, Row
from nirapp.records.table import Table
from nirapp.records.times import now

R = TypeVar("R", bound=Row)


@dataclass(frozen=True, eq=False, repr=False)
class Session:
    """An unchanging snapshot. Its tables hold current values; the edits keep the old ones."""

    id: str
    created: str
    axis: Floats
    axis_unit: str  # "nm", or "index" for spectra that came without wavelengths
    sequence: int  # the last journal entry that it includes
    tables: dict[str, Table[Row]]

    @classmethod
    def empty(cls, axis: Floats, axis_unit: str = "nm") -> "Session":
        tables = {name: Table.of_rows(kind, [], len(axis)) for name, kind in ROW_TYPES.items()}
        return cls(new_id(), now(), axis, axis_unit, 0, tables)

    def __getitem__(self, row_type: type[R]) -> Table[R]:
        return cast(Table[R], self.tables[row_type.TABLE])

    @property
    def simulated(self) -> bool:
        return bool(self[Fruit]["simulated"].any())

    def with_rows(self, rows: Sequence[Row]) -> "Session":
        """Return the session with the rows appended, and any edits among them applied."""
        by_table: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            by_table[row.TABLE].append(row)
        added = (
            Table.of_rows(ROW_TYPES[name], alike, self.axis.size)
            for name, alike in by_table.items()
        )
        return self.extended(*added).replayed([row for row in rows if isinstance(row, Edit)])

    def extended(self, *added: Table[Row]) -> "Session":
        tables = dict(self.tables)
        for table in added:
            tables[table.row_type.TABLE] = tables[table.row_type.TABLE].extended(table)
        return replace(self, tables=tables)

    def lacking(self, other: "Session") -> list[Table[Row]]:
        """Return the other's rows that this session does not have."""
        return [
            table.take(self.tables[name].positions(table["id"]) < 0)
            for name, table in other.tables.items()
        ]

    def replayed(self, edits: Sequence[Edit]) -> "Session":
        tables = dict(self.tables)
        _apply_edits(tables, edits)
        return replace(self, tables=tables)

    def with_tables(self, *tables: Table[Row]) -> "Session":
        return replace(self, tables=self.tables | {table.row_type.TABLE: table for table in tables})

    def to_tree(self) -> hdf5.Tree:
        return {
            "format": hdf5.SESSION,
            "format_version": migrations.SESSION.version,
            "software": nirapp.__version__,
            "id": self.id,
            "created": self.created,
            "simulated": self.simulated,
            "sequence": self.sequence,
            "axis_unit": self.axis_unit,
            "axis": self.axis,
        } | {name: table.columns for name, table in self.tables.items()}

    @staticmethod
    def ids_in_file(path: Path) -> set[str]:
        """Return the id of every row that the HDF5 file holds, without reading the rest."""
        columns = hdf5.read_datasets(path, [f"{name}/id" for name in ROW_TYPES])
        return {row_id for column in columns for row_id in column.tolist()}

    @classmethod
    def from_file(cls, path: Path) -> "Session":
        """Read the HDF5 file alone. `journal.read_session` also gets the newest fruit."""
        tree = hdf5.read_tree(path, hdf5.SESSION, migrations.SESSION)
        with hdf5.interpreting(path):
            migrations.SESSION.upgrade(tree, tree["format_version"], path)
            tables = {name: Table.of_columns(kind, tree[name]) for name, kind in ROW_TYPES.items()}
            if tables[Point.TABLE]["values"].shape[1:] != tree["axis"].shape:
                raise ValueError("the spectra do not fit the axis")
            return cls(
                tree["id"],
                tree["created"],
                tree["axis"],
                tree["axis_unit"],
                tree["sequence"],
                tables,
            )


def edit(row: Row, column: str, new: str | float, who: str, why: str) -> Edit:
    """Return the log entry that changes one cell."""
    old = json.dumps(getattr(row, column))
    return Edit(
        who=who, table=row.TABLE, row=row.id, column=column, old=old, new=json.dumps(new), why=why
    )


def _apply_edits(tables: dict[str, Table[Row]], edits: Sequence[Edit]) -> None:
    by_column: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for change in edits:
        by_column[change.table, change.column].append(change)
    for (name, column), changes in by_column.items():
        table = tables[name]
        cells = np.array(table[column])
        for position, change in zip(table.positions(c.row for c in changes), changes, strict=True):
            if position < 0:
                raise KeyError(f"an edit names the unknown row {change.row}")
            cells[position] = json.loads(change.new)
        tables[name] = Table(table.row_type, table.columns | {column: cells})
