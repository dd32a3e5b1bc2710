"""From a request's rows to checked samples with reference values."""

import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats, Mask, Texts
from chemometrics.companions.feature_names import PHOTO_FEATURES
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import InputKind, Inputs
from nirapp.records.cells import blanks, distinct, texts
from nirapp.records.columns import keys_named, target_names
from nirapp.records.dataset import Dataset
from nirapp.records.files import reading
from nirapp.records.quantities import CONVERTIBLE, Quantity
from nirapp.records.request import CalibrationRequest
from nirapp.records.targets import Target
from nirapp.tasks.calibrate.folds import fold_count, lots_of, names_a_column, parts_known_lots
from nirapp.tasks.calibrate.input_kinds import InputRules, rules_for
from nirapp.tasks.calibrate.noisy_ends import cropping_notes, without_noisy_ends
from nirapp.tasks.load import Source
from nirapp.tasks.load.folders import expand
from nirapp.tasks.load.lookalikes import (
    lookalikes,
    lookalikes_note,
    with_replicates,
)

MIN_SAMPLES = 10
MAX_HASHED_FILES = 50


class Files(NamedTuple):
    """The files that were read."""

    total: int = 0
    hashes: tuple[tuple[str, str], ...] = ()  # the name and SHA-256 of the first ones


@dataclass(frozen=True)
class Prepared:
    """The samples that have a reference value, excluded ones too."""

    rules: InputRules
    rows: Dataset  # before averaging replicates, as given
    samples: Dataset  # averaged, as modelled
    reference: Floats
    shared: Texts  # a label common to samples that have one determination between them
    lookalikes: Texts  # a label common to samples that look like replicates
    lots: Texts  # all blank if the data names none, or they are to be ignored
    lots_are: str  # "lots", "days", a column's heading, or else "samples"
    parts_lots: bool  # those are a column that cuts across the lots or days that the data names
    fold_count: int
    exclusions: Texts  # each sample's reason, or nothing
    target: Target
    skipped: Texts  # for want of a reference value
    files: Files

    @property
    def included(self) -> Mask:
        return np.asarray(self.exclusions == "")


def source_of(request: CalibrationRequest) -> Source:
    sheet = Path(request.references) if request.references else None
    return Source([Path(path) for path in request.data], sheet, request.reading, request.where)


