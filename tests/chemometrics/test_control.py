import numpy as np
import pytest

from chemometrics.validation.control import alarms


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0, -3.1, 2.9], [(1, "action")]),
        ([2.1, -1, 2.1], [(2, "warning")]),
        ([2.1, -2.1, 0, 2.1], []),
        ([-1] + [0.1] * 9, [(9, "run")]),
        ([0.1] * 8 + [-0.1], []),
    ],
)
def test_the_three_rules(values, expected):
    assert alarms(np.array(values)) == expected


def test_ten_checks_seldom_cry_wolf_and_catch_a_bias_of_two_sep():
    runs = np.random.default_rng(0).normal(size=(20_000, 10))
    false, caught = (np.mean([bool(alarms(run + bias)) for run in runs]) for bias in (0, 2))
    print(f"false alarms {false:.2%}, caught {caught:.2%}")
    assert 0.04 <= false <= 0.055
    assert caught >= 0.98
