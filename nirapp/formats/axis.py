"""Recognising a spectral axis among a table's headings, and putting it in rising nanometres."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.numbers import plain_number
from nirapp.messages import InputError, Message, Question
from nirapp.records.dataset import Dataset

NM, WAVENUMBER, MICROMETRE, INDEX = "nm", "cm-1", "um", "index"
PLAUSIBLE = (100.0, 60_000.0)  # in nm or cm⁻¹
LONGEST_NM = 3500.0  # an unlabelled axis that goes past this is in wavenumbers
MIN_COUNTERS = 20

_UNITS = r"nm|nanomet\w+|cm\^?-1|1/cm|μm|um"
_HEADING = re.compile(
    rf"(?:(x|nm|wl|wn|λ|wavelength|wavenumber)[._ ]?)?(\d[\d., ]*(?:e\+?\d+)?)[ _(]*({_UNITS})?\)?"
)
_COUNTER = re.compile(r"(\D*)(\d{1,6})")
_LABELS = {
    NM: re.compile(r"(?<![a-z])(nm|nanomet\w+)(?![a-z])"),
    WAVENUMBER: re.compile(r"wave ?n(umber|o)|wellenzahl|波数|cm\^?-1|1/cm|^wn"),
    MICROMETRE: re.compile(r"(?<![a-z])(μm|um|micromet\w+|microns?)(?![a-z])"),
}
_AXIS_WORD = re.compile(r"wave ?leng|wellenl|longueur|波长|^(wl|x|lambda|λ)$|shift")
_FOREIGN = re.compile(r"raman|shift|拉曼|m/z|\bppm\b|\bk?ev\b|\b[kmgt]?hz\b|seconds|minutes")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip().casefold()


def names_axis(label: str) -> bool:
    text = _plain(label)
    return bool(_AXIS_WORD.search(text) or any(unit.search(text) for unit in _LABELS.values()))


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


def find_axis(headings: Sequence[str], label: str = "") -> tuple[dict[int, float], bool]:
    """Return the axis value at each spectral position, and whether they are only counters."""
    counters: dict[str, dict[int, float]] = {}
    for position, heading in enumerate(headings):
        if match := _COUNTER.fullmatch(_plain(heading)):
            counters.setdefault(match[1], {})[position] = float(match[2])
    for run in counters.values():
        ordered = sorted(run.values())
        if len(run) >= MIN_COUNTERS and ordered[0] <= 1 and set(np.diff(ordered)) == {1}:
            return run, True
    in_micrometres = bool(_LABELS[MICROMETRE].search(_plain(label)))
    values = [heading_value(heading, in_micrometres) for heading in headings]
    return {position: value for position, value in enumerate(values) if value}, False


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
    return stated[0] if stated else WAVENUMBER if values.max() > LONGEST_NM else NM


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
        dataset = replace(dataset, axis=1000 * axis, axis_unit=NM)
    elif unit == INDEX:
        dataset = dataset.noting(
            Message(
                "counters",
                "The headings of {source} are counters, not wavelengths.",
                source=dataset.source,
            )
        )
    if np.all(np.diff(dataset.axis) > 0):
        return dataset
    order = np.argsort(dataset.axis)
    repeated = axis[order][1:][np.diff(dataset.axis[order]) == 0]
    if repeated.size:
        raise InputError(
            "repeated_wavelength",
            "{source} has the wavelength {value:g} more than once.",
            source=dataset.source,
            value=repeated[0],
        )
    return dataset.with_variables(order)
