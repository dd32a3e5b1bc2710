import numpy as np
import pytest

from instrument.acquisition import Acquirer, Settings
from instrument.mock import MockSpectrometer
from instrument.spectrometer import SettingsError


@pytest.mark.parametrize("milliseconds", [0, 0.5, 18.5, -1, 2e6, np.nan])
def test_a_bad_integration_time_gets_the_allowed_values(milliseconds):
    with pytest.raises(SettingsError, match="whole number of milliseconds from 1 to 1599999"):
        Settings(milliseconds).checked(MockSpectrometer().info)


def test_averaging_lowers_noise_as_the_square_root():
    acquirer = Acquirer(MockSpectrometer(0))

    def noise(scans):
        return np.std(
            [acquirer.read(Settings(scans=scans)).counts for _ in range(30)], axis=0
        ).mean()

    assert noise(1) / noise(16) == pytest.approx(4, rel=0.05)


def test_one_saturated_scan_shows_in_the_peak():
    mock = MockSpectrometer(0)
    scans = list(mock.scans(34))
    scans[20] = np.where(np.arange(256) == 99, 65535, scans[20])
    mock.scans = lambda count: iter(scans)
    reading = Acquirer(mock).read(Settings())
    assert reading.peak == 65535
    assert reading.counts.max() < 10_000


@pytest.mark.parametrize("lamp", [0.02, 0.3, 1, 4])
def test_automatic_exposure_fills_most_of_the_scale(lamp):
    mock = MockSpectrometer(0)
    mock.faults.lamp_level = lamp
    mock.show_white_tile()
    acquirer = Acquirer(mock)
    assert 0.65 < acquirer.read(acquirer.find_exposure(Settings())).peak / 65535 < 0.82


def test_automatic_exposure_says_when_no_time_is_short_enough():
    mock = MockSpectrometer(0)
    mock.show(50)
    with pytest.raises(SettingsError, match="saturates even at 1 ms"):
        Acquirer(mock).find_exposure(Settings())
