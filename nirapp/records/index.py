"""What the sessions hold, arranged for quick questions. It can be deleted, and is then rebuilt."""

import contextlib
import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nirapp.messages import DiskError
from nirapp.records.dishes import Dish, dishes, rejected_without_value
from nirapp.records.files import make_folder
from nirapp.records.forms import Copy, Form
from nirapp.records.labels import name_key
from nirapp.records.rows import Edit, Fruit, ReferenceValue, Weighing
from nirapp.records.session import Session
from nirapp.records.subsets import used_references
from nirapp.records.targets import MOISTURE
from nirapp.records.times import seconds, stored_time

FILE_NAME = "index.sqlite"
VERSION = 2  # an index of any other is thrown away
# Copies and merges repeat a row. The one that has seen most changes holds, and else the first.
# No lot is judged by that alone: see `differing_copies`.
_NEWEST = """NOT EXISTS (SELECT 1 FROM {table} AS other WHERE other.id = own.id
    AND (other.revision > own.revision
        OR (other.revision = own.revision
            AND (other.place, other.rowid) < (own.place, own.rowid))))"""
_SCHEMA = f"""
CREATE TABLE progress (lot_event);
INSERT INTO progress VALUES (0);
CREATE TABLE files (place PRIMARY KEY, stamp, is_settled);
CREATE INDEX unsettled_files ON files (is_settled);
CREATE TABLE fruit (place, is_gone, revision, lot_key, seconds,
    id, lot, time, is_included, simulated, is_measured, state, edits);
CREATE INDEX fruit_by_place ON fruit (place);
CREATE INDEX fruit_by_id ON fruit (id);
CREATE INDEX fruit_by_lot ON fruit (lot_key);
CREATE VIEW newest_fruit AS SELECT rowid, * FROM fruit AS own WHERE {_NEWEST.format(table="fruit")};
CREATE TABLE departures (place, id, lot_key, sample, why);
CREATE INDEX departures_by_place ON departures (place);
CREATE INDEX departures_by_lot ON departures (lot_key);
CREATE TABLE determinations (place, id, revision, seconds, is_pending, moisture, dish);
CREATE INDEX determinations_by_place ON determinations (place);
CREATE INDEX determinations_by_id ON determinations (id);
CREATE INDEX dishes_by_time ON determinations (is_pending, seconds) WHERE dish IS NOT NULL;
CREATE INDEX moistures_by_time ON determinations (seconds) WHERE moisture IS NOT NULL;
CREATE VIEW newest_determinations AS SELECT rowid, * FROM determinations AS own
    WHERE {_NEWEST.format(table="determinations")};
CREATE TABLE rejected (place, sample, seconds);
CREATE INDEX rejected_by_place ON rejected (place);
CREATE INDEX rejected_by_time ON rejected (seconds);
CREATE TABLE stale_lots (key PRIMARY KEY);
CREATE TABLE lots (key PRIMARY KEY, product_key, supplier, supplier_key, last, seconds, decision,
    basis, rows, lines);
CREATE INDEX lots_by_time ON lots (seconds);
CREATE INDEX lots_by_supplier ON lots (supplier_key, supplier);
CREATE INDEX undecided_lots ON lots (basis) WHERE basis != '';
PRAGMA user_version = {VERSION};
"""


class IndexedFruit(NamedTuple):
    place: str
    id: str
    lot: str
    time: str
    is_included: bool
    simulated: bool


class Departure(NamedTuple):
    """A fruit that a correction took out of a lot."""

    id: str
    sample: str
    lot: str  # where it now is
    why: str


class LotEntry(NamedTuple):
    key: str
    product_key: str
    supplier: str
    supplier_key: str
    last: str
    seconds: float
    decision: str
    basis: str  # for an open lot, what else than its fruit the decision so far rests on
    rows: str  # one for each property, as JSON
    lines: str  # and as CSV


