"""Making sense of a laboratory's sheet: its percentages and weights."""

import re
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.columns import interpret_columns
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import folded
from nirapp.records.dataset import Dataset
from nirapp.records.references import ReferenceColumn
from nirapp.records.request import ReadOptions
from nirapp.records.sample_info import info_field
from nirapp.records.targets import MOISTURE, Target, property_and_unit, split_unit

WET, DRY, DISH = "wet weight", "dry weight", "dish weight"
_WEIGHT = r"( (weight|wt|mass))?( with dish| \+ dish)?"
_WEIGHTS = {
    WET: rf"(wet|fresh|initial){_WEIGHT}|([湿鲜]|烘干?前)(质量|重量?)",
    DRY: rf"(dry|dried|final){_WEIGHT}|(干|烘干?后)(质量|重量?)",
    DISH: r"(empty )?(dish|tin|pan|container|crucible) (weight|wt|mass)|tare( weight)?|"
    r"empty( dish| weight)?|(铝?盒|皿|皮|称量瓶|空盒)(质量|重量?)",
}
_WEIGHTY = re.compile(r"weigh|mass|\b(wt|dry|wet|tare)\b|重|质量", re.IGNORECASE)
_GRAMS = {"g": 1.0, "克": 1.0, "mg": 0.001, "kg": 1000.0}


def _meaning(heading: str) -> str:
    """Return which weight, property or information a heading stands for."""
    name, unit = split_unit(heading)
    plain = folded(name).rstrip(".")
    if plain == "dish" and unit.casefold() in _GRAMS:  # without a unit, it is the dish's number
        return DISH
    for weight, pattern in _WEIGHTS.items():
        if re.fullmatch(pattern, plain):
            return weight
    return "lot" if info_field(heading) == "lot" else property_and_unit(heading)[0]


def _from_weights(table: Dataset, headings: dict[str, str]) -> Floats:
    """`headings` gives the heading of each meaning."""

    def grams(weight: str) -> Floats:
        unit = split_unit(headings[weight])[1].casefold()
        return table.numbers(headings[weight]) * _GRAMS.get(unit, 1.0)

    # A dish's weight or a later weighing that went unrecognised would give a wrong moisture.
    if others := [
        heading
        for meaning, heading in headings.items()
        if meaning not in _WEIGHTS
        and (split_unit(heading)[1].casefold() in _GRAMS or _WEIGHTY.search(meaning))
    ]:
        raise InputError(
            "unknown_weights",
            "{source} has weights besides wet, dry and tare ({headings}), so its moisture is not "
            "computed. "
            "Head the dish's weight 'tare' and the last weighing 'dry weight', and remove the "
            "rest.",
            source=table.source,
            headings=short_list(others),
        )
    wet, dry = grams(WET), grams(DRY)
    dish = grams(DISH) if DISH in headings else np.zeros(len(table))
    if (impossible := (dry > wet) | (dry <= dish)).any():
        raise InputError(
            "impossible_weights",
            "In {source}, the dry weight of {samples} is above the wet one or not above the "
            "dish's.",
            source=table.source,
            samples=short_list(table.samples[impossible]),
        )
    return np.round(100 * (wet - dry) / (wet - dish), 10)


def _in_percent(table: Dataset, target: Target, moisture_as: str) -> Dataset:
    """24.5, 24.5 % and 0.245 are the same moisture. A column's bare numbers share one scale."""
    column = table.references[target]
    has_sign = np.array([cell.endswith("%") for cell in column.written.tolist()], dtype=bool)
    is_bare = column.is_known & ~has_sign
    is_small = is_bare & (column.values <= 1)
    if not moisture_as and is_small.any() and (is_bare & ~is_small).any():
        raise Question(
            "moisture_as",
            "In {source}, some moistures are 1 or less ({samples}) and others are not, so they may "
            "be percentages or fractions. Mend them if they are mixed.",
            choices=("percent", "fraction"),
            source=table.source,
            samples=short_list(table.samples[is_small]),
        )
    values = column.values
    if moisture_as == "fraction" or (not moisture_as and is_small.any()):
        values = np.where(is_bare, np.round(100 * values, 10), values)
        written = np.where(column.is_known, "", column.written)
        converted = {target: replace(column, values=values, written=written)}
        table = replace(table, references=table.references | converted).noting(
            Message(
                "fractions",
                "The moistures in {source} were read as fractions: 0.245 is 24.5 %.",
                source=table.source,
            )
        )
    if (impossible := (values < 0) | (values > 100)).any():
        raise InputError(
            "impossible_moisture",
            "In {source}, the moisture of {samples} is not between 0 and 100 %.",
            source=table.source,
            samples=short_list(table.samples[impossible]),
        )
    return table


def interpret_table(table: Dataset, options: ReadOptions) -> Dataset:
    """Return a file's columns typed, and its moisture in percent unless it states its own unit."""
    typed = interpret_columns(table, options.dates)
    for target in typed.references:
        if target.property == MOISTURE and target.unit in ("", "%"):
            typed = _in_percent(typed, target, options.moisture_as)
    return typed


def interpret_sheet(table: Dataset, options: ReadOptions) -> Dataset:
    """Return a sheet of reference values typed, with any weights turned into moisture."""
    meanings = [_meaning(heading) for heading in table.extra]
    if repeated := [
        h for h, one in zip(table.extra, meanings, strict=True) if meanings.count(one) > 1
    ]:
        raise InputError(
            "repeated_meaning",
            "In {source}, the columns {headings} all hold the same thing. Keep or rename one.",
            source=table.source,
            headings=short_list(repeated),
        )
    headings = dict(zip(meanings, table.extra, strict=True))
    has_weights = WET in headings and DRY in headings
    weights = {headings.get(weight) for weight in _WEIGHTS} if has_weights else set()
    others = {heading: cells for heading, cells in table.extra.items() if heading not in weights}
    sheet = interpret_table(replace(table, extra=others), options)
    references = {
        replace(target, unit=target.unit or "%") if target.property == MOISTURE else target: column
        for target, column in sheet.references.items()
    }
    if has_weights:
        target = next(
            (one for one in references if one.property == MOISTURE), Target(MOISTURE, "%")
        )
        stated = references.get(target, ReferenceColumn.of(np.full(len(table), np.nan)))
        if not stated.is_known.all():
            references[target] = stated.filled_from(
                ReferenceColumn.of(_from_weights(table, headings))
            )
    return replace(sheet, references=references)
