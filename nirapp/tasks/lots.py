"""Judging a lot: its mean, an interval that admits the error its fruit share, and a decision."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.validation.lots import SharedError, mean_half_width, shared_error
from nirapp.messages import InputError, Message, some
from nirapp.records.calibration import CALIBRATION, Calibration
from nirapp.records.dataset import numbered
from nirapp.records.rows import Event, Fruit, Point, Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.predict import CAUTION, REJECTED, predict

MIN_FRUIT = 5
REJECTED_SHARE = 0.05  # or one fruit, whichever is more

PASS = Message("pass", "Pass")
FAIL = Message("fail", "Fail")
MORE = Message("more", "Measure more fruit")
TOO_CLOSE = Message("too_close", "Too close to call: use the oven")
WITHHELD = Message("withheld", "No pass: too many rejected fruit. Send them to the oven")
UNJUDGED = Message("unjudged", "No limits set")
RULE = Message(
    "decision_rule",
    "A lot passes when the whole 95 % interval of its mean lies within the limits, and fails when "
    "it lies wholly outside them. It needs at least {fruit} accepted fruit. Rejected readings stay "
    "out of the mean; more than one, or {share:.0%} of those measured if that is more, withholds "
    "the pass.",
    fruit=MIN_FRUIT,
    share=REJECTED_SHARE,
)


@dataclass(frozen=True)
class Limits:
    low: float | None = None
    high: float | None = None

    def __bool__(self) -> bool:
        return self.low is not None or self.high is not None

    def __post_init__(self) -> None:
        low, high = self.bounds
        if not low < high:
            raise InputError("bad_limits", "The lower limit must be below the upper limit.")

    @property
    def bounds(self) -> tuple[float, float]:
        low = -math.inf if self.low is None else self.low
        return low, math.inf if self.high is None else self.high


@dataclass(frozen=True)
class Judgement:
    values: Floats  # of the accepted fruit
    cautions: int
    rejected: int
    mean: float
    half_width: float
    shared: SharedError
    limits: Limits
    decision: Message

    @property
    def share_over(self) -> float | None:
        if self.limits.high is None or not self.values.size:
            return None
        return float(np.mean(self.values > self.limits.high))

    @property
    def interval_note(self) -> Message:
        if self.shared.is_known:
            return Message(
                "shared_known",
                "The interval includes the error that a lot's fruit share (SD {sd:.2g}), "
                "which more fruit do not reduce.",
                sd=self.shared.sd,
            )
        return Message(
            "shared_unknown",
            "The error that a lot's fruit share is unknown, as the calibration had too few lots. "
            "The interval allows its whole error (SD {sd:.2g}) for it.",
            sd=self.shared.sd,
        )


def shared_error_of(calibration: Calibration) -> SharedError:
    samples = calibration.samples
    own = samples.role == CALIBRATION
    lots = numbered(samples.lot[own].tolist())
    return shared_error((samples.cross_validated - samples.reference)[own], lots)


def judge(results: Sequence[Result], shared: SharedError, limits: Limits) -> Judgement:
    values = np.array([result.predicted for result in results if result.verdict != REJECTED])
    rejected, (low, high) = len(results) - len(values), limits.bounds
    mean = float(values.mean()) if values.size else math.nan
    half_width = mean_half_width(values, shared)
    if not limits:
        decision = UNJUDGED
    elif len(values) >= MIN_FRUIT and (mean - half_width > high or mean + half_width < low):
        decision = FAIL
    elif rejected > max(1, REJECTED_SHARE * len(results)):
        decision = WITHHELD  # rejected fruit are often the wettest
    elif len(values) < MIN_FRUIT:
        decision = MORE
    elif low <= mean - half_width and mean + half_width <= high:
        decision = PASS
    else:
        sampling_is_spent = values.std(ddof=1) / math.sqrt(len(values)) < shared.sd / 2
        decision = TOO_CLOSE if sampling_is_spent else MORE
    cautions = sum(result.verdict == CAUTION for result in results)
    return Judgement(values, cautions, rejected, mean, half_width, shared, limits, decision)


def in_lot(session: Session, lot: str) -> Session:
    """Return the session with only this lot's fruit and points."""
    wanted = np.array([name.casefold() == lot.casefold() for name in session[Fruit]["lot"]], bool)
    fruit, points = session[Fruit].take(wanted), session[Point]
    points = points.take(fruit.positions(points["fruit"]) >= 0)
    return session.with_tables(fruit, points)


def lot_results(session: Session, lot: str, calibration: Calibration) -> list[Result]:
    """Every fruit is predicted by this calibration, whichever was in use at the time."""
    dataset = session_dataset(in_lot(session, lot), lot, calibration.boxcar)
    if not len(dataset):
        return []
    predictions = predict(calibration, dataset)
    return [
        predictions.result(row, id_) for row, id_ in enumerate(predictions.samples.column("uuid"))
    ]


@dataclass(frozen=True)
class Certificate:
    number: str
    issued: str
    operator: str
    lot: str
    calibration: Calibration
    fruit: Session  # the lot's, excluded ones too
    results: list[Result]
    judgement: Judgement

    def as_event(self) -> Event:
        judgement = self.judgement
        details = {
            "number": self.number,
            "lot": self.lot,
            "calibration": self.calibration.id,
            "checksum": self.calibration.checksum,
            "limits": [judgement.limits.low, judgement.limits.high],
            "fruit": len(self.results),
            "mean": judgement.mean,
            "half_width": judgement.half_width,
            "decision": judgement.decision.code,
        }
        return Event(kind="certificate", who=self.operator, details=json.dumps(details))


def certify(
    session: Session, lot: str, calibration: Calibration, limits: Limits, operator: str = ""
) -> Certificate:
    """Store `as_event()` in the session on issuing it, so that the number is not used again."""
    results = lot_results(session, lot, calibration)
    if not results:
        raise InputError(
            "empty_lot",
            "The session has no fruit in the lot '{lot}'. Its lots: {lots}.",
            lot=lot,
            lots=some(filter(None, dict.fromkeys(session[Fruit]["lot"]))),
        )
    fruit = in_lot(session, lot)
    serial = len(session[Event].where(kind="certificate")) + 1
    return Certificate(
        number=f"{session.id[:8].upper()}-{serial:03}",
        issued=date.today().isoformat(),
        operator=operator or ", ".join(filter(None, dict.fromkeys(fruit[Fruit]["operator"]))),
        lot=lot,
        calibration=calibration,
        fruit=fruit,
        results=results,
        judgement=judge(results, shared_error_of(calibration), limits),
    )
