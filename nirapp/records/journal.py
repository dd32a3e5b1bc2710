"""What lies beside a session while it is written: the journal, and the tally that vouches for it.

The journal is a SQLite file of entries, each the rows of one confirmed change. The tally is a text
file that names what has been confirmed, so that a loss from either file is noticed.
"""

import base64
import contextlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

import numpy as np

from nirapp.messages import InputError, short_list
from nirapp.records import hdf5, migrations
from nirapp.records.files import reading
from nirapp.records.rows import ROW_TYPES, Edit, Event, Fruit, ReferenceValue, Row, Weighing
from nirapp.records.session import Session

if TYPE_CHECKING:
    import sqlite3

MAX_TEXT_LENGTH = 2000  # of anything typed; JSON columns may be longer
SIDE_FILES = ("", "-wal", "-shm", "-journal", "-tally")  # what follows the journal's name
_JSON_COLUMNS = ("details", "old", "new")
_TALLIED = (Fruit, ReferenceValue, Weighing, Edit, Event)  # other rows only come with these
_LINKS = ("fruit", "dark", "white", "reference", "row")
_FIRST_FRAMES_BYTES = 20_000  # a longer -wal file has held an entry


class Entry(NamedTuple):
    sequence: int
    session: str
    rows: list[Row]


def journal_path(path: Path, side_file: str = "") -> Path:
    path = path.resolve()
    return path.with_name(f"{path.name}.journal{side_file}")


def _encode(row: Row) -> list[Any]:
    cells = dict(vars(row))
    for name, cell in cells.items():
        if isinstance(cell, str) and len(cell) > MAX_TEXT_LENGTH and name not in _JSON_COLUMNS:
            raise InputError(
                "text_too_long",
                "The {name} is longer than {limit} characters.",
                name=name,
                limit=MAX_TEXT_LENGTH,
            )
    if "values" in cells:
        cells["values"] = base64.b64encode(cells["values"].astype("<f8").tobytes()).decode()
    return [row.TABLE, cells]


def _decode(text: str, version: int, journal: Path) -> list[Row]:
    stored = json.loads(text)
    migrations.JOURNAL.upgrade(stored, version, journal)
    for _, cells in stored:
        if "values" in cells:
            cells["values"] = np.frombuffer(base64.b64decode(cells["values"]), "<f8")
    return [ROW_TYPES[table](**cells) for table, cells in stored]


def _stored_entries(path: Path) -> tuple[int, list[Any]]:
    """Return the journal's format and its entries as they are stored."""
    journal = journal_path(path)
    nothing: tuple[int, list[Any]] = (migrations.JOURNAL.version, [])
    if not journal.exists():
        return nothing
    import sqlite3  # most sessions that are only read have no journal

    try:
        # Not `as_uri`, whose form for a Windows network share SQLite refuses.
        uri = f"file:{quote(os.fsencode(journal))}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
            if not db.execute("SELECT name FROM sqlite_master").fetchall():
                _require_short_log(path)
                return nothing  # its writer died before storing anything
            version = db.execute("PRAGMA user_version").fetchone()[0] or 1
            migrations.JOURNAL.require_readable(version, journal)
            return version, db.execute("SELECT * FROM entries ORDER BY sequence").fetchall()
    except sqlite3.Error as error:
        # It was folded and removed just now, or its writer died while creating it.
        if not journal.exists() or error.sqlite_errorname == "SQLITE_READONLY_ROLLBACK":
            return nothing
        raise _unreadable(path, error) from error


def _unreadable(path: Path, detail: object) -> InputError:
    return InputError(
        "journal_unreadable",
        "The newest fruit of {path} are in {journal}, which cannot be read ({detail}). A copy of "
        "the session under another name opens without them.",
        path=path,
        journal=journal_path(path).name,
        detail=detail,
    )


def _require_short_log(path: Path) -> None:
    """SQLite passes over a damaged log in silence, and format 1 had no tally to tell of it."""
    with contextlib.suppress(OSError):
        is_long = journal_path(path, "-wal").stat().st_size > _FIRST_FRAMES_BYTES
        if is_long and not journal_path(path, "-tally").exists():
            raise _unreadable(path, "its -wal file is damaged")


def read_entries(path: Path) -> list[Entry]:
    version, stored = _stored_entries(path)
    journal = journal_path(path)
    with hdf5.interpreting(journal):
        return [Entry(n, owner, _decode(text, version, journal)) for n, owner, text in stored]


def _tally_line(session_id: str, labels: dict[str, str]) -> bytes:
    """Each line starts afresh, in case the one before was cut short."""
    return b"\n" + json.dumps([session_id, labels]).encode()


def read_tally(path: Path) -> dict[str, dict[str, str]]:
    """Return each session's confirmed rows by id, with the label of those that are fruit."""
    tally: dict[str, dict[str, str]] = {}
    with reading(path), contextlib.suppress(FileNotFoundError):
        for line in journal_path(path, "-tally").read_bytes().split(b"\n"):
            with contextlib.suppress(ValueError, TypeError):
                session_id, labels = json.loads(line)
                tally.setdefault(session_id, {}).update(labels)
    return tally


def foreign_journal(path: Path) -> InputError:
    return InputError(
        "foreign_journal",
        "{journal} holds fruit of a session that is no longer at {path}. "
        "Put that session back, or move the journal to lie beside it.",
        journal=journal_path(path).name,
        path=path,
    )


def _row_ids(session: Session) -> set[str]:
    return {row_id for table in session.tables.values() for row_id in table["id"].tolist()}


