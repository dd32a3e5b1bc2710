"""The lab's records, and the one path by which sessions are written."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chemometrics.arrays import Floats
from nirapp.home import default_home
from nirapp.messages import DiskError, Message, Problem

if TYPE_CHECKING:  # a prediction needs none of these, so each use imports them
    from nirapp.records.history import History
    from nirapp.records.index import Index
    from nirapp.records.register import Register
    from nirapp.records.rows import Row
    from nirapp.records.session import Session
    from nirapp.records.session_writer import SessionWriter

    Change = Callable[[Session], tuple[Session, list[Message]]]

_CHARTED_TABLES = ("reference_values", "members", "edits")


class Stored(NamedTuple):
    """A change that is safely in a session."""

    session: "Session"  # as it now is
    rows: Sequence["Row"]  # what undoing it would reverse
    notes: list[Message]


class OpenSession:
    """A session that is open for writing. Each write brings the control charts up to date."""

    def __init__(self, lab: "Lab", writer: "SessionWriter") -> None:
        self.lab, self._writer = lab, writer
        self.path, self.axis = writer.path, writer.axis
        self.holders = 0
        self._unlisted = lab.enter(self.path)
        self._changes = 0

    @property
    def revision(self) -> int:
        """It grows with each change that does more than add a measured fruit."""
        return self._changes + self._writer.joins

    @property
    def problem(self) -> Message | None:
        """Why the file itself lacks the newest rows, or the lab does not know of it."""
        return self._writer.fold_problem or next(iter(self._unlisted), None)

    def snapshot(self) -> "Session":
        return self._writer.snapshot()

    def append(self, rows: Sequence["Row"]) -> list[Message]:
        """Store all of the rows or none. Returns what went wrong after they were safe."""
        from nirapp.records.rows import Edit

        if edits := [row for row in rows if isinstance(row, Edit)]:
            from nirapp.tasks.sessions import require_lots_open

            require_lots_open(self.lab, self.snapshot(), edits)
        self._writer.append(rows)
        return self._changed() if any(row.TABLE in _CHARTED_TABLES for row in rows) else []

    def rewrite(self, change: "Change") -> list[Message]:
        """Replace the whole session, for changes too large for the journal."""
        return self._writer.rewrite(change) + self._changed()

    def _changed(self) -> list[Message]:
        self._changes += 1
        return self.lab.update_charts(self.snapshot())

    def close(self) -> list[Message]:
        """What was stored stays stored, so a failure here is returned and not raised."""
        with self.lab.turn:
            self.holders -= 1
            if self.holders:
                return []
            del self.lab.open_sessions[self.path.resolve()]
            try:
                self._writer.close()
            except DiskError as problem:
                return [problem]
            return self._unlisted or self.lab.enter(self.path, self.snapshot())


class Lab:
    """The records in `home`, and the sessions that this program has open. Threads may share it."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = home
        self.open_sessions: dict[Path, OpenSession] = {}
        self.turn = threading.RLock()

    @cached_property
    def home(self) -> Path:
        return self._home or default_home()

    @cached_property
    def history(self) -> "History":
        from nirapp.records.history import History

        return History(self.home)

    @cached_property
    def register(self) -> "Register":
        from nirapp.records.register import Register

        return Register(self.home)

    @cached_property
    def index(self) -> "Index":
        from nirapp.records.index import Index

        return Index(self.home)

    def enter(self, path: Path, closed: "Session | None" = None) -> list[Message]:
        """List a session that is being written to, or index one that is now `closed`."""
        from nirapp.tasks import sessions

        if closed:
            return self.remember(lambda _: sessions.settle(self, path, closed))
        return self.remember(lambda _: sessions.enter(self, [path]))

    def remember(self, record: Callable[["History"], object]) -> list[Message]:
        """Write to the history after work that stands without it. Returns any failure, to show."""
        try:
            record(self.history)
        except Problem as problem:
            return [
                Message("not_in_history", "The history was not updated: {cause}", cause=problem)
            ]
        return []

    def update_charts(self, session: "Session") -> list[Message]:
        from nirapp.tasks.lab_checks import update_charts

        with self.turn:
            return update_charts(self.history, session)

    def read(self, path: Path) -> "Session":
        from nirapp.records.journal import read_session

        opened = self.open_sessions.get(path.resolve())
        return opened.snapshot() if opened else read_session(path)

    def read_what_there_is(self, path: Path) -> tuple["Session", list[Message]]:
        """Like `read`, but what is missing from the session is returned and not raised."""
        from nirapp.records.journal import read_what_there_is

        if opened := self.open_sessions.get(path.resolve()):
            return opened.snapshot(), []
        session, problem = read_what_there_is(path)
        return session, [problem] if problem else []

    def open(self, path: Path, axis: Floats | None = None, axis_unit: str = "nm") -> OpenSession:
        """Return the session, which must be closed again. With an `axis`, it may be a new one."""
        from nirapp.records.session_writer import SessionWriter

        with self.turn:
            if path.resolve() not in self.open_sessions:
                writer = SessionWriter(path, axis, axis_unit)
                self.open_sessions[path.resolve()] = OpenSession(self, writer)
            opened = self.open_sessions[path.resolve()]
            opened.holders += 1
        return opened

    def append(self, path: Path, rows_for: Callable[["Session"], Sequence["Row"]]) -> Stored:
        """Store the rows that `rows_for` makes of the session as it is now."""
        opened = self.open(path)
        try:
            rows = rows_for(opened.snapshot())
            notes = opened.append(rows) if rows else []
            session = opened.snapshot()
        finally:
            closing = opened.close()
        return Stored(session, rows, notes + closing)

    def rewrite(
        self, path: Path, change: "Change", axis: Floats | None = None, axis_unit: str = "nm"
    ) -> Stored:
        opened = self.open(path, axis, axis_unit)
        try:
            notes = opened.rewrite(change)
            session = opened.snapshot()
        finally:
            closing = opened.close()
        return Stored(session, (), notes + closing)

    def create(self, path: Path, session: "Session") -> Stored:
        """Store a session under a new name and identity, never over another file."""
        from nirapp.records.session_writer import create_session

        created = create_session(path, session)
        notes = self.enter(path) or self.enter(path, created)
        return Stored(created, (), notes + self.update_charts(created))
