"""Adding other people's spectra and reference values to a session: all of them, or none."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from chemometrics.arrays import Indices, Texts
from chemometrics.progress import Progress, silent
from nirapp.messages import InputError, Message, short_list
from nirapp.records.cells import numbered, texts, unread_rows
from nirapp.records.columns import headings_of
from nirapp.records.dataset import Dataset
from nirapp.records.ids import new_ids
from nirapp.records.references import References
from nirapp.records.request import ReadOptions
from nirapp.records.rows import Edit, Event, Fruit, Member, Point, ReferenceValue, Result, Row
from nirapp.records.sample_info import FIELDS
from nirapp.records.session import Session, edit
from nirapp.records.session_dataset import fruit_dataset
from nirapp.records.table import Table
from nirapp.records.targets import Target
from nirapp.records.times import time_texts
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab, Stored
from nirapp.tasks.load import load_all
from nirapp.tasks.load.folders import expand, sessions_among
from nirapp.tasks.load.lookalikes import AVERAGE, as_replicates, numbered_points, which_replicates
from nirapp.tasks.load.merging import require_mergeable
from nirapp.tasks.load.sheets import match, new_values

SHEET_FIELDS = ("lot", "variety")  # a reference sheet may fill these in


def _reference_tables(references: References, owners: Texts) -> list[Table[Row]]:
    tables: list[Table[Row]] = []
    for target, column in references.items():
        rows = np.flatnonzero(column.is_known)
        determinations = numbered(column.shared[row] or row for row in rows.tolist())
        firsts = rows[np.unique(determinations, return_index=True)[1]]
        values = Table.filled(
            ReferenceValue,
            len(firsts),
            property=target.property,
            unit=target.unit,
            method=target.method,
            basis=target.basis,
            value=column.values[firsts],
        )
        members = Table.filled(
            Member, len(rows), reference=values["id"][determinations], fruit=owners[rows]
        )
        tables += [values, members]
    return tables


def _details(samples: Dataset) -> Texts | str:
    """Return each fruit's other cells as JSON, with any reference that is no number."""
    others = dict(samples.extra)
    for target, column in samples.references.items():
        if unread_rows(column.written, column.values):
            heading = f"{headings_of(samples)[target]} as written"
            others[heading] = np.where(column.is_known, "", column.written)
    rows = zip(*others.values(), strict=True)
    return texts(json.dumps(dict(zip(others, row, strict=True))) for row in rows) if others else ""


def _point_numbers(owners: Indices) -> Indices:
    """Number each fruit's points from 1, in the order of their rows."""
    order = np.argsort(owners, kind="stable")
    numbers = np.empty(len(owners), dtype=np.intp)
    numbers[order] = np.arange(len(owners)) - np.searchsorted(owners[order], owners[order]) + 1
    return numbers


def as_session(rows: Dataset) -> Session:
    """Return the samples as a new session. Exported fruit keep their identity."""
    if not rows.axis.size:
        raise rows.no_spectra()
    samples = rows.averaged(list(rows.references))
    info, owners = samples.info, numbered(rows.samples.tolist())
    has_uuids = len(set(info.uuid)) == len(samples) and set(map(len, info.uuid)) == {32}
    fruit = Table.filled(
        Fruit,
        len(samples),
        id=info.uuid if has_uuids else new_ids(len(samples)),
        time=time_texts(info.time),
        sample=samples.samples,
        lot=info.lot,
        operator=info.operator,
        notes=info.notes,
        temperature=info.temperature,
        variety=info.variety,
        simulated=info.simulated.astype(bool),
        flag=info.flag,
        source=rows.source,
        details=_details(samples),
    )
    points = Table.filled(
        Point,
        len(rows),
        fruit=fruit["id"][owners],
        number=_point_numbers(owners),
        quantity=rows.quantity.value,
        values=rows.values,
        instrument=rows.info.instrument,
        integration_ms=rows.info.integration_ms,
        scans=rows.info.scans,
        boxcar=rows.info.boxcar,
    )
    references = _reference_tables(samples.references, fruit["id"])
    return Session.empty(rows.axis, rows.axis_unit).extended(fruit, points, *references)


def add_spectra(session: Session, rows: Dataset) -> Session:
    added = as_session(rows)
    require_mergeable(session, added, rows.source)
    taken = {label.casefold() for label in session[Fruit].where(excluded="")["sample"]}
    known = session[Fruit].positions(added[Fruit]["id"]) >= 0
    clashes = [
        label
        for label, seen in zip(added[Fruit]["sample"], known, strict=True)
        if seen or label.casefold() in taken
    ]
    if clashes:
        raise InputError(
            "ids_taken",
            "Nothing was imported: the session already has {ids} ({count} in all). "
            "Rename them, or import into a new session.",
            ids=short_list(clashes),
            count=len(clashes),
        )
    return session.extended(*added.tables.values())


def _checks_nothing(session: Session, sheet: Dataset) -> list[Message]:
    """A mistyped heading makes a property of its own, which no reading is compared with."""
    read = [Target(name) for name in dict.fromkeys(session[Result]["property"])]
    if not read or any(
        one.key() == given.key() or (one.may_be_moisture() and given.may_be_moisture())
        for one in read
        for given in sheet.references
    ):
        return []
    note = Message(
        "checks_nothing",
        "These values are of {given}, so they do not check the readings of {read}. If they should, "
        "correct the heading and import the sheet again.",
        given=short_list(one.property for one in sheet.references),
        read=short_list(one.property for one in read),
    )
    return [note]


