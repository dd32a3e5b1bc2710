"""Making sense of a laboratory's sheet: its headings, percentages and weights."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Texts
from nirapp.messages import InputError, Message, Question, some
from nirapp.records.dataset import Dataset, folded, number_text, texts

MOISTURE = "moisture"
_WEIGHT = r"( (weight|wt|mass))?( with dish| \+ dish)?"
_MEANINGS = {
    MOISTURE: r"(oven |reference )?(moisture|water)( content| value)?|mc|"
    r"含水率|含水量|水分(含量)?|feuchte",
    "wet weight": rf"(wet|fresh|initial){_WEIGHT}|([湿鲜]|烘干?前)(质量|重量?)",
    "dry weight": rf"(dry|dried|final){_WEIGHT}|(干|烘干?后)(质量|重量?)",
    "dish weight": r"(empty )?(dish|tin|pan|container|crucible) (weight|wt|mass)|tare( weight)?|"
    r"empty( dish| weight)?|(铝?盒|皿|皮|称量瓶|空盒)(质量|重量?)",
    "lot": r"lot|batch|批次|批号",
}
_WITH_UNIT = re.compile(r"(.+?)[\s_]*(?:[(\[]([^)\]]*)[)\]]|[/,]?\s*(%)|[/_ ](g|mg|pct|percent))")
_WET_PERCENT = re.compile(r"%?[ ,]*(w\.?b\.?|wet basis|湿基)?|g/100 ?g", re.IGNORECASE)
_MASSES = ("g", "克", "mg", "kg")
_WEIGHTY = re.compile(r"weigh|mass|\b(wt|dry|wet|tare)\b|重|质量", re.IGNORECASE)
_GRAMS = {"": 1.0, "g": 1.0, "克": 1.0, "mg": 0.001, "kg": 1000.0}


def _meaning(heading: str) -> tuple[str, str]:
    """Return the heading's standard name, or its own, and its unit."""
    text = unicodedata.normalize("NFKC", heading).strip()
    match = _WITH_UNIT.fullmatch(text)
    name, unit = (match[1], match[2] or match[3] or match[4] or "") if match else (text, "")
    unit = "%" if unit in ("pct", "percent") else unit.strip()
    plain = folded(name).rstrip(".")
    if plain == "dish" and unit.casefold() in _MASSES:  # without a unit, it is the dish's number
        plain = "dish weight"
    known = next((key for key, pattern in _MEANINGS.items() if re.fullmatch(pattern, plain)), name)
    # Moisture on a dry basis, or in g/kg, is another property and keeps its heading.
    return (
        (heading, unit) if known == MOISTURE and not _WET_PERCENT.fullmatch(unit) else (known, unit)
    )


def _as_texts(values: Floats) -> Texts:
    return texts(number_text(float(f"{value:.12g}")) for value in values)


def _from_weights(sheet: Dataset, units: dict[str, str]) -> Floats:
    def grams(name: str) -> Floats:
        return sheet.numbers(name) * _GRAMS.get(units[name].casefold(), 1.0)

    # A dish's weight or a later weighing that went unrecognised would give a wrong moisture.
    known = ("wet weight", "dry weight", "dish weight")
    if others := [
        n
        for n, unit in units.items()
        if n not in known and (unit.casefold() in _MASSES or _WEIGHTY.search(n))
    ]:
        raise InputError(
            "unknown_weights",
            "{source} has weights besides wet, dry and tare ({headings}), so its moisture is not "
            "computed. "
            "Head the dish's weight 'tare' and the last weighing 'dry weight', and remove the "
            "rest.",
            source=sheet.source,
            headings=some(others),
        )
    wet, dry = grams("wet weight"), grams("dry weight")
    dish = grams("dish weight") if "dish weight" in units else np.zeros(len(sheet))
    if (impossible := (dry > wet) | (dry <= dish)).any():
        raise InputError(
            "impossible_weights",
            "In {source}, the dry weight of {samples} is above the wet one or not above the "
            "dish's.",
            source=sheet.source,
            samples=some(sheet.samples[impossible]),
        )
    return np.asarray(100 * (wet - dry) / (wet - dish))


