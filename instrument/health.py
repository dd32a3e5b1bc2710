"""Measures of an instrument's condition, from the white tile and a check sample."""

import numpy as np

from instrument.referencing import boxcar
from instrument.spectrometer import Floats

LIT_SHARE = 0.2  # of the tile's peak
DEAD_SHARE = 0.5  # of what its neighbours read


def lit_pixels(net_white: Floats) -> slice:
    smooth = boxcar(net_white, 3)
    lit = np.flatnonzero(smooth > LIT_SHARE * smooth.max())
    return slice(lit[0], lit[-1] + 1)


def dead_pixels(net_white: Floats) -> list[int]:
    around = np.median(
        np.lib.stride_tricks.sliding_window_view(np.pad(net_white, 3, "edge"), 7), axis=1
    )
    is_lit = around > LIT_SHARE / 4 * around.max()
    return np.flatnonzero(is_lit & (net_white < DEAD_SHARE * around)).tolist()


def noise(net_whites: Floats) -> float:
    """Return the median pixel's noise as a share of the tile, from successive readings."""
    shapes = net_whites / net_whites.mean(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        each = np.diff(shapes, axis=0).std(axis=0) / np.sqrt(2) / shapes.mean(axis=0)
    return float(np.nanmedian(each))


def drift(net_whites: Floats) -> float:
    """Return the share by which the level changed from the first reading to the last."""
    levels = net_whites.mean(axis=1)
    return float(levels[-1] / levels[0] - 1)


def wavelength_shift(nm: Floats, spectrum: Floats, baseline: Floats) -> float:
    """Return how many nm the bands have moved up the axis, whatever the gain and baseline."""
    place, shift = (nm - nm.mean()) / np.ptp(nm), 0.0
    for _ in range(8):
        moved = np.interp(nm - shift, nm, baseline)
        design = np.c_[moved, -np.gradient(moved, nm), np.vander(place, 3)][3:-3]
        gain, step = np.linalg.lstsq(design, spectrum[3:-3])[0][:2]
        shift += float(step / gain)
    return shift
