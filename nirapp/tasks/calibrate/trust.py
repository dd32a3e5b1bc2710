"""How far a calibration can be trusted on the next lot, and what would improve it."""

from typing import NamedTuple

import numpy as np

from chemometrics.translatable import N_
from chemometrics.validation.acceptance import bias_test
from nirapp.messages import Message
from nirapp.records.calibration import Calibration, Role
from nirapp.records.cells import numbered
from nirapp.tasks.calibrate.merit import figures_of_merit

GRADES = (  # the lowest RPD of each
    (3.0, N_("excellent")),
    (2.5, N_("good")),
    (2.0, N_("rough")),
    (1.5, N_("tells high from low")),
    (0.0, N_("poor")),
)
MUCH_BETTER = 1.2  # times the cross-validated RPD
LOTS_MATTER = 0.25  # of a new sample's mean square
STILL_LEARNING = 0.7  # the fitted mean square over the cross-validated one

PREDICTS_NOTHING = Message(
    "predicts_nothing",
    "This calibration predicts nothing: it does hardly better than guessing the mean. Its readings "
    "get a caution, and no lot passes on it.",
)
NO_LOTS = Message(
    "no_lots",
    "No lots were left out in turn. The errors and intervals hold for samples like these, and do "
    "not cover what a new lot, year or origin adds, which is often as much again.",
)
ONE_LOT = Message(
    "one_lot",
    "The data is from one lot or day, or nearly so, and cannot show the error on a new lot. The "
    "intervals allow a whole sample's error for it.",
)
MORE_LOTS = Message(
    "more_lots", "More lots would narrow the interval most: a few samples each from many of them."
)
MORE_SAMPLES = Message(
    "more_samples",
    "More samples would narrow the interval most: the model fits its own much better than new "
    "ones.",
)
BETTER_REFERENCE = Message(
    "better_reference",
    "More samples or lots would hardly narrow the interval. A better reference method "
    "might: duplicate determinations show how much of the error is its own.",
)


class Grade(NamedTuple):
    word: str
    why: Message | None  # if it is lower than the test alone would make it


def grade_of(rpd: float | None, lowered: int = 0) -> str:
    place = next(n for n, (floor, _) in enumerate(GRADES) if (rpd or 0.0) >= floor)
    return GRADES[min(place + lowered, len(GRADES) - 1)][1]


def _has_test_bias(calibration: Calibration) -> bool:
    samples = calibration.samples
    test = samples.role == Role.TEST
    if test.sum() < 3:
        return False
    are_new_lots = any(samples.lot[test]) and set(samples.lot[test]).isdisjoint(
        samples.lot[samples.own]
    )
    lots = numbered(samples.lot[test].tolist()) if are_new_lots else None
    errors = (samples.predicted - samples.reference)[test]
    return not bias_test(errors, lots, calibration.shared_error).passed


def overall_grade(calibration: Calibration) -> Grade:
    """The more cautious of the cross-validated and the test figure decides."""
    figures = figures_of_merit(calibration)
    validated, tested = figures["rpd_cv"] or np.inf, figures["rpd"] or np.inf
    rpd = min(validated, tested)
    if _has_test_bias(calibration):
        why = Message(
            "test_bias",
            "The grade is one lower than the RPD would give, because the test's bias ({bias:.3g}) "
            "would fail a validation.",
            bias=figures["bias"],
        )
        return Grade(grade_of(rpd, lowered=1), why)
    is_flattered = grade_of(tested) != grade_of(rpd) or tested > MUCH_BETTER * validated
    if figures["rpd"] and is_flattered:
        why = Message(
            "test_flatters",
            "The grade follows the cross-validated RPD ({validated:.2f}). The test's "
            "({tested:.2f}) rests on fewer samples, which may be easy ones.",
            validated=validated,
            tested=tested,
        )
        return Grade(grade_of(rpd), why)
    return Grade(grade_of(rpd), None)


def _errors_by_lot(calibration: Calibration, lots: int) -> Message:
    figures = figures_of_merit(calibration)
    return Message(
        "lot_errors",
        "The error on a new lot is {on_lots:.3g}, from {lots} lots left out in turn. On a new "
        "sample of a known lot it is {on_samples:.3g}.",
        on_lots=figures["rmsecv"],
        on_samples=figures["rmsecv_samples"],
        lots=lots,
    )


def findings(calibration: Calibration) -> list[Message]:
    """Return what its figures cover, and what would narrow its interval most."""
    if calibration.facts.predicts_nothing:
        return [PREDICTS_NOTHING]
    uncertainty, figures = calibration.predictor.uncertainty, figures_of_merit(calibration)
    if not uncertainty or calibration.facts.adjustment:
        return []
    if uncertainty.lots < 2:
        scope = ONE_LOT if uncertainty.lots else NO_LOTS
    else:
        scope = _errors_by_lot(calibration, uncertainty.lots)
    sample_variance = figures["rmsecv_samples"] ** 2
    from_lots = uncertainty.lot_variance + max(uncertainty.variance - sample_variance, 0)
    if from_lots > LOTS_MATTER * sample_variance:
        return [scope, MORE_LOTS]
    is_learning = figures["rmsec"] ** 2 < STILL_LEARNING * sample_variance
    return [scope, MORE_SAMPLES if is_learning else BETTER_REFERENCE]
