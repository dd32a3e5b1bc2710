"""Joining a sheet of reference values to samples, by id and never by guess."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Indices, Mask, Texts
from nirapp.formats.reading import read_file
from nirapp.formats.tables.reference_sheet import interpret_sheet
from nirapp.messages import InputError, Message, short_list
from nirapp.records.cells import blanks, folded, texts
from nirapp.records.columns import text_columns
from nirapp.records.dataset import Dataset
from nirapp.records.labels import original_label
from nirapp.records.references import References, joined_references
from nirapp.records.request import ReadOptions
from nirapp.records.sample_info import FIELDS, SampleInfo
from nirapp.records.targets import Target
from nirapp.tasks.outputs import protect

MAX_LISTED = 50


def read_sheet(path: Path, options: ReadOptions) -> Dataset:
    protect([path])
    sheet = read_file(path, replace(options, samples_in="rows"), spectra=False)
    if not sheet.has_ids:
        raise InputError(
            "no_id_column",
            "{source} has no column of sample ids. Head one 'sample'. Its columns: {columns}.",
            source=sheet.source,
            columns=short_list(sheet.extra),
        )
    return interpret_sheet(sheet, options)


def determined_by(sheet: Dataset, method: str, basis: str) -> Dataset:
    """Return the sheet with this method and basis for all its values. A blank changes nothing."""
    references = joined_references(
        (
            replace(one, method=method.strip() or one.method, basis=basis.strip() or one.basis),
            column,
        )
        for one, column in sheet.references.items()
    )
    return replace(sheet, references=references)


def _without_zeros(label: str) -> str:
    """A spreadsheet stores 0000123 as 123 and may print it as 123.0; people write J41 for J041."""
    match = re.fullmatch(r"(\d+)\.0+", label)
    return re.sub(r"(?<![\d.,])0+(?=\d)", "", match[1] if match else label.casefold())


def _grouped(labels: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return groups


def _among_twins(samples: Dataset, sheet: Dataset) -> tuple[Texts, list[str]]:
    """Merging renames a second 13 to `13 (2)`. Only its lot can tell which a sheet's 13 means.

    Return the sheet's ids with those settled and the rest of them blank, and the unsettled ids.
    """
    lots = dict(zip(samples.samples, map(folded, samples.info.lot), strict=True))
    twins = _grouped(lots, lambda label: _without_zeros(original_label(label)))
    spelt_out = {_without_zeros(original_label(x)) for x in sheet.samples if x != original_label(x)}
    ids, unsettled = sheet.samples.copy(), []
    for row, lot in enumerate(sheet.info.lot):
        key = _without_zeros(ids[row])
        family = twins.get(key, [])
        if len(family) > 1 and key not in spelt_out and any(x != original_label(x) for x in family):
            fitting = [label for label in family if lot and lots[label] == folded(lot)]
            if len(fitting) != 1:
                unsettled.append(ids[row])
            ids[row] = fitting[0] if len(fitting) == 1 else ""
    return ids, unsettled


def _in_other_lot(samples: Dataset, sheet: Dataset, rows: Indices) -> Mask:
    """Return the samples whose row in the sheet names another of the samples' lots."""
    ours = texts(map(folded, samples.info.lot))
    theirs = texts(map(folded, sheet.info.lot))[rows]
    lots = set(ours) - {""}
    is_known = np.array([lot in lots for lot in theirs], dtype=bool)
    return np.asarray((rows >= 0) & is_known & (ours != "") & (ours != theirs))