class LotFilter(NamedTuple):
    lot: str = ""
    product: str = ""
    supplier: str = ""
    since: str = ""  # a date
    decision: str = ""
    search: str = ""  # any part of the lot's name, product, supplier or certificate


def _seconds(times: Iterable[str]) -> list[float]:
    listed = list(times)
    known = {time: max(seconds(stored_time(time)), 0.0) for time in set(listed)}
    return [known[time] for time in listed]


def _fruit_rows(place: str, forms: Sequence[Form], *, is_gone: bool) -> Iterator[tuple[Any, ...]]:
    for form, when in zip(forms, _seconds(form.time for form in forms), strict=True):
        revision = 2 * len(form.edits.split()) + form.is_measured  # an exported copy counts less
        yield place, is_gone, revision, name_key(form.lot), when, *form


def _departure_rows(place: str, session: Session) -> Iterator[tuple[Any, ...]]:
    moves, fruit = session[Edit].where(table=Fruit.TABLE, column="lot"), session[Fruit]
    for move, position in zip(moves, fruit.positions(moves["row"]), strict=True):
        yield place, move.row, name_key(json.loads(move.old)), fruit["sample"][position], move.why


def _determination_rows(place: str, session: Session) -> Iterator[tuple[Any, ...]]:
    values, weighings = session[ReferenceValue], session[Weighing]
    owners = dict(zip(weighings["id"], weighings["reference"], strict=True))
    revisions = Counter([*owners.values(), *(owners.get(row, row) for row in session[Edit]["row"])])
    weighed = [*dishes(session, Path()), *dishes(session, Path(), finished=True)]
    by_id, used = {dish.reference.id: dish for dish in weighed}, used_references(session)
    counts = (
        (values["excluded"] == "") & (values["property"] == MOISTURE) & ~np.isnan(values["value"])
    )
    for id_, when, value, is_moisture in zip(
        values["id"],
        _seconds(values["time"]),
        values["value"].tolist(),
        counts.tolist(),
        strict=True,
    ):
        dish = by_id.get(id_)
        if dish and not np.isnan(value):
            (when,) = _seconds([dish.weighings[-1].time])
        moisture = value if is_moisture and id_ in used else None
        yield (
            place,
            id_,
            revisions[id_],
            when,
            bool(np.isnan(value)),
            moisture,
            dish and dish.to_json(),
        )


