import numpy as np
import pandas
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter1d
from scipy.signal import savgol_filter
from scipy.stats import zscore
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from chemometrics import MSC, SNV, Crop, Detrend, SavitzkyGolay, VectorNormaliser
from chemometrics.errors import DataError
from chemometrics.filters import gaussian
from tests.support.spectra import mixtures

X, _ = mixtures()


def test_snv_is_the_z_score_of_each_row_and_ignores_gain_and_offset():
    assert_allclose(SNV().fit_transform(X), zscore(X, axis=1, ddof=1), rtol=1e-10)
    assert_allclose(SNV().fit_transform(2 * X + 1), SNV().fit_transform(X), rtol=1e-9)


@pytest.mark.parametrize("level", [0, 0.1, 1e6 / 3])
def test_a_flat_spectrum_has_no_snv(level):
    with pytest.raises(DataError, match="Spectrum 2 is flat"):
        SNV().fit_transform(np.vstack([X[0], np.full(X.shape[1], level)]))


def test_msc_undoes_each_spectrums_line_against_the_calibration_mean():
    new = mixtures(3, seed=1)[0]
    lines = [np.polyfit(X.mean(axis=0), spectrum, 1) for spectrum in new]
    expected = [(spectrum - b) / a for spectrum, (a, b) in zip(new, lines, strict=True)]
    assert_allclose(MSC().fit(X).transform(new), expected, rtol=1e-9)


def test_vector_normalisation():
    assert_allclose(VectorNormaliser().fit_transform(X), normalize(X), rtol=1e-12)


@pytest.mark.parametrize("derivative", [0, 1, 2])
@pytest.mark.parametrize("window", [3, 11, 39])
def test_savitzky_golay_matches_scipy_to_the_ends(derivative, window):
    expected = savgol_filter(X, window, 2, deriv=derivative)
    assert_allclose(SavitzkyGolay(derivative, window).fit_transform(X), expected, atol=1e-11)


def test_gaussian_smoothing_matches_scipy_away_from_the_ends():
    assert_allclose(gaussian(2)(X)[:, 8:-8], gaussian_filter1d(X, 2)[:, 8:-8], rtol=1e-10)


def test_detrending_uses_the_axis():
    axis = np.geomspace(900, 2500, X.shape[1])
    trends = np.polynomial.polynomial.polyval(axis, np.polynomial.polynomial.polyfit(axis, X.T, 2))
    assert_allclose(Detrend().fit(X, axis=axis).transform(X), X - trends, atol=1e-9)


WAVELENGTHS = 1000 + 100 * np.arange(12)


@pytest.mark.parametrize("headings", [WAVELENGTHS, WAVELENGTHS.astype(str), WAVELENGTHS + 0.0])
def test_a_crop_uses_a_dataframes_headings(headings):
    X, y = mixtures(20, 12)
    pipeline = make_pipeline(Crop(high=1800), LinearRegression())
    pipeline.fit(pandas.DataFrame(X, columns=headings), y)
    assert list(pipeline[0].selected_) == list(range(9))


@pytest.mark.parametrize("headings", [None, range(12), list("abcdefghijkl")])
def test_a_crop_without_wavelengths_raises(headings):
    X, y = mixtures(20, 12)
    spectra = X if headings is None else pandas.DataFrame(X, columns=headings)
    with pytest.raises(DataError, match="does not know the columns' wavelengths"):
        make_pipeline(Crop(high=1800), LinearRegression()).fit(spectra, y)


def test_headings_reach_a_crop_through_steps_that_pass_them_on():
    frame = pandas.DataFrame(mixtures(20, 12)[0], columns=WAVELENGTHS.astype(str))
    steps = make_pipeline(Crop(low=1200), SNV(), Crop(high=1400)).set_output(transform="pandas")
    assert list(steps.fit_transform(frame)) == ["1200.0", "1300.0", "1400.0"]