def match(samples: Dataset, sheet: Dataset) -> tuple[Indices, list[Message]]:
    """Return each sample's row in the sheet, or −1, and what did not match."""
    given = samples.samples.tolist()
    ids, unsettled = _among_twins(samples, sheet)
    rows: dict[str, list[int]] = defaultdict(list)
    for row, label in enumerate(ids):
        if label:
            rows[label].append(row)
    spectra = dict.fromkeys(given)
    entries = dict.fromkeys(rows)
    pairs = {}
    written = text_columns(sheet).values()
    doubtful = [
        label
        for label, found in rows.items()
        if len({tuple(cells[row] for cells in written) for row in found}) > 1
    ]
    # From strict to loose, each time only where one id on either side fits.
    for key in (str, str.casefold, _without_zeros):
        ours, theirs = _grouped(spectra, key), _grouped(entries, key)
        for shared in ours.keys() & theirs.keys():
            if len(ours[shared]) == len(theirs[shared]) == 1:
                pairs[ours[shared][0]] = theirs[shared][0]
                del spectra[ours[shared][0]], entries[theirs[shared][0]]
    if not pairs and not unsettled:
        raise InputError(
            "nothing_matches",
            "No id in {source} ({theirs}) matches a sample ({ours}).",
            source=sheet.source,
            theirs=short_list(entries, 4),
            ours=short_list(spectra, 4),
        )
    found = {ours: rows[theirs][0] for ours, theirs in pairs.items() if theirs not in doubtful}
    positions = np.array([found.get(label, -1) for label in given], dtype=np.intp)
    misplaced = _in_other_lot(samples, sheet, positions)
    positions[misplaced] = -1

    def listed(labels: Iterable[str]) -> dict[str, Any]:
        distinct = dict.fromkeys(labels)
        return {"count": len(distinct), "ids": short_list(distinct, MAX_LISTED)}

    notes = [
        Message(
            "which_twin",
            "Ids that several samples had before they were merged, so none was used ({count}): "
            "{ids}. "
            "Add a column of lots to the sheet.",
            **listed(unsettled),
        ),
        Message(
            "other_lot",
            "Samples that the sheet puts in another lot, so their values were not used "
            "({count}): {ids}.",
            **listed(samples.samples[misplaced]),
        ),
        Message(
            "no_reference", "Samples that are not in the sheet ({count}): {ids}.", **listed(spectra)
        ),
        Message(
            "no_spectrum",
            "Ids in the sheet that have no spectrum ({count}): {ids}.",
            **listed(entries),
        ),
        Message(
            "duplicate_ids",
            "Ids that the sheet has more than once with different entries, so none was used "
            "({count}): {ids}.",
            **listed(doubtful),
        ),
    ]
    return positions, [note for note in notes if note.values["count"]]


def _is_that_value(given: Target, known: Target) -> bool:
    """A value without a method may be the one that is known; a stated method is a new one."""
    if given.is_dry_basis() and not known.is_dry_basis():
        return False
    return given.accepts(known) and bool(known.method or not given.method)


def new_values(samples: Dataset, given: References) -> tuple[References, int, list[Message]]:
    """Return the given values that the samples lack, how many they have, and any that conflict."""
    new: References = {}
    present = 0
    conflicts: list[str] = []
    for target, column in given.items():
        has_value = np.zeros(len(samples), dtype=bool)
        agrees = np.zeros(len(samples), dtype=bool)
        for known, theirs in samples.references.items():
            if _is_that_value(target, known):
                in_both = theirs.is_known & column.is_known
                has_value |= in_both
                agrees |= in_both & ~theirs.differs_from(column)
        new[target] = column.only(~has_value)
        present += int(agrees.sum())
        conflicts += samples.samples[has_value & ~agrees].tolist()
    note = Message(
        "values_differ",
        "These already have another value, which was kept: {ids}. They can be corrected "
        "one by one.",
        ids=short_list(dict.fromkeys(conflicts), MAX_LISTED),
    )
    return new, present, [note] if conflicts else []


def attach(dataset: Dataset, sheet: Dataset) -> Dataset:
    """Return the dataset with the sheet's columns. As on import, what it has already is kept."""
    rows, notes = match(dataset, sheet)
    is_found, found = rows >= 0, sheet.take(np.maximum(rows, 0))
    given = {target: column.only(is_found) for target, column in found.references.items()}
    new, _, conflicts = new_values(dataset, given)
    references = dict(dataset.references)
    for target, column in new.items():
        same = [known for known in dataset.references if _is_that_value(target, known)]
        if len(same) == 1:
            column = references.pop(same[0]).filled_from(column)
            target = replace(same[0], unit=same[0].unit or target.unit)
        references[target] = column
    info = {
        field: np.where(
            is_found & ~dataset.info.is_known(field), found.info[field], dataset.info[field]
        )
        for field in FIELDS
    }
    extra = dict(dataset.extra)
    for heading, cells in found.extra.items():
        ours = extra.get(heading, blanks(len(dataset)))
        extra[heading] = np.where(is_found & (ours == ""), cells, ours)
    return replace(dataset, references=references, info=SampleInfo(**info), extra=extra).noting(
        *sheet.notes, *notes, *conflicts
    )
