"""A fruit as one session has it, and whether the copies of a session still tell one story."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nirapp.records.labels import name_key
from nirapp.records.rows import Edit, Fruit, Point
from nirapp.records.session import Session


class Form(NamedTuple):
    """The register stores these in this order."""

    id: str
    lot: str
    time: str
    is_included: bool
    simulated: bool
    is_measured: bool  # or else imported, perhaps from an export of the measured one
    state: str  # all that a correction can change of its part in a lot
    edits: str  # the ids of the corrections that led there, with spaces between

    def has_seen(self, other: "Form") -> bool:
        return set(other.edits.split()) <= set(self.edits.split())

    def accounts_for(self, other: "Form") -> bool:
        """Whether the other says the same, or is merely an earlier form or an export of this."""
        is_later = self.edits != other.edits or self.is_measured > other.is_measured
        return self.state == other.state or (is_later and self.has_seen(other))


class Copy(NamedTuple):
    place: str
    is_gone: bool  # the session once had this form, and was then replaced by hand
    form: Form


def forms_in(session: Session) -> list[Form]:
    fruit, points, edits = session[Fruit], session[Point], session[Edit]
    edits = edits.take(edits["column"] != "sample")  # merging renames
    owners = dict(zip(points["id"], points["fruit"], strict=True)) if len(edits) else {}
    changes, left_out = defaultdict(list), defaultdict(list)
    for edit_id, row in zip(edits["id"], edits["row"], strict=True):
        changes[owners.get(row, row)].append(edit_id)
    is_out = points["excluded"] != ""
    for point_id, owner in zip(points["id"][is_out], points["fruit"][is_out], strict=True):
        left_out[owner].append(point_id)
    measured = set(points["fruit"][points["white"] != ""].tolist())
    keys = {lot: json.dumps(name_key(lot)) for lot in set(fruit["lot"])}
    columns = (fruit[name].tolist() for name in ("id", "lot", "time", "excluded", "simulated"))
    return [
        Form(
            id_,
            lot.strip(),
            time,
            not excluded,
            simulated,
            id_ in measured,
            " ".join([keys[lot], *(["excluded"] if excluded else sorted(left_out.get(id_, ())))]),
            " ".join(sorted(changes.get(id_, ()))),
        )
        for id_, lot, time, excluded, simulated in zip(*columns, strict=True)
    ]


def lost(known: Sequence[Form], present: Sequence[Form]) -> list[Form]:
    """Return the fruit, and the corrected forms of fruit, that a session had and has no more."""
    by_id = {form.id: form for form in present}
    return [
        form
        for form in known
        if not ((now := by_id.get(form.id)) and (now.state == form.state or now.has_seen(form)))
    ]


def parted(copies: Sequence[Copy], exists: Callable[[str], bool]) -> tuple[str, str] | None:
    """Return two places that disagree on one fruit, whose copies are in the order of listing.

    Only the original may be ahead of the others. A correction in a copy may have been a trial.
    """
    original = min(copies, key=lambda one: (not one.form.is_measured, copies.index(one)))
    ahead = [one for one in copies if not original.form.accounts_for(one.form)]
    if not ahead:
        return None
    there = [one for one in copies if not one.is_gone and exists(one.place)]
    if original not in there and len({one.form.state for one in there}) == 1:
        # It was moved, and corrected where it now is.
        heir = max(there, key=lambda one: len(one.form.edits))
        if all(heir.form.accounts_for(one.form) for one in copies):
            return None
    return original.place, ahead[0].place
