import numpy as np
import pytest
from scipy import stats

from chemometrics.validation.figures import conformal_half_width
from chemometrics.validation.lots import SharedError, mean_half_width, shared_error
from chemometrics.validation.student import t_975


@pytest.mark.parametrize("freedom", [1, 2, 3.7, 10, 169, 5e4, 1e9])
def test_students_quantile_matches_scipy(freedom):
    assert t_975(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


@pytest.mark.parametrize("count", [12, 40, 170])
def test_intervals_cover_95_percent_of_new_errors(count):
    rng = np.random.default_rng(0)
    widths = [conformal_half_width(rng.normal(size=count)) for _ in range(500)]
    assert 0.945 < np.mean(2 * stats.norm.cdf(widths) - 1) < 0.97


@pytest.mark.parametrize("lot_size", [10, 200])
def test_a_lots_interval_covers_its_true_mean_however_many_fruit(lot_size):
    rng, lots, covered = np.random.default_rng(0), np.repeat(np.arange(8), 22), []
    for _ in range(600):
        shared = shared_error(rng.normal(0, 0.4, 8)[lots] + rng.normal(0, 0.6, len(lots)), lots)
        values = rng.normal(0, 0.4) + rng.normal(0, 2.5, lot_size)
        covered.append(abs(values.mean()) <= mean_half_width(values, shared))
    assert 0.92 < np.mean(covered) < 0.98


def test_without_lots_the_shared_error_is_unknown():
    shared = shared_error(np.array([1.0, -1] * 20), np.zeros(40, dtype=int))
    assert not shared.is_known
    assert shared.sd == 1


def test_the_worked_lot_of_the_manual():
    readings = np.array([22.0, 22.4, 22.8, 23.2, 23.6])
    by_hand = stats.t.ppf(0.975, 0.17**2 / (0.08**2 / 4 + 0.09**2 / 8)) * 0.17**0.5
    half_width = mean_half_width(readings, SharedError(0.30, 8, is_known=True))
    assert half_width == pytest.approx(by_hand, rel=1e-5)
    assert round(half_width, 2) == 0.91
