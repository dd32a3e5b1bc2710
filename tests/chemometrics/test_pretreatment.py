import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import zscore

from chemometrics import SNV
from chemometrics.errors import DataError
from tests.support.spectra import mixtures

X, _ = mixtures()


def test_snv_is_the_z_score_of_each_row_and_ignores_gain_and_offset():
    assert_allclose(SNV().fit_transform(X), zscore(X, axis=1, ddof=1), rtol=1e-10)
    assert_allclose(SNV().fit_transform(2 * X + 1), SNV().fit_transform(X), rtol=1e-9)


@pytest.mark.parametrize("level", [0, 0.1, 1e6 / 3])
def test_a_flat_spectrum_has_no_snv(level):
    with pytest.raises(DataError, match="Spectrum 2 is flat"):
        SNV().fit_transform(np.vstack([X[0], np.full(X.shape[1], level)]))
