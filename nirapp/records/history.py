"""This installation's memory: every calibration it has used, and what has happened to them."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nirapp.messages import DiskError
from nirapp.records.calibration import Calibration
from nirapp.records.files import make_folder
from nirapp.records.rows import new_id, now

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Entry:
    subject: str  # a calibration's id, or an instrument's serial number
    key: str
    time: str
    details: dict[str, Any]


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "calibrations"
        self._file = home / "history.sqlite"

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        make_folder(self._file.parent)
        try:
            with contextlib.closing(sqlite3.connect(self._file)) as db, db:
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    columns = "kind, subject, key, time, details, PRIMARY KEY (kind, subject, key)"
                    db.execute(f"CREATE TABLE IF NOT EXISTS entries ({columns})")
                    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                yield db
        except sqlite3.Error as error:
            raise DiskError(
                "history_unavailable",
                "The history in {path} cannot be used ({detail}).",
                path=self._file,
                detail=error,
            ) from error

    def record(self, kind: str, subject: str, details: dict[str, Any], key: str = "") -> None:
        """An entry with the same kind, subject and key is replaced."""
        with self._database() as db:
            row = (kind, subject, key or new_id(), now(), json.dumps(details))
            db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)

    def entries(self, kind: str, subject: str | None = None) -> list[Entry]:
        """Return them oldest first."""
        if not self._file.exists():
            return []
        query = "SELECT subject, key, time, details FROM entries WHERE kind = ?"
        with self._database() as db:
            rows = db.execute(f"{query} ORDER BY rowid", (kind,)).fetchall()
        return [
            Entry(row[0], row[1], row[2], json.loads(row[3]))
            for row in rows
            if subject in (None, row[0])
        ]

    def path_of(self, calibration_id: str) -> Path:
        return self._folder / f"{''.join(filter(str.isalnum, calibration_id))}.h5"

    def add(self, calibration: Calibration) -> None:
        """Keep a copy, so that a result's calibration outlives its file."""
        path = self.path_of(calibration.id)
        if path.exists() and self.entries("calibration", calibration.id):
            return
        make_folder(self._folder)
        calibration.as_stored.save(path)
        names = ("name", "created", "parent", "simulated")
        summary = {name: getattr(calibration, name) for name in names} | {
            "property": calibration.target.property,
            "recipe": calibration.request.recipe,
            "adjustment": calibration.facts.get("adjustment", ""),
        }
        self.record("calibration", calibration.id, summary, key="summary")
