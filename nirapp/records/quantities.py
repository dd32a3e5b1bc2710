"""What a spectrum's numbers are, and how one quantity becomes another."""

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import InputError, word

COUNTS, REFLECTANCE, ABSORBANCE = "counts", "reflectance", "absorbance"
PERCENT = "percent-reflectance"
UNSTATED = "not stated"
CONVERTIBLE = (REFLECTANCE, PERCENT, ABSORBANCE)
STATED = (*CONVERTIBLE, COUNTS)


def convert(values: Floats, source: str, target: str) -> Floats:
    """A reflectance of zero or less has no absorbance, and gives NaN."""
    if source == target:
        return values
    if source == UNSTATED:
        raise InputError(
            "quantity_unstated",
            "The data does not say what its spectra are, so they cannot be turned into {target}. "
            "State what they are.",
            see="--given",
            target=word(target),
        )
    if source not in CONVERTIBLE or target not in CONVERTIBLE:
        raise InputError(
            "inconvertible",
            "Spectra in {source} cannot be turned into {target}.",
            source=word(source),
            target=word(target),
        )
    with np.errstate(all="ignore"):
        share = (
            10.0**-values if source == ABSORBANCE else values / (100 if source == PERCENT else 1)
        )
        if target == ABSORBANCE:
            return -np.log10(np.where(share > 0, share, np.nan))
    return share * 100 if target == PERCENT else share


def looks_like_percent(values: Floats) -> bool:
    """Return whether any spectrum is too high for a reflectance from 0 to 1."""
    return bool(
        (np.median(np.nan_to_num(values[:, :: max(1, values.shape[1] // 30)]), axis=1) > 2).any()
    )
