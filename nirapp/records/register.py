"""The lab's records of products, lots, people and sessions. Nearly all are only ever added to."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from nirapp.messages import InputError
from nirapp.records.database import LabDatabase
from nirapp.records.forms import Form, lost
from nirapp.records.ids import new_id
from nirapp.records.labels import name_key
from nirapp.records.times import now


class Change(NamedTuple):
    """One line of the audit trail."""

    time: str
    who: str
    what: str
    subject: str
    old: str = ""
    new: str = ""
    why: str = ""


class Specification(NamedTuple):
    """One property of a product. Its limits are for a lot's mean."""

    calibration: str  # its id
    property: str
    unit: str
    low: float | None
    high: float | None


class Product(NamedTuple):
    name: str
    version: int
    specifications: tuple[Specification, ...]
    points: int  # on each fruit
    fruit: int  # in each lot, before it can pass


class Happening(StrEnum):
    STARTED = "started"  # or its product or supplier was corrected
    ISSUED = "issued"  # a certificate without a product, which leaves the lot open
    CLOSED = "closed"
    REOPENED = "reopened"


class LotEvent(NamedTuple):
    lot: str
    kind: str  # a `Happening`
    number: str | None  # of its certificate
    time: str
    who: str
    details: dict[str, Any]


class LotRecord(NamedTuple):
    """What a lot's events add up to. One that has none is open, with no product."""

    name: str
    product: str = ""
    supplier: str = ""
    is_closed: bool = False
    certificate: LotEvent | None = None  # the last
    events: int = 0
    first_product: str = ""  # that it was started as

    def after(self, event: LotEvent) -> "LotRecord":
        record = self._replace(events=self.events + 1, name=self.name if self.events else event.lot)
        if event.kind == Happening.STARTED:
            return record._replace(
                product=event.details["product"],
                supplier=event.details["supplier"],
                first_product=self.first_product or event.details["product"],
            )
        if event.kind == Happening.ISSUED:  # an old session may be registered late
            return record if self.is_closed else record._replace(certificate=event)
        if event.kind == Happening.CLOSED:
            return record._replace(is_closed=True, certificate=event)
        return record._replace(is_closed=False)


class Parcel(NamedTuple):
    """A closed lot on its way to the LIMS folder."""

    number: str
    staged_in: str  # the folder that holds its files under hidden names; empty before that


def _note(db: sqlite3.Connection, change: Change, key: str = "") -> None:
    db.execute(
        "INSERT OR IGNORE INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (key or new_id(), *change)
    )


