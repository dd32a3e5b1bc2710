"""Noticing that the last fruit is still under the probe.

Two readings of a spot that has not moved differ only by noise. Any two other spots differ by more,
so the points of one fruit are never compared with each other here.
"""

from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from instrument.referencing import boxcar

SMOOTHING = 3  # pixels on each side
WITHIN_NOISE = 2.0  # times what noise leaves after smoothing
NOISE_FLOOR = 3e-5  # absorbance
MAX_LEVEL_CHANGE = 0.02  # absorbance; a nudge changes the level, but hardly the shape


class Repeats(NamedTuple):
    is_same_fruit: bool
    points: list[int]  # those that are the last fruit's last spot


def is_same_spot(one: Floats, other: Floats, noise_shape: Floats) -> bool:
    """Each is an absorbance. `noise_shape` is in proportion to each pixel's noise."""
    difference = (one - other) / noise_shape
    level = 1 / noise_shape
    offset = difference @ level / (level @ level)
    difference -= offset * level
    noise = max(np.diff(difference).std() / np.sqrt(2), NOISE_FLOOR * level.mean())
    smooth = boxcar(difference, SMOOTHING).std() * np.sqrt(2 * SMOOTHING + 1)
    return bool(abs(offset) < MAX_LEVEL_CHANGE and smooth < WITHIN_NOISE * noise)


def repeats(points: Floats, last_fruit: Floats, light: Floats) -> Repeats:
    """Compare reflectances, one point a row. `light` is the tile's counts at those pixels."""
    now, before = (-np.log10(np.maximum(np.nan_to_num(one), 1e-4)) for one in (points, last_fruit))
    noise_shape = 10 ** now.mean(axis=0) / np.maximum(light, 1)
    stale = [n for n, point in enumerate(now) if is_same_spot(point, before[-1], noise_shape)]
    is_same = len(stale) == len(now) or is_same_spot(
        now.mean(axis=0), before.mean(axis=0), noise_shape
    )
    return Repeats(is_same, stale)
