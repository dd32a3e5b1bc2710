"""The control chart of predicted minus oven value, across sessions, and its alarms."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.validation.control import alarms
from nirapp.messages import Message, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.history import Entry, History, Kind, OvenCheck
from nirapp.records.times import seconds
from nirapp.tasks import methods

RECENT_CHECKS = 150
REPLACED = "replaced"
RULES = {
    message.code: message
    for message in (
        Message("action", "a lab check is past the action limit"),
        Message("warning", "two of three lab checks in a row are past the warning limit"),
        Message("run", "nine lab checks in a row are on one side"),
        Message(REPLACED, "it was adjusted for being off, but products still use it"),
        Message("validation", "a validation failed"),
        Message("other_method", "lab values by a differently named method disagree with it"),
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
class OtherMethod:
    """Lab checks whose procedure is not worded as the calibration's."""

    procedure: str
    error: float  # their mean
    is_same: bool | None  # None until someone has said
    alarms: tuple[Alarm, ...]  # that they would raise on the chart


@dataclass(frozen=True)
class Chart:
    calibration: Calibration
    points: list[ChartPoint]
    open_alarms: list[Alarm]
    changes: list[Entry]
    other_methods: list[OtherMethod]

    @property
    def unanswered(self) -> list[OtherMethod]:
        return [one for one in self.other_methods if one.is_same is None]

    @property
    def question(self) -> Message | None:
        """Why some lab checks are not on the chart, until someone has said whether they belong."""
        if not self.unanswered:
            return None
        return Message(
            "same_method",
            "Lab values by '{theirs}' are not on the control chart, because the calibration was "
            "built on '{ours}'. Predicted less lab value averages {errors}. Say under Maintain ▸ "
            "Monitor whether these are the same method.",
            see="nirapp monitor --same-method",
            theirs="', '".join(one.procedure for one in self.unanswered),
            errors=", ".join(f"{one.error:+.3g}" for one in self.unanswered),
            ours=self.calibration.target.procedure(),
        )

    @property
    def alarm(self) -> Message | None:
        if not self.open_alarms:
            return None
        return Message(
            "alarm",
            "Calibration alarm at {label}: {rule}. Results may be wrong. Find the cause, then "
            "acknowledge the alarm. If you adjust the calibration, revise its products to use the "
            "new version.",
            label=short_list(dict.fromkeys(alarm.label for alarm in self.open_alarms), 4),
            rule=RULES[self.open_alarms[-1].rule],
        )

    @property
    def messages(self) -> list[Message]:
        return list(filter(None, (self.alarm, self.question)))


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
    """Calibrating again, or adjusting to no effect, gives a new id to the model in alarm."""
    others = [one for one in history.entries(Kind.ALARM) if one.subject != calibration.model_id]
    twins = [one for one in others if one.details.get("model") in calibration.models]
    settled = history.entries(Kind.ACKNOWLEDGED) if twins else []
    closed = {(one.subject, one.key) for one in settled}
    return [one for one in twins if (one.subject, one.key) not in closed]


def _points(calibration: Calibration, groups: dict[str, list[OvenCheck]]) -> list[ChartPoint]:
    """Return them with the rules that they break now, and without notes."""
    errors = np.array([np.mean([one.error or 0.0 for one in group]) for group in groups.values()])
    sds = _expected_sd(calibration, np.array([len(group) for group in groups.values()], float))
    rules = dict(alarms(errors / sds))
    return [
        ChartPoint(
            key=f"{name} {errors[number]:.4g}",
            label=group[0].lot or group[0].sample,
            time=group[0].time,
            count=len(group),
            error=float(errors[number]),
            sd=float(sds[number]),
            rule=rules.get(number, ""),
        )
        for number, (name, group) in enumerate(groups.items())
    ]


def points_of(calibration: Calibration, checks: list[OvenCheck]) -> list[ChartPoint]:
    """Return what these checks would be on a chart of their own."""
    return _points(calibration, _grouped(checks))


def _other_methods(
    history: History, calibration: Calibration, checks: list[OvenCheck]
) -> list[OtherMethod]:
    by_procedure = defaultdict(list)
    for check in checks:
        if check.procedure and check.error is not None:
            by_procedure[check.procedure].append(check)
    answers = methods.answers(history, calibration.target) if by_procedure else {}
    found = []
    for procedure, own in by_procedure.items():
        points = points_of(calibration, own)
        raised = [Alarm(one.key, one.label, "other_method") for one in points if one.rule]
        error = float(np.mean([one.error or 0.0 for one in own]))
        found.append(OtherMethod(procedure, error, answers.get(procedure), tuple(raised)))
    return found


def chart(history: History, calibration: Calibration, last: int = -1) -> Chart:
    """Return the chart of all oven checks, or of the `last` so many. It has every open alarm."""
    subject = calibration.model_id
    others = _other_methods(history, calibration, checks := history.oven_checks(subject, last))
    charted = {"", *(one.procedure for one in others if one.is_same)}
    groups = _grouped([check for check in checks if check.procedure in charted])
    if len(checks) == last and len(groups) > 1:  # the first point may lack some of its fruit
        del groups[next(iter(groups))]
    notes = {one.key: one.details["note"] for one in history.entries(Kind.ACKNOWLEDGED, subject)}
    raised = {
        entry.key: Alarm(entry.key, entry.details["label"], entry.details["rule"])
        for entry in (
            *_alarms_of_twins(history, calibration),
            *history.entries(Kind.ALARM, subject),
        )
    }
    raised |= {alarm.key: alarm for one in others if one.is_same is None for alarm in one.alarms}
    points = []
    for point in _points(calibration, groups):
        if point.rule:
            raised[point.key] = Alarm(point.key, point.label, point.rule)
        rule = raised[point.key].rule if point.key in raised else ""
        points.append(replace(point, rule=rule, note=notes.get(point.key, "")))
    instruments = {"", *instruments_of(history, calibration)}
    built = datetime.fromisoformat(calibration.created)
    changes = [
        entry
        for entry in history.entries(Kind.CHANGE)
        if entry.subject in instruments and datetime.fromisoformat(entry.time) >= built
    ]
    still_open = [raised[key] for key in raised if key not in notes]
    return Chart(calibration, points, still_open, changes, others)


def _record_alarm(history: History, calibration: Calibration, alarm: Alarm) -> None:
    details = {"label": alarm.label, "rule": alarm.rule, "model": calibration.fingerprint}
    history.record(Kind.ALARM, calibration.model_id, details, alarm.key)


def record_alarms(history: History, calibration: Calibration) -> None:
    """Once recorded, an alarm outlives the point that raised it, until it is acknowledged."""
    recorded = {entry.key for entry in history.entries(Kind.ALARM, calibration.model_id)}
    for alarm in chart(history, calibration).open_alarms:
        if alarm.key not in recorded:
            _record_alarm(history, calibration, alarm)


def record_replaced(history: History, parent: Calibration, child: Calibration) -> None:
    _record_alarm(history, parent, Alarm(child.id, parent.name, REPLACED))


def record_failed_validation(
    history: History, calibration: Calibration, key: str, source: str
) -> None:
    _record_alarm(history, calibration, Alarm(key, source, "validation"))
