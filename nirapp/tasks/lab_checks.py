"""Lab checks: predicted minus reference value for a session's fruit, kept on the control charts."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Texts
from chemometrics.errors import DataError
from nirapp.messages import InputError, Message, Problem
from nirapp.records.calibration import Calibration
from nirapp.records.cells import blanks
from nirapp.records.dishes import dishes, moisture
from nirapp.records.history import History, Kind, OvenCheck
from nirapp.records.references import ReferenceColumn, References
from nirapp.records.rows import Edit, Fruit, Member, Point, Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import fruit_references, session_dataset
from nirapp.records.subsets import referenced_fruit, with_fruit
from nirapp.records.targets import Target
from nirapp.records.verdicts import Verdict
from nirapp.tasks import methods
from nirapp.tasks.control_chart import RECENT_CHECKS, chart, points_of, record_alarms
from nirapp.tasks.predict import is_learned, other_method, predict


def _are_moistures(one: Target, other: Target) -> bool:
    return one.may_be_moisture() and other.may_be_moisture()


def _lab_values(wanted: Target, references: References) -> tuple[ReferenceColumn, Texts] | None:
    """Return each fruit's value, by the calibration's own method if it has one by that.

    With each comes its procedure, if that is worded otherwise.
    """
    own = sorted(filter(wanted.is_comparable, references), key=lambda t: not wanted.is_same_way(t))
    targets = [*own, *filter(wanted.differs_only_in_procedure, references)]
    if not targets:
        for target in references:
            if target.key() == wanted.key() or _are_moistures(target, wanted):
                raise other_method(wanted, target)
        return None
    column = references[targets[0]]
    procedures = blanks(len(column.values))
    for target in reversed(targets):
        procedures[references[target].is_known] = "" if target in own else target.procedure()
    for target in targets[1:]:
        column = column.filled_from(references[target])
    return column, procedures


def oven_checks(
    calibration: Calibration, session: Session, ids: Collection[str]
) -> list[OvenCheck]:
    """Return the checks among these fruit, but for those rejected or learned from.

    Raises `InputError` if all their values are in another unit, or on another basis.
    """
    checked = referenced_fruit(session, finished=True).intersection(ids)
    rows = session_dataset(with_fruit(session, checked), "", calibration.boxcar)
    if not (len(rows) and _lab_values(calibration.target, rows.references)):
        return []
    predictions = predict(calibration, rows)
    samples, info = predictions.samples, predictions.samples.info
    found = _lab_values(calibration.target, samples.references)
    assert found
    reference, procedures = found
    errors = predictions.predicted - reference.values
    used = ~np.isnan(errors) & (predictions.verdicts != Verdict.REJECTED)
    used &= ~is_learned(calibration, samples.values)
    return [
        OvenCheck(
            fruit=info.uuid[row],
            revision=0,
            sample=samples.samples[row],
            time=info.time[row],
            lot=info.lot[row],
            shared=reference.shared[row],
            error=float(errors[row]),
            procedure=procedures[row],
        )
        for row in np.flatnonzero(used)
    ]


def comparable_checks(
    calibration: Calibration, session: Session, ids: Collection[str]
) -> list[OvenCheck]:
    """Like `oven_checks`, but values on another scale are simply no checks."""
    try:
        return oven_checks(calibration, session, ids)
    except InputError as problem:
        if problem.code != "other_method":
            raise
        return []


class LabValues(NamedTuple):
    """What the lab has found for a lot's fruit, by their ids."""

    final: dict[str, float]
    at_least: dict[str, float]  # of those still in the oven, which can only lose more water

    def mean_with(self, results: Sequence[Result]) -> float:
        """Return the lot's mean with these in place of readings, rejected ones included."""
        values = []
        for one in results:
            reading = -math.inf if one.verdict == Verdict.REJECTED else one.predicted
            so_far = max(reading, self.at_least.get(one.fruit, -math.inf))
            values.append(self.final.get(one.fruit, so_far))
        return float(np.mean([value for value in values if math.isfinite(value)]))

    def are_already_wetter(self, results: Sequence[Result]) -> bool:
        """Return whether the dishes that are still drying have lost more than was read."""
        drying = [
            one for one in results if one.fruit in self.at_least and one.verdict != Verdict.REJECTED
        ]
        return sum(self.at_least[one.fruit] - one.upper for one in drying) > 0


def lab_values(history: History, target: Target, lot: Session | None) -> LabValues:
    """Values count, on the target's basis, unless they are said to be by another method."""
    found = LabValues({}, {})
    if not (lot and len(lot[Member])):
        return found
    answers = methods.answers(history, target)

    def counts(other: Target) -> bool:
        may_be_same = target.differs_only_in_procedure(other) or _are_moistures(target, other)
        return target.is_comparable(other) or (may_be_same and answers.get(other.procedure(), True))

    references = fruit_references(lot)
    for other in sorted(filter(counts, references), key=target.is_comparable):  # its own come last
        column = references[other]
        ids, values = lot[Fruit]["id"][column.is_known], column.values[column.is_known]
        for fruit, value in zip(ids.tolist(), values.tolist(), strict=True):
            found.final[fruit] = target.converted(value, other)
    for dish in dishes(lot, Path()):
        if (dry := dish.grams("dry")) and counts(dish.reference.target()):
            so_far = moisture(dish.grams("dish")[0], dish.grams("wet")[0], dry[-1])
            for fruit in lot[Member].where(reference=dish.reference.id)["fruit"]:
                found.at_least[fruit] = target.converted(so_far, dish.reference.target())
    return found


