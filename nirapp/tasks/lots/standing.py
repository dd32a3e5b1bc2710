"""How a lot stands: all its fruit, wherever they were measured, against every property."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from nirapp.messages import InputError, Message, Problem
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import same_axis
from nirapp.records.history import Kind
from nirapp.records.labels import name_key
from nirapp.records.rows import Fruit, Member, Point, ReferenceValue, Result, Weighing
from nirapp.records.session import Session
from nirapp.records.subsets import in_lot, with_fruit
from nirapp.tasks import sessions
from nirapp.tasks.control_chart import RECENT_CHECKS, chart
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import LabValues, contradiction
from nirapp.tasks.lots.decision import (
    CONTRADICTED,
    FAIL,
    HELD,
    MORE,
    NO_BASIS,
    PASS,
    TOO_CLOSE,
    UNJUDGED,
    WITHHELD,
    Judgement,
    judge,
)
from nirapp.tasks.lots.products import Criterion

STILL_DRYING = Message(
    "still_drying",
    "Fruit of this lot have already lost more water in the oven than their readings allow. Finish "
    "drying them first.",
)
_LAB_ROWS = (ReferenceValue, Member, Weighing)
_WORST_FIRST = (FAIL, CONTRADICTED, NO_BASIS, WITHHELD, MORE, TOO_CLOSE, HELD, PASS, UNJUDGED)


class Standing(NamedTuple):
    criteria: Sequence[Criterion]
    judgements: Sequence[Judgement]  # one for each
    holds: Sequence[Message]
    wanted: int  # fruit, before it can pass

    @property
    def decision(self) -> Message:
        """A lot passes only if every property that has limits does."""
        return min((one.decision for one in self.judgements), key=_WORST_FIRST.index)

    @property
    def count(self) -> int:  # type: ignore[override]
        return min(len(one.values) for one in self.judgements)

    @property
    def planned(self) -> int:
        return max(self.count, self.wanted)

    @property
    def may_be_closed(self) -> bool:
        return self.decision not in (MORE, HELD)

    @property
    def is_complete(self) -> bool:
        return self.may_be_closed and self.count >= self.wanted


def _despite_the_readings(
    judgement: Judgement, mean_with_lab: float, holds: Sequence[Message], wanted: int
) -> Message:
    """Return the decision on a property whose readings pass."""
    low, high = judgement.limits.bounds
    if not low <= mean_with_lab <= high:
        return CONTRADICTED
    if len(judgement.values) < wanted:
        return MORE
    return HELD if holds else PASS


def standing(
    criteria: Sequence[Criterion],
    results: Sequence[Sequence[Result]],
    from_lab: Sequence[LabValues],
    holds: Sequence[Message],
    wanted: int,
) -> Standing:
    pairs = zip(results, from_lab, strict=True)
    if any(values.at_least and values.are_already_wetter(own) for own, values in pairs):
        holds = [*holds, STILL_DRYING]
    judgements = []
    for criterion, own, values in zip(criteria, results, from_lab, strict=True):
        judgement = judge(own, *criterion)
        if judgement.decision == PASS:
            mean = values.mean_with(own) if values.final or values.at_least else judgement.mean
            judgement = replace(
                judgement, decision=_despite_the_readings(judgement, mean, holds, wanted)
            )
        judgements.append(judgement)
    return Standing(criteria, judgements, holds, wanted)


def failed_checks(lab: Lab) -> set[str]:
    """Return the instruments whose last check failed."""
    last = lab.history.last_entries(Kind.INSTRUMENT_CHECK)
    return {entry.subject for entry in last if not entry.details["passed"]}


def holds_on(
    lab: Lab, calibrations: Iterable[Calibration], instruments: Iterable[str]
) -> list[Message]:
    """Return what stands against a pass, whatever the fruit read."""
    alarms = [chart(lab.history, one, RECENT_CHECKS).alarm for one in calibrations]
    failed = [
        Message("check_failed", "The last check of the instrument {serial} failed.", serial=serial)
        for serial in sorted(failed_checks(lab).intersection(instruments))
    ]
    return [*filter(None, alarms), *failed]


def contradictions(
    lab: Lab, calibrations: Iterable[Calibration], fruit: Session | None
) -> list[Message]:
    """Return what a lot's own lab values say against a pass."""
    found = (contradiction(lab.history, one, fruit) for one in calibrations) if fruit else ()
    return list(filter(None, found))


