from types import SimpleNamespace

import numpy as np
import pytest

from chemometrics.validation.lots import SharedError
from nirapp.messages import InputError
from nirapp.tasks.lots.decision import Limits, judge

CALIBRATION = SimpleNamespace(
    shared_error=SharedError(0.3, 7, is_known=True),
    predictor=SimpleNamespace(uncertainty=None),
    facts=SimpleNamespace(predicts_nothing=False),
)


def lot(mean, count, rejected=0):
    values = mean + 2 * np.linspace(-1, 1, count)
    accepted = [
        SimpleNamespace(predicted=value, lower=value - 1, upper=value + 1, verdict="ok", reason="")
        for value in values
    ]
    return (
        accepted + [SimpleNamespace(predicted=60, verdict="rejected", reason="unlike")] * rejected
    )


@pytest.mark.parametrize(
    ("results", "decision"),
    [
        (lot(23, 30), "pass"),
        (lot(23, 30, rejected=1), "pass"),
        (lot(23, 30, rejected=3), "withheld"),
        (lot(27, 30), "fail"),
        (lot(27, 30, rejected=9), "fail"),
        (lot(15, 30), "fail"),
        (lot(24.7, 8), "more"),
        (lot(21, 3), "more"),
        (lot(24.7, 500), "too_close"),
        ([], "more"),
    ],
)
def test_the_decision_rule(results, decision):
    assert judge(results, CALIBRATION, Limits(18, 25)).decision.code == decision


def test_rejected_readings_are_counted_but_stay_out_of_the_mean():
    judgement = judge(lot(24, 5, rejected=2), CALIBRATION, Limits(high=25))
    assert (judgement.mean, judgement.rejected, judgement.share_over) == (24, 2, 0.2)


def test_crossed_limits_are_refused():
    with pytest.raises(InputError, match="below the upper"):
        Limits(25, 18)
