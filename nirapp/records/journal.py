"""Crash-safe sessions: rows are confirmed into a SQLite journal, then folded into the HDF5 file."""

import base64
import contextlib
import json
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import DiskError, InputError
from nirapp.records import hdf5, migrations
from nirapp.records.files import require_folder
from nirapp.records.ids import new_id
from nirapp.records.rows import ROW_TYPES, Row
from nirapp.records.session import Session

if TYPE_CHECKING:
    import sqlite3

MAX_TEXT_LENGTH = 2000  # of anything typed; JSON columns may be longer
_JSON_COLUMNS = ("details", "old", "new")

Answer = TypeVar("Answer")
Entry = tuple[int, str, str]  # sequence number, session id, rows as JSON


def journal_path(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}.journal")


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


def _decode(table: str, cells: dict[str, Any]) -> Row:
    if "values" in cells:
        cells["values"] = np.frombuffer(base64.b64decode(cells["values"]), "<f8")
    return ROW_TYPES[table](**cells)


def _read_entries(path: Path) -> tuple[int, list[Entry]]:
    """Return the journal's format and its entries."""
    journal = journal_path(path)
    nothing: tuple[int, list[Entry]] = (migrations.JOURNAL.version, [])
    if not journal.exists():
        return nothing
    import sqlite3  # most sessions that are only read have no journal

    try:
        # Not `as_uri`, whose form for a Windows network share SQLite refuses.
        uri = f"file:{quote(os.fsencode(journal))}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
            if not db.execute("SELECT name FROM sqlite_master").fetchall():
                return nothing  # its writer died before storing anything
            version = db.execute("PRAGMA user_version").fetchone()[0] or 1
            migrations.JOURNAL.require_readable(version, journal)
            return version, db.execute("SELECT * FROM entries ORDER BY sequence").fetchall()
    except sqlite3.Error as error:
        # It was folded and removed just now, or its writer died while creating it.
        if not journal.exists() or error.sqlite_errorname == "SQLITE_READONLY_ROLLBACK":
            return nothing
        raise InputError(
            "journal_unreadable",
            "The newest fruit of {path} are in {journal}, which cannot be read ({detail}).",
            path=path,
            journal=journal.name,
            detail=error,
        ) from error


def read_session(path: Path) -> Session:
    """Return everything confirmed so far, without writing. The session may be open elsewhere."""
    # The journal first: if it is folded meanwhile, the file then holds at least as much.
    version, entries = _read_entries(path)
    session = Session.from_file(path)
    if any(owner != session.id for _, owner, _ in entries):
        raise _foreign_journal(path)
    newer = [(sequence, text) for sequence, _, text in entries if sequence > session.sequence]
    if not newer:
        return session
    with hdf5.interpreting(journal_path(path)):
        stored = [(table, cells) for _, text in newer for table, cells in json.loads(text)]
        migrations.JOURNAL.upgrade(stored, version, journal_path(path))
        rows = [_decode(table, cells) for table, cells in stored]
        return replace(session.with_rows(rows), sequence=newer[-1][0])


def require_unused(path: Path) -> None:
    require_folder(path)
    if path.exists() or journal_path(path).exists():
        raise InputError("exists", "{path} already exists. Choose another name.", path=path)


def create_session(path: Path, session: Session) -> Session:
    """Store a session under a new name and identity, never over another file."""
    require_unused(path)
    session = replace(session, id=new_id(), sequence=0)
    hdf5.write_tree(path, session.to_tree())
    return session


def _foreign_journal(path: Path) -> InputError:
    return InputError(
        "foreign_journal",
        "{journal} holds fruit of a session that is no longer at {path}. "
        "Put that session back, or move the journal to lie beside it.",
        journal=journal_path(path).name,
        path=path,
    )


