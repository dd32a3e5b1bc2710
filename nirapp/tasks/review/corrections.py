"""Correcting a session, undoing corrections, and merging sessions. Every change is logged."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nirapp.messages import InputError, Message, some
from nirapp.records.labels import unique_labels
from nirapp.records.rows import Edit, Event, Fruit, Member, Point, ReferenceValue, Row, new_id, now
from nirapp.records.session import Session, edit
from nirapp.tasks.load.importing import require_mergeable

BLANK = "blank"


def _require_reason(why: str) -> None:
    if not why.strip():
        raise InputError("no_reason", "Give a reason first. It is recorded with the change.")


def _require_free(session: Session, fruit: Fruit, label: str) -> None:
    others = session[Fruit].where(excluded="")
    taken = {name.casefold() for name in others["sample"][others["id"] != fruit.id]}
    if not label or label.casefold() in taken:
        raise InputError(
            "label_taken", "The id '{sample}' is blank or already in this session.", sample=label
        )


def relabel(session: Session, fruit: Fruit, sample: str, lot: str, who: str, why: str) -> list[Row]:
    _require_reason(why)
    _require_free(session, fruit, sample)
    wanted = {"sample": sample, "lot": lot}
    return [
        edit(fruit, name, new, who, why)
        for name, new in wanted.items()
        if new != getattr(fruit, name)
    ]


def determinations(session: Session, fruit: Fruit) -> list[ReferenceValue]:
    values = session[ReferenceValue].where(excluded="")
    places = values.positions(session[Member].where(fruit=fruit.id)["reference"])
    return list(values.take(places[places >= 0]))


def set_value(
    fruit: Fruit, determination: ReferenceValue, value: float, who: str, why: str, *, is_new: bool
) -> list[Row]:
    """A new determination is a blank copy that is then edited, so that it can be undone."""
    _require_reason(why)
    if (determination.property, determination.unit) == ("moisture", "%") and not 1 < value <= 100:
        raise InputError(
            "typed_moisture",
            "Enter the moisture in percent, above 1 and up to 100, not {value:g}.",
            value=value,
        )
    if not is_new:
        return [edit(determination, "value", value, who, why)]
    blank = replace(
        determination,
        id=new_id(),
        time=now(),
        value=math.nan,
        dish="",
        operator=who,
        excluded=BLANK,
    )
    changes = [edit(blank, "value", value, who, why), edit(blank, "excluded", "", who, why)]
    return [blank, Member(reference=blank.id, fruit=fruit.id), *changes]


def withdraw_value(determination: ReferenceValue, who: str, why: str) -> list[Row]:
    _require_reason(why)
    return [edit(determination, "excluded", why, who, why)]


def toggle(session: Session, rows: Sequence[Fruit | Point], who: str, why: str) -> list[Row]:
    """Exclude fruit or points, or include them again if they all are excluded."""
    _require_reason(why)
    including = all(row.excluded for row in rows)
    for row in rows:
        if isinstance(row, Fruit) and including:
            _require_free(session, row, row.sample)
        if (
            isinstance(row, Point)
            and not including
            and len(session[Point].where(fruit=row.fruit, excluded="")) < 2
        ):
            raise InputError(
                "last_point", "That is the fruit's last point. Exclude the fruit instead."
            )
    return [
        edit(row, "excluded", "" if including else why, who, why)
        for row in rows
        if bool(row.excluded) == including
    ]


def import_as_edits(before: Session, after: Session) -> list[Row]:
    """Return edits that would have done what an import did, so that `undoing` can reverse it."""
    added = [
        edit(replace(row, excluded="import undone"), "excluded", "", "", "")
        for table in (after[Fruit], after[ReferenceValue])
        for row in table.take(np.arange(len(before[table.row_type]), len(table)))
    ]
    return [*added, *after[Edit].take(np.arange(len(before[Edit]), len(after[Edit])))]


def undoing(session: Session, rows: Sequence[Row], who: str) -> list[Row]:
    """Return the edits that reverse these. The log keeps both."""
    return [
        edit(
            session.tables[change.table].row(change.row),
            change.column,
            json.loads(change.old),
            who,
            "undo",
        )
        for change in reversed(rows)
        if isinstance(change, Edit)
    ]


def merge(sessions: Sequence[tuple[str, Session]], who: str = "") -> Session:
    """Return a new session with every row once. Ids that clash gain a number, by a logged edit."""
    first = sessions[0][1]
    merged = Session.empty(first.axis, first.axis_unit)
    for name, session in sessions:
        require_mergeable(merged, session, name)
        points, known = session[Point], merged.tables
        is_copy = (merged[Fruit].positions(points["fruit"]) >= 0) & (
            merged[Point].positions(points["id"]) < 0
        )
        if is_copy.any():
            raise InputError(
                "reimported",
                "{source} holds an imported copy of fruit that another of these sessions has.",
                source=name,
            )
        merged = merged.extended(
            *(t.take(known[n].positions(t["id"]) < 0) for n, t in session.tables.items())
        )
    # Copies of one session may have been edited apart: the latest edit of each cell holds.
    log = merged[Edit]
    merged = merged.replayed(list(log.take(np.argsort(log["time"], kind="stable"))))
    fruit = merged[Fruit].where(excluded="")
    labels = unique_labels(fruit["sample"])
    clashing = labels != fruit["sample"]
    renamed = [
        edit(one, "sample", new, who, "merged")
        for one, new in zip(fruit.take(clashing), labels[clashing], strict=True)
    ]
    sources = json.dumps({"sessions": [[name, session.id] for name, session in sessions]})
    return merged.with_rows([*renamed, Event(kind="merge", who=who, details=sources)])


def merge_notes(merged: Session) -> list[Message]:
    renamed = [json.loads(new) for new in merged[Edit].where(why="merged")["new"]]
    note = Message(
        "renamed",
        "Ids that were in more than one session have gained a number ({count}): {ids}.",
        count=len(renamed),
        ids=some(renamed, 4),
    )
    return [note] if renamed else []
