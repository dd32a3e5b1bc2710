import numpy as np
from numpy.testing import assert_allclose
from scipy.ndimage import uniform_filter1d

from instrument.referencing import boxcar, net_counts, reflectance


def test_boxcar_3_spreads_one_bright_pixel_over_7():
    spike = np.zeros(21)
    spike[10] = 7
    assert_allclose(boxcar(spike, 3), [0] * 7 + [1] * 7 + [0] * 7)


def test_boxcar_matches_scipy_inside_and_keeps_the_level_at_the_ends():
    spectra = np.random.default_rng(0).random((4, 50))
    assert_allclose(boxcar(spectra, 2)[:, 2:-2], uniform_filter1d(spectra, 5)[:, 2:-2])
    assert_allclose(boxcar(np.full(9, 3.0), 3), 3)


def test_nonlinearity_applies_to_net_counts():
    assert round(net_counts(np.array([19500.0]), np.array([1500.0]), (0.9, 1e-6))[0]) == 19608


def test_reflectance_is_undefined_where_the_tile_gives_no_light():
    share = reflectance(np.array([600.0, 600, 600]), np.full(3, 100.0), np.array([1100.0, 100, 90]))
    assert_allclose(share, [0.5, np.nan, np.nan])