def _sha256(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_rows(request: CalibrationRequest) -> tuple[Dataset, Files]:
    source = source_of(request)
    rows, sheets = source.read(), [source.sheet] if source.sheet else []
    files = list(dict.fromkeys([*sheets, *expand(source.paths, sheets)]))
    hashes = tuple((path.name, _sha256(path)) for path in files[:MAX_HASHED_FILES])
    return rows, Files(len(files), hashes)


def targets_of(request: CalibrationRequest) -> list[str]:
    """Return the columns that `a,b` names, unless one column has that very heading."""
    if "," not in request.target or (rows := source_of(request).read()).has(request.target):
        return [request.target]
    names = [name.strip() for name in request.target.split(",")]
    for name in names:
        rows.key(name)  # a slip in the last should show before the first is built
    return names


def file_for(path: Path, target: str, targets: Sequence[str]) -> Path:
    """Several properties get a file each, named after the one that was given."""
    suffix = "-" + re.sub(r"\W+", "_", target) if len(targets) > 1 else ""
    return path.with_stem(path.stem + suffix)


def properties(rows: Dataset) -> list[str]:
    """Return the names of the columns that are offered as a target."""
    return [name for name in target_names(rows).values() if name not in PHOTO_FEATURES]


def describe_inputs(kind: InputKind, rows: Dataset, modelled_as: Quantity) -> Inputs:
    def setting(values: Floats) -> float:
        known = np.unique(values[~np.isnan(values)])
        return float(known[0]) if len(known) == 1 and known[0] % 1 == 0 else math.nan

    return Inputs(
        kind=kind,
        axis=rows.axis,
        axis_unit=rows.axis_unit,
        names=texts(rows.names),
        quantity=modelled_as,
        given_as=rows.quantity,
        instrument=", ".join(distinct(rows.info.instrument)),
        integration_ms=setting(rows.info.integration_ms),
        scans=setting(rows.info.scans),
        boxcar=setting(rows.info.boxcar),
        tile=np.empty(0) if rows.tile is None else rows.tile,
    )


def _require_enough(source: str, reference: Floats, target: str) -> None:
    if len(reference) < MIN_SAMPLES:
        raise InputError(
            "too_few_samples",
            "A calibration needs at least {needed} samples with a value of {target}; "
            "{source} has {count}.",
            needed=MIN_SAMPLES,
            target=target,
            source=source,
            count=len(reference),
        )
    if not np.ptp(reference):
        raise InputError(
            "constant_target",
            "Every sample has the same {target} ({value:g}), so there is nothing to calibrate.",
            target=target,
            value=reference[0],
        )


def _exclusions(samples: Dataset, known: Dataset, request: CalibrationRequest) -> Texts:
    reasons = {label: reason or "no reason given" for label, reason in request.exclusions}
    if unknown := sorted(set(reasons) - set(known.samples)):
        raise InputError(
            "unknown_sample",
            "{source} has no sample {samples} to exclude.",
            source=samples.source,
            samples=short_list(unknown),
        )
    return texts(reasons.get(label, "") for label in samples.samples)


def parting_lots(column: str) -> Message:
    return Message(
        "parts_lots",
        "The folds by {column} part the samples of one lot or day, so their error is too hopeful "
        "for a new one. Decisions on lots allow at least a whole sample's error for that.",
        column=column,
    )


def prepare(request: CalibrationRequest, rows: Dataset, files: Files | None = None) -> Prepared:
    """Average the replicates and choose the variables. Raises `InputError` if that cannot be."""
    rows, target = rows.with_target(request.target)
    rules = rules_for(request, rows)
    rows = rules.variables(request, rows)
    test_column = keys_named(rows, request.test.partition("=")[0]) if "=" in request.test else []
    rows = with_replicates(rows, target, request.reading.replicates)
    averaged = rows.averaged([target, *test_column])
    if not (known := averaged.references[target].is_known).any():
        if any(note.code == "which_twin" for note in rows.notes):
            raise InputError(
                "twins_without_values",
                "No value of {target} could be used, because several samples of {source} have "
                "each id. Leave out any copy of a file, or add a column of lots to the sheet.",
                target=request.target,
                source=rows.source,
            )
        raise InputError(
            "empty_target",
            "The column {target} of {source} is empty.",
            target=request.target,
            source=rows.source,
        )
    samples = averaged.take(known)
    column = samples.references[target]
    exclusions = _exclusions(samples, averaged, request)
    included = exclusions == ""
    _require_enough(rows.source, column.values[included], request.target)
    if samples.quantity in CONVERTIBLE:
        kept = without_noisy_ends(samples.take(included))
        samples = samples.noting(*cropping_notes(samples.take(included), kept))
        rows = rows.with_variables(kept)
        samples = samples.with_variables(kept).converted(Quantity.ABSORBANCE)
    rules.require_usable(samples.take(included))
    if (skipped := averaged.samples[~known]).size:
        samples = samples.noting(
            Message(
                "blank_targets",
                "Samples skipped for having no {target} ({count}): {ids}.",
                target=request.target,
                count=len(skipped),
                ids=short_list(skipped, 20),
            )
        )
    kind, lots = lots_of(samples, rules, request.folds)
    if parts_lots := names_a_column(request.folds) and parts_known_lots(samples, lots):
        samples = samples.noting(parting_lots(kind))
    alike = blanks(len(samples))
    if not request.reading.replicates:
        alike = lookalikes(samples.samples, column.values, lots)
        samples = samples.noting(
            *lookalikes_note(samples.samples[column.shared == ""], alike[column.shared == ""])
        )
    target = replace(
        target, unit=request.unit or target.unit, method=request.method or target.method
    )
    return Prepared(
        rules,
        rows,
        samples,
        column.values,
        column.shared,
        alike,
        lots,
        kind,
        parts_lots,
        fold_count(request.folds, len(samples)),
        exclusions,
        target,
        skipped,
        files or Files(),
    )
