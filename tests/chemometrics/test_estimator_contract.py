import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import parametrize_with_checks

from chemometrics import SNV, SPA, Crop, ELMRegressor, GAELMRegressor, PLSRegressor
from tests.support.spectra import mixtures

TRANSFORMERS = [SNV(), Crop(), SPA()]
REGRESSORS = [PLSRegressor(), ELMRegressor(), GAELMRegressor(20, population=6, generations=2)]


def conflicts(estimator):
    if isinstance(estimator, SNV):
        return {"check_estimators_dtypes": "its integer data has a flat row, which is refused"}
    return {}


@parametrize_with_checks(TRANSFORMERS + REGRESSORS, expected_failed_checks=conflicts)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("step", TRANSFORMERS, ids=repr)
def test_a_spectrum_ignores_its_batch_and_nan_is_refused(step):
    X, y = mixtures()
    assert_allclose(step.fit(X, y).transform(X[:1]), step.transform(X)[:1], rtol=1e-10, atol=1e-13)
    X[3, 3] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        step.transform(X)


def test_inference_and_the_instrument_load_nothing_heavy():
    script = (
        "import sys, chemometrics.inference.predictor, instrument.mock, nirapp.tasks.bench.station;"
        "print(list({'sklearn', 'scipy', 'PySide6', 'seabreeze'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
