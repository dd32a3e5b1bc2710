"""The one table of samples × variables that every task works on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chemometrics.arrays import Floats, Indices, Mask, Texts, group_means
from nirapp.messages import InputError, Message, clipped, short_list
from nirapp.records.cells import cell_number, cell_numbers, folded, is_blank, unread_rows
from nirapp.records.columns import (
    Info,
    Key,
    cells_of,
    headings_of,
    keys_named,
    target_names,
    text_columns,
)
from nirapp.records.quantities import Quantity, convert
from nirapp.records.references import ReferenceColumn, References
from nirapp.records.replicates import Disagreements, Replicates
from nirapp.records.sample_info import NUMBERS, SampleInfo
from nirapp.records.targets import Target

PIXEL_TOLERANCE = 0.02
WAVELENGTH_TOLERANCE_NM, MAX_TOLERANCE_NM = 0.01, 0.5  # however fine or coarse the pixels are
_NO_INFO = SampleInfo.of(0)


def _tolerances(axis: Floats) -> Floats:
    """Return how far from each wavelength another may lie and be the same."""
    gaps = np.r_[np.inf, abs(np.diff(axis)), np.inf]
    pixels = np.minimum(gaps[:-1], gaps[1:])
    tolerances = np.clip(PIXEL_TOLERANCE * pixels, WAVELENGTH_TOLERANCE_NM, MAX_TOLERANCE_NM)
    return np.asarray(tolerances + 1e-9)


def same_axis(one: Floats, other: Floats) -> bool:
    if one.shape != other.shape:
        return False
    return np.array_equal(one, other) or bool(np.all(abs(one - other) <= _tolerances(one)))


class UnusableSamples(InputError):
    """Some samples cannot be modelled. The rest can, if these are excluded."""

    def naming(self, samples: Texts) -> "UnusableSamples":
        self.samples: list[str] = samples.tolist()
        return self


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Spectra, one a row, with what is known of each. Rows with one id are replicates.

    It never changes: each method returns a new one. A column is named by its heading, in any
    letter case, or by a synonym such as `lot` for `Batch`.
    """

    samples: Texts  # each row's id
    values: Floats  # (n_rows, n_variables)
    axis: Floats  # (n_variables,), rising
    quantity: Quantity = Quantity.UNSTATED
    axis_unit: str = "nm"  # or "index"
    references: References = field(default_factory=dict)
    info: SampleInfo = _NO_INFO
    extra: dict[str, Texts] = field(default_factory=dict)  # the user's other columns, untouched
    headings: dict[Key, str] = field(default_factory=dict)  # as its file had them, in that order
    source: str = ""  # for messages
    names: tuple[str, ...] = ()  # of the variables, if they are columns and not wavelengths
    has_ids: bool = True  # or else its rows were numbered
    tile: Floats | None = (
        None  # the shape of the white references, if every row is one measured point
    )
    notes: tuple[Message, ...] = ()  # what the user should know of how it was read

    def __post_init__(self) -> None:
        if self.info is _NO_INFO:
            object.__setattr__(self, "info", SampleInfo.of(len(self.samples)))

    @classmethod
    def without_spectra(cls, samples: Texts, **fields: Any) -> "Dataset":
        return cls(samples, np.empty((len(samples), 0)), np.empty(0), **fields)

    @classmethod
    def from_arrays(
        cls,
        X: ArrayLike,
        wavelengths: ArrayLike,
        *,
        quantity: str = Quantity.UNSTATED,
        **columns: ArrayLike,
    ) -> "Dataset":
        """Return a dataset of spectra that are in memory.

        Parameters
        ----------
        X : array of shape (n_rows, n_wavelengths)
        wavelengths : array of shape (n_wavelengths,)
            In nm, in any order.
        quantity : "reflectance", "percent-reflectance", "absorbance" or "counts"
        **columns : arrays of shape (n_rows,)
            Understood as a table's columns are: `sample`, `lot`, `time`, `moisture` and so on.

        Raises `InputError` if the shapes do not fit.
        """
        from nirapp.formats.arrays import dataset_of_arrays

        return dataset_of_arrays(X, wavelengths, quantity, columns)

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        parts = [f"{len(self)} rows of {len(set(self.samples))} samples"]
        if self.axis.size:
            span = f"{self.axis[0]:g}–{self.axis[-1]:g} {self.axis_unit}"
            parts.append(f"{self.axis.size} variables, {span}, {self.quantity}")
        if self.references:
            parts.append(short_list(target_names(self).values(), 4))
        if self.simulated:
            parts.append("simulated")
        return f"<Dataset: {'; '.join(parts)}>"

    @property
    def simulated(self) -> bool:
        return bool(self.info.simulated.astype(bool).any())

    def has(self, name: str) -> bool:
        return bool(keys_named(self, name))

    def key(self, name: str) -> Key:
        """Return the one column that a name means, or raise `InputError`."""
        keys = keys_named(self, name)
        filled = [k for k in keys if isinstance(k, Target) and self.references[k].is_known.any()]
        if len(filled) > 1:
            names = target_names(self)
            raise InputError(
                "several_methods",
                "In {source}, {name} was determined in several ways, which are never pooled. Name "
                "one: {ways}.",
                source=self.source,
                name=name,
                ways=" or ".join(f"'{names[target]}'" for target in filled),
            )
        if not keys:
            raise InputError(
                "no_column",
                "{source} has no column '{name}'. Its columns: {columns}.",
                source=self.source,
                name=name,
                columns=short_list(["sample", *dict.fromkeys(headings_of(self).values())], 20),
            )
        return (filled or keys)[0]

    def column(self, name: str) -> Texts:
        """Return any column as text, with shape (n_rows,)."""
        if not self.has(name):
            written = {"sample": self.samples} | text_columns(self)
            for heading, cells in written.items():
                if folded(heading) == folded(name):
                    return cells
        return cells_of(self, self.key(name))

    def numbers(self, name: str) -> Floats:
        """Return any column as numbers, with shape (n_rows,) and NaN for blanks.

        Raises `InputError` if there is no such column, or a cell holds anything else.
        """
        key = self.key(name)
        if isinstance(key, Target):
            values, cells = self.references[key].values, self.references[key].written
        elif isinstance(key, Info) and key.field in NUMBERS:
            return self.info[key.field]
        else:
            cells = cells_of(self, key)
            values = cell_numbers(cells)
        if unread := unread_rows(cells, values):
            raise InputError(
                "not_a_number",
                "In {source}, sample {sample} has '{cell}' for {name}, which is not a number.",
                source=self.source,
                sample=self.samples[unread[0]],
                cell=clipped(cells[unread[0]], 60),
                name=name,
            )
        return values

    def with_target(self, name: str) -> tuple["Dataset", Target]:
        """Return the dataset with this column among its references, and the column's target."""
        key = self.key(name)
        if isinstance(key, Target):
            return self, key
        target = Target(headings_of(self)[key])
        column = {target: ReferenceColumn.of(self.numbers(name))}
        return replace(self, references=self.references | column), target

    def matches(self, condition: str) -> Mask:
        """Return the rows that meet COLUMN=VALUE; at least one must.

        Labels are text, so the lot 007 is not 7. In a column of measurements, 5.0 also finds 5.
        """
        name, equals, wanted = (part.strip() for part in condition.partition("="))
        if not equals:
            raise InputError(
                "bad_condition",
                "'{condition}' is not of the form COLUMN=VALUE.",
                condition=condition,
            )
        cells = self.column(name).tolist()
        present = dict.fromkeys(cells)
        accepted = {cell for cell in present if cell.casefold() == wanted.casefold()}
        if not wanted:
            accepted = set(filter(is_blank, present))
        if not accepted and self._is_measurement(name):
            accepted = {cell for cell in present if cell_number(cell) == cell_number(wanted)}
        if not accepted:
            raise InputError(
                "no_match",
                "No row of {source} has {condition}. That column holds: {values}.",
                source=self.source,
                condition=condition,
                values=short_list(present),
            )
        return np.array([cell in accepted for cell in cells])

    def _is_measurement(self, name: str) -> bool:
        numeric: list[Key] = [*self.references, *map(Info, NUMBERS)]
        return any(key in numeric for key in keys_named(self, name))

    def where(self, conditions: str | Sequence[str]) -> "Dataset":
        """Return the rows that meet every COLUMN=VALUE."""
        kept = self
        for condition in [conditions] if isinstance(conditions, str) else conditions:
            kept = kept.take(kept.matches(condition))
        return kept

    def noting(self, *notes: Message) -> "Dataset":
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: Mask | Indices) -> "Dataset":
        return replace(
            self,
            samples=self.samples[rows],
            values=self.values[rows],
            references={target: column.take(rows) for target, column in self.references.items()},
            info=self.info.take(rows),
            extra={name: cells[rows] for name, cells in self.extra.items()},
        )

    def with_variables(self, kept: Mask | Indices | slice) -> "Dataset":
        tile = None if self.tile is None else self.tile[kept]
        return replace(self, values=self.values[:, kept], axis=self.axis[kept], tile=tile)

    def on_axis(self, wanted: Floats) -> "Dataset":
        """Pick a calibration's wavelengths by value, never by position."""
        if not self.axis.size:
            raise self.no_spectra()
        nearest = np.searchsorted((self.axis[1:] + self.axis[:-1]) / 2, wanted)
        missing = wanted[abs(self.axis[nearest] - wanted) > _tolerances(self.axis)[nearest]]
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

    def with_predictors(self, names: Sequence[str] | Texts) -> "Dataset":
        """Return the dataset with these columns as its variables, in place of any spectra."""
        return replace(
            self,
            values=np.column_stack([self.numbers(name) for name in names]),
            axis=np.arange(1.0, len(names) + 1),
            axis_unit="index",
            names=tuple(names),
            tile=None,
            quantity=Quantity.UNSTATED,
        )

    def no_spectra(self) -> InputError:
        return InputError(
            "no_spectra",
            "{source} holds no spectra: no column heading is a wavelength.",
            source=self.source,
        )

    def converted(self, quantity: Quantity) -> "Dataset":
        return replace(
            self, values=convert(self.values, self.quantity, quantity), quantity=quantity
        )

    def averaged(self, must_agree: Sequence[Key] = ()) -> "Dataset":
        """Return one row a sample, in order of first appearance.

        Raises `InputError` if a sample's rows differ in instrument, lot or any of `must_agree`.
        """
        replicates = Replicates(self.samples)
        if len(replicates.firsts) == len(self):
            return self
        references = {one: column.averaged(replicates) for one, column in self.references.items()}
        for key in (Info("instrument"), *must_agree, Info("lot")):
            if isinstance(key, Target):
                self._require_agreement(key, replicates, references[key][1])
            else:
                cells = cells_of(self, key)
                self._require_agreement(key, replicates, replicates.common_text(cells)[1])
        return replace(
            self,
            samples=self.samples[replicates.firsts],
            values=group_means(self.values, replicates.groups),
            references={target: column for target, (column, _) in references.items()},
            info=self.info.averaged(replicates),
            extra={name: replicates.common_text(cells)[0] for name, cells in self.extra.items()},
        )

    def _require_agreement(self, key: Key, replicates: Replicates, found: Disagreements) -> None:
        for sample, values in found.items():
            raise InputError(
                "replicates_differ",
                "In {source}, the rows of sample {sample} differ in {name} ({values}), so they "
                "are not replicates. Keep only the rows of one kind, or correct the ids.",
                see="--where COLUMN=VALUE",
                source=self.source,
                sample=self.samples[replicates.firsts[sample]],
                name=headings_of(self)[key],
                values=short_list(values),
            )