def _in_percent(sheet: Dataset, moisture_as: str) -> Dataset:
    """24.5, 24.5 % and 0.245 are the same moisture. A sheet's bare numbers share one scale."""
    values = sheet.numbers(MOISTURE)
    is_bare = np.array([not cell.endswith("%") for cell in sheet.column(MOISTURE)]) & ~np.isnan(
        values
    )
    is_small = values[is_bare] <= 1
    if not moisture_as and is_small.any() and not is_small.all():
        raise Question(
            "moisture_as",
            "In {source}, some moistures are 1 or less ({samples}) and others are not, so they may "
            "be percentages or fractions. Mend them if they are mixed.",
            choices=("percent", "fraction"),
            source=sheet.source,
            samples=some(sheet.samples[is_bare][is_small]),
        )
    if moisture_as == "fraction" or (not moisture_as and is_small.any()):
        values = np.where(is_bare, 100 * values, values)
        sheet = sheet.noting(
            Message(
                "fractions",
                "The moistures in {source} were read as fractions: 0.245 is 24.5 %.",
                source=sheet.source,
            )
        )
    if (impossible := (values < 0) | (values > 100)).any():
        raise InputError(
            "impossible_moisture",
            "In {source}, the moisture of {samples} is not between 0 and 100 %.",
            source=sheet.source,
            samples=some(sheet.samples[impossible]),
        )
    return replace(sheet, columns=sheet.columns | {MOISTURE: _as_texts(values)})


def interpret(sheet: Dataset, moisture_as: str = "") -> Dataset:
    """Return the sheet with standard headings, units in NAME_unit columns, and moisture in %."""
    meanings = [_meaning(heading) for heading in sheet.columns]
    names = [name for name, _ in meanings]
    if repeated := [
        h for h, name in zip(sheet.columns, names, strict=True) if names.count(name) > 1
    ]:
        raise InputError(
            "repeated_meaning",
            "In {source}, the columns {headings} all hold the same thing. Keep or rename one.",
            source=sheet.source,
            headings=some(repeated),
        )
    units = dict(meanings)
    sheet = replace(sheet, columns=dict(zip(names, sheet.columns.values(), strict=True)))
    if MOISTURE in units:
        sheet = _in_percent(sheet, moisture_as)
    if "wet weight" in units and "dry weight" in units:
        stated = sheet.numbers(MOISTURE) if MOISTURE in units else np.full(len(sheet), np.nan)
        values = (
            np.where(np.isnan(stated), _from_weights(sheet, units), stated)
            if np.isnan(stated).any()
            else stated
        )
        kept = {
            name: cells for name, cells in sheet.columns.items() if not name.endswith(" weight")
        }
        sheet = replace(sheet, columns=kept | {MOISTURE: _as_texts(values)})
    units[MOISTURE] = "%"
    extra = {
        f"{name}_unit": texts([unit] * len(sheet))
        for name, unit in units.items()
        if unit and name in sheet.columns
    }
    return replace(sheet, columns=extra | sheet.columns)


def with_moisture_in_percent(dataset: Dataset, moisture_as: str = "") -> Dataset:
    """Give a table of spectra the same check of its moisture column, unless it states a unit."""
    heading = next((name for name in dataset.columns if _meaning(name)[0] == MOISTURE), None)
    if heading is None or dataset.find(f"{heading}_unit"):
        return dataset
    try:
        if not (dataset.numbers(heading) <= 1).any() and not (dataset.numbers(heading) > 100).any():
            return dataset
    except InputError:  # it holds words, which matters only if it becomes the target
        return dataset
    checked = _in_percent(
        replace(dataset, columns={MOISTURE: dataset.columns[heading]}), moisture_as
    )
    return replace(checked, columns=dataset.columns | {heading: checked.columns[MOISTURE]})
