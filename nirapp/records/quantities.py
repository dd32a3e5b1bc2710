"""What a spectrum's numbers are, and how one quantity becomes another."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.translatable import N_
from nirapp.messages import InputError, word

if TYPE_CHECKING:
    from nirapp.records.dataset import Dataset


class Quantity(StrEnum):
    COUNTS = N_("counts")
    REFLECTANCE = N_("reflectance")  # from 0 to 1
    PERCENT = N_("percent-reflectance")
    ABSORBANCE = N_("absorbance")
    UNSTATED = N_("not stated")


CONVERTIBLE = (Quantity.REFLECTANCE, Quantity.PERCENT, Quantity.ABSORBANCE)
STATED = (*CONVERTIBLE, Quantity.COUNTS)
QUANTITY_HEADINGS = (
    "quantity",
    "spectral quantity",
)  # the second, if a user's column has the first


def quantity_named(name: str) -> Quantity:
    if name not in set(Quantity):
        raise InputError(
            "unknown_quantity",
            "'{name}' is not a quantity. Use one of {quantities}.",
            name=name,
            quantities=", ".join(STATED),
        )
    return Quantity(name)


def convert(values: Floats, source: Quantity, target: Quantity) -> Floats:
    """A reflectance of zero or less has no absorbance, and gives NaN."""
    if source == target:
        return values
    if source == Quantity.UNSTATED:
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
            10.0**-values
            if source == Quantity.ABSORBANCE
            else values / (100 if source == Quantity.PERCENT else 1)
        )
        if target == Quantity.ABSORBANCE:
            return -np.log10(np.where(share > 0, share, np.nan))
    return share * 100 if target == Quantity.PERCENT else share


def looks_like_percent(values: Floats) -> bool:
    """Return whether any spectrum is too high for a reflectance from 0 to 1."""
    return bool(
        (np.median(np.nan_to_num(values[:, :: max(1, values.shape[1] // 30)]), axis=1) > 2).any()
    )


def percent_reflectance(source: str) -> InputError:
    return InputError(
        "percent_reflectance",
        "The values in {source} are too large for a reflectance from 0 to 1. "
        "Give them as percent-reflectance.",
        source=source,
    )


def stated(dataset: "Dataset", given: str) -> "Dataset":
    """Return the dataset with the quantity that the user gave, unless it states its own."""
    if not given or dataset.quantity != Quantity.UNSTATED:
        return dataset
    quantity = quantity_named(given)
    if quantity == Quantity.REFLECTANCE and looks_like_percent(dataset.values):
        raise percent_reflectance(dataset.source)
    return replace(dataset, quantity=quantity)
