"""The control chart of predicted minus oven value, across sessions, and its alarms."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.validation.control import alarms
from nirapp.messages import InputError, Message, some
from nirapp.records.calibration import Calibration
from nirapp.records.history import Entry, Library
from nirapp.records.rows import Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.records.subsets import referenced_fruit, with_fruit
from nirapp.tasks.lots.decision import shared_error_of
from nirapp.tasks.predict import REJECTED, is_learned, predict
from nirapp.tasks.targets import reference_values

RULES = {
    message.code: message
    for message in (
        Message("action", "an oven check is past the action limit"),
        Message("warning", "two of three oven checks in a row are past the warning limit"),
        Message("run", "nine oven checks in a row are on one side"),
    )
}


@dataclass(frozen=True)
class Check:
    """A point of the chart: one fruit, or the mean of a lot's."""

    key: str
    label: str
    time: str
    count: int
    error: float
    sd: float  # expected of that error
    rule: str = ""
    note: str = ""  # what was done about its alarm

    @property
    def is_open(self) -> bool:
        return bool(self.rule and not self.note)


@dataclass(frozen=True)
class Chart:
    calibration: Calibration
    checks: list[Check]
    changes: list[Entry]

    @property
    def alarm(self) -> Message | None:
        raised = [check for check in self.checks if check.is_open]
        if not raised:
            return None
        return Message(
            "alarm",
            "Calibration alarm at {label}: {rule}. Results may be wrong. Validate or adjust the "
            "calibration, then acknowledge the alarm.",
            label=some((check.label for check in raised), 4),
            rule=RULES[raised[-1].rule],
        )


class OvenCheck(NamedTuple):
    """One fruit's prediction against its reference value. The history stores these as lists."""

    fruit: str
    sample: str
    time: str
    lot: str
    group: str
    error: float


def oven_checks(calibration: Calibration, session: Session, ids: set[str]) -> list[OvenCheck]:
    """Leave out the fruit that are rejected, or that the calibration learned from."""
    rows = session_dataset(with_fruit(session, ids), "", calibration.boxcar)
    target = calibration.target
    way = "; ".join(filter(None, (target.unit, target.method, target.basis)))
    name = rows.find(f"{target.property} [{way}]", target.property)
    if not (len(rows) and name):
        return []
    predictions = predict(calibration, rows, name)
    samples = predictions.samples
    errors = predictions.predicted - reference_values(target, samples, name)
    used = ~np.isnan(errors) & (predictions.verdicts != REJECTED)
    used &= ~is_learned(calibration, samples.values)
    facts = map(samples.optional, ("time", "lot", f"{name}_group"))
    columns = [
        column[used].tolist()
        for column in (samples.column("uuid"), samples.samples, *facts, errors)
    ]
    return [OvenCheck(*cells) for cells in zip(*columns, strict=True)]


def add_checks(
    library: Library, calibration: Calibration, session: Session, *, all_fruit: bool
) -> None:
    """Record the session's oven checks: of the fruit that this calibration predicted, or of all."""
    checked = referenced_fruit(session, finished=True)
    if not all_fruit:
        checked &= set(session[Result].where(calibration=calibration.id)["fruit"])
    points = oven_checks(calibration, session, checked)
    library.add(calibration)
    library.record("checks", calibration.id, {"points": points}, key=session.id)


def watch(library: Library, session: Session) -> None:
    """Call when a session's reference values have changed."""
    for calibration_id in set(session[Result]["calibration"]):
        if (path := library.path_of(calibration_id)).exists():
            # An oven value by another method, say, is no check of this calibration.
            with contextlib.suppress(InputError):
                add_checks(library, Calibration.load(path), session, all_fruit=False)


def _expected_sd(calibration: Calibration, counts: Floats) -> Floats:
    """One fruit errs by the SEP. In a lot's mean, only the part not shared shrinks."""
    shared = shared_error_of(calibration)
    sep = float(calibration.samples.residuals.std(ddof=1))
    common = min(shared.sd, sep)
    return np.sqrt(common**2 + (sep**2 - common**2) / counts)


def chart(library: Library, calibration: Calibration) -> Chart:
    # Keyed by fruit, since a merged session repeats those of its sources.
    stored = (entry.details["points"] for entry in library.entries("checks", calibration.id))
    points = {cells[0]: OvenCheck(*cells) for some in stored for cells in some}
    units: dict[str, list[OvenCheck]] = defaultdict(list)
    for one in sorted(points.values(), key=lambda one: one.time):
        units[f"{one.lot} {one.time[:10]}" if one.lot else one.group or one.fruit].append(one)
    errors = np.array([np.mean([one.error for one in unit]) for unit in units.values()])
    sds = _expected_sd(calibration, np.array([len(unit) for unit in units.values()], dtype=float))
    rules = dict(alarms(errors / sds))
    notes = {e.key: e.details["note"] for e in library.entries("acknowledged", calibration.id)}
    checks = [
        Check(
            key=key,
            label=unit[0].lot or unit[0].sample,
            time=unit[0].time,
            count=len(unit),
            error=float(errors[n]),
            sd=float(sds[n]),
            rule=rules.get(n, ""),
            note=notes.get(key, ""),
        )
        for n, (key, unit) in enumerate(units.items())
    ]
    changes = [entry for entry in library.entries("change") if entry.time >= calibration.created]
    return Chart(calibration, checks, changes)


def acknowledge(library: Library, found: Chart, who: str, note: str) -> None:
    if not note.strip():
        raise InputError("no_note", "Say what was done about the alarm.")
    for check in found.checks:
        if check.is_open:
            library.record(
                "acknowledged", found.calibration.id, {"who": who, "note": note}, check.key
            )


def mark_change(library: Library, part: str, who: str, serial: str = "") -> None:
    library.record("change", serial, {"part": part, "who": who})
