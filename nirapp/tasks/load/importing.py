"""Adding other people's spectra and reference values to a session: all of them, or none."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Texts
from nirapp.messages import InputError, Message, some
from nirapp.records.dataset import TRUE_WORDS, Dataset, numbered, same_axis, texts
from nirapp.records.properties import properties
from nirapp.records.quantities import CONVERTIBLE, REFLECTANCE
from nirapp.records.rows import Edit, Event, Fruit, Member, Point, ReferenceValue, Row, new_ids
from nirapp.records.session import Session, edit
from nirapp.records.table import Table
from nirapp.tasks.load.sheets import match

SETTINGS = ("integration_ms", "scans", "boxcar")
WORDS = ("lot", "operator", "notes", "variety", "flag", "time")
QUALIFIERS = ("unit", "method", "basis", "group")


def _numbers_or_none(dataset: Dataset, name: str) -> Floats | None:
    try:
        return dataset.numbers(name)
    except InputError:  # absent, or words
        return None


def _reference_tables(samples: Dataset, owners: Texts, names: Sequence[str]) -> list[Table[Row]]:
    tables: list[Table[Row]] = []
    for name in names:
        values = samples.numbers(name)
        rows = np.flatnonzero(~np.isnan(values))
        facts = {fact: samples.optional(f"{name}_{fact}")[rows] for fact in QUALIFIERS}
        if any(cell.endswith("%") for cell in samples.column(name)):
            facts["unit"] = np.where(facts["unit"] == "", "%", facts["unit"])
        keys = zip(facts.pop("group"), values[rows].tolist(), rows.tolist(), strict=True)
        shared = numbered((group, value) if group else row for group, value, row in keys)
        firsts = np.unique(shared, return_index=True)[1]
        columns = {fact: cells[firsts] for fact, cells in facts.items()}
        # A property that was determined in several ways is exported as `name [way]`.
        plain = re.sub(r" \[.*\]$", "", name) if samples.find(f"{name}_method") else name
        determined = Table.filled(
            ReferenceValue, len(firsts), property=plain, value=values[rows][firsts], **columns
        )
        members = Table.filled(
            Member, len(rows), reference=determined["id"][shared], fruit=owners[rows]
        )
        tables += [determined, members]
    return tables


def as_session(rows: Dataset) -> Session:
    """Return the samples as a new session: numeric columns become reference values."""
    if not rows.axis.size:
        raise rows.no_spectra()
    names = [name for name in properties(rows) if _numbers_or_none(rows, name) is not None]
    samples = rows.averaged(names)
    owners = numbered(rows.samples.tolist())
    numbers = {name: v for name in SETTINGS if (v := _numbers_or_none(rows, name)) is not None}
    degrees = _numbers_or_none(samples, "temperature")
    used = [*WORDS, *numbers, *names, "simulated", "instrument", "uuid"]
    if degrees is not None:
        used.append("temperature")
    used += [f"{name}_{fact}" for name in names for fact in QUALIFIERS]
    others = {
        name: cells
        for name, cells in samples.columns.items()
        if name not in set(map(samples.find, used))
    }
    ids = samples.optional("uuid")
    fruit = Table.filled(
        Fruit,
        len(samples),
        id=ids if len(set(ids)) == len(ids) and set(map(len, ids)) == {32} else new_ids(len(ids)),
        sample=samples.samples,
        temperature=math.nan if degrees is None else degrees,
        simulated=np.array(
            [cell.casefold() in TRUE_WORDS for cell in samples.optional("simulated")]
        ),
        source=rows.source,
        details=texts(
            json.dumps(dict(zip(others, cells, strict=True)))
            for cells in zip(*others.values(), strict=True)
        )
        if others
        else "",
        **{name: samples.optional(name) for name in WORDS},
    )
    order = np.argsort(owners, kind="stable")
    places = np.empty(len(rows), dtype=np.int64)
    places[order] = np.arange(len(rows)) - np.searchsorted(owners[order], owners[order]) + 1
    points = Table.filled(
        Point,
        len(rows),
        fruit=fruit["id"][owners],
        number=places,
        quantity=rows.quantity,
        values=rows.values,
        instrument=rows.optional("instrument"),
        **numbers,
    )
    return Session.empty(rows.axis, rows.axis_unit).extended(
        fruit, points, *_reference_tables(samples, fruit["id"], names)
    )


def require_mergeable(session: Session, other: Session, source: str) -> None:
    if not same_axis(session.axis, other.axis):
        raise InputError(
            "other_session_axis",
            "{source} is on another wavelength axis than the session. Use a new session for it.",
            source=source,
        )
    if len(session[Fruit]) and len(other[Fruit]) and session.simulated != other.simulated:
        raise InputError("mixed_worlds", "Simulated and real fruit are never mixed in one session.")
    kinds = {
        REFLECTANCE if white or quantity in CONVERTIBLE else quantity
        for points in (session[Point], other[Point])
        for quantity, white in set(zip(points["quantity"], points["white"] != "", strict=True))
    }
    if len(kinds) > 1:
        raise InputError(
            "other_session_quantity",
            "The spectra of {source} and of the session cannot be turned into each other "
            "({kinds}). "
            "State what they are, or use a new session.",
            see="--given",
            source=source,
            kinds=some(sorted(kinds)),
        )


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
            ids=some(clashes),
            count=len(clashes),
        )
    return session.extended(*added.tables.values())


def add_references(
    session: Session, sheet: Dataset, who: str = ""
) -> tuple[Session, list[Message]]:
    """A value that the fruit already has is passed over; another one is listed and left out."""
    fruit = session[Fruit].where(excluded="")
    labelled = Dataset.without_spectra(fruit["sample"], {"lot": fruit["lot"]})
    rows, notes = match(labelled, sheet)
    fruit = fruit.take(rows >= 0)
    found = sheet.take(rows[rows >= 0])
    if not (names := properties(sheet)):
        raise InputError(
            "no_values", "{source} has no column of reference values.", source=sheet.source
        )
    members = session[Member]
    stored = session[ReferenceValue].where(excluded="")
    known: dict[tuple[str, str, str], float] = {}
    for owner, place in zip(members["fruit"], stored.positions(members["reference"]), strict=True):
        if place >= 0 and not math.isnan(stored["value"][place]):
            for method in (stored["method"][place], ""):
                known[owner, stored["property"][place].casefold(), method] = stored["value"][place]
    columns, conflicts, present = dict(found.columns), [], 0
    for name in names:
        keys = zip(fruit["id"], found.optional(f"{name}_method"), strict=True)
        before = np.array(
            [known.get((owner, name.casefold(), method), math.nan) for owner, method in keys]
        )
        gaps = abs(before - found.numbers(name))
        conflicts += list(fruit["sample"][gaps > 1e-9])
        present += int(np.sum(gaps <= 1e-9))
        columns[name] = np.where(np.isnan(before), columns[name], "")
    if conflicts:
        notes.append(
            Message(
                "values_differ",
                "These already have another value, which was kept: {ids}. They can be corrected "
                "one by one.",
                ids=some(conflicts, 50),
            )
        )
    tables = _reference_tables(replace(found, columns=columns), fruit["id"], names)
    edits: list[Edit] = [
        edit(one, name, cell, who, f"from {sheet.source}")
        for name in ("lot", "variety")
        if found.find(name)
        for one, cell in zip(fruit, found.column(name), strict=True)
        if cell and not getattr(one, name)
    ]
    count = sum(len(table) for table in tables[1::2])
    done = Message(
        "references_added",
        "Reference values added: {count}. Already there: {present}.",
        count=count,
        present=present,
    )
    return session.extended(*tables).with_rows(edits), [done, *sheet.notes, *notes]


def import_into(
    session: Session, rows: Dataset | None, sheet: Dataset | None, who: str = ""
) -> tuple[Session, list[Message]]:
    before = session
    notes: list[Message] = []
    if rows:
        session = add_spectra(session, rows)
        added = Message(
            "spectra_added",
            "Imported {spectra} spectra of {samples} samples.",
            spectra=len(rows),
            samples=len(set(rows.samples)),
        )
        notes += [*rows.notes, added]
    if sheet:
        session, more = add_references(session, sheet, who)
        notes += more
    counts = {
        kind.TABLE: len(session[kind]) - len(before[kind]) for kind in (Fruit, ReferenceValue)
    }
    if any(counts.values()):
        details = {"sources": [part.source for part in (rows, sheet) if part], **counts}
        session = session.with_rows([Event(kind="import", who=who, details=json.dumps(details))])
    return session, notes
