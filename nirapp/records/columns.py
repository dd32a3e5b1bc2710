"""A dataset's columns under their headings, as people name them and as tables hold them."""

from collections import Counter
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chemometrics.arrays import Texts
from nirapp.records.cells import blanks, folded
from nirapp.records.references import ReferenceColumn
from nirapp.records.sample_info import info_field
from nirapp.records.targets import Target, property_and_unit

if TYPE_CHECKING:
    from nirapp.records.dataset import Dataset


class Info(NamedTuple):
    field: str  # of `SampleInfo`


Key = str | Info | Target  # an extra column, sample information, or reference values

# In a table, what qualifies the column `fat` stands beside it as `fat_unit` and so on.
QUALIFIERS = ("unit", "method", "basis", "group")
_BEFORE_REFERENCES = ("lot", "time", "operator", "variety", "notes", "flag", "temperature")
_AFTER_REFERENCES = ("simulated", "instrument", "integration_ms", "scans", "boxcar", "uuid")


def qualifier_heading(heading: str, qualifier: str) -> str:
    return f"{heading}_{qualifier}"


def target_names(dataset: "Dataset") -> dict[Target, str]:
    """Return a name for each column of reference values that tells it from the others."""
    plain = {one: dataset.headings.get(one, one.property) for one in dataset.references}
    counts = Counter(plain.values())
    return {
        target: name if counts[name] == 1 else f"{name} [{target.way()}]"
        for target, name in plain.items()
    }


def headings_of(dataset: "Dataset") -> dict[Key, str]:
    """Return every column's heading: as its file had it and in that order, where there was one."""

    def present(fields: tuple[str, ...]) -> dict[Key, str]:
        found: dict[Key, str] = {}
        for field in fields:
            if Info(field) in dataset.headings or dataset.info.is_known(field).any():
                # The user's own column of that name may have held more than could be read.
                usual = f"{field} as read" if field in dataset.extra else field
                found[Info(field)] = dataset.headings.get(Info(field), usual)
        return found

    names = target_names(dataset)
    usual: dict[Key, str] = {name: name for name in dataset.extra}
    usual |= present(_BEFORE_REFERENCES)
    usual.update({target: dataset.headings.get(target, name) for target, name in names.items()})
    usual |= present(_AFTER_REFERENCES)
    return {key: usual[key] for key in (*dataset.headings, *usual) if key in usual}


def keys_named(dataset: "Dataset", name: str) -> list[Key]:
    """Return the columns that a name means: one, unless a property was determined in several ways.

    A heading as it stands comes first, then one in another case, then a synonym.
    """
    named = [*headings_of(dataset).items(), *target_names(dataset).items()]
    for spelling in (str, folded):
        if found := [key for key, heading in named if spelling(heading) == spelling(name)]:
            return list(dict.fromkeys(found))
    if (field := info_field(name)) and Info(field) in dict(named):
        return [Info(field)]
    wanted = Target(*property_and_unit(name))
    return [target for target in dataset.references if wanted.accepts(target)]


def cells_of(dataset: "Dataset", key: Key) -> Texts:
    if isinstance(key, Target):
        return dataset.references[key].cells()
    return dataset.info.cells(key.field) if isinstance(key, Info) else dataset.extra[key]


def _reference_cells(dataset: "Dataset", heading: str, targets: list[Target]) -> dict[str, Texts]:
    """One column of a file holds several targets if its rows name different methods."""
    column = reduce(ReferenceColumn.filled_from, (dataset.references[one] for one in targets))
    qualifiers = {name: blanks(len(dataset)) for name in QUALIFIERS}
    for target in targets:
        rows = dataset.references[target].is_known
        if target.unit != property_and_unit(heading)[1]:
            qualifiers["unit"][rows] = target.unit
        qualifiers["method"][rows] = target.method
        qualifiers["basis"][rows] = target.basis
    qualifiers["group"] = column.shared
    return {heading: column.cells()} | {
        qualifier_heading(heading, name): cells
        for name, cells in qualifiers.items()
        if np.any(cells != "")
    }


def text_columns(dataset: "Dataset") -> dict[str, Texts]:
    """Return all but the ids and the spectra as a table holds them."""
    headings = headings_of(dataset)
    columns: dict[str, Texts] = {}
    for key, heading in headings.items():
        if isinstance(key, Target):
            sharing = [one for one in dataset.references if headings[one] == heading]
            columns |= _reference_cells(dataset, heading, sharing)
        else:
            columns[heading] = cells_of(dataset, key)
    return columns
