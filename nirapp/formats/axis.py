"""Recognising a spectral axis among a table's headings, and putting it in rising nanometres."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.numbers import plain_number
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.dataset import Dataset

NM, WAVENUMBER, MICROMETRE, INDEX = "nm", "cm-1", "um", "index"
PLAUSIBLE = (100.0, 60_000.0)  # in nm or cm⁻¹
LONGEST_NM = 3500.0  # an unlabelled axis that goes past this is in wavenumbers
MICROMETRES = (0.3, 25.0)
MIN_COUNTERS = 20
MIN_PREFIXED = 8  # so many headings with one unknown prefix are wavelengths
SHORTEST_PREFIXED, YEARS = 300.0, (1900, 2100)
MIN_DETECTOR_POINTS = 5

_UNITS = r"nm|nanomet\w+|cm\^?-1|1/cm|μm|um"
_HEADING = re.compile(
    rf"(?:(x|nm|wl|wn|λ|wavelength|wavenumber)[._ ]?)?(\d[\d., ]*(?:e\+?\d+)?)[ _(]*({_UNITS})?\)?"
)
_PREFIXED = re.compile(r"(.*?[^\d.,]\.?)?(\d[\d.,]*(?:e\+\d+)?)([^\d.,]\D*)?")
_COUNTER = re.compile(r"(\D*)(\d{1,6})")
_LABELS = {
    NM: re.compile(r"(?<![a-z])(nm|nanomet\w+)(?![a-z])"),
    WAVENUMBER: re.compile(r"wave ?n(umber|o)|wellenzahl|波数|cm\^?-1|1/cm|^wn"),
    MICROMETRE: re.compile(r"(?<![a-z])(μm|um|micromet\w+|microns?)(?![a-z])"),
}
_AXIS_WORD = re.compile(r"wave ?leng|wellenl|longueur|波长|^(wl|wvl|wave|x|lambda|λ)$|shift")
_FOREIGN = re.compile(r"raman|shift|拉曼|m/z|\bppm\b|\bk?ev\b|\b[kmgt]?hz\b|seconds|minutes")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip().casefold()


def names_axis(label: str) -> bool:
    text = _plain(label)
    return bool(_AXIS_WORD.search(text) or any(unit.search(text) for unit in _LABELS.values()))


@lru_cache(maxsize=2**14)  # the files of a folder repeat one axis
def heading_value(heading: str, in_micrometres: bool = False) -> float | None:
    """Return the number in `950`, `950nm`, `X950` or `x.950.5`, if it could be a wavelength."""
    match = _HEADING.fullmatch(_plain(heading))
    if not match:
        return None
    scales = (1, 1000) if in_micrometres or match[3] in ("μm", "um") else (1,)
    for mark in ("point", "comma"):  # only one reading of 1,100 or 950,125 is plausible
        number = plain_number(match[2].strip(), mark)
        if number and any(PLAUSIBLE[0] <= float(number) * s <= PLAUSIBLE[1] for s in scales):
            return float(number)
    return None


def are_counters(values: Sequence[float] | Floats) -> bool:
    ordered = np.sort(values)
    return bool(ordered[0] <= 1 and np.all(np.diff(ordered) == 1))


def is_smooth(values: Sequence[float]) -> bool:
    steps = abs(np.diff(values))
    return bool(np.all(abs(np.diff(steps)) < steps[1:] / 2))


def _counters(headings: Sequence[str]) -> dict[int, float]:
    runs: dict[str, dict[int, float]] = {}
    for position, heading in enumerate(headings):
        if match := _COUNTER.fullmatch(_plain(heading)):
            runs.setdefault(match[1], {})[position] = float(match[2])
    long = (run for run in runs.values() if len(run) >= MIN_COUNTERS)
    return next((run for run in long if are_counters(list(run.values()))), {})


def _prefixed(headings: Sequence[str]) -> dict[int, float]:
    """Return the longest family of headings that differ only in a number like a wavelength."""
    families: dict[tuple[str, str], dict[int, float]] = {}
    for position, heading in enumerate(headings):
        match = _PREFIXED.fullmatch(_plain(heading)) if len(heading) < 100 else None
        if match and (value := heading_value(match[2])) and value >= SHORTEST_PREFIXED:
            families.setdefault((match[1], match[3]), {})[position] = value
    family = max(families.values(), key=len, default={})
    values = sorted(family.values())
    if len(values) < MIN_PREFIXED:
        return {}
    are_years = YEARS[0] < values[0] and values[-1] < YEARS[1] and set(np.diff(values)) == {1}
    return {} if are_years else family


def _unlabelled_micrometres(headings: Sequence[str]) -> dict[int, float]:
    found = {p: v for p, heading in enumerate(headings) if (v := heading_value(heading, True))}
    values = list(found.values())
    if (
        len(values) < MIN_PREFIXED
        or not MICROMETRES[0] <= min(values) < max(values) <= MICROMETRES[1]
    ):
        return {}
    is_fine = 0 < abs(np.diff(values)).max() < 0.1
    return (
        found if is_fine and is_smooth(values) and len(set(np.sign(np.diff(values)))) == 1 else {}
    )


def find_axis(
    headings: Sequence[str], label: str = "", *, any_prefix: bool = True
) -> tuple[dict[int, float], bool]:
    """Return the axis value at each spectral position, and whether they are only counters.

    Without `any_prefix`, headings such as `S401` are left to be the names of samples.
    """
    if counters := _counters(headings):
        return counters, True
    in_micrometres = bool(_LABELS[MICROMETRE].search(_plain(label)))
    values = [heading_value(heading, in_micrometres) for heading in headings]
    found = {position: value for position, value in enumerate(values) if value}
    if len(found) < len(headings) / 2:
        prefixed = _prefixed(headings) if any_prefix else {}
        found = max(found, prefixed, _unlabelled_micrometres(headings), key=len)
    return found, False


def foreign_axis(source: str, label: str) -> InputError:
    return InputError(
        "foreign_axis",
        "The axis of {source} is '{label}', which is no wavelength or wavenumber.",
        source=source,
        label=label,
    )


def axis_unit(values: Floats, label: str, source: str, chosen: str = "") -> str:
    """Return the unit that the label states, or else the one that the range implies."""
    text = _plain(label)
    if _FOREIGN.search(text):
        raise foreign_axis(source, label.strip())
    stated = [unit for unit, pattern in _LABELS.items() if pattern.search(text)]
    if MICROMETRE in stated and values.max() >= PLAUSIBLE[0]:
        stated.remove(MICROMETRE)
    if chosen:
        return chosen
    if len(stated) > 1:
        raise Question(
            "axis_unit",
            "The axis label of {source}, '{label}', names both wavelengths and wavenumbers: "
            "its units may be swapped.",
            source=source,
            label=label.strip(),
            choices=(NM, WAVENUMBER),
        )
    if stated:
        return stated[0]
    if values.max() <= MICROMETRES[1]:
        return MICROMETRE
    return WAVENUMBER if values.max() > LONGEST_NM else NM


def _without_overlaps(dataset: Dataset) -> Dataset:
    """Where the next detector starts below the end of the last, keep the last one's values."""
    axis = dataset.axis if dataset.axis[0] < dataset.axis[-1] else -dataset.axis
    detectors = np.split(axis, np.flatnonzero(np.diff(axis) < 0) + 1)
    for before, after in pairwise(detectors):
        is_long = min(len(before), len(after)) >= MIN_DETECTOR_POINTS
        if not (is_long and np.median(before) < after[0] and before[-1] < np.median(after)):
            return dataset  # they are merely out of order
    if len(detectors) == 1:
        return dataset
    is_kept = np.r_[True, axis[1:] > np.maximum.accumulate(axis)[:-1]]
    note = Message(
        "detectors_overlap",
        "In {source}, the detectors overlap near {places} nm. The first one's values were kept "
        "there, and {count} of the next one's were passed over.",
        source=dataset.source,
        places=short_list(f"{abs(detector[-1]):.5g}" for detector in detectors[:-1]),
        count=int((~is_kept).sum()),
    )
    return dataset.with_variables(is_kept).noting(note)