def _new_rows(session: Session, entries: Iterable[Entry]) -> tuple[list[Row], set[str]]:
    """Return the rows that the session lacks and can take, and the ids of all that it then has."""
    known, rows = _row_ids(session), []
    for entry in entries:
        own = {row.id for row in entry.rows}
        links = {getattr(row, name, "") for row in entry.rows for name in _LINKS} - own - {""}
        if links <= known:  # or else it builds on what an older copy lacks
            rows += [row for row in entry.rows if row.id not in known]
            known |= own
    return rows, known


def _missing(path: Path, fruit: Sequence[str], others: int) -> InputError:
    return InputError(
        "session_incomplete",
        "{path} lacks {count} confirmed fruit ({fruit}) and {others} other entries, such as "
        "weights or corrections. It is an older copy, or its journal is damaged. Put the newest "
        "copy back. To go on without them, open it in Review and save it as a new session, or "
        "merge it into one.",
        path=path,
        count=len(fruit),
        fruit=short_list(fruit, 20),
        others=others,
    )


def _entries_missing(path: Path, count: int) -> InputError:
    return InputError(
        "session_incomplete",
        "{path} is older than its journal, and lacks {count} confirmed fruit or other entries. Put "
        "the newest copy back. To go on without them, open it in Review and save it as a new "
        "session, or merge it into one.",
        path=path,
        count=count,
    )


def read_what_there_is(path: Path) -> tuple[Session, InputError | None]:
    """Return the session with its journal's rows, and what is missing from it, if anything."""
    # In this order: if more is stored or folded meanwhile, each holds at least as much as the last.
    tally, entries = read_tally(path), read_entries(path)
    session = Session.from_file(path)
    if not (tally or entries):
        return session, None
    from nirapp.records.joining import joined

    if any(entry.session != session.id for entry in entries):
        raise foreign_journal(path)
    rows, known = _new_rows(session, entries)
    confirmed = tally.get(session.id, {}) | _labels(row for one in entries for row in one.rows)
    problem = None
    if lost := [label for row_id, label in confirmed.items() if row_id not in known]:
        problem = _missing(path, list(filter(None, lost)), lost.count(""))
    elif session.id not in tally and entries and entries[0].sequence > session.sequence + 1:
        problem = _entries_missing(path, entries[0].sequence - session.sequence - 1)
    with hdf5.interpreting(journal_path(path)):
        whole = joined(session, session.with_rows(rows), (path.name, journal_path(path).name))
    sequence = max([session.sequence, *(entry.sequence for entry in entries)])
    return replace(whole, sequence=sequence), problem


def read_session(path: Path) -> Session:
    """Return everything confirmed so far, without writing. The session may be open elsewhere.

    Raises `InputError` if anything that was confirmed is missing.
    """
    session, problem = read_what_there_is(path)
    if problem:
        raise problem
    return session


def _labels(rows: Iterable[Row]) -> dict[str, str]:
    return {row.id: getattr(row, "sample", "") for row in rows if isinstance(row, _TALLIED)}


class Journal:
    """The writing end, for the holder of the session's lock. A failure is an `OSError`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None

    def exists(self) -> bool:
        return any(journal_path(self._path, side).exists() for side in SIDE_FILES)

    @property
    def is_open(self) -> bool:
        return self._db is not None

    @property
    def is_of_earlier_format(self) -> bool:
        return _stored_entries(self._path)[0] != migrations.JOURNAL.version

    def _add_to_tally(self, session_id: str, labels: dict[str, str]) -> None:
        with self._tally.open("ab") as file:
            file.write(_tally_line(session_id, labels))

    def open(self, session: Session) -> None:
        """Start a journal for what is added to this session."""
        import sqlite3

        journal, self._tally = journal_path(self._path), journal_path(self._path, "-tally")
        mode = self._path.stat().st_mode if self._path.exists() else 0o666
        self._tally.touch(mode)
        labels = {row_id: "" for kind in _TALLIED for row_id in session[kind]["id"].tolist()}
        labels |= dict(zip(session[Fruit]["id"], session[Fruit]["sample"], strict=True))
        self._add_to_tally(session.id, labels)
        if not journal.exists():  # closing a file drops the locks that SQLite holds on it
            journal.touch(mode)
        try:
            self._db = db = sqlite3.connect(journal, isolation_level=None, check_same_thread=False)
            db.execute("PRAGMA journal_mode=WAL")
            db.execute("PRAGMA synchronous=FULL")
            db.execute(f"PRAGMA user_version = {migrations.JOURNAL.version}")
            db.execute(
                "CREATE TABLE IF NOT EXISTS entries (sequence INTEGER PRIMARY KEY, session, rows)"
            )
        except sqlite3.Error as error:
            self.close()
            raise OSError(error) from error

    def append(self, entry: Entry) -> None:
        import sqlite3

        assert self._db
        stored = (entry.sequence, entry.session, json.dumps([_encode(row) for row in entry.rows]))
        try:
            self._db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", stored)
        except sqlite3.Error as error:
            raise OSError(error) from error
        with contextlib.suppress(OSError):  # the entry is stored, so this must not report failure
            self._add_to_tally(entry.session, _labels(entry.rows))

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def remove_if_folded(self) -> None:
        """Delete the journal if the session's file, as read back, has every row of it."""
        self.close()
        journalled = {row.id for entry in read_entries(self._path) for row in entry.rows}
        if journalled and not journalled <= Session.ids_in_file(self._path):
            return
        with contextlib.suppress(OSError):  # one that a reader holds open adds nothing twice
            for side_file in SIDE_FILES:
                journal_path(self._path, side_file).unlink(missing_ok=True)
