"""A session's edits and events as people read them, newest first."""

import json

import numpy as np

from nirapp.messages import short_list, tr
from nirapp.records.rows import Edit, Event, Fruit, Member, Point, ReferenceValue, Weighing
from nirapp.records.session import Session
from nirapp.reports.wording import moment
from nirapp.tasks.review.corrections import BLANK


def _value_text(stored: str) -> str:
    value = json.loads(stored)
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.6g}"
    return str(value)


class Log:
    def __init__(self, session: Session) -> None:
        self._session = session
        times = np.concatenate([session[Event]["time"], session[Edit]["time"]])
        order = np.argsort(times, kind="stable")[::-1]
        # A value that is added starts as a blank that is excluded, which tells the reader nothing.
        edits, blank = session[Edit], json.dumps(BLANK)
        is_scaffold = (edits["column"] == "excluded") & (
            (edits["old"] == blank) | (edits["new"] == blank)
        )
        self._order = order[~np.isin(order, len(session[Event]) + np.flatnonzero(is_scaffold))]
        self.headings = [tr("Time"), tr("Who"), tr("Sample"), tr("What")]
        self.headings += [tr("Old"), tr("New"), tr("Reason")]

    def __len__(self) -> int:
        return len(self._order)

    def cells(self, line: int) -> list[str]:
        events, place = self._session[Event], self._order[line : line + 1]
        if place[0] < len(events):
            (event,) = events.take(place)
            what, outcome = _event_texts(event)
            return [moment(event.time), event.who, "", what, "", outcome, ""]
        (change,) = self._session[Edit].take(place - len(events))
        what, owners = self._subject(change)
        if change.column == "excluded":
            what = tr("{what}: exclusion").format(what=what)
        labels = ", ".join(self._session[Fruit].row(owner).sample for owner in owners)
        values = map(_value_text, (change.old, change.new))
        return [moment(change.time), change.who, labels, what, *values, _why(change.why)]

    def _subject(self, change: Edit) -> tuple[str, list[str]]:
        """Return what was changed, and the fruit that it concerns."""
        session, reference, what = self._session, change.row, tr("Reference value")
        if change.table == Fruit.TABLE:
            names = {"sample": tr("Id"), "lot": tr("Lot"), "variety": tr("Variety")}
            return names.get(change.column, tr("Sample")), [change.row]
        if change.table == Point.TABLE:
            point = session[Point].row(change.row)
            return tr("Point {number}").format(number=point.number), [point.fruit]
        if change.table == ReferenceValue.TABLE and change.column == "excluded":
            what = f"{what} {session[ReferenceValue].row(change.row).value:.6g}".removesuffix(
                " nan"
            )
        if change.table == Weighing.TABLE:
            weighing = session[Weighing].row(change.row)
            reference, what = weighing.reference, tr("Dry weight") + f" {weighing.grams:.4f} g"
        return what, list(session[Member].where(reference=reference)["fruit"])


def _why(reason: str) -> str:
    """Our own reasons are stored in English."""
    ours = {
        "undo": tr("undo"),
        "merged": tr("merged"),
        "dried": tr("dried"),
        "taken back": tr("taken back"),
        "undone at the bench": tr("undone at the bench"),
    }
    return ours.get(reason, reason)


def _event_texts(event: Event) -> tuple[str, str]:
    details = json.loads(event.details)
    if event.kind == "certificate":
        return tr("Certificate"), f"{details['certificate']}, {details['lot']}"
    if event.kind == "merge":
        return tr("Merge"), short_list(name for name, _ in details["sessions"])
    if event.kind == "import":
        text = tr("{samples} samples and {values} values from {files}")
        counts = {"samples": details[Fruit.TABLE], "values": details[ReferenceValue.TABLE]}
        return tr("Import"), text.format(files=short_list(details["sources"]), **counts)
    return tr("Saved as a new session") if event.kind == "save" else event.kind, ""
