"""The control chart of predicted minus oven value, across sessions, and its alarms."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import reduce

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.errors import DataError
from chemometrics.validation.control import alarms
from nirapp.messages import Message, Problem, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.history import Entry, History, Kind, OvenCheck
from nirapp.records.references import ReferenceColumn, References
from nirapp.records.rows import Edit, Fruit, Member, Point, Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.records.subsets import referenced_fruit, with_fruit
from nirapp.records.targets import Target
from nirapp.records.times import seconds
from nirapp.records.verdicts import Verdict
from nirapp.tasks.predict import is_learned, other_method, predict

RECENT_CHECKS = 150
RULES = {
    message.code: message
    for message in (
        Message("action", "a lab check is past the action limit"),
        Message("warning", "two of three lab checks in a row are past the warning limit"),
        Message("run", "nine lab checks in a row are on one side"),
    )
}


@dataclass(frozen=True)
class ChartPoint:
    """One fruit, or the mean of a lot's fruit of one day."""

    key: str  # changes with its error, so that an acknowledgement covers only what was seen
    label: str
    time: datetime | None
    count: int
    error: float
    sd: float  # expected of that error
    rule: str = ""  # of the alarm that it raised
    note: str = ""  # what was done about that alarm

    @property
    def is_open(self) -> bool:
        return bool(self.rule and not self.note)


@dataclass(frozen=True)
class Alarm:
    key: str  # of the point that raised it, which may have changed or gone since
    label: str
    rule: str


@dataclass(frozen=True)
class Chart:
    calibration: Calibration
    points: list[ChartPoint]
    open_alarms: list[Alarm]
    changes: list[Entry]

    @property
    def alarm(self) -> Message | None:
        if not self.open_alarms:
            return None
        return Message(
            "alarm",
            "Calibration alarm at {label}: {rule}. Results may be wrong. Validate or adjust the "
            "calibration, then acknowledge the alarm.",
            label=short_list(dict.fromkeys(alarm.label for alarm in self.open_alarms), 4),
            rule=RULES[self.open_alarms[-1].rule],
        )


def _expected_sd(calibration: Calibration, counts: Floats) -> Floats:
    """One fruit errs by the SEP. In a lot's mean, only the part not shared shrinks."""
    sep, _ = calibration.secv
    common = min(calibration.shared_error.sd, sep)
    return np.sqrt(common**2 + (sep**2 - common**2) / counts)


def _grouped(checks: list[OvenCheck]) -> dict[str, list[OvenCheck]]:
    """Return the checks of each point, in order of time."""
    points: dict[str, list[OvenCheck]] = defaultdict(list)
    for check in sorted(checks, key=lambda check: seconds(check.time)):
        day = check.time.date().isoformat() if check.time else ""
        if check.error is not None:
            points[f"{check.lot} {day}" if check.lot else check.shared or check.fruit].append(check)
    return points


def instruments_of(history: History, calibration: Calibration) -> list[str]:
    """Return the serial numbers of those that it was built or has been used on."""
    built_on = filter(None, calibration.inputs.instrument.split(", "))
    used_on = (entry.key for entry in history.entries(Kind.USE, calibration.model_id))
    return list(dict.fromkeys([*built_on, *used_on]))


def _alarms_of_twins(history: History, calibration: Calibration) -> list[Entry]:
    """Calibrating again from the same data gives a new id, but the model that is in alarm."""
    others = [one for one in history.entries(Kind.ALARM) if one.subject != calibration.model_id]
    twins = [one for one in others if one.details.get("model") == calibration.fingerprint]
    settled = history.entries(Kind.ACKNOWLEDGED) if twins else []
    closed = {(one.subject, one.key) for one in settled}
    return [one for one in twins if (one.subject, one.key) not in closed]


