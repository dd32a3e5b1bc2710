"""Making sense of a laboratory's sheet: its percentages and weights."""

import re
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Mask
from nirapp.formats.columns import interpret_columns
from nirapp.formats.numbers import plain_number
from nirapp.formats.tables.cells import PassedOver
from nirapp.formats.tables.weights import (
    DRY,
    WET,
    meaning,
    moisture_from,
    require_no_tare_in,
    tare_heading,
    unread_weights,
    with_dish,
)
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import folded, texts
from nirapp.records.columns import qualifier_heading
from nirapp.records.dataset import Dataset
from nirapp.records.references import ReferenceColumn
from nirapp.records.request import ReadOptions
from nirapp.records.targets import MOISTURE, Target, property_and_unit

ROUNDING = 0.6  # % moisture, by which a stated value may differ from its weights'
_BASIS_HEADINGS = ("basis", "moisture basis", "基准", "计算基准", "干湿基")
_PLAIN_WET = re.compile(r"%? ?((wet|fresh)( basis| weight)?|w\.?b\.?|as is|湿基|)")
_UNIT_HEADINGS = ("unit", "units", "单位")
_DRY_BASIS = re.compile(r"dry[- ](weight )?basis|\bd\.b\b\.?|% ?db\b|干基", re.IGNORECASE)
_WET_BASIS = re.compile(r"wet[- ](weight )?basis|\bw\.?b\b|湿基", re.IGNORECASE)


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
            "be percentages or fractions. Correct them if they are mixed.",
            choices=("percent", "fraction"),
            source=table.source,
            samples=short_list(table.samples[is_small]),
        )
    if not moisture_as and is_small.any() and target.unit == "%" and not has_sign.any():
        raise Question(
            "moisture_as",
            "In {source}, the moistures are headed as percentages but are all 1 or less, so they "
            "may be percentages or fractions.",
            choices=("percent", "fraction"),
            source=table.source,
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
    if (impossible := (values < 0) | ((values > 100) & (not target.is_dry_basis()))).any():
        raise InputError(
            "impossible_moisture",
            "In {source}, the moisture of {samples} is not between 0 and 100 %.",
            source=table.source,
            samples=short_list(table.samples[impossible]),
        )
    return table


def _passed_over(table: Dataset) -> str:
    """Return the text around the table, such as its title."""
    return " ".join(note.text for note in table.notes if isinstance(note, PassedOver))


def _is_about_moisture(title: str, table: Dataset) -> bool:
    """It may give another property's basis, or the heading may have its own."""
    if _WET_BASIS.search(" ".join([title, *table.extra])):
        return False
    named = {property_and_unit(word)[0] for word in re.findall(r"\w+", folded(title))}
    return MOISTURE in named or named.isdisjoint(folded(meaning(one)) for one in table.extra)


def _basis_column(table: Dataset) -> tuple[Dataset, str | None]:
    """A column of units, or a title, may say that the moistures are on a dry basis."""
    for heading, cells in table.extra.items():
        if folded(heading) in _BASIS_HEADINGS:
            return table, heading
        if folded(heading) in _UNIT_HEADINGS and any(map(_DRY_BASIS.search, cells)):
            return table, heading
    around = _passed_over(table)
    said = _DRY_BASIS.search(around)
    if said and _is_about_moisture(around, table):
        return replace(table, extra=table.extra | {said[0]: texts([said[0]] * len(table))}), said[0]
    return table, None


def _with_basis(given: Dataset) -> Dataset:
    """A column headed only `Basis` qualifies the moisture, as `moisture_basis` would."""
    table, basis = _basis_column(given)
    moistures = [one for one in table.extra if property_and_unit(one)[0] == MOISTURE]
    if basis is None or not moistures:
        return given
    heading = qualifier_heading(min(moistures, key=lambda one: folded(one) != MOISTURE), "basis")
    # Plain moisture is on a wet basis already, and must stay comparable with any that is.
    cells = texts("" if _PLAIN_WET.fullmatch(folded(one)) else one for one in table.extra[basis])
    if folded(heading) in map(folded, table.extra) or not any(cells):
        return given
    note = Message(
        "basis_read",
        "In {source}, the basis of the moisture was read as: {bases}.",
        source=table.source,
        bases=short_list(dict.fromkeys(filter(None, table.extra[basis]))),
    )
    return replace(table, extra=given.extra | {heading: cells}).noting(note)


def _with_lots_filled_down(table: Dataset) -> Dataset:
    """People write a lot's name only on its first row."""
    lots = table.info.lot
    starts = np.flatnonzero(lots != "")
    is_once_each = len(set(lots[starts])) == len(starts) > 1
    if not (is_once_each and starts[0] == 0 and 2 * len(starts) < len(lots)):
        return table
    if np.median(np.diff(starts)) == 1 or table.info.is_known("uuid").any():
        return table  # only its first samples have lots, or nirapp wrote it
    filled = np.repeat(lots[starts], np.diff([*starts, len(lots)]))
    note = Message(
        "lots_filled_down",
        "In {source}, each lot is named only once, so the rows below its name were taken as its "
        "own.",
        source=table.source,
    )
    return replace(table, info=replace(table.info, lot=filled)).noting(note)


def interpret_table(table: Dataset, options: ReadOptions) -> Dataset:
    """Return a file's columns typed, and its moisture in percent unless it states its own unit."""
    typed = _with_lots_filled_down(interpret_columns(_with_basis(table), options.dates))
    for target in typed.references:
        if target.property == MOISTURE and target.unit in ("", "%"):
            typed = _in_percent(typed, target, options.moisture_as)
    return typed


def _weight_doubts(
    table: Dataset,
    headings: dict[str, str],
    tare: str | None,
    stated: ReferenceColumn,
    is_stated: Mask,
) -> list[Message]:
    try:
        computed = moisture_from(table, headings, tare)
    except InputError:  # every moisture is stated, so the weights are only a record
        return []
    lacking = table.samples[np.isnan(computed) & ~is_stated]
    differing = table.samples[abs(computed - stated.values) > ROUNDING]
    notes = {
        Message(
            "weights_lacking",
            "In {source}, these lack a weight, and so have no moisture: {samples}.",
            source=table.source,
            samples=short_list(lacking),
        ): lacking,
        Message(
            "weights_differ",
            "In {source}, the stated moisture of {samples} is not what the weights give on a wet "
            "basis. The stated one was used.",
            source=table.source,
            samples=short_list(differing),
        ): differing,
    }
    return [note for note, samples in notes.items() if samples.size]


def interpret_sheet(table: Dataset, options: ReadOptions) -> Dataset:
    """Return a sheet of reference values typed, with any weights turned into moisture."""
    if (grams := plain_number(options.tare.replace(",", "."))) and options.tare not in table.extra:
        table = replace(table, extra=table.extra | {"tare": texts([grams] * len(table))})
        options = replace(options, tare="tare")
    meanings = [meaning(heading) for heading in table.extra]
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
    tare = tare_heading(table, headings, options.tare) if has_weights else None
    if has_weights and not (tare or options.tare):
        require_no_tare_in(_passed_over(table), table.source, headings)
    weights = {headings[WET], headings[DRY], tare} if has_weights else set()
    others = {heading: cells for heading, cells in table.extra.items() if heading not in weights}
    sheet = interpret_table(replace(table, extra=others), options)
    references = {
        replace(target, unit=target.unit or "%") if target.property == MOISTURE else target: column
        for target, column in sheet.references.items()
    }
    if has_weights:
        # Weights give a wet basis, so they must not fill the gaps of values on a dry one.
        moistures = [one for one in references if one.property == MOISTURE]
        target = next((one for one in moistures if not one.is_dry_basis()), Target(MOISTURE, "%"))
        stated = references.get(target, ReferenceColumn.of(np.full(len(table), np.nan)))
        is_stated = np.any([stated.is_known, *(references[one].is_known for one in moistures)], 0)
        if not is_stated.all():
            references[target] = stated.filled_from(
                ReferenceColumn.of(moisture_from(table, headings, tare)).only(~is_stated)
            )
        note = Message(
            "weights_used",
            "In {source}, a moisture that is not stated is computed from {headings}.",
            source=table.source,
            headings=short_list(heading for heading in table.extra if heading in weights),
        )
        if tare and (gross := with_dish(headings)):
            note = Message(
                "weights_used",
                "{note} {tare} is subtracted from {headings}.",
                note=note,
                tare=tare,
                headings=short_list(gross),
            )
        sheet = sheet.noting(note, *_weight_doubts(table, headings, tare, stated, is_stated))
    if not any(one.key() == MOISTURE for one in references):
        sheet = sheet.noting(*unread_weights(table))
    return replace(sheet, references=references)