def _add_event(db: sqlite3.Connection, event: LotEvent) -> None:
    row = (name_key(event.lot), *event[:-1], json.dumps(event.details))
    db.execute("INSERT INTO lot_events VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _event(row: tuple[Any, ...]) -> LotEvent:
    _, lot, kind, number, time, who, details = row
    return LotEvent(lot, kind, number, time, who, json.loads(details))


def _product(name: str, version: int, details: str) -> Product:
    stored = json.loads(details)
    specifications = tuple(Specification(**one) for one in stored["specifications"])
    return Product(name, version, specifications, stored["points"], stored["fruit"])


class Register(LabDatabase):
    def setting(self, name: str) -> str:
        rows = self._select("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else ""

    def set(self, name: str, value: str, change: Change | None = None) -> None:
        with self._database() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))
            if change:
                _note(db, change)

    def note(self, change: Change) -> None:
        with self._database() as db:
            _note(db, change)

    def audit_trail(self, since: str = "", limit: int = -1) -> list[Change]:
        """Return the last changes, in the order that they were recorded."""
        query = "SELECT * FROM audit WHERE time >= ? ORDER BY rowid DESC LIMIT ?"
        return [Change(*row[1:]) for row in reversed(self._select(query, since, limit))]

    def products(self) -> dict[str, Product]:
        """Return the newest version of each, by the key of its name."""
        query = "SELECT key, name, max(version), details FROM products GROUP BY key ORDER BY key"
        return {key: _product(*row) for key, *row in self._select(query)}

    def add_product(self, product: Product, change: Change) -> None:
        details = {
            "specifications": [one._asdict() for one in product.specifications],
            "points": product.points,
            "fruit": product.fruit,
        }
        row = (name_key(product.name), product.name, product.version, json.dumps(details))
        with self._database() as db:
            db.execute("INSERT INTO products VALUES (?, ?, ?, ?)", row)
            _note(db, change)

    def lots(self, names: Iterable[str]) -> dict[str, LotRecord]:
        """Return their records, by the key of each name."""
        records = {name_key(name): LotRecord(name.strip()) for name in names}
        query = (
            "SELECT * FROM lot_events WHERE key IN (SELECT value FROM json_each(?)) ORDER BY rowid"
        )
        for row in self._select(query, json.dumps(list(records))):
            records[row[0]] = records[row[0]].after(_event(row))
        return records

    def lot(self, name: str) -> LotRecord:
        return self.lots([name])[name_key(name)]

    def certificate(self, number: str) -> LotEvent | None:
        rows = self._select("SELECT * FROM lot_events WHERE number = ?", number)
        return _event(rows[0]) if rows else None

    def lots_changed_after(self, event: int) -> tuple[list[str], int]:
        """Return the lots that have events after this one, and the number of the last event."""
        rows = self._select(
            "SELECT lot, rowid FROM lot_events WHERE rowid > ? ORDER BY rowid", event
        )
        return [lot for lot, _ in rows], rows[-1][1] if rows else event

    def has_started_a_lot(self, day: str) -> bool:
        query = "SELECT time FROM lot_events WHERE kind = ? ORDER BY rowid DESC LIMIT 1"
        return any(time.startswith(day) for (time,) in self._select(query, str(Happening.STARTED)))

    def add_lot_event(self, seen: LotRecord, event: LotEvent, change: Change) -> None:
        """Add it only if the lot is still as it was `seen`. A closed lot also joins the outbox."""
        with self._database() as db:
            db.execute("BEGIN IMMEDIATE")
            query = "SELECT count(*) FROM lot_events WHERE key = ?"
            if db.execute(query, (name_key(event.lot),)).fetchone()[0] != seen.events:
                raise InputError(
                    "lot_changed_meanwhile",
                    "The lot {lot} was changed elsewhere just now. Look at it again.",
                    lot=event.lot,
                )
            _add_event(db, event._replace(kind=str(event.kind)))
            _note(db, change)
            if event.kind == Happening.CLOSED:
                db.execute(
                    "INSERT INTO outbox SELECT ?, '' FROM settings"
                    " WHERE name = 'lims' AND value != ''",
                    (event.number,),
                )

    def take_in(self, certificates: Iterable[LotEvent], changes: dict[str, Change]) -> None:
        """Add what a session has recorded by itself, unless it is here already."""
        with self._database() as db:
            for event in certificates:
                query = "SELECT 1 FROM lot_events WHERE number = ?"
                if not db.execute(query, (event.number,)).fetchone():
                    _add_event(db, event._replace(kind=str(event.kind)))
            for key, change in changes.items():
                _note(db, change, key)

    def outbox(self) -> list[Parcel]:
        return [Parcel(*row) for row in self._select("SELECT * FROM outbox ORDER BY rowid")]

    def mark_staged(self, parcel: Parcel) -> None:
        with self._database() as db:
            db.execute("UPDATE outbox SET staged_in = ? WHERE number = ?", parcel[::-1])

    def mark_sent(self, number: str) -> None:
        with self._database() as db:
            db.execute("DELETE FROM outbox WHERE number = ?", (number,))

    def managers(self) -> dict[str, tuple[str, bytes, bytes]]:
        """Return each one's name, salt and hashed PIN, by the key of the name."""
        return {row[0]: row[1:] for row in self._select("SELECT * FROM managers")}

    def set_manager(self, name: str, secret: tuple[bytes, bytes] | None, change: Change) -> None:
        with self._database() as db:
            db.execute("DELETE FROM managers WHERE key = ?", (name_key(name),))
            if secret:
                db.execute(
                    "INSERT INTO managers VALUES (?, ?, ?, ?)", (name_key(name), name, *secret)
                )
            _note(db, change)

    def place_of(self, path: Path) -> str:
        """Return how a session is listed: relative if it is inside the lab, which can then move."""
        path, home = path.resolve(), self.home.resolve()
        return path.relative_to(home).as_posix() if path.is_relative_to(home) else str(path)

    def sessions(self) -> list[str]:
        return [place for (place,) in self._select("SELECT place FROM sessions ORDER BY rowid")]

    def add_sessions(self, places: Iterable[str]) -> None:
        with self._database() as db:
            db.executemany("INSERT OR IGNORE INTO sessions VALUES (?)", [(one,) for one in places])

    def has_held_fruit(self, place: str) -> bool:
        return bool(self._select("SELECT 1 FROM holdings WHERE place = ?", place))

    def note_holdings(self, place: str, present: Sequence[Form]) -> list[Form]:
        """Record what a session holds, and return what it once held besides.

        The index cannot keep this: it is rebuilt from the files as they then are.
        """
        with self._database() as db:
            db.execute("BEGIN IMMEDIATE")
            row = db.execute("SELECT fruit FROM holdings WHERE place = ?", (place,)).fetchone()
            known = [Form(*one) for one in json.loads(zlib.decompress(row[0]))] if row else []
            gone = lost(known, present)
            if (held := [*gone, *present]) != known:
                packed = zlib.compress(json.dumps(held).encode(), 1)
                db.execute("INSERT OR REPLACE INTO holdings VALUES (?, ?)", (place, packed))
        return gone

    def move_session(self, place: str, new_place: str) -> None:
        with self._database() as db:
            for table in ("sessions", "holdings"):
                query = f"UPDATE OR REPLACE {table} SET place = ? WHERE place = ?"
                db.execute(query, (new_place, place))

    def forget_session(self, place: str, change: Change | None = None) -> None:
        with self._database() as db:
            for table in ("sessions", "holdings"):
                db.execute(f"DELETE FROM {table} WHERE place = ?", (place,))
            if change:
                _note(db, change)

    def holds_anything(self) -> bool:
        tables = ("entries", "products", "lot_events", "sessions", "managers")
        return any(self._select(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def audit_line(
    who: str, what: str, subject: str, old: str = "", new: str = "", why: str = ""
) -> Change:
    return Change(now(), who, what, subject, old, new, why)
