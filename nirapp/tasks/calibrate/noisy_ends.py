"""Finding where a detector's ends hold only noise."""

import numpy as np

from chemometrics.arrays import Mask
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity, convert

NOISY_RATIO = 6.0  # times the typical pixel's noise
NOISY_FLOOR = 5e-4  # absorbance; anything quieter is no noisy end
MAX_CROPPED_SHARE = 0.25  # at each end


def without_noisy_ends(samples: Dataset) -> slice:
    """Return the pixels between a detector's ends, where absorbance is undefined or noise."""
    absorbance = convert(samples.values, samples.quantity, Quantity.ABSORBANCE)
    count = absorbance.shape[1]
    if count < 16:
        return slice(None)
    undefined = np.isnan(absorbance)
    # What neighbouring pixels do not share, beyond what all the samples do, is noise.
    bends = np.nan_to_num(np.diff(absorbance[:2000], 2, axis=1), nan=10.0)
    noise = np.pad(np.median(abs(bends - np.median(bends, axis=0)), axis=0), 1, mode="edge")
    noisy = noise > max(NOISY_RATIO * np.median(noise), NOISY_FLOOR)
    # One broken spectrum must not shorten the range for all.
    noisy |= undefined[undefined.mean(axis=1) < MAX_CROPPED_SHARE].any(axis=0)

    def width(from_end: Mask) -> int:
        found = np.flatnonzero(from_end[: int(MAX_CROPPED_SHARE * count)])
        # Stop at the first long quiet stretch, so that a sharp band further in is kept.
        gaps = np.flatnonzero(np.diff(found, prepend=-1) > max(4, count // 25))
        found = found[: gaps[0]] if gaps.size else found
        return int(found[-1]) + 1 if found.size else 0

    return slice(width(noisy), count - width(noisy[::-1]))
