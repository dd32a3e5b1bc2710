"""Joining copies of a session that have gone separate ways. No clock decides anything here."""

import json
from dataclasses import replace

from nirapp.messages import InputError
from nirapp.records.rows import Edit, Fruit, Member, ReferenceValue, Weighing
from nirapp.records.session import Session


def _cell(session: Session, change: Edit) -> str:
    """Return the present value of the cell that an edit names, as the log would write it."""
    return json.dumps(getattr(session.tables[change.table].row(change.row), change.column))


def _is_same(one: str, other: str) -> bool:
    """The text also tells whether both are NaN, and the value whether 20 is 20.0."""
    return one == other or bool(json.loads(one) == json.loads(other))


def _sample_of(session: Session, change: Edit) -> str:
    row = session.tables[change.table].row(change.row)
    if isinstance(row, Weighing | ReferenceValue):
        reference = row.reference if isinstance(row, Weighing) else row.id
        fruit_id = session[Member].where(reference=reference)["fruit"][0]
    else:
        fruit_id = getattr(row, "fruit", row.id)
    return session[Fruit].row(fruit_id).sample


def joined(ours: Session, theirs: Session, names: tuple[str, str]) -> Session:
    """Return our session with every row that only theirs has, and with their corrections.

    A cell that one copy has changed since they parted takes that copy's value. Raises `InputError`
    if both have changed it, to different values. `names` are the two copies', for that message.
    """
    session = ours.extended(*ours.lacking(theirs))
    first_changes: dict[tuple[str, str], Edit] = {}
    for change in theirs[Edit].take(ours[Edit].positions(theirs[Edit]["id"]) < 0):
        first_changes.setdefault((change.row, change.column), change)

    to_apply = []
    for change in first_changes.values():
        at_parting, our_value, their_value = (
            change.old,
            _cell(session, change),
            _cell(theirs, change),
        )
        if _is_same(their_value, at_parting) or _is_same(their_value, our_value):
            continue
        if not _is_same(our_value, at_parting):
            raise InputError(
                "changed_in_both",
                "The {column} of {sample} was changed to '{ours}' in {one} and to '{theirs}' in "
                "{other}. Both are kept as they are. Correct one of them so that they agree.",
                column=change.column,
                sample=_sample_of(session, change),
                ours=json.loads(our_value),
                theirs=json.loads(their_value),
                one=names[0],
                other=names[1],
            )
        to_apply.append(replace(change, new=their_value))
    return session.replayed(to_apply)
