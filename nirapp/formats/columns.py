"""Giving a file's columns their meaning. Headings and cells are interpreted here, and only here."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from chemometrics.arrays import Texts
from nirapp.messages import Message, clipped, short_list
from nirapp.records.cells import (
    blanks,
    cell_numbers,
    folded,
    is_blank,
    numbered,
    texts,
    unread_rows,
)
from nirapp.records.columns import QUALIFIERS, Info, Key, qualifier_heading
from nirapp.records.dataset import Dataset
from nirapp.records.references import ReferenceColumn, References
from nirapp.records.sample_info import FIELDS, LABELS, NUMBERS, SampleInfo, info_field
from nirapp.records.targets import MOISTURE, Target, property_and_unit
from nirapp.records.times import read_times

TRUE_WORDS = frozenset({"true", "yes", "1", "1.0", "wahr", "vrai", "simulated"})
# Numbers under these headings are labels, not measurements.
BOOKKEEPING = frozenset({
    "day", "year", "set", "subset", "replicate", "group", "dish", "no", "number", "index", "study",
    "source", "run", "known outlier", "序号",
})  # fmt: skip
_TIME_OF_DAY = re.compile(r"(上午|下午)? ?\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?", re.IGNORECASE)
_PADDED = re.compile(r"0\d")


def is_label_heading(heading: str) -> bool:
    """Return whether numbers under this heading are names, to be kept as they are written."""
    return info_field(heading) in LABELS or folded(heading) in ("day", "group", "set", "source")


class _Interpreter:
    """Takes columns out of `left` as it gives them a meaning. What stays is the user's own."""

    def __init__(self, table: Dataset, date_order: str) -> None:
        self._table, self._date_order = table, date_order
        self.left = dict(table.extra)
        self.info: dict[str, Any] = {}
        self.references: References = {}
        self.keys: dict[str, list[Key]] = {}  # what became of each heading
        self.notes: list[Message] = []

    def _note_unread(self, heading: str, cells: Texts, rows: list[int]) -> None:
        if rows:
            named = (f"{self._table.samples[row]} '{clipped(cells[row], 20)}'" for row in rows)
            self.notes.append(
                Message(
                    "unread_cells",
                    "In {source}, these cells of {heading} cannot be read as values ({count}): "
                    "{cells}.",
                    source=self._table.source,
                    heading=heading,
                    count=len(rows),
                    cells=short_list(named),
                )
            )

    def take_info(self) -> None:
        candidates: dict[str, list[str]] = {}
        for heading in self.left:
            if field := info_field(heading):
                candidates.setdefault(field, []).append(heading)
        for field, headings in candidates.items():
            # Of `lot` and `batch`, the one with our own name is meant.
            headings.sort(key=lambda heading: folded(heading) != folded(field))
            if field == "time":
                self._take_time(headings)
            elif field in NUMBERS:
                self._take_number(field, headings[0])
            else:
                self._take_label(field, headings[0])

    def _take_label(self, field: str, heading: str) -> None:
        cells = self.left.pop(heading)
        self.keys[heading] = [Info(field)]
        if field in LABELS:
            self.info[field] = cells
        else:
            flags = [cell.casefold() in TRUE_WORDS for cell in cells.tolist()]
            self.info[field] = np.array(flags, dtype=object)

    def _keep_info(self, field: str, heading: str, values: Any, unread: list[int]) -> None:
        """A column with cells that could not be read also stays as text, so that none is lost."""
        self.info[field] = values
        self._note_unread(heading, self.left[heading], unread)
        if not unread:
            del self.left[heading]
            self.keys[heading] = [Info(field)]

    def _take_number(self, field: str, heading: str) -> None:
        values = cell_numbers(self.left[heading])
        if not np.isnan(values).all():
            self._keep_info(field, heading, values, unread_rows(self.left[heading], values))

    def _take_time(self, headings: list[str]) -> None:
        """The date and the time of day may have a column each."""
        clocks = [heading for heading in headings if _holds_times_of_day(self.left[heading])]
        for heading in (heading for heading in headings if heading not in clocks):
            cells = self.left[heading]
            times = read_times(cells, self._date_order, self._table.source)
            unread = [row for row, time in enumerate(times) if not (time or is_blank(cells[row]))]
            if not any(times):
                continue
            self._keep_info("time", heading, times, unread)
            if clocks:
                joined = texts(
                    f"{time.date()} {clock}".strip() if time else ""
                    for time, clock in zip(times, self.left[clocks[0]], strict=True)
                )
                with_clock = read_times(joined, "", self._table.source)
                self.info["time"] = np.where(with_clock.astype(bool), with_clock, times)
                if with_clock[self.left[clocks[0]] != ""].all():
                    del self.left[clocks[0]]
            return

    def take_references(self) -> None:
        qualifiers = {folded(qualifier_heading(h, q)) for h in self.left for q in QUALIFIERS}
        # Of `moisture` and `water`, the one with our own name is the moisture.
        for heading in sorted(self.left, key=lambda heading: folded(heading) != MOISTURE):
            is_label = folded(heading) in BOOKKEEPING or info_field(heading) in FIELDS
            if not is_label and folded(heading) not in qualifiers:
                self._take_reference(heading)

    def _qualifier(self, heading: str, name: str) -> Texts:
        wanted = folded(qualifier_heading(heading, name))
        found = [other for other in self.left if folded(other) == wanted]
        return self.left.pop(found[0]) if found else blanks(len(self._table))

    def _take_reference(self, heading: str) -> None:
        cells = self.left[heading]
        values = cell_numbers(cells)
        is_known, unread = ~np.isnan(values), unread_rows(cells, values)
        numbers = set(cells[is_known].tolist())
        name, unit = property_and_unit(heading)
        are_labels = len(numbers) < len(set(cells[unread])) or any(map(_PADDED.match, numbers))
        if not numbers or (are_labels and name != MOISTURE):
            return
        del self.left[heading]
        self._note_unread(heading, cells, unread)
        units, methods, bases = (self._qualifier(heading, one) for one in QUALIFIERS[:3])
        if any(methods) or heading.endswith(" [method not stated]"):
            name, unit = property_and_unit(re.sub(r" \[.*\]$", "", heading))  # as we export it
        if any(cell.endswith("%") for cell in numbers):
            unit = unit or "%"

        column = ReferenceColumn(values, self._shared(heading, values), cells)
        ways = numbered(zip(units[is_known], methods[is_known], bases[is_known], strict=True))
        self.keys[heading] = []
        for way, first in enumerate(np.unique(ways, return_index=True)[1]):
            row = np.flatnonzero(is_known)[first]
            target = Target(name, units[row] or unit, methods[row], bases[row])
            if any(
                target.is_same_way(known)
                for known in self.references
                if known not in self.keys[heading]
            ):
                target = replace(target, property=heading)
            rows = ~is_known if way == 0 else np.zeros(len(cells), dtype=bool)
            rows[is_known] = ways == way
            own = column.only(rows)
            self.references[target] = own.filled_from(self.references.get(target, own))
            self.keys[heading].append(target)

    def _shared(self, heading: str, values: Any) -> Texts:
        """Samples share a determination if they have its label and also its value."""
        wanted = folded(qualifier_heading(heading, "group"))
        for other, labels in self.left.items():
            if folded(other) == wanted:
                pairs = {
                    (label, value)
                    for label, value in zip(labels, values.tolist(), strict=True)
                    if label
                }
                if len(pairs) == len({label for label, _ in pairs}):
                    return self.left.pop(other)
        return blanks(len(values))


def _holds_times_of_day(cells: Texts) -> bool:
    filled = set(cells.tolist()) - {""}
    return bool(filled) and all(map(_TIME_OF_DAY.fullmatch, filled))


def interpret_columns(table: Dataset, date_order: str = "") -> Dataset:
    """Return a table whose columns are all still text, with its references and information typed.

    A column that is mostly numbers becomes reference values. A cell that cannot be read is named
    in a note. Raises `Question` if `date_order` is needed and empty.
    """
    interpreter = _Interpreter(table, date_order)
    interpreter.take_info()
    interpreter.take_references()
    headings: dict[Key, str] = {}
    for heading in table.extra:
        keys: list[Key] = [heading] if heading in interpreter.left else []
        headings |= dict.fromkeys(interpreter.keys.get(heading, keys), heading)
    in_order = [key for key in headings if isinstance(key, Target)]
    return replace(
        table,
        references={target: interpreter.references[target] for target in in_order},
        info=SampleInfo.of(len(table), **interpreter.info),
        extra=interpreter.left,
        headings=headings,
        notes=(*table.notes, *interpreter.notes),
    )