class Index:
    """Any failure is a `DiskError`. Sessions are named by their place in the register."""

    def __init__(self, home: Path) -> None:
        self._home, self._file = home, home / FILE_NAME

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        make_folder(self._home)
        try:
            with contextlib.closing(sqlite3.connect(self._file, timeout=60)) as db, db:
                yield db
        except sqlite3.Error as error:
            raise DiskError(
                "index_unavailable",
                "The index {path} cannot be used ({detail}). If it is damaged, delete it: it is "
                "rebuilt from the sessions.",
                path=self._file,
                detail=error,
            ) from error

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._database() as db:
            return db.execute(query, values).fetchall()

    def is_built(self) -> bool:
        return bool(self._select("PRAGMA user_version")[0][0] == VERSION)

    def start_afresh(self, places: Iterable[str]) -> None:
        """Make an empty index, with these sessions still to be read."""
        with self._database() as db:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("PRAGMA user_version").fetchone()[0] == VERSION:
                return  # another program was quicker
            query = "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view')"
            for kind, name in db.execute(query).fetchall():
                db.execute(f'DROP {kind} "{name}"')
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.executemany("INSERT INTO files VALUES (?, '', 0)", [(place,) for place in places])

    def unsettle(self, places: Iterable[str]) -> None:
        """Note that these sessions may change, or have."""
        query = "INSERT INTO files VALUES (?, '', 0) ON CONFLICT DO UPDATE SET is_settled = 0"
        with self._database() as db:
            db.executemany(query, [(place,) for place in places])

    def stamps(self, *, unsettled_only: bool) -> dict[str, str]:
        condition = "WHERE is_settled = 0" if unsettled_only else ""
        return dict(self._select(f"SELECT place, stamp FROM files {condition} ORDER BY rowid"))

    def put(
        self,
        place: str,
        session: Session | None,
        stamp: str = "",
        *,
        present: Sequence[Form] = (),
        gone: Sequence[Form] = (),
        is_settled: bool = True,
    ) -> None:
        """Replace what is known of a session. None forgets it.

        Fruit that are `gone` from it stay in their lots, which cannot be judged without them.
        """
        mark_stale = (
            "INSERT OR IGNORE INTO stale_lots SELECT DISTINCT lot_key FROM fruit"
            " WHERE lot_key != '' AND id IN (SELECT id FROM fruit WHERE place = ?)"
        )
        with self._database() as db:
            db.execute(mark_stale, (place,))
            for table in ("fruit", "departures", "determinations", "rejected", "files"):
                db.execute(f"DELETE FROM {table} WHERE place = ?", (place,))
            if session is None:
                return
            last = max(_seconds(session[Fruit]["time"][-1:]), default=0.0)
            offered = [(place, sample, last) for sample in rejected_without_value(session)]
            db.execute("INSERT INTO files VALUES (?, ?, ?)", (place, stamp, is_settled))
            for forms, is_gone in ((gone, True), (present, False)):
                db.executemany(
                    "INSERT INTO fruit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    _fruit_rows(place, forms, is_gone=is_gone),
                )
            db.executemany(
                "INSERT INTO departures VALUES (?, ?, ?, ?, ?)", _departure_rows(place, session)
            )
            db.executemany(
                "INSERT INTO determinations VALUES (?, ?, ?, ?, ?, ?, ?)",
                _determination_rows(place, session),
            )
            db.executemany("INSERT INTO rejected VALUES (?, ?, ?)", offered)
            db.execute(mark_stale, (place,))

    def fruit_of(self, lot_keys: Iterable[str]) -> dict[str, list[IndexedFruit]]:
        """Return each lot's fruit once, in order of time. Simulated ones never join real ones."""
        found: dict[str, list[IndexedFruit]] = {key: [] for key in lot_keys}
        query = (
            "SELECT lot_key, place, id, lot, time, is_included, simulated FROM newest_fruit"
            " WHERE lot_key IN (SELECT value FROM json_each(?)) ORDER BY seconds, place, rowid"
        )
        for key, *row in self._select(query, json.dumps(list(found))):
            found[key].append(IndexedFruit(*row))
        return {
            key: [one for one in fruit if not one.simulated] or fruit
            for key, fruit in found.items()
        }

    def copies_in(self, lot_key: str) -> dict[str, list[str]]:
        """Return, for each of a lot's fruit, the places that hold it as it now is."""
        query = (
            "SELECT copy.id, copy.place FROM newest_fruit AS newest"
            " JOIN fruit AS copy ON copy.id = newest.id AND copy.state = newest.state"
            " WHERE newest.lot_key = ? AND NOT copy.is_gone AND copy.is_measured ="
            " (SELECT max(is_measured) FROM fruit WHERE id = newest.id)"
            " ORDER BY copy.revision DESC, copy.place"
        )
        places = defaultdict(list)
        for fruit_id, place in self._select(query, lot_key):
            places[fruit_id].append(place)
        return places

    def places_of(self, fruit_ids: Iterable[str]) -> list[str]:
        """Return the sessions that hold any of these fruit, in whatever form."""
        query = (
            "SELECT DISTINCT place FROM fruit"
            " WHERE NOT is_gone AND id IN (SELECT value FROM json_each(?)) ORDER BY place"
        )
        return [place for (place,) in self._select(query, json.dumps(list(fruit_ids)))]

    def differing_copies(self, lot_key: str) -> list[list[Copy]]:
        """Return all copies of each fruit that one has in this lot, and another has otherwise."""
        query = (
            f"SELECT place, is_gone, {', '.join(Form._fields)} FROM fruit WHERE id IN"
            " (SELECT own.id FROM fruit AS own JOIN fruit AS other ON other.id = own.id"
            " WHERE own.lot_key = ? AND other.state != own.state) ORDER BY rowid"
        )
        copies = defaultdict(list)
        for place, is_gone, *cells in self._select(query, lot_key):
            copies[cells[0]].append(Copy(place, is_gone, Form(*cells)))
        return list(copies.values())

    def moved_out_of(self, lot_key: str) -> list[Departure]:
        query = (
            "SELECT moved.id, moved.sample, newest.lot, moved.why FROM departures AS moved"
            " JOIN newest_fruit AS newest ON newest.id = moved.id"
            " WHERE moved.lot_key = ?1 AND newest.lot_key != ?1 ORDER BY moved.rowid"
        )
        return list({row[0]: Departure(*row) for row in self._select(query, lot_key)}.values())

    def dishes(self, *, finished: int = 0) -> list[Dish]:
        """Return the pending dishes, oldest first; or the last so many that are `finished`."""
        query = (
            "SELECT place, dish FROM newest_determinations"
            " WHERE dish IS NOT NULL AND is_pending = ?"
            f" ORDER BY seconds {'DESC' if finished else ''} LIMIT ?"
        )
        rows = self._select(query, not finished, finished or -1)
        return [Dish.from_json(self._home / place, text) for place, text in rows]

    def moistures(self, since: float, limit: int) -> list[float]:
        query = (
            "SELECT moisture FROM newest_determinations WHERE moisture IS NOT NULL AND seconds >= ?"
            " ORDER BY seconds DESC LIMIT ?"
        )
        return [value for (value,) in self._select(query, since, limit)]

    def rejected(self, since: float, limit: int) -> list[tuple[Path, str]]:
        query = (
            "SELECT place, sample FROM rejected WHERE seconds >= ? ORDER BY seconds DESC LIMIT ?"
        )
        return [(self._home / place, sample) for place, sample in self._select(query, since, limit)]

    @property
    def last_lot_event(self) -> int:
        return int(self._select("SELECT lot_event FROM progress")[0][0])

    def stale_lots(self) -> list[str]:
        return [key for (key,) in self._select("SELECT key FROM stale_lots")]

    def undecided_lots(self) -> list[tuple[str, str, str]]:
        """Return the key, product and basis of each open lot that has a product."""
        return self._select("SELECT key, product_key, basis FROM lots WHERE basis != ''")

    def put_lots(self, keys: Iterable[str], entries: Iterable[LotEntry], last_event: int) -> None:
        with self._database() as db:
            for key in keys:
                db.execute("DELETE FROM lots WHERE key = ?", (key,))
                db.execute("DELETE FROM stale_lots WHERE key = ?", (key,))
            db.executemany("INSERT INTO lots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entries)
            db.execute("UPDATE progress SET lot_event = ?", (last_event,))

    def lots(self, column: str, wanted: LotFilter, limit: int = -1) -> list[str]:
        """Return the `rows` or `lines` of the last lots that pass the filter, newest first."""
        tests = {
            "key = ?": name_key(wanted.lot),
            "product_key = ?": name_key(wanted.product),
            "supplier_key = ?": name_key(wanted.supplier),
            "last >= ?": wanted.since,
            "decision = ?": wanted.decision,
            "instr(key || ' ' || product_key || ' ' || supplier_key || lower(lines), ?)": name_key(
                wanted.search
            ),
        }
        used = {test: value for test, value in tests.items() if value}
        query = (
            f"SELECT {column} FROM lots WHERE {' AND '.join(used) or 1}"
            " ORDER BY seconds DESC, key DESC LIMIT ?"
        )
        return [text for (text,) in self._select(query, *used.values(), limit)]

    def suppliers(self) -> list[str]:
        query = "SELECT min(supplier) FROM lots WHERE supplier_key != '' GROUP BY supplier_key"
        return [name for (name,) in self._select(query)]
