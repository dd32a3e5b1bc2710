from dataclasses import replace

import pytest

from nirapp.tasks.calibrate.advice import recommend
from nirapp.tasks.calibrate.comparison import PEEKED, Comparison


@pytest.fixture
def with_errors(calibration):
    def changed(recipe, errors):
        samples = calibration.samples
        cross_validated = samples.reference.copy()
        cross_validated[samples.own] += errors
        return replace(
            calibration,
            id=recipe,
            request=replace(calibration.request, recipe=recipe),
            samples=replace(samples, cross_validated=cross_validated),
        )

    return changed


def test_the_first_stays_while_it_is_about_as_good(calibration, with_errors):
    errors = calibration.samples.residuals
    assert recommend([calibration, with_errors("near", 0.97 * errors)])[0] == 0
    number, why = recommend(
        [calibration, with_errors("fair", 0.9 * errors), with_errors("best", errors / 2)]
    )
    assert (number, "50% lower" in str(why)) == (2, True)


def test_each_test_score_that_is_seen_is_counted(calibration, with_errors):
    comparison = Comparison([calibration, with_errors("pls", calibration.samples.residuals)])
    assert comparison.finished("a", "").facts.tests_seen == 1
    for number in (1, 0):
        comparison.select(number)
    assert (comparison.advice, comparison.finished("a", "").facts.tests_seen) == (PEEKED, 2)
