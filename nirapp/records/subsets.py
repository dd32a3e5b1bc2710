"""Parts of a session that stand by themselves."""

import json
from collections.abc import Collection

import numpy as np

from nirapp.records.labels import name_key
from nirapp.records.rows import (
    Edit,
    Event,
    Fruit,
    Member,
    Point,
    ReferenceValue,
    Result,
    Row,
    Standard,
    Weighing,
)
from nirapp.records.session import Session
from nirapp.records.table import Table


def with_fruit(session: Session, ids: Collection[str]) -> Session:
    """Return the session with only these fruit, and the rows that concern them."""
    kept = set(ids)

    def only(row_type: type[Row], column: str) -> Table[Row]:
        table = session[row_type]
        table = table.take(np.array([key in kept for key in table[column].tolist()], dtype=bool))
        # What a kept row refers to is kept in turn.
        kept.update(
            *(
                table[name].tolist()
                for name in ("id", "dark", "white", "reference")
                if name in table.columns
            )
        )
        return table

    links = (
        (Fruit, "id"),
        (Point, "fruit"),
        (Result, "fruit"),
        (Member, "fruit"),
        (Standard, "id"),
        (ReferenceValue, "id"),
        (Weighing, "reference"),
        (Edit, "row"),
    )
    return session.with_tables(*(only(*link) for link in links))


def in_lot(session: Session, lot: str) -> Session:
    fruit = session[Fruit]
    spellings = {name for name in set(fruit["lot"]) if name_key(name) == name_key(lot)}
    lot_only = with_fruit(session, fruit["id"][np.isin(fruit["lot"], list(spellings))])
    events = session[Event].where(kind="certificate")
    is_its = [
        name_key(json.loads(details)["lot"]) == name_key(lot) for details in events["details"]
    ]
    return lot_only.with_tables(events.take(np.array(is_its, dtype=bool)))


def referenced_fruit(session: Session, *, finished: bool = False) -> set[str]:
    """Return the ids of the fruit that have a reference value or, unless `finished`, a dish."""
    values, members = session[ReferenceValue].where(excluded=""), session[Member]
    if finished:
        values = values.take(np.isfinite(values["value"]))
    return set(members["fruit"][values.positions(members["reference"]) >= 0])


def used_references(session: Session) -> set[str]:
    """Return the ids of the reference values that belong to a fruit which is not excluded."""
    members, included = session[Member], session[Fruit].where(excluded="")
    return set(members["reference"][included.positions(members["fruit"]) >= 0])