def contradiction(history: History, calibration: Calibration, lot: Session) -> Message | None:
    """Return a hold if a lot's own lab checks are past the action limit, and not on the chart.

    They are on it, and so raise an alarm, unless it was measured with another calibration or none.
    """
    ids = referenced_fruit(lot, finished=True)
    if ids:
        ids -= {check.fruit for check in history.oven_checks(calibration.model_id)}
    checks = comparable_checks(calibration, lot, ids) if ids else []
    answers = methods.answers(history, calibration.target) if checks else {}
    checks = [check for check in checks if answers.get(check.procedure, True)]
    if not any(point.rule == "action" for point in points_of(calibration, checks)):
        return None
    return Message(
        "contradicted",
        "The lot's own lab values are far from what the calibration '{name}' reads. Add the lot's "
        "sessions to its control chart, under Maintain ▸ Monitor, and deal with the alarm there.",
        see="nirapp monitor",
        name=calibration.name,
    )


def _revisions(session: Session) -> Counter[str]:
    """Count the rows that have borne on each fruit with a reference value. Rows are only added."""
    edits, points = session[Edit], session[Point]
    changes = Counter(edits["row"][edits["column"] != "sample"].tolist())  # merging renames
    revisions: Counter[str] = Counter()
    for fruit, reference in zip(
        session[Member]["fruit"], session[Member]["reference"], strict=True
    ):
        revisions[fruit] += 1 + changes[reference]
    for fruit in revisions:
        revisions[fruit] += changes[fruit]
    for point in points.positions(changes):
        if point >= 0 and points["fruit"][point] in revisions:
            revisions[points["fruit"][point]] += changes[points["id"][point]]
    return revisions


def _is_same(check: OvenCheck, earlier: OvenCheck | None) -> bool:
    """The last bits of a prediction depend on what else was in its batch."""
    if earlier is None or check.error is None or earlier.error is None:
        return check == earlier
    is_near = math.isclose(check.error, earlier.error, rel_tol=1e-9, abs_tol=1e-12)
    return is_near and check._replace(error=earlier.error) == earlier


def update_chart(
    history: History, calibration: Calibration, session: Session, ids: Collection[str]
) -> None:
    """Bring these fruit, and any of the session's that are on the chart, up to date on it."""
    known = {check.fruit: check for check in history.oven_checks(calibration.model_id)}
    revisions = {
        fruit: revision
        for fruit, revision in _revisions(session).items()
        if (revision >= known[fruit].revision if fruit in known else fruit in ids)
    }
    current = {
        fruit: known[fruit]._replace(revision=revision, error=None)
        for fruit, revision in revisions.items()
        if fruit in known and revision > known[fruit].revision
    }
    try:
        for check in oven_checks(calibration, session, revisions):
            current[check.fruit] = check._replace(revision=revisions[check.fruit])
    finally:  # a withdrawn value leaves the chart even if what remains cannot be charted
        changed = [one for fruit, one in current.items() if not _is_same(one, known.get(fruit))]
        if changed:
            record_alarms(history, calibration)
            history.record_oven_checks(calibration.model_id, changed)
            record_alarms(history, calibration)


def _charted_fruit(history: History, session: Session) -> dict[str, set[str]]:
    """Return the calibrations whose charts the session bears on, each with the fruit that do."""
    referenced, results = set(session[Member]["fruit"]), session[Result]
    charted: dict[str, set[str]] = defaultdict(set)
    for calibration_id, fruit in zip(results["calibration"], results["fruit"], strict=True):
        if fruit in referenced:
            charted[calibration_id].add(fruit)
    for entry in history.entries(Kind.CHARTED):
        if entry.key == session.id:
            charted[entry.subject].update(session[Fruit]["id"])
    for calibration_id in history.calibrations_checked_by(referenced):
        charted.setdefault(calibration_id, set())
    return charted


def _not_charted(cause: Message) -> Message:
    return Message(
        "not_charted",
        "The reference values are stored, but not on the control chart. {cause}",
        cause=cause,
    )


def update_charts(history: History, session: Session) -> list[Message]:
    """Bring every chart up to date with the session. Returns their alarms, and any failure."""
    if not len(session[Member]):
        return []
    try:
        charted = _charted_fruit(history, session)
    except Problem as problem:
        return [_not_charted(problem)]
    notes: list[Message] = []
    for calibration_id, ids in charted.items():
        try:
            calibration = history.stated_version(history.calibration(calibration_id))
            update_chart(history, calibration, session, ids)
            notes += chart(history, calibration, RECENT_CHECKS).messages
        except (Problem, DataError) as problem:
            notes.append(_not_charted(Message(problem.code, problem.template, **problem.values)))
    return list({str(note): note for note in notes}.values())
