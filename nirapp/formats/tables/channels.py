"""One spectrum whose columns are the instrument's channels: reference, sample and their result."""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import Message, short_list
from nirapp.records.cells import folded, texts
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity, looks_like_percent

_UNIT = r"( ?[(\[][^)\]]*[)\]])?"
_RESULTS = {  # in order of preference
    Quantity.ABSORBANCE: re.compile(rf"(abs(\.|orbance)?|log ?\(?1/r\)?|吸光度){_UNIT}"),
    Quantity.REFLECTANCE: re.compile(
        rf"(% ?)?(refl(\.|ect\.?|ectance)?|反射率){_UNIT}( ?%)?|% ?r|r ?%"
    ),
    Quantity.UNSTATED: re.compile(
        rf"(% ?)?(trans(\.|mittance|mission)|透[过射]率){_UNIT}( ?%)?|% ?t"
    ),
}
_SIGNAL = re.compile(
    r"((norm\.?|raw|dark|white|ref(\.|erence)?|sample|target|tgt\.?|signal|intensity|counts|dn"
    rf"|(ir)?rad(\.|iance)?|value|y|光强|强度) ?)+{_UNIT}"
)


def _result_of(heading: str) -> Quantity | None:
    return next(
        (kind for kind, words in _RESULTS.items() if words.fullmatch(folded(heading))), None
    )


def _named_result(dataset: Dataset) -> tuple[int, Quantity] | None:
    headings = dataset.samples.tolist()
    kinds = [_result_of(heading) for heading in headings]
    signals = [_SIGNAL.fullmatch(folded(heading)) for heading in headings]
    if not all(kind or signal for kind, signal in zip(kinds, signals, strict=True)):
        return None
    best = next((kind for kind in _RESULTS if kind in kinds), None)
    if best is None or kinds.count(best) > 1:
        return (0, Quantity.UNSTATED) if len(headings) == 1 else None
    row = kinds.index(best)
    if best == Quantity.REFLECTANCE and "%" in headings[row]:
        return row, Quantity.PERCENT
    if best == Quantity.REFLECTANCE and looks_like_percent(dataset.values[[row]]):
        return row, Quantity.UNSTATED
    return row, best


def _computed_result(values: Floats) -> tuple[int, Quantity] | None:
    """Without headings, three channels show themselves: the last is the ratio of the others."""
    if len(values) != 3:
        return None
    reference, sample, result = values
    with np.errstate(all="ignore"):
        for quantity, scale in ((Quantity.PERCENT, 100), (Quantity.REFLECTANCE, 1)):
            if np.mean(abs(scale * sample / reference / result - 1) < 0.02) > 0.8:
                return 2, quantity
    return None


def one_spectrum(dataset: Dataset, *, has_headings: bool) -> Dataset:
    """Take a table whose columns were read as samples. Return it as it is, if they are samples."""
    found = _named_result(dataset) if has_headings else _computed_result(dataset.values)
    if found is None:
        return dataset
    row, quantity = found
    spectrum = replace(
        dataset.take(np.array([row])),
        samples=texts([PurePath(dataset.source).stem]),
        quantity=dataset.quantity if quantity == Quantity.UNSTATED else quantity,
    )
    if len(dataset) == 1:
        return spectrum
    names = dataset.samples.tolist() if has_headings else ["2", "3", "4"]
    return spectrum.noting(
        Message(
            "channels",
            "The spectrum of {source} is its column {used}. The instrument's other columns were "
            "passed over: {others}.",
            source=dataset.source,
            used=names.pop(row),
            others=short_list(names),
        )
    )