def chart(history: History, calibration: Calibration, last: int = -1) -> Chart:
    """Return the chart of all oven checks, or of the `last` so many. It has every open alarm."""
    subject = calibration.model_id
    groups = _grouped(checks := history.oven_checks(subject, last))
    if len(checks) == last and len(groups) > 1:  # the first point may lack some of its fruit
        del groups[next(iter(groups))]
    errors = np.array([np.mean([one.error or 0.0 for one in group]) for group in groups.values()])
    sds = _expected_sd(calibration, np.array([len(group) for group in groups.values()], float))
    rules = dict(alarms(errors / sds))
    notes = {one.key: one.details["note"] for one in history.entries(Kind.ACKNOWLEDGED, subject)}
    raised = {
        entry.key: Alarm(entry.key, entry.details["label"], entry.details["rule"])
        for entry in (
            *_alarms_of_twins(history, calibration),
            *history.entries(Kind.ALARM, subject),
        )
    }
    points = []
    for number, (name, group) in enumerate(groups.items()):
        key, label = f"{name} {errors[number]:.4g}", group[0].lot or group[0].sample
        if number in rules:
            raised[key] = Alarm(key, label, rules[number])
        points.append(
            ChartPoint(
                key=key,
                label=label,
                time=group[0].time,
                count=len(group),
                error=float(errors[number]),
                sd=float(sds[number]),
                rule=raised[key].rule if key in raised else "",
                note=notes.get(key, ""),
            )
        )
    instruments = {"", *instruments_of(history, calibration)}
    built = datetime.fromisoformat(calibration.created)
    changes = [
        entry
        for entry in history.entries(Kind.CHANGE)
        if entry.subject in instruments and datetime.fromisoformat(entry.time) >= built
    ]
    return Chart(calibration, points, [raised[key] for key in raised if key not in notes], changes)


def _comparable_values(wanted: Target, references: References) -> ReferenceColumn | None:
    """Return each fruit's value by the calibration's own method, or else by any that may be it."""
    targets = sorted(filter(wanted.accepts, references), key=lambda t: not wanted.is_same_way(t))
    if targets:
        return reduce(ReferenceColumn.filled_from, (references[target] for target in targets))
    for target in references:
        if target.key() == wanted.key():
            raise other_method(wanted, target)
    return None


def oven_checks(
    calibration: Calibration, session: Session, ids: Collection[str]
) -> list[OvenCheck]:
    """Return the checks among these fruit, but for those rejected or learned from.

    Raises `InputError` if all their values were determined another way.
    """
    checked = referenced_fruit(session, finished=True).intersection(ids)
    rows = session_dataset(with_fruit(session, checked), "", calibration.boxcar)
    if not (len(rows) and _comparable_values(calibration.target, rows.references)):
        return []
    predictions = predict(calibration, rows)
    samples, info = predictions.samples, predictions.samples.info
    reference = _comparable_values(calibration.target, samples.references)
    assert reference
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
        )
        for row in np.flatnonzero(used)
    ]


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


def record_alarms(history: History, calibration: Calibration) -> None:
    """Once recorded, an alarm outlives the point that raised it, until it is acknowledged."""
    recorded = {entry.key for entry in history.entries(Kind.ALARM, calibration.model_id)}
    for alarm in chart(history, calibration).open_alarms:
        if alarm.key not in recorded:
            details = {"label": alarm.label, "rule": alarm.rule, "model": calibration.fingerprint}
            history.record(Kind.ALARM, calibration.model_id, details, alarm.key)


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


def _is_same(check: OvenCheck, earlier: OvenCheck | None) -> bool:
    """The last bits of a prediction depend on what else was in its batch."""
    if earlier is None or check.error is None or earlier.error is None:
        return check == earlier
    is_near = math.isclose(check.error, earlier.error, rel_tol=1e-9, abs_tol=1e-12)
    return is_near and check._replace(error=earlier.error) == earlier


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


def update_charts(history: History, session: Session) -> list[Message]:
    """Bring every chart up to date with the session. Returns why any could not be."""
    if not len(session[Member]):
        return []
    try:
        charted = _charted_fruit(history, session)
    except Problem as problem:
        return [_not_charted(problem)]
    notes = []
    for calibration_id, ids in charted.items():
        try:
            calibration = history.stated_version(history.calibration(calibration_id))
            update_chart(history, calibration, session, ids)
        except (Problem, DataError) as problem:
            notes.append(_not_charted(Message(problem.code, problem.template, **problem.values)))
    return list({str(note): note for note in notes}.values())


def _not_charted(cause: Message) -> Message:
    return Message(
        "not_charted",
        "The reference values are stored, but not on the control chart. {cause}",
        cause=cause,
    )
