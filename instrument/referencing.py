"""From counts to reflectance. Each function takes one spectrum or a stack of them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]  # not imported, since predicting needs nothing else of the instrument


def boxcar(spectra: Floats, half_width: int) -> Floats:
    """Average each pixel with `half_width` neighbours a side, or as many as the ends allow."""
    total = np.array(spectra, dtype=float)
    count = np.ones(spectra.shape[-1])
    for shift in range(1, half_width + 1):
        total[..., shift:] += spectra[..., :-shift]
        total[..., :-shift] += spectra[..., shift:]
        count[shift:] += 1
        count[:-shift] += 1
    total /= count
    return total


def net_counts(counts: Floats, dark: Floats, nonlinearity: tuple[float, ...] = ()) -> Floats:
    """Subtract the dark, then correct: x / P(x). The polynomial describes light alone."""
    net = counts - dark
    if any(nonlinearity[1:]):
        return net / np.polyval(nonlinearity[::-1], np.maximum(net, 0))
    return net / nonlinearity[0] if nonlinearity else net


def reflectance(
    counts: Floats,
    dark: Floats,
    white: Floats,
    half_width: int = 0,
    nonlinearity: tuple[float, ...] = (),
) -> Floats:
    """Return reflectance from 0 to 1; NaN where the white tile is no brighter than the dark."""
    sample = boxcar(net_counts(counts, dark, nonlinearity), half_width)
    tile = boxcar(net_counts(white, dark, nonlinearity), half_width)
    sample /= np.where(tile > 0, tile, np.nan)
    return sample


def tile_shape(net_white: Floats) -> Floats:
    """Return a reference's counts above the dark, smoothed, as a share of their mean."""
    smooth = boxcar(net_white, 3)
    return np.asarray(smooth / np.maximum(smooth.mean(axis=-1, keepdims=True), 1e-9))
