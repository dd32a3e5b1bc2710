import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from chemometrics import make_recipe
from instrument.acquisition import Acquirer, Settings
from instrument.mock import MockSpectrometer
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.bench.simulate import simulated_session


def test_it_has_the_nirquests_axis_and_says_it_is_simulated():
    info = MockSpectrometer().info
    assert_allclose(info.wavelengths[[0, -1]], [869.19, 2501.14], atol=1e-3)
    assert info.simulated
    assert "Simulated" in info.model


def test_a_seed_repeats():
    one, same, other = (next(MockSpectrometer(seed).scans(1)) for seed in (3, 3, 4))
    assert_array_equal(one, same)
    assert not np.array_equal(one, other)


def test_dark_current_grows_with_exposure_and_long_exposures_saturate():
    mock = MockSpectrometer(0)
    acquirer = Acquirer(mock)
    short, middle, long = (acquirer.read(Settings(ms)).counts.mean() for ms in (10, 20, 40))
    assert long - middle == pytest.approx(2 * (middle - short), rel=0.01)
    assert middle > short + 500
    mock.show_white_tile()
    assert acquirer.read(Settings(60)).peak == 65535


def test_in_real_time_a_scan_lasts_its_exposure():
    started = time.monotonic()
    list(MockSpectrometer(real_time=True).scans(5))
    assert time.monotonic() - started >= 0.07


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_it_is_as_hard_as_real_fruit(seed):
    fruit = session_dataset(simulated_session(220, seed)).averaged().converted("absorbance")
    X, y = fruit.values, fruit.numbers("moisture")
    model = make_recipe("crop(low=927)+snv+pls", axis=fruit.axis)
    kept = fruit.axis > 927
    model.set_params(axis=fruit.axis[kept]).fit(X[:170, kept], y[:170])
    assert 0.6 <= np.sqrt(np.mean((model.predict(X[170:, kept]) - y[170:]) ** 2)) <= 1.0
