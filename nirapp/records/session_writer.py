"""Crash-safe writing: rows are confirmed into the journal, and reach the HDF5 file soon after."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from chemometrics.arrays import Floats
from nirapp.messages import DiskError, InputError, Problem
from nirapp.records import hdf5
from nirapp.records.files import clear_drafts, require_folder, require_writable
from nirapp.records.ids import new_id
from nirapp.records.joining import joined
from nirapp.records.journal import (
    Entry,
    Journal,
    foreign_journal,
    journal_path,
    read_entries,
    read_session,
)
from nirapp.records.rows import Row
from nirapp.records.session import Session

FOLD_AFTER_S = 2.0

Answer = TypeVar("Answer")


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


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class SessionWriter:
    """The one writer of a session, which threads may share. With an `axis`, it may be a new one.

    A session that was created but never added to is removed again on closing.
    """

    def __init__(self, path: Path, axis: Floats | None = None, axis_unit: str = "nm") -> None:
        from filelock import FileLock, Timeout  # slow to import, and readers need no lock

        require_folder(path)
        require_writable(path)
        self.path, self._journal = path, Journal(path)
        self.joins = 0  # how often a copy that was put in its place has been taken in
        self.fold_problem: Problem | None = None  # why the file is behind the journal, if it is
        # Always taken in this order. Storing a fruit needs only the last, so it never waits long.
        self._writing, self._merging, self._appending = (threading.RLock() for _ in range(3))
        self._timer: threading.Timer | None = None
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
        clear_drafts(self.path)
        self._is_new = axis is not None and not self.path.exists()
        if axis is not None and self._is_new:
            if read_entries(self.path):
                raise foreign_journal(self.path)
            hdf5.write_tree(self.path, Session.empty(axis, axis_unit).to_tree())
        self._stamp = _stamp(self.path)
        self._session = read_session(self.path)
        self._written: Session | None = None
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

    def append(self, rows: Sequence[Row]) -> None:
        """Store all of the rows or none. Once this returns they survive a crash."""
        if not self._journal.is_open and self._journal.is_of_earlier_format:
            self.fold()  # one journal holds one format
        with self._appending:
            try:
                if not self._journal.is_open:
                    self._journal.open(self._session)
                self._journal.append(Entry(self._sequence + 1, self._session.id, list(rows)))
            except OSError as error:
                raise self._not_stored(error) from error
            self._sequence += 1
            self._unmerged += rows
            self._fold_soon()

    def _fold_soon(self) -> None:
        with self._appending:
            if not self._timer:
                self._timer = threading.Timer(FOLD_AFTER_S, self._fold_in_background)
                self._timer.daemon = True
                self._timer.start()

    def _fold_in_background(self) -> None:
        """The journal stays, since more may be confirmed while the file is written."""
        with self._writing:
            with self._appending:
                self._timer = None
            if not self._lock.is_locked:
                return
            try:
                self._write(self._with_what_is_on_disk())
                self.fold_problem = None
            except Problem as problem:
                self.fold_problem = self._not_folded(problem)
                self._fold_soon()

    def snapshot(self) -> Session:
        """Return the whole session. This costs time in proportion to its size."""
        with self._merging:
            with self._appending:
                rows, self._unmerged, sequence = self._unmerged, [], self._sequence
            if rows:
                self._session = replace(self._session.with_rows(rows), sequence=sequence)
            return self._session

    def _with_what_is_on_disk(self) -> Session:
        """Someone may have put another copy in the file's place, which must not be lost."""
        with self._merging:
            session, stamp = self.snapshot(), _stamp(self.path)
            if stamp == self._stamp:
                return session
            self._written = None
            if stamp:
                found = Session.from_file(self.path)
                if found.id != session.id:
                    raise foreign_journal(self.path)
                self._session = joined(
                    session, found, (journal_path(self.path).name, self.path.name)
                )
                self.joins += 1
            self._stamp = stamp
            return self._session

    def _write(self, session: Session) -> None:
        if session is not self._written:
            hdf5.write_tree(self.path, session.to_tree())
            self._written, self._stamp = session, _stamp(self.path)

    def rewrite(self, change: Callable[[Session], tuple[Session, Answer]]) -> Answer:
        """Replace the file by the changed session, all at once or not at all."""
        with self._writing, self._merging, self._appending:
            session, answer = change(self._with_what_is_on_disk())
            self._write(session)
            self._session, self.fold_problem = session, None
            with contextlib.suppress(InputError):  # a journal that cannot be checked is kept
                self._journal.remove_if_folded()
        return answer

    def _not_folded(self, cause: Problem) -> DiskError:
        return DiskError(
            "not_folded",
            "{cause} Every confirmed fruit is safe in {journal}: keep it beside the session, "
            "and it is merged when the session is next opened.",
            cause=cause,
            journal=journal_path(self.path).name,
        )

    def fold(self) -> None:
        """Bring the file up to date now, and remove the journal."""
        try:
            if self._journal.exists():
                self.rewrite(lambda session: (session, None))
        except Problem as problem:
            raise self._not_folded(problem) from problem

    def _unlock(self) -> None:
        # Removed while still held; filelock notices when it has locked a removed file.
        with contextlib.suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()

    def close(self) -> None:
        with self._writing:
            if not self._lock.is_locked:
                return
            if self._timer:
                self._timer.cancel()
            try:
                self.fold()
                is_empty = not any(map(len, self._session.tables.values()))
                if self._is_new and is_empty and _stamp(self.path) == self._stamp:
                    self.path.unlink(missing_ok=True)
            finally:
                self._journal.close()
                self._unlock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
