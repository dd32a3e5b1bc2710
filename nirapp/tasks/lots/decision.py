"""Judging a lot: its mean, an interval that admits the error its fruit share, and a decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.uncertainty import NORMAL_975
from chemometrics.validation.lots import SharedError, mean_half_width
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.rows import Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import session_dataset
from nirapp.records.subsets import in_lot
from nirapp.records.verdicts import Reason, Verdict
from nirapp.tasks.predict import predict

MIN_FRUIT = 5
MAX_LIMIT_REACH = 5  # widths of the calibrated range, beyond either end
REJECTED_SHARE = 0.05  # or one fruit, whichever is more

PASS = Message("pass", "Pass")
FAIL = Message("fail", "Fail")
MORE = Message("more", "Measure more samples")
TOO_CLOSE = Message("too_close", "Too close to call: use the reference method")
WITHHELD = Message("withheld", "No pass: too many rejected samples. Use the reference method")
NO_BASIS = Message(
    "no_basis", "No pass: the calibration predicts nothing. Use the reference method"
)
CONTRADICTED = Message("contradicted", "No pass: its own lab values put it outside the limits")
UNJUDGED = Message("unjudged", "No limits set")
HELD = Message("held", "Held: an alarm or a failed check is open")
DECISIONS = {
    one.code: one
    for one in (PASS, FAIL, MORE, TOO_CLOSE, WITHHELD, NO_BASIS, CONTRADICTED, HELD, UNJUDGED)
}
RULE = Message(
    "decision_rule",
    "A lot passes when the whole 95 % interval of its mean lies within the limits, and fails when "
    "it lies wholly outside them. It needs at least {fruit} accepted samples, and as many as its "
    "product asks for. Rejected readings stay out of the mean; more than one, or {share:.0%} of "
    "those measured if that is more, withholds the pass.",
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


def require_plausible(limits: Limits, calibration: Calibration) -> None:
    """Raise `InputError` for a limit far outside the calibrated range, such as 280 for 28.0.

    Or 0.28 for it: so low a lower limit would pass every lot.
    """
    predictor = calibration.predictor
    reach = MAX_LIMIT_REACH * (predictor.high - predictor.low)
    for limit in filter(None, (limits.low, limits.high)):
        is_small = 0 < limit < min(1, predictor.low / 2)
        if is_small and (100 * limit <= predictor.high + reach or limit < predictor.low / 10):
            raise InputError(
                "fraction_limit",
                "The limit {limit:g} looks like a fraction, but the calibrated range is {low:.4g} "
                "to {high:.4g}. For {percent:g} %, enter {percent:g}.",
                limit=limit,
                low=predictor.low,
                high=predictor.high,
                percent=100 * limit,
            )
        if not predictor.low - reach <= limit <= predictor.high + reach:
            raise InputError(
                "far_limit",
                "The limit {limit:g} is far outside the calibrated range, {low:.4g} to {high:.4g}. "
                "Correct it, or leave it blank.",
                limit=limit,
                low=predictor.low,
                high=predictor.high,
            )


def doubtful_limits(limits: Limits, calibration: Calibration) -> list[Message]:
    """Return a note of each limit, such as 82 for 28, that no accepted reading comes near."""
    low, high = calibration.predictor.low, calibration.predictor.high
    return [
        Message(
            "doubtful_limit",
            "The limit {limit:g} of {name} is far from the calibrated range, {low:.4g} to "
            "{high:.4g}. Check that it is typed correctly.",
            limit=limit,
            name=calibration.target.property,
            low=low,
            high=high,
        )
        for limit in filter(None, (limits.low, limits.high))
        if not 2 * low - high <= limit <= 2 * high - low
    ]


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
    def may_be_released(self) -> bool:
        """Whether nothing stands against the lot: it passed, or there are no limits."""
        return self.decision in (PASS, UNJUDGED)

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
                "The interval includes the error that a lot's samples share (SD {sd:.2g}), "
                "which more samples do not reduce.",
                sd=self.shared.sd,
            )
        return Message(
            "shared_unknown",
            "The error that a lot's samples share is unknown, as the calibration had too few "
            "lots. The interval allows its whole error (SD {sd:.2g}) for it.",
            sd=self.shared.sd,
        )


def first_rule(results: Sequence[Result], calibration: Calibration, limits: Limits) -> Judgement:
    return _decided(results, calibration.shared_error, limits)


def second_rule(results: Sequence[Result], calibration: Calibration, limits: Limits) -> Judgement:
    """A fruit counts once, unfamiliar fruit widen the interval, and guesses pass nothing."""
    counted = [result for result in results if result.reason != Reason.SAME_FRUIT]
    shared = calibration.shared_error
    widths = [(one.upper - one.lower) / 2 for one in counted if one.verdict != Verdict.REJECTED]
    if widths and calibration.predictor.uncertainty:
        # What makes a lot's fruit unfamiliar is likely to be common to them.
        beyond = max(np.mean(np.square(widths)) - calibration.predictor.half_width**2, 0)
        shared = replace(shared, sd=math.sqrt(shared.sd**2 + beyond / NORMAL_975**2))
    judgement = _decided(counted, shared, limits)
    if limits and calibration.facts.predicts_nothing:
        return replace(judgement, decision=NO_BASIS)
    return judgement


def _decided(results: Sequence[Result], shared: SharedError, limits: Limits) -> Judgement:
    values = np.array(
        [result.predicted for result in results if result.verdict != Verdict.REJECTED]
    )
    rejected = len(results) - len(values)
    low, high = limits.bounds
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
    cautions = sum(result.verdict == Verdict.CAUTION for result in results)
    return Judgement(values, cautions, rejected, mean, half_width, shared, limits, decision)


# A rule never changes once certificates were issued by it: their dispute files are verified by it.
RULES = {1: first_rule, 2: second_rule}
CURRENT_RULE = 2


def judge(
    results: Sequence[Result], calibration: Calibration, limits: Limits, rule: int | None = None
) -> Judgement:
    return RULES[rule or CURRENT_RULE](results, calibration, limits)


def lot_results(session: Session, lot: str, calibration: Calibration) -> list[Result]:
    """Every fruit is predicted by this calibration, whichever was in use at the time."""
    dataset = session_dataset(in_lot(session, lot), lot, calibration.boxcar)
    if not len(dataset):
        return []
    predictions = predict(calibration, dataset)
    return [predictions.result(row, id_) for row, id_ in enumerate(predictions.samples.info.uuid)]