def add_references(session: Session, sheet: Dataset, who: Actor) -> tuple[Session, list[Message]]:
    """A value that the fruit already has is passed over; another one is listed and left out."""
    if not sheet.references:
        raise InputError(
            "no_values", "{source} has no column of reference values.", source=sheet.source
        )
    known = fruit_dataset(session).take(session[Fruit]["excluded"] == "")
    rows, notes = match(known, sheet)
    known, found = known.take(rows >= 0), sheet.take(rows[rows >= 0])
    references, present, conflicts = new_values(known, found.references)

    notes += _checks_nothing(session, sheet)
    edits: list[Edit] = []
    for field in SHEET_FIELDS:
        for row in np.flatnonzero(found.info.is_known(field) & ~known.info.is_known(field)):
            fruit, why = session[Fruit].row(known.info.uuid[row]), f"from {sheet.source}"
            edits.append(edit(fruit, field, found.info[field][row], who.name, why))
    done = Message(
        "references_added",
        "Reference values added: {count}. Already there: {present}.",
        count=sum(int(column.is_known.sum()) for column in references.values()),
        present=present,
    )
    session = session.extended(*_reference_tables(references, known.info.uuid)).with_rows(edits)
    unused = [heading for heading, cells in sheet.extra.items() if any(cells)]
    unused += [one for one in FIELDS if one not in SHEET_FIELDS and sheet.info.is_known(one).any()]
    if unused:
        notes.append(
            Message(
                "sheet_columns_unused",
                "These columns of {source} are no reference values, and were not imported: "
                "{headings}.",
                source=sheet.source,
                headings=short_list(unused, 20),
            )
        )
    return session, [done, *sheet.notes, *notes, *conflicts]


def with_import(
    session: Session, who: Actor, spectra: Dataset | None, sheet: Dataset | None
) -> tuple[Session, list[Message]]:
    """Return the session with the spectra and then the sheet's values, and the import logged."""
    before = session
    notes: list[Message] = []
    if spectra:
        session = add_spectra(session, spectra)
        added = Message(
            "spectra_added",
            "Imported {spectra} spectra of {samples} samples.",
            spectra=len(spectra),
            samples=len(set(spectra.samples)),
        )
        notes += [*spectra.notes, added]
    if sheet:
        session, more = add_references(session, sheet, who)
        notes += more
    counts = {
        kind.TABLE: len(session[kind]) - len(before[kind]) for kind in (Fruit, ReferenceValue)
    }
    if any(counts.values()):
        details = {"sources": [part.source for part in (spectra, sheet) if part], **counts}
        event = Event(kind="import", who=who.name, details=json.dumps(details))
        session = session.with_rows([event])
    return session, notes


def read_spectra(
    paths: Sequence[Path],
    options: ReadOptions,
    skip: Sequence[Path] = (),
    progress: Progress = silent,
) -> Dataset:
    """Return spectra to import. A session is refused, since its counts and log would be lost."""
    if sessions := sessions_among(expand(paths, skip)):
        raise InputError(
            "import_session",
            "{path} is a session: use nirapp merge, which keeps all of it.",
            path=sessions[0],
        )
    rows = load_all(paths, options, skip=skip, progress=progress)
    if not rows.axis.size:
        raise rows.no_spectra()
    return rows if options.numbered_files else _as_fruit(rows, options.replicates)


def _as_fruit(rows: Dataset, answer: str) -> Dataset:
    """Points that were stored as fruit would each count towards a lot's decision.

    With reference values, the rows are for calibrating, which keeps such points together.
    """
    ids = texts(dict.fromkeys(rows.samples.tolist()))
    if not any(stems := numbered_points(ids)) or rows.info.is_known("uuid").any():
        return rows
    if not (answer or rows.references):
        raise which_replicates(ids, stems)
    return as_replicates(rows, ids, stems) if answer == AVERAGE else rows


def of_lot(spectra: Dataset, lot: str) -> Dataset:
    """Return the spectra as fruit of one lot; as they are, if `lot` is blank."""
    if not lot.strip():
        return spectra
    return replace(spectra, info=replace(spectra.info, lot=texts([lot.strip()] * len(spectra))))


def import_into(
    lab: Lab, who: Actor, path: Path, spectra: Dataset | None, sheet: Dataset | None
) -> Stored:
    """Add to the session at `path`, which is created if spectra are given and it is missing."""
    if not (spectra or sheet):
        raise InputError("nothing_to_import", "Give files of spectra, or --references SHEET.")

    def change(session: Session) -> tuple[Session, list[Message]]:
        return with_import(session, who, spectra, sheet)

    if spectra:
        return lab.rewrite(path, change, spectra.axis, spectra.axis_unit)
    return lab.rewrite(path, change)


def save_session(lab: Lab, who: Actor, session: Session, path: Path) -> Stored:
    """Store what was opened or merged as a new session, never over another file."""
    return lab.create(path, session.with_rows([Event(kind="save", who=who.name)]))