def _parts(lab: Lab, lot: str) -> list[tuple[str, Session]]:
    """Return each of the lot's fruit from any session that has it as it now is."""
    key = name_key(lot)
    (indexed,), copies = lab.index.fruit_of([key]).values(), lab.index.copies_in(key)

    @cache
    def read(place: str) -> tuple[Session, set[str]] | Problem:
        try:
            session = lab.read(lab.home / place)
        except Problem as problem:
            return problem
        return session, set(session[Fruit]["id"])

    sources: dict[str, Session] = {}
    by_place = defaultdict(list)
    for fruit in indexed:
        problems = []
        for place in copies.get(fruit.id, ()):
            if isinstance(found := read(place), Problem):
                problems.append(found)
            elif fruit.id in found[1]:
                sources[place] = found[0]
                by_place[place].append(fruit.id)
                break
        else:
            cause = problems[0] if problems else sessions.replaced(lab, fruit.place)
            raise sessions.incomplete(lot, cause)
    return [(at, in_lot(with_fruit(sources[at], ids), lot)) for at, ids in by_place.items()]


def _imported(session: Session) -> dict[str, frozenset[bytes]]:
    """Return the spectra of each fruit that came from a file, and is not excluded."""
    fruit, points = session[Fruit].where(excluded=""), session[Point]
    found: dict[str, set[bytes]] = {id_: set() for id_ in fruit["id"][fruit["source"] != ""]}
    for id_, values in zip(points["fruit"], points["values"], strict=True) if found else ():
        if id_ in found:
            found[id_].add(values.tobytes())
    return {id_: frozenset(spectra) for id_, spectra in found.items()}


def _without_twins(part: Session, whole: Session) -> Session:
    """A file that is imported into two sessions gives its fruit new ids, but no new fruit."""
    known = set(_imported(whole).values())
    twins = {id_ for id_, spectra in _imported(part).items() if spectra in known}
    return with_fruit(part, set(part[Fruit]["id"]) - twins) if twins else part


def _with_values_of_copies(lab: Lab, whole: Session, read: Collection[str]) -> Session:
    """A fruit's lab value may have been entered on an exported copy of it."""
    ids = set(whole[Fruit]["id"])
    for place in lab.index.places_of(ids):
        if place not in read and (wanted := ids - set(whole[Member]["fruit"])):
            with contextlib.suppress(Problem):  # a copy may be moved or deleted
                copy = with_fruit(lab.read(lab.home / place), wanted)
                whole = whole.extended(
                    *(table for table in whole.lacking(copy) if table.row_type in _LAB_ROWS)
                )
    return whole


def lot_fruit(lab: Lab, lot: str) -> Session | None:
    """Return every fruit that the lab's index has under this name, once, as one session."""
    if problem := sessions.disagreement(lab, lot):
        raise problem
    whole: Session | None = None
    parts = dict(_parts(lab, lot) if name_key(lot) else ())
    for place, part in parts.items():
        if whole and not same_axis(whole.axis, part.axis):
            raise InputError(
                "lot_on_two_axes",
                "The lot {lot} has fruit on another wavelength axis in {place}, so they cannot "
                "be judged together. Give one of the two another lot name.",
                lot=lot,
                place=place,
            )
        whole = whole.extended(*whole.lacking(_without_twins(part, whole))) if whole else part
    return _with_values_of_copies(lab, whole, parts) if whole else None


def current_fruit(lab: Lab, lot: str, *, thoroughly: bool = False) -> Session | None:
    sessions.refresh(lab, thoroughly=thoroughly)
    return lot_fruit(lab, lot)
