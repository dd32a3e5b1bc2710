"""Joining sessions."""

import json
from collections.abc import Sequence
from pathlib import Path

from nirapp.messages import InputError, Message, short_list
from nirapp.records.dataset import same_axis
from nirapp.records.joining import joined
from nirapp.records.labels import unique_labels
from nirapp.records.rows import Event, Fruit, Point
from nirapp.records.session import Session, edit
from nirapp.records.session_dataset import quantity_families
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab


def require_mergeable(session: Session, other: Session, source: str) -> None:
    if not same_axis(session.axis, other.axis):
        raise InputError(
            "other_session_axis",
            "{source} is on another wavelength axis than the session. Use a new session for it.",
            source=source,
        )
    if len(session[Fruit]) and len(other[Fruit]) and session.simulated != other.simulated:
        raise InputError("mixed_worlds", "Simulated and real samples cannot share a session.")
    kinds = quantity_families(session[Point]) | quantity_families(other[Point])
    if len(kinds) > 1:
        raise InputError(
            "other_session_quantity",
            "The spectra of {source} and of the session cannot be turned into each other "
            "({kinds}). "
            "State what they are, or use a new session.",
            see="--given",
            source=source,
            kinds=short_list(sorted(kinds)),
        )


def _require_no_imported_copy(merged: Session, session: Session, name: str) -> None:
    """An exported fruit keeps its identity, but comes back with other points."""
    points = session[Point]
    is_known_fruit = merged[Fruit].positions(points["fruit"]) >= 0
    if (is_known_fruit & (merged[Point].positions(points["id"]) < 0)).any():
        raise InputError(
            "reimported",
            "{source} holds an imported copy of samples that another of these sessions has.",
            source=name,
        )


def merge(sessions: Sequence[tuple[str, Session]], who: Actor) -> tuple[Session, list[Message]]:
    """Return a new session with every row once. Ids that clash gain a number, by a logged edit."""
    first = sessions[0][1]
    merged = Session.empty(first.axis, first.axis_unit)
    earlier: list[str] = []
    for name, session in sessions:
        require_mergeable(merged, session, name)
        _require_no_imported_copy(merged, session, name)
        merged = joined(merged, session, (short_list(earlier), name))
        earlier.append(name)

    fruit = merged[Fruit].where(excluded="")
    labels = unique_labels(fruit["sample"])
    clashing = labels != fruit["sample"]
    renamed = [
        edit(one, "sample", new, who.name, "merged")
        for one, new in zip(fruit.take(clashing), labels[clashing], strict=True)
    ]
    sources = json.dumps({"sessions": [[name, session.id] for name, session in sessions]})
    note = Message(
        "renamed",
        "Ids that were in more than one session have gained a number ({count}): {ids}.",
        count=len(renamed),
        ids=short_list(labels[clashing], 4),
    )
    merged = merged.with_rows([*renamed, Event(kind="merge", who=who.name, details=sources)])
    return merged, [note] if renamed else []


def read_all(lab: Lab, paths: Sequence[Path]) -> tuple[list[tuple[str, Session]], list[Message]]:
    """Return each session with its name, and what is missing from any of them."""
    sessions, notes = [], []
    for path in paths:
        session, missing = lab.read_what_there_is(path)
        sessions.append((path.name, session))
        notes += missing
    return sessions, notes


def merge_files(lab: Lab, who: Actor, paths: Sequence[Path], output: Path) -> list[Message]:
    sessions, missing = read_all(lab, paths)
    merged, notes = merge(sessions, who)
    return missing + notes + lab.create(output, merged).notes
