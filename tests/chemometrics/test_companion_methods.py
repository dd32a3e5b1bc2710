import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, stats

from chemometrics import BPRegressor, GABPRegressor, NetworkSearch, OLSRegressor, Periods
from chemometrics.companions.descriptive import describe_values
from chemometrics.companions.influence import Influence
from chemometrics.companions.leaves import (
    co_occurrence,
    colour_features,
    median_filter,
    texture_features,
)
from chemometrics.validation.figures import willmott

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 2))
Y = np.sin(1.5 * X[:, 0]) + X[:, 1] ** 2 / 2 + RNG.normal(0, 0.05, 120)


def test_belsleys_diagnostics_match_refitting_without_the_row():
    design, found = np.c_[np.ones(120), X], Influence.of(X, Y)
    whole, inverse = np.linalg.lstsq(design, Y)[0], np.linalg.inv(design.T @ design)
    for row in (0, 7):
        without, (squares,) = np.linalg.lstsq(np.delete(design, row, 0), np.delete(Y, row))[:2]
        sd, leverage = np.sqrt(squares / 116), design[row] @ inverse @ design[row]
        assert found.leverage[row] == pytest.approx(leverage)
        assert found.studentised[row] == pytest.approx(
            (Y - design @ whole)[row] / sd / np.sqrt(1 - leverage)
        )
        assert found.dffits[row] == pytest.approx(
            design[row] @ (whole - without) / sd / np.sqrt(leverage)
        )
        assert_allclose(
            found.dfbetas[row, 1:], ((whole - without) / sd / np.sqrt(np.diag(inverse)))[1:]
        )


@pytest.mark.parametrize("kind", [BPRegressor, GABPRegressor, NetworkSearch])
def test_each_network_learns_a_curve_that_a_line_cannot(kind):
    assert kind(random_state=0).fit(X, Y).score(X, Y) > OLSRegressor().fit(X, Y).score(X, Y) + 0.25


def test_fourteen_periods_give_105_windows_of_means_or_sums():
    names, table = [f"{s}{n}" for s in ("temp", "rain") for n in range(1, 15)], RNG.random((5, 28))
    step = Periods().fit(table, names=names)
    windows = dict(zip(step.names_out_, step.transform(table).T, strict=True))
    assert len(windows) == 210
    assert_allclose(windows["temp2–4"], table[:, 1:4].mean(axis=1))
    assert_allclose(windows["rain1–14"], table[:, 14:].sum(axis=1))


def test_willmott_and_the_descriptive_statistics():
    assert willmott(np.array([2.0, 2, 3]), np.array([1.0, 2, 3])) == pytest.approx(1 - 1 / 5)
    facts = describe_values(Y)
    assert [facts["skew"], facts["kurtosis"], facts["sd"]] == pytest.approx(
        [stats.skew(Y), stats.kurtosis(Y), Y.std(ddof=1)]
    )


def test_the_median_filter_matches_scipy():
    image = RNG.integers(0, 256, (17, 23, 3), dtype=np.uint8)
    assert_array_equal(
        median_filter(image), ndimage.median_filter(image, (3, 3, 1), mode="nearest")
    )


def test_image_features_of_a_case_worked_by_hand():
    # Columns of grey 0 0 0 160 160: the three inner pixels have (grey, gradient) levels
    # (1, 1), (1, 16) and (11, 16).
    image, mask = np.zeros((3, 5, 3), np.uint8), np.ones((3, 5), bool)
    image[:, 3:] = 160
    entropy = np.log2(3) - 2 / 3
    expected = [
        1 / 3,
        13 / 3,
        11,
        5 / 9,
        5 / 9,
        0.5,
        entropy,
        entropy,
        250 / 3,
        (1 + 1 / 226 + 1 / 26) / 3,
    ]
    assert_allclose(texture_features(co_occurrence(image, mask)), expected)
    image[:], mask[0] = (0, 255, 0), False
    image[0] = 9  # background, which must not count
    assert_allclose(
        colour_features(image, mask),
        [0, 255, 0, 510, 0, 255, 87.735, -86.183, 83.18, -1.0361],
        atol=2e-3,
    )