class SessionWriter:
    """The one writer of a session. With an `axis`, a missing session is created.

    A session that was created but never added to is removed again on closing.
    """

    def __init__(self, path: Path, axis: Floats | None = None, axis_unit: str = "nm") -> None:
        from filelock import FileLock, Timeout  # slow to import, and readers need no lock

        require_folder(path)
        self.path = path
        self._db: sqlite3.Connection | None = None
        self._turn = threading.RLock()  # the bench and the window's other pages share a writer
        lock_path = path.resolve().with_name(f".{path.resolve().name}.lock")
        self._lock = FileLock(lock_path, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                "session_in_use",
                "{path} is open for writing in another window or program. Close it there first.",
                path=path,
            ) from None
        except OSError as error:
            raise self._not_stored(error) from error
        try:
            self._open(axis, axis_unit)
        except BaseException:
            self._unlock()
            raise

    def _open(self, axis: Floats | None, axis_unit: str) -> None:
        self._is_new = axis is not None and not self.path.exists()
        if axis is not None and self._is_new:
            if _read_entries(self.path)[1]:
                raise _foreign_journal(self.path)
            hdf5.write_tree(self.path, Session.empty(axis, axis_unit).to_tree())
        self._session = read_session(self.path)
        self.axis = self._session.axis
        self._sequence = self._session.sequence
        self._unmerged: list[Row] = []
        # What a crash left is safe in the journal, so a full disk need not block opening.
        with contextlib.suppress(DiskError):
            self.fold()

    def _not_stored(self, error: Exception) -> DiskError:
        return DiskError(
            "not_stored",
            "Nothing more can be stored in {path} ({detail}). Everything confirmed so far is safe. "
            "Free some disk space or check the folder's permissions, then try again.",
            path=self.path,
            detail=error,
        )

    def _connect(self) -> "sqlite3.Connection":
        import sqlite3

        if _read_entries(self.path)[0] != migrations.JOURNAL.version:
            self.fold()  # one journal holds one format
        db = sqlite3.connect(journal_path(self.path), isolation_level=None, check_same_thread=False)
        try:
            db.execute("PRAGMA journal_mode=WAL")
            db.execute("PRAGMA synchronous=FULL")
            db.execute(f"PRAGMA user_version = {migrations.JOURNAL.version}")
            db.execute(
                "CREATE TABLE IF NOT EXISTS entries (sequence INTEGER PRIMARY KEY, session, rows)"
            )
        except sqlite3.Error:
            db.close()
            raise
        return db

    def append(self, rows: Sequence[Row]) -> None:
        """Store all of the rows or none. Once this returns they survive a crash."""
        import sqlite3

        text = json.dumps([_encode(row) for row in rows])
        with self._turn:
            entry = (self._sequence + 1, self._session.id, text)
            try:
                self._db = self._db or self._connect()
                self._db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", entry)
            except sqlite3.Error as error:
                raise self._not_stored(error) from error
            self._sequence += 1
            self._unmerged += rows

    def snapshot(self) -> Session:
        """Return the whole session. This costs time in proportion to its size."""
        with self._turn:
            if self._unmerged:
                merged = self._session.with_rows(self._unmerged)
                self._session = replace(merged, sequence=self._sequence)
                self._unmerged = []
            return self._session

    def rewrite(self, change: Callable[[Session], tuple[Session, Answer]]) -> Answer:
        """Replace the file by the changed session, all at once or not at all."""
        with self._turn:
            session, answer = change(self.snapshot())
            hdf5.write_tree(self.path, session.to_tree())
            self._session = session
            self._disconnect()
            # Entries are numbered, so a journal that a reader holds open adds nothing twice.
            with contextlib.suppress(OSError):
                for suffix in ("", "-wal", "-shm", "-journal"):
                    Path(f"{journal_path(self.path)}{suffix}").unlink(missing_ok=True)
        return answer

    def fold(self) -> None:
        if not journal_path(self.path).exists():
            return
        try:
            self.rewrite(lambda session: (session, None))
        except DiskError as error:
            raise DiskError(
                "not_folded",
                "{cause} Every confirmed fruit is safe in {journal}: keep it beside the session, "
                "and it is merged when the session is next opened.",
                cause=error,
                journal=journal_path(self.path).name,
            ) from error

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _unlock(self) -> None:
        # Removed while still held; filelock notices when it has locked a removed file.
        with contextlib.suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()

    def close(self) -> None:
        if not self._lock.is_locked:
            return
        try:
            self.fold()
            if self._is_new and not any(map(len, self._session.tables.values())):
                self.path.unlink(missing_ok=True)
        finally:
            self._disconnect()
            self._unlock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
