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
from nirapp.formats.tables.reference_sheet import interpret
from nirapp.messages import InputError, Message, some
from nirapp.records.dataset import LOT_HEADINGS, Dataset, folded, texts
from nirapp.records.labels import original_label
from nirapp.records.request import ReadOptions

MAX_LISTED = 50


def read_references(path: Path, options: ReadOptions) -> Dataset:
    sheet = read_file(path, replace(options, samples_in="rows"), spectra=False)
    if not sheet.has_ids:
        raise InputError(
            "no_id_column",
            "{source} has no column of sample ids. Head one 'sample'. Its columns: {columns}.",
            source=sheet.source,
            columns=some(sheet.columns),
        )
    return interpret(sheet, options.moisture_as)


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
    lots = dict(zip(samples.samples, map(folded, samples.optional(*LOT_HEADINGS)), strict=True))
    twins = _grouped(lots, lambda label: _without_zeros(original_label(label)))
    spelt_out = {_without_zeros(original_label(x)) for x in sheet.samples if x != original_label(x)}
    ids, unsettled = sheet.samples.copy(), []
    for row, lot in enumerate(sheet.optional(*LOT_HEADINGS)):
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
    ours = texts(map(folded, samples.optional(*LOT_HEADINGS)))
    theirs = texts(map(folded, sheet.optional(*LOT_HEADINGS)))[rows]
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
    doubtful = [
        label
        for label, found in rows.items()
        if len({tuple(cells[row] for cells in sheet.columns.values()) for row in found}) > 1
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
            theirs=some(entries, 4),
            ours=some(spectra, 4),
        )
    found = {ours: rows[theirs][0] for ours, theirs in pairs.items() if theirs not in doubtful}
    positions = np.array([found.get(label, -1) for label in given], dtype=np.intp)
    misplaced = _in_other_lot(samples, sheet, positions)
    positions[misplaced] = -1

    def listed(labels: Iterable[str]) -> dict[str, Any]:
        distinct = dict.fromkeys(labels)
        return {"count": len(distinct), "ids": some(distinct, MAX_LISTED)}

    notes = [
        Message(
            "which_twin",
            "Ids that several fruit had before they were merged, so none was used ({count}): "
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


def attach(dataset: Dataset, sheet: Dataset) -> Dataset:
    """Where both have an entry, the sheet's is used."""
    rows, notes = match(dataset, sheet)
    columns = dict(dataset.columns)
    for name, cells in sheet.columns.items():
        given = np.where(rows >= 0, cells[rows], "")
        columns[dataset.find(name) or name] = np.where(given != "", given, dataset.optional(name))
    return replace(dataset, columns=columns, notes=(*dataset.notes, *sheet.notes, *notes))
