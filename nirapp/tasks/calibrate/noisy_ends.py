"""Finding where a detector's ends hold only noise."""

import numpy as np

from chemometrics.arrays import Mask
from nirapp.messages import Message, short_list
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


def cropping_notes(samples: Dataset, kept: slice) -> list[Message]:
    """Name the few samples, if it is only a few, that cost all the others their end pixels."""
    is_dropped = np.ones(samples.axis.size, dtype=bool)
    is_dropped[kept] = False
    if not is_dropped.any():
        return []
    ends = convert(samples.values[:, is_dropped], samples.quantity, Quantity.ABSORBANCE)
    span = {
        "count": int(is_dropped.sum()),
        "low": samples.axis[kept][0],
        "high": samples.axis[kept][-1],
    }
    is_undefined = np.isnan(ends).any(axis=1)
    if not 0 < is_undefined.mean() < 0.5:
        note = Message(
            "noisy_ends",
            "{count} noisy wavelengths at the ends are not used, which leaves {low:.0f}–{high:.0f} "
            "nm.",
            **span,
        )
    else:
        note = Message(
            "undefined_ends",
            "{count} wavelengths at the ends are not used, which leaves {low:.0f}–{high:.0f} nm. "
            "These samples are blank there, or at or below zero: {ids}.",
            ids=short_list(samples.samples[is_undefined]),
            **span,
        )
    return [note]
