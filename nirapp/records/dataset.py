"""The one table of samples × variables that every task works on."""

import contextlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask, Texts, group_means
from nirapp.messages import InputError, Message, clipped, some
from nirapp.records.quantities import UNSTATED, convert

WAVELENGTH_TOLERANCE_NM = 0.01
MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "#n/a", "n.d.", "nd", "/", "无", "-", "–", "—", "."}
)
LOT_HEADINGS = ("lot", "batch", "批次", "批号")
_PERCENT = re.compile(r"[(（\[]?%[)）\]]?$")
TRUE_WORDS = frozenset({"true", "yes", "1", "1.0", "wahr", "vrai", "simulated"})


def texts(values: Iterable[str]) -> Texts:
    return np.array(list(values), dtype=object)


def number_text(value: float) -> str:
    """Return the shortest text that reads back as the same number; nothing for NaN."""
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")


def folded(name: str) -> str:
    """Return a name as it is compared: without regard to case, spaces or underscores."""
    return " ".join(name.replace("_", " ").casefold().split())


def numbered(labels: Iterable[object]) -> Indices:
    """Number the distinct labels from 0, in order of first appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


def _comparable(cell: str) -> str | float:
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(cell)):
            return number
    return "" if cell.casefold() in MISSING else cell.strip().casefold()


def same_axis(one: Floats, other: Floats) -> bool:
    return one.shape == other.shape and bool(np.all(abs(one - other) <= WAVELENGTH_TOLERANCE_NM))


@dataclass(frozen=True)
class Dataset:
    """Rows with the same `samples` entry are replicates. Other columns are held as text."""

    samples: Texts
    values: Floats  # (n_rows, n_variables)
    axis: Floats  # rising
    columns: dict[str, Texts] = field(default_factory=dict)
    quantity: str = UNSTATED
    axis_unit: str = "nm"  # or "index"
    source: str = ""  # for messages
    names: tuple[str, ...] = ()  # of the variables, if they are columns and not wavelengths
    has_ids: bool = True  # or else its rows were numbered
    notes: tuple[Message, ...] = ()  # what the user should know of how it was read

    @classmethod
    def without_spectra(cls, samples: Texts, columns: dict[str, Texts], **facts: Any) -> "Dataset":
        return cls(samples, np.empty((len(samples), 0)), np.empty(0), columns, **facts)

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def simulated(self) -> bool:
        return any(cell.casefold() in TRUE_WORDS for cell in self.distinct("simulated"))

    def find(self, *names: str) -> str | None:
        """Return the heading that matches the first of the names to be present."""
        for name in names:
            matches = [heading for heading in self.columns if folded(heading) == folded(name)]
            # "moisture" also finds "Moisture (%)".
            matches = matches or [
                h for h in self.columns if folded(_PERCENT.sub("", h)) == folded(name)
            ]
            if matches:
                return name if name in matches else matches[0]
        return None

    def column(self, name: str) -> Texts:
        if heading := self.find(name):
            return self.columns[heading]
        if folded(name) == "sample":
            return self.samples
        if ways := [
            h for h in self.columns if folded(h).startswith(f"{folded(name)} [") and h.endswith("]")
        ]:
            raise InputError(
                "several_methods",
                "In {source}, {name} was determined in several ways, which are never pooled. Name "
                "one: {ways}.",
                source=self.source,
                name=name,
                ways=" or ".join(f"'{way}'" for way in ways),
            )
        raise InputError(
            "no_column",
            "{source} has no column '{name}'. Its columns: {columns}.",
            source=self.source,
            name=name,
            columns=some(["sample", *self.columns], 20),
        )

    def optional(self, *names: str) -> Texts:
        """Return the first of these columns that is present, or else blanks."""
        heading = self.find(*names)
        return self.columns[heading] if heading else np.full(len(self), "", dtype=object)

    def distinct(self, name: str) -> list[str]:
        return [cell for cell in dict.fromkeys(self.optional(name).tolist()) if cell]

    def numbers(self, name: str) -> Floats:
        """Return a column as numbers, with NaN for blanks. A percent sign is ignored."""
        cells = self.column(name).tolist()
        values = {cell: _comparable(cell.removesuffix("%")) for cell in dict.fromkeys(cells)}
        for cell, value in values.items():
            if isinstance(value, str) and value:
                raise InputError(
                    "not_a_number",
                    "In {source}, sample {sample} has '{cell}' for {name}, which is not a number.",
                    source=self.source,
                    sample=self.samples[cells.index(cell)],
                    cell=clipped(cell, 60),
                    name=name,
                )
        return np.array(
            [math.nan if values[cell] == "" else values[cell] for cell in cells], dtype=float
        )

    def matches(self, condition: str) -> Mask:
        """Return the rows that meet COLUMN=VALUE; at least one must."""
        name, equals, wanted = condition.partition("=")
        if not equals:
            raise InputError(
                "bad_condition",
                "'{condition}' is not of the form COLUMN=VALUE.",
                condition=condition,
            )
        cells = self.column(name.strip())
        distinct = dict.fromkeys(cells.tolist())
        accepted = {cell for cell in distinct if _comparable(cell) == _comparable(wanted)}
        if not accepted:
            raise InputError(
                "no_match",
                "No row of {source} has {condition}. That column holds: {values}.",
                source=self.source,
                condition=condition,
                values=some(distinct),
            )
        return np.array([cell in accepted for cell in cells])

    def where(self, conditions: Sequence[str]) -> "Dataset":
        return self.take(self.matches(conditions[0])).where(conditions[1:]) if conditions else self

    def noting(self, note: Message) -> "Dataset":
        return replace(self, notes=(*self.notes, note))

    def take(self, rows: Mask | Indices) -> "Dataset":
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        return replace(self, samples=self.samples[rows], values=self.values[rows], columns=columns)

    def with_variables(self, kept: Mask | Indices | slice) -> "Dataset":
        return replace(self, values=self.values[:, kept], axis=self.axis[kept])

    def on_axis(self, wanted: Floats) -> "Dataset":
        """Pick a calibration's wavelengths by value, never by position."""
        if self.axis.size:
            nearest = np.searchsorted((self.axis[1:] + self.axis[:-1]) / 2, wanted)
            missing = wanted[abs(self.axis[nearest] - wanted) > WAVELENGTH_TOLERANCE_NM + 1e-9]
            if not missing.size:
                return self.with_variables(nearest)
            raise InputError(
                "other_axis",
                "{source} ({low:g}–{high:g} nm) is on another wavelength axis: it lacks {count} of "
                "the calibration's {total} wavelengths, the first at {first:g} nm.",
                source=self.source,
                low=self.axis[0],
                high=self.axis[-1],
                count=missing.size,
                total=wanted.size,
                first=missing[0],
            )
        raise self.no_spectra()

    def with_predictors(self, names: Sequence[str] | Texts) -> "Dataset":
        """Return the dataset with these columns as its variables, in place of any spectra."""
        return replace(
            self,
            values=np.column_stack([self.numbers(name) for name in names]),
            axis=np.arange(1.0, len(names) + 1),
            axis_unit="index",
            names=tuple(names),
            quantity=UNSTATED,
        )

    def no_spectra(self) -> InputError:
        return InputError(
            "no_spectra",
            "{source} holds no spectra: no column heading is a wavelength.",
            source=self.source,
        )

    def converted(self, quantity: str) -> "Dataset":
        return replace(
            self, values=convert(self.values, self.quantity, quantity), quantity=quantity
        )

    def averaged(self, must_agree: Sequence[str] = ()) -> "Dataset":
        """Return one row a sample, in order of first appearance."""
        groups = numbered(self.samples.tolist())
        firsts = np.unique(groups, return_index=True)[1]
        if len(firsts) == len(self):
            return self
        guarded = [self.find(name) for name in ("instrument", *must_agree, "lot")]
        merged = {
            name: self._merge(name, groups, firsts, strict=name in guarded)
            for name in dict.fromkeys([*filter(None, guarded), *self.columns])
        }
        return replace(
            self,
            samples=self.samples[firsts],
            values=group_means(self.values, groups),
            columns={name: merged[name] for name in self.columns},
        )

    def _merge(self, name: str, groups: Indices, firsts: Indices, strict: bool) -> Texts:
        cells = self.columns[name]
        merged = cells[firsts]
        variants: dict[int, dict[str | float, str]] = {}
        for row in np.flatnonzero(cells != merged[groups]):
            first = merged[groups[row]]
            seen = variants.setdefault(int(groups[row]), {_comparable(first): first})
            seen.setdefault(_comparable(cells[row]), cells[row])
        for group, seen in variants.items():
            seen.pop("", None)
            if strict and len(seen) > 1:
                raise InputError(
                    "replicates_differ",
                    "In {source}, the rows of sample {sample} differ in {name} ({values}), so they "
                    "are not replicates. Keep only the rows of one kind, or mend the ids.",
                    see="--where COLUMN=VALUE",
                    source=self.source,
                    sample=self.samples[firsts[group]],
                    name=name,
                    values=some(seen.values()),
                )
            merged[group] = " | ".join(seen.values())
        return merged
