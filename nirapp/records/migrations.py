"""Every stored format's version, and the steps that lead from each version to the next.

A change to what is stored raises its format's version and adds a step here. A step works on plain
content, never on today's classes, and does not change once it is released. `tests/format1` holds
files of the first format.
"""

import contextlib
import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from nirapp.messages import InputError
from nirapp.records.cells import texts
from nirapp.records.sample_info import info_field
from nirapp.records.times import read_times, stored_time, time_texts

if TYPE_CHECKING:
    import sqlite3

Content = TypeVar("Content")
Tree = dict[str, Any]


class StoredFormat(Generic[Content]):
    """The first step leads from version 1 to 2, and so on. Each changes its content in place."""

    def __init__(self, *steps: Callable[[Content], None]) -> None:
        self._steps = steps
        self.version = len(steps) + 1

    def require_readable(self, found: int, path: Path) -> None:
        if found > self.version:
            raise InputError(
                "newer_format",
                "{path} was written by a newer nirapp (format {found}). Update nirapp to open it.",
                path=path,
                found=found,
            )

    def upgrade(self, content: Content, found: int, path: Path) -> None:
        """Bring content of version `found` up to today's."""
        self.require_readable(found, path)
        for step in self._steps[found - 1 :]:
            step(content)


def _with_lot_rule(kind: str, details: str) -> str:
    """Certificates of format 1 were all decided by the first rule."""
    return json.dumps(json.loads(details) | {"rule": 1}) if kind == "certificate" else details


def _session_2(tree: Tree) -> None:
    """Format 1 kept an imported `batch` among the other columns, and imported times as written."""
    fruit, events = tree["fruit"], tree["events"]
    events["details"] = texts(map(_with_lot_rule, events["kind"], events["details"]))
    others = {row: json.loads(text) for row, text in enumerate(fruit["details"]) if text}
    for row, cells in others.items():
        lots = [heading for heading in cells if info_field(heading) == "lot"]
        if lots and not fruit["lot"][row]:
            fruit["lot"][row] = cells.pop(lots[0])

    written = [row for row, time in enumerate(fruit["time"]) if time and not stored_time(time)]
    times = [""] * len(written)
    with contextlib.suppress(InputError):  # the day may come first or second
        times = time_texts(read_times(fruit["time"][written], "", "")).tolist()
    for row, time in zip(written, times, strict=True):
        if not time:
            others.setdefault(row, {})["time"] = fruit["time"][row]
        fruit["time"][row] = time
    for row, cells in others.items():
        fruit["details"][row] = json.dumps(cells)


def _journal_2(rows: list[tuple[str, Tree]]) -> None:
    for table, cells in rows:
        if table == "events":
            cells["details"] = _with_lot_rule(cells["kind"], cells["details"])


def _components_of_pls(tree: Tree) -> int | None:
    """Format 1 drew the error of each count, up to the one asked for if there was one."""
    plots = [plot for plot in tree["plots"].values() if isinstance(plot, dict)]
    curves = [plot["series"]["0"]["y"] for plot in plots if plot["title"] == "PLS components"]
    if not curves:
        return None
    was_given = "components=" in json.loads(tree["request"])["recipe"].lower().rpartition("+")[2]
    return len(curves[0]) if was_given else int(curves[0].argmin()) + 1


def _calibration_2(tree: Tree) -> None:
    """Format 1 had loose facts, no input kind or tile, and at times a method in the property."""
    names, target = tree["inputs"]["names"].tolist(), tree["target"]
    is_photo = any(name.startswith(("colour_", "texture_")) for name in names)
    tree["inputs"]["kind"] = "photographs" if is_photo else "columns" if names else "spectra"
    tree["inputs"]["tile"] = np.empty(0)
    way = "; ".join(filter(None, (target["unit"], target["method"], target["basis"])))
    target["property"] = target["property"].removesuffix(f" [{way or 'method not stated'}]")

    facts = json.loads(tree["facts"])
    if "adjustment" in facts:
        facts["adjustment"] = {
            "method": facts["adjustment"],
            "source": facts.pop("adjusted_with"),
            "parent_checksum": facts.pop("parent_checksum"),
        }
    if "linear_rmsecv" in facts:
        facts["baseline"] = {
            "rmsecv": facts.pop("linear_rmsecv"),
            "rmsep": facts.pop("linear_rmsep", None),
        }
    if "adjustment" not in facts:
        facts["components"] = _components_of_pls(tree)
    tree["facts"] = json.dumps(facts)


_REGISTER_2 = (
    "CREATE INDEX oven_checks_by_time ON oven_checks (calibration, time)",
    "CREATE INDEX oven_checks_by_fruit ON oven_checks (fruit)",
    "CREATE TABLE settings (name PRIMARY KEY, value)",
    "CREATE TABLE audit (key PRIMARY KEY, time, who, what, subject, old, new, why)",
    "CREATE TABLE products (key, name, version, details, PRIMARY KEY (key, version))",
    "CREATE TABLE lot_events (key, lot, kind, number UNIQUE, time, who, details)",
    "CREATE INDEX lot_events_by_lot ON lot_events (key)",
    "CREATE TABLE outbox (number PRIMARY KEY, staged_in)",
    "CREATE TABLE managers (key PRIMARY KEY, name, salt, hash)",
    "CREATE TABLE sessions (place PRIMARY KEY)",
    "CREATE TABLE holdings (place PRIMARY KEY, fruit)",
)


def _history_2(db: "sqlite3.Connection") -> None:
    """Format 1 had no register, kept oven checks by session, and acknowledged a point for good."""
    db.execute(
        "CREATE TABLE oven_checks (calibration, fruit, revision, sample, time, lot, shared, error,"
        " procedure, PRIMARY KEY (calibration, fruit))"
    )
    for statement in _REGISTER_2:
        db.execute(statement)
    query = "SELECT subject, details FROM entries WHERE kind = 'checks' ORDER BY rowid"
    for calibration, details in db.execute(query).fetchall():
        db.executemany(
            "INSERT OR REPLACE INTO oven_checks VALUES (?, ?, 1, ?, ?, ?, ?, ?, '')",
            [(calibration, *point) for point in json.loads(details)["points"]],
        )
    db.execute("DELETE FROM entries WHERE kind = 'checks'")

    query = "SELECT rowid, details FROM entries WHERE kind = 'instrument check'"
    for row, details in db.execute(query).fetchall():
        check = json.loads(details)
        check["last_change"] = check.pop("era")
        db.execute("UPDATE entries SET details = ? WHERE rowid = ?", (json.dumps(check), row))

    errors = defaultdict(list)
    for calibration, fruit, _, _, time, lot, shared, error, _ in db.execute(
        "SELECT * FROM oven_checks"
    ):
        errors[calibration, f"{lot} {time[:10]}" if lot else shared or fruit].append(error)
    for (calibration, point), found in errors.items():
        db.execute(
            "UPDATE entries SET key = ? WHERE kind = 'acknowledged' AND subject = ? AND key = ?",
            (f"{point} {sum(found) / len(found):.4g}", calibration, point),
        )


def _dispute_2(manifest: Tree) -> None:
    manifest["numbers"]["rule"] = 1


def _preferences_2(preferences: Tree) -> None:
    """Format 1 did not state its version. Later fields take their defaults."""


SESSION = StoredFormat(_session_2)
JOURNAL = StoredFormat(_journal_2)
CALIBRATION = StoredFormat(_calibration_2)
HISTORY = StoredFormat(_history_2)
DISPUTE = StoredFormat(_dispute_2)
PREFERENCES = StoredFormat(_preferences_2)
BACKUP = StoredFormat[Tree]()
