"""This installation's memory: every calibration it has used, and what has happened to them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.database import LabDatabase
from nirapp.records.files import make_folder, write_atomically
from nirapp.records.ids import new_id
from nirapp.records.times import now, stored_time, time_text

MAX_LOADED = 16


class Kind(StrEnum):
    """What an entry records. Its subject is a calibration's id, unless said otherwise."""

    CALIBRATION = "calibration"  # its summary
    STATED = "stated"  # which child version names the quantity of its spectra
    USE = "use"  # on the instrument that the key names
    VALIDATION = "validation"
    CHARTED = "charted"  # all fruit of the session that the key names are its oven checks
    ALARM = "alarm"
    ACKNOWLEDGED = "acknowledged"  # the alarm with the same key
    METHOD = "method"  # whether the procedure in the key is that of the target that it is about
    INSTRUMENT_CHECK = "instrument check"  # of the instrument with this serial number
    TILE = "tile"  # that instrument's last reference, or the one for the calibration in the key
    CHANGE = "change"  # of a part of that instrument, or of any if the subject is empty


@dataclass(frozen=True)
class Entry:
    subject: str
    key: str
    time: str
    details: dict[str, Any]


class OvenCheck(NamedTuple):
    """One fruit's prediction against its reference value."""

    fruit: str
    revision: int  # grows with each change to the fruit, so that an old copy cannot undo one
    sample: str
    time: datetime | None
    lot: str
    shared: str  # the determination, if other fruit share it
    error: float | None  # None once the fruit or its value has been withdrawn
    procedure: str = ""  # of its value, if that is not worded as the calibration's


class History(LabDatabase):
    """`history.sqlite`, and the folders of copies beside it. Any failure is a `DiskError`."""

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._folder = home / "calibrations"
        self._loaded: dict[str, Calibration] = {}

    def record(self, kind: Kind, subject: str, details: dict[str, Any], key: str = "") -> None:
        """An entry with the same kind, subject and key is replaced."""
        with self._database() as db:
            row = (str(kind), subject, key or new_id(), now(), json.dumps(details))
            db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)

    def entries(self, kind: Kind, subject: str | None = None) -> list[Entry]:
        """Return them in the order that they were recorded."""
        query = (
            "SELECT subject, key, time, details FROM entries"
            " WHERE kind = ? AND subject = coalesce(?, subject) ORDER BY rowid"
        )
        return self._entries(query, str(kind), subject)

    def _entries(self, query: str, *values: object) -> list[Entry]:
        rows = self._select(query, *values)
        return [Entry(about, key, time, json.loads(details)) for about, key, time, details in rows]

    def last_entries(self, kind: Kind) -> list[Entry]:
        """Return the last one about each subject."""
        query = (
            "SELECT subject, key, time, details FROM entries"
            " WHERE rowid IN (SELECT max(rowid) FROM entries WHERE kind = ? GROUP BY subject)"
        )
        return self._entries(query, str(kind))

    def latest(self, kind: Kind) -> object:
        """Return what changes whenever an entry of this kind is recorded."""
        query = "SELECT count(*), max(rowid), max(time) FROM entries WHERE kind = ?"
        return self._select(query, str(kind))[0]

    def oven_checks(self, calibration_id: str, last: int = -1) -> list[OvenCheck]:
        """Return all of them, or the `last` so many."""
        query = (
            "SELECT * FROM oven_checks WHERE rowid IN (SELECT rowid FROM oven_checks"
            " WHERE calibration = ? ORDER BY time DESC LIMIT ?) ORDER BY rowid"
        )
        return [
            OvenCheck(fruit, revision, sample, stored_time(time), *rest)
            for _, fruit, revision, sample, time, *rest in self._select(query, calibration_id, last)
        ]

    def calibrations_checked_by(self, fruit_ids: Iterable[str]) -> set[str]:
        query = (
            "SELECT DISTINCT calibration FROM oven_checks"
            " WHERE fruit IN (SELECT value FROM json_each(?))"
        )
        return {row[0] for row in self._select(query, json.dumps(list(fruit_ids)))}

    def record_oven_checks(self, calibration_id: str, checks: Iterable[OvenCheck]) -> None:
        rows = [
            (
                calibration_id,
                one.fruit,
                one.revision,
                one.sample,
                time_text(one.time),
                one.lot,
                one.shared,
                one.error,
                one.procedure,
            )
            for one in checks
        ]
        with self._database() as db:
            db.executemany(
                "INSERT OR REPLACE INTO oven_checks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
            )

    def path_of(self, calibration_id: str) -> Path:
        return self._folder / f"{''.join(filter(str.isalnum, calibration_id))}.h5"

    def add(self, calibration: Calibration, who: str) -> None:
        """Keep a copy of its very bytes, so that a result's calibration outlives its file."""
        path = self.path_of(calibration.id)
        if path.exists() and self.entries(Kind.CALIBRATION, calibration.id):
            return
        make_folder(self._folder)
        write_atomically(path, [calibration.file_bytes])
        summary = {
            "name": calibration.name,
            "created": calibration.created,
            "parent": calibration.parent,
            "simulated": calibration.simulated,
            "property": calibration.target.property,
            "recipe": calibration.request.recipe,
            "adjustment": calibration.made_from_parent_by,
            "who": who,
        }
        self.record(Kind.CALIBRATION, calibration.id, summary, key="summary")

    def calibration(self, calibration_id: str) -> Calibration:
        if not self.path_of(calibration_id).exists():
            raise InputError(
                "unknown_calibration",
                "This installation does not have the calibration {id}. Add it under Maintain.",
                id=calibration_id,
            )
        if calibration_id not in self._loaded:  # it never changes
            if len(self._loaded) >= MAX_LOADED:
                self._loaded.clear()
            self._loaded[calibration_id] = Calibration.load(self.path_of(calibration_id))
        return self._loaded[calibration_id]

    def certificate_path(self, number: str) -> Path:
        name = "".join(sign for sign in number if sign.isalnum() or sign == "-")
        return self.home / "certificates" / f"{name}.pdf"

    def keep_certificate(self, number: str, pdf: bytes) -> None:
        make_folder(self.certificate_path(number).parent)
        write_atomically(self.certificate_path(number), [pdf])

    def add_stated(self, parent: Calibration, child: Calibration, who: str) -> None:
        self.add(parent, who)
        self.add(child, who)
        self.record(Kind.STATED, parent.id, {"child": child.id, "who": who}, key="latest")

    def stated_version(self, calibration: Calibration) -> Calibration:
        """Return the child that was last stated to name its quantity, or else the calibration."""
        entries = self.entries(Kind.STATED, calibration.id)
        return self.calibration(entries[-1].details["child"]) if entries else calibration
