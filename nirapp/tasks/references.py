"""Joining a sheet of reference values to samples, by id and never by guess."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from chemometrics.arrays import Indices
from chemometrics.features.names import PHOTO_FEATURES
from nirapp.formats.reading import read_file
from nirapp.formats.reference_sheet import interpret
from nirapp.messages import InputError, Message, some
from nirapp.records.dataset import MISSING, Dataset, folded
from nirapp.records.request import ReadOptions

MAX_LISTED = 50
BOOKKEEPING = frozenset({
    "lot", "batch", "time", "date", "day", "year", "operator", "notes", "flag", "variety",
    "temperature", "simulated", "instrument", "uuid", "set", "subset", "replicate", "scans",
    "boxcar", "integration ms", "group", "dish", "no", "number", "index", "study", "source",
    "known outlier", "序号", "日期", "备注",
})  # fmt: skip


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


def properties(dataset: Dataset, *, strict: bool = False) -> list[str]:
    """Return the columns that could be a property: mostly or all numbers, and no bookkeeping."""

    def is_numeric(cells: Iterable[str]) -> bool:
        filled = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in MISSING]
        filled = filled if strict else filled[:500]
        numbers = sum(
            bool(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?%?", c, re.IGNORECASE)) for c in filled
        )
        return bool(numbers) and (1 if strict else 2) * numbers >= len(filled)

    return [
        name
        for name, cells in dataset.columns.items()
        if folded(name) not in BOOKKEEPING
        and not name.endswith("_group")
        and name not in PHOTO_FEATURES
        and is_numeric(cells)
    ]


def _as_number(label: str) -> str:
    """A spreadsheet stores 0000123 as 123, and may print it as 123.0."""
    match = re.fullmatch(r"0*(\d+)(?:\.0+)?", label)
    return match[1] if match else label.casefold()


def _grouped(labels: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return groups


def match(labels: Iterable[str], sheet: Dataset) -> tuple[Indices, list[Message]]:
    """Return each label's row in the sheet, or −1, and what did not match."""
    given = list(labels)
    rows: dict[str, list[int]] = defaultdict(list)
    for row, label in enumerate(sheet.samples):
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
    for key in (str, str.casefold, _as_number):
        ours, theirs = _grouped(spectra, key), _grouped(entries, key)
        for shared in ours.keys() & theirs.keys():
            if len(ours[shared]) == len(theirs[shared]) == 1:
                pairs[ours[shared][0]] = theirs[shared][0]
                del spectra[ours[shared][0]], entries[theirs[shared][0]]
    if not pairs:
        raise InputError(
            "nothing_matches",
            "No id in {source} ({theirs}) matches a sample ({ours}).",
            source=sheet.source,
            theirs=some(entries, 4),
            ours=some(spectra, 4),
        )
    found = {ours: rows[theirs][0] for ours, theirs in pairs.items() if theirs not in doubtful}
    values = [
        {"count": len(ids), "ids": some(ids, MAX_LISTED)} for ids in (spectra, entries, doubtful)
    ]
    notes = [
        Message("no_reference", "Samples that are not in the sheet ({count}): {ids}.", **values[0]),
        Message(
            "no_spectrum", "Ids in the sheet that have no spectrum ({count}): {ids}.", **values[1]
        ),
        Message(
            "duplicate_ids",
            "Ids that the sheet has more than once with different entries, so none was used "
            "({count}): {ids}.",
            **values[2],
        ),
    ]
    positions = np.array([found.get(label, -1) for label in given], dtype=np.intp)
    return positions, [note for note in notes if note.values["count"]]


def attach(dataset: Dataset, sheet: Dataset) -> Dataset:
    """Where both have an entry, the sheet's is used."""
    rows, notes = match(dataset.samples, sheet)
    columns = dict(dataset.columns)
    for name, cells in sheet.columns.items():
        given = np.where(rows >= 0, cells[rows], "")
        columns[dataset.find(name) or name] = np.where(given != "", given, dataset.optional(name))
    return replace(dataset, columns=columns, notes=(*dataset.notes, *sheet.notes, *notes))
