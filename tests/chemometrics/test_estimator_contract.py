import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import parametrize_with_checks

from chemometrics import (
    GAPLS,
    MSC,
    SNV,
    SPA,
    AutoRegressor,
    Crop,
    Detrend,
    ELMRegressor,
    GAELMRegressor,
    PLSRegressor,
    SavitzkyGolay,
    SiPLS,
    SVMRegressor,
    VectorNormaliser,
)
from tests.support.spectra import mixtures

TRANSFORMERS = [SNV(), MSC(), VectorNormaliser(), SavitzkyGolay(), Detrend(), Crop(), SPA()]
TRANSFORMERS += [SPA(smooth=1, pool=True), SiPLS(5, 2), GAPLS(6, 2, 1)]
REGRESSORS = [PLSRegressor(), ELMRegressor(), GAELMRegressor(20, population=6, generations=2)]
REGRESSORS += [AutoRegressor(), SVMRegressor()]


def conflicts(estimator):
    if isinstance(estimator, SNV | MSC | VectorNormaliser):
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
