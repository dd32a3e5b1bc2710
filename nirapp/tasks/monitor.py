"""The control chart of predicted minus oven value, across sessions, and its alarms."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.validation.control import alarms
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.library import Entry, Library
from nirapp.records.rows import Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.records.subsets import referenced_fruit, with_fruit
from nirapp.tasks.lots import shared_error_of
from nirapp.tasks.predict import REJECTED, is_learned, predict
from nirapp.tasks.prepare import reference_values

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
    is_open: bool = False  # an alarm that nobody has dealt with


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
            label=raised[-1].label,
            rule=RULES[raised[-1].rule],
        )


def add_checks(
    library: Library, calibration: Calibration, session: Session, *, all_fruit: bool
) -> None:
    """Record the session's oven checks: of the fruit that this calibration predicted, or of all."""
    checked = referenced_fruit(session, finished=True)
    if not all_fruit:
        checked &= set(session[Result].where(calibration=calibration.id)["fruit"])
    rows = session_dataset(with_fruit(session, checked), "", calibration.boxcar)
    points: list[list[Any]] = []
    target = calibration.target
    ways = (
        f"{target.property} [{'; '.join(filter(None, (target.unit, target.method, target.basis)))}]"
    )
    if len(rows) and (name := rows.find(ways, target.property)):
        predictions = predict(calibration, rows, name)
        samples = predictions.samples
        errors = predictions.predicted - reference_values(target, samples, name)
        used = (
            ~np.isnan(errors)
            & (predictions.verdicts != REJECTED)
            & ~is_learned(calibration, samples.values)
        )
        columns = (
            samples.column("uuid"),
            samples.samples,
            samples.optional("time"),
            samples.optional("lot"),
            samples.optional(f"{name}_group"),
            errors,
        )
        points = [
            list(cells)
            for cells in zip(*(column[used].tolist() for column in columns), strict=True)
        ]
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
    points = {
        point[0]: point
        for entry in library.entries("checks", calibration.id)
        for point in entry.details["points"]
    }
    units: dict[str, list[Any]] = defaultdict(list)
    for uuid, sample, time, lot, group, error in sorted(
        points.values(), key=lambda point: point[2]
    ):
        units[f"{lot} {time[:10]}" if lot else group or uuid].append((lot or sample, time, error))
    errors = np.array([np.mean([error for *_, error in unit]) for unit in units.values()])
    sds = _expected_sd(calibration, np.array([len(unit) for unit in units.values()], dtype=float))
    rules = dict(alarms(errors / sds))
    settled = {entry.key for entry in library.entries("acknowledged", calibration.id)}
    checks = [
        Check(
            key,
            unit[0][0],
            unit[0][1],
            len(unit),
            float(errors[n]),
            float(sds[n]),
            rules.get(n, ""),
            n in rules and key not in settled,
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
