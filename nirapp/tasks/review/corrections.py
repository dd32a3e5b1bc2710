"""Correcting a session, and undoing corrections. Each needs a reason, and is logged."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nirapp.messages import InputError, Message
from nirapp.records.rows import Edit, Fruit, Member, Point, ReferenceValue, Row
from nirapp.records.session import Session, edit
from nirapp.records.targets import MOISTURE, Target
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab, Stored
from nirapp.tasks.people import require_manager

BLANK = "blank"


def determinations(session: Session, fruit: Fruit) -> list[ReferenceValue]:
    values = session[ReferenceValue].where(excluded="")
    places = values.positions(session[Member].where(fruit=fruit.id)["reference"])
    return list(values.take(places[places >= 0]))


def known_targets(session: Session) -> list[Target]:
    """Return the kinds of value that a fruit of this session can be given."""
    values = session[ReferenceValue]
    ways = zip(values["property"], values["unit"], values["method"], values["basis"], strict=True)
    return [Target(*way) for way in dict.fromkeys(ways)] or [Target(MOISTURE, "%")]


def _require_free(session: Session, fruit: Fruit, label: str) -> None:
    others = session[Fruit].where(excluded="")
    taken = {name.casefold() for name in others["sample"][others["id"] != fruit.id]}
    if not label or label.casefold() in taken:
        raise InputError(
            "label_taken", "The id '{sample}' is blank or already in this session.", sample=label
        )


def _require_possible(target: Target, value: float) -> None:
    if (target.key(), target.unit) == (MOISTURE, "%") and not 1 < value <= 100:
        raise InputError(
            "typed_moisture",
            "Enter the moisture in percent, above 1 and up to 100, not {value:g}.",
            value=value,
        )


class Corrections:
    """The corrections that one person makes to one saved session. Rows are named by their id."""

    def __init__(self, lab: Lab, who: Actor, path: Path) -> None:
        self._lab, self._actor, self._who, self._path = lab, who, who.name, path

    def _store(self, why: str, rows_for: Callable[[Session], Sequence[Row]]) -> Stored:
        require_manager(self._lab.register, self._actor)
        if not why.strip():
            raise InputError("no_reason", "Give a reason first. It is recorded with the change.")
        stored = self._lab.append(self._path, rows_for)
        return stored._replace(notes=stored.notes + self._disagreements(stored))

    def _disagreements(self, stored: Stored) -> list[Message]:
        """Say at once if the correction has set this session against a copy of it."""
        edits = [row for row in stored.rows if isinstance(row, Edit)]
        notes: list[Message] = []

        def consult(_: object) -> None:
            if lots := sessions.lots_changed_by(stored.session, edits):
                sessions.refresh(self._lab)
                notes.extend(filter(None, (sessions.disagreement(self._lab, one) for one in lots)))

        problems = self._lab.remember(consult)
        return notes + problems

    def relabel(self, fruit_id: str, sample: str, lot: str, why: str) -> Stored:
        def rows(session: Session) -> list[Row]:
            fruit = session[Fruit].row(fruit_id)
            _require_free(session, fruit, sample)
            cells = (("sample", fruit.sample, sample), ("lot", fruit.lot, lot))
            return [
                edit(fruit, name, new, self._who, why) for name, old, new in cells if new != old
            ]

        return self._store(why, rows)

    def move_to_lot(self, fruit_ids: Sequence[str], lot: str, why: str) -> Stored:
        def rows(session: Session) -> list[Row]:
            chosen = session[Fruit].take(session[Fruit].positions(fruit_ids))
            return [edit(one, "lot", lot, self._who, why) for one in chosen if one.lot != lot]

        return self._store(why, rows)

    def change_value(self, determination_id: str, value: float | None, why: str) -> Stored:
        """A value of None withdraws the determination."""

        def rows(session: Session) -> list[Row]:
            determination = session[ReferenceValue].row(determination_id)
            if value is None:
                return [edit(determination, "excluded", why, self._who, why)]
            _require_possible(determination.target(), value)
            return [edit(determination, "value", value, self._who, why)]

        return self._store(why, rows)

    def add_value(self, fruit_id: str, target: Target, value: float, why: str) -> Stored:
        """It is stored as a blank that is then edited, so that it can be undone."""
        _require_possible(target, value)
        blank = ReferenceValue(
            property=target.property,
            unit=target.unit,
            method=target.method,
            basis=target.basis,
            value=math.nan,
            operator=self._who,
            excluded=BLANK,
        )
        rows = [
            blank,
            Member(reference=blank.id, fruit=fruit_id),
            edit(blank, "value", value, self._who, why),
            edit(blank, "excluded", "", self._who, why),
        ]
        return self._store(why, lambda _: rows)

    def toggle_fruit(self, fruit_ids: Sequence[str], why: str) -> Stored:
        """Exclude the fruit, or include them again if they all are excluded."""

        def rows(session: Session) -> list[Row]:
            chosen = list(session[Fruit].take(session[Fruit].positions(fruit_ids)))
            if included := [fruit for fruit in chosen if not fruit.excluded]:
                return [edit(fruit, "excluded", why, self._who, why) for fruit in included]
            for fruit in chosen:
                _require_free(session, fruit, fruit.sample)
            return [edit(fruit, "excluded", "", self._who, why) for fruit in chosen]

        return self._store(why, rows)

    def toggle_point(self, point_id: str, why: str) -> Stored:
        def rows(session: Session) -> list[Row]:
            point = session[Point].row(point_id)
            if point.excluded:
                return [edit(point, "excluded", "", self._who, why)]
            if len(session[Point].where(fruit=point.fruit, excluded="")) < 2:
                raise InputError(
                    "last_point", "That is the sample's last point. Exclude the sample instead."
                )
            return [edit(point, "excluded", why, self._who, why)]

        return self._store(why, rows)

    def undo(self, earlier: Sequence[Row]) -> Stored:
        """Reverse the rows of an earlier change by further edits. The log keeps both."""

        def rows(session: Session) -> list[Row]:
            changes = [row for row in reversed(earlier) if isinstance(row, Edit)]
            return [
                edit(
                    session.tables[one.table].row(one.row),
                    one.column,
                    json.loads(one.old),
                    self._who,
                    "undo",
                )
                for one in changes
            ]

        return self._store("undo", rows)


def import_as_edits(before: Session, after: Session) -> list[Row]:
    """Return edits that would have done what an import did, so that `undo` can reverse it."""
    added = [
        edit(replace(row, excluded="import undone"), "excluded", "", "", "")
        for table in (after[Fruit], after[ReferenceValue])
        for row in table.take(np.arange(len(before[table.row_type]), len(table)))
    ]
    return [*added, *after[Edit].take(np.arange(len(before[Edit]), len(after[Edit])))]
