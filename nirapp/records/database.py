"""The lab's SQLite file, which the history and the register share."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nirapp.messages import DiskError
from nirapp.records import migrations
from nirapp.records.files import make_folder

FILE_NAME = "history.sqlite"
BUSY_TIMEOUT_S = 20


class LabDatabase:
    """Each use is a transaction of its own, so threads and programs may share the file.

    Any failure is a `DiskError`.
    """

    def __init__(self, home: Path) -> None:
        self.home, self._file = home, home / FILE_NAME

    def _upgrade(self, db: sqlite3.Connection) -> None:
        """A new file starts in format 1, so that each table is defined once."""
        db.execute("BEGIN IMMEDIATE")  # another program may be upgrading it too
        found = db.execute("PRAGMA user_version").fetchone()[0]
        columns = "kind, subject, key, time, details, PRIMARY KEY (kind, subject, key)"
        db.execute(f"CREATE TABLE IF NOT EXISTS entries ({columns})")
        migrations.HISTORY.upgrade(db, found or 1, self._file)
        db.execute(f"PRAGMA user_version = {migrations.HISTORY.version}")
        db.commit()

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        make_folder(self.home)
        try:
            with contextlib.closing(sqlite3.connect(self._file, BUSY_TIMEOUT_S)) as db, db:
                if db.execute("PRAGMA user_version").fetchone()[0] != migrations.HISTORY.version:
                    self._upgrade(db)
                yield db
        except sqlite3.Error as error:
            raise DiskError(
                "history_unavailable",
                "The history in {path} cannot be used ({detail}).",
                path=self._file,
                detail=error,
            ) from error

    def _select(self, query: str, *values: object) -> list[Any]:
        if not self._file.exists():
            return []
        with self._database() as db:
            return db.execute(query, values).fetchall()

    def copy_to(self, folder: Path) -> None:
        """Write a consistent copy into another folder, even while this one is being written to."""
        with (
            self._database() as db,
            contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as copy,
        ):
            db.backup(copy)
