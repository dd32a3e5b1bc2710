"""How far a result can be believed, and why. The values are stored in sessions."""

from enum import StrEnum

from nirapp.messages import Message


class Verdict(StrEnum):
    OK = "ok"
    CAUTION = "caution"
    REJECTED = "rejected"


class Reason(StrEnum):
    NONE = ""
    UNEVALUABLE = "unevaluable"
    UNLIKE = "unlike"
    OUTSIDE_RANGE = "outside_range"
    POINTS_DISAGREE = "points_disagree"
    OTHER_TEMPERATURE = "other_temperature"
    OTHER_VARIETY = "other_variety"
    SAME_FRUIT = "same_fruit"
    MIXED_FRUIT = "mixed_fruit"
    PREDICTS_NOTHING = "useless_calibration"


EXPLANATIONS = {
    message.code: message
    for message in (
        Message(Reason.UNEVALUABLE, "The spectrum is flat, or has missing or impossible values."),
        Message(Reason.UNLIKE, "The spectrum is not like the calibration samples."),
        Message(Reason.OUTSIDE_RANGE, "The result is outside the calibrated range."),
        Message(Reason.POINTS_DISAGREE, "The points of this sample disagree."),
        Message(Reason.OTHER_TEMPERATURE, "The calibration saw no samples at this temperature."),
        Message(Reason.OTHER_VARIETY, "The calibration saw no samples of this variety."),
        Message(Reason.SAME_FRUIT, "It reads exactly like the fruit before it."),
        Message(Reason.MIXED_FRUIT, "A point reads exactly like the fruit before it."),
        Message(Reason.PREDICTS_NOTHING, "The calibration does hardly better than guessing."),
    )
}


def verdict_of(reason: str) -> Verdict:
    if reason in (Reason.UNEVALUABLE, Reason.UNLIKE):
        return Verdict.REJECTED
    return Verdict.CAUTION if reason else Verdict.OK