def in_rising_nm(dataset: Dataset) -> Dataset:
    """Take a dataset whose axis is still in the file's own unit and order."""
    axis, unit = dataset.axis, dataset.axis_unit
    if unit != INDEX and not np.all(np.isfinite(axis) & (axis > 0)):
        raise InputError(
            "bad_axis", "The axis of {source} has values of zero or less.", source=dataset.source
        )
    if unit == WAVENUMBER:
        note = Message(
            "wavenumbers", "{source} is in cm⁻¹, and was converted to nm.", source=dataset.source
        )
        dataset = replace(dataset, axis=1e7 / axis, axis_unit=NM).noting(note)
    elif unit == MICROMETRE:
        note = Message(
            "micrometres", "{source} is in µm, and was converted to nm.", source=dataset.source
        )
        dataset = replace(dataset, axis=np.round(1000 * axis, 9), axis_unit=NM).noting(note)
    elif unit == INDEX:
        dataset = dataset.noting(
            Message(
                "counters",
                "{source} has no wavelengths, so its points are only counted.",
                source=dataset.source,
            )
        )
    if np.all(np.diff(dataset.axis) > 0):
        return dataset
    dataset = _without_overlaps(dataset)
    order = np.argsort(dataset.axis)
    repeated = dataset.axis[order][1:][np.diff(dataset.axis[order]) == 0]
    if repeated.size:
        raise InputError(
            "repeated_wavelength",
            "{source} has the wavelength {value:g} more than once.",
            source=dataset.source,
            value=1e7 / repeated[0] if unit == WAVENUMBER else repeated[0],
        )
    return dataset.with_variables(order)
