"""Stacking the samples of several files, if they are of one kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats, Texts
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import blanks, texts
from nirapp.records.dataset import Dataset, same_axis
from nirapp.records.labels import unique_labels
from nirapp.records.quantities import Quantity
from nirapp.records.references import ReferenceColumn, References, joined_references
from nirapp.records.sample_info import SampleInfo
from nirapp.records.targets import Target
from nirapp.tasks.load.file_names import fruit_names

OTHER_SCALE = 20  # times the level of the rest


def _require_compatible(parts: Sequence[Dataset]) -> None:
    for other in parts[1:]:
        if not same_axis(parts[0].axis, other.axis):
            raise InputError(
                "axes_differ",
                "{one} and {other} are on different wavelength axes.",
                one=parts[0].source,
                other=other.source,
            )
    unstated = [part.source for part in parts if part.quantity == Quantity.UNSTATED]
    if unstated and len(unstated) < len(parts):
        raise Question(
            "given",
            "{files} does not say what its spectra are, so it cannot join those that do.",
            choices=(Quantity.REFLECTANCE, Quantity.PERCENT, "absorbance"),
            files=short_list(unstated, 3),
        )
    if len({part.quantity for part in parts}) == 1 and parts[0].axis.size:
        levels = np.array([np.median(np.nan_to_num(part.values[:200])) for part in parts])
        _require_one_scale(levels, [part.source for part in parts])


def _require_one_scale(levels: Floats, sources: Sequence[str]) -> None:
    is_high = (levels > 2) & (levels > OTHER_SCALE * np.max(levels, where=levels <= 2, initial=0))
    if is_high.any() and (levels <= 1.2).any():
        odd = is_high if is_high.mean() <= 0.5 else ~is_high
        raise InputError(
            "mixed_scales",
            "{files} is on another scale than the rest, as percent is beside 0–1. "
            "Save them all on one scale, or import each kind by itself, stating what it is.",
            see="--given",
            files=short_list(compress(sources, odd)),
        )


def _stacked_references(parts: Sequence[Dataset]) -> References:
    def column(part: Dataset, target: Target) -> ReferenceColumn:
        return part.references.get(target) or ReferenceColumn.of(np.full(len(part), np.nan))

    targets = dict.fromkeys(target for part in parts for target in part.references)
    return joined_references(
        (target, ReferenceColumn.stacked([column(part, target) for part in parts]))
        for target in targets
    )


def _stacked_extra(parts: Sequence[Dataset]) -> dict[str, Texts]:
    """Headings that differ only in letter case are one column, spelt as it first was."""
    columns: dict[str, Texts] = {}
    spellings: dict[str, str] = {}
    start, total = 0, sum(map(len, parts))
    for part in parts:
        for heading, cells in part.extra.items():
            first = spellings.setdefault(heading.casefold(), heading)
            name = heading if first in part.extra else first
            if name not in columns:
                columns[name] = blanks(total)
            columns[name][start : start + len(part)] = cells
        start += len(part)
    return columns


def _kept_apart(keys: Sequence[tuple[object, str]]) -> tuple[Texts, list[Message]]:
    """Equal ids are replicates within a family of files, and different samples across them."""
    distinct = list(dict.fromkeys(keys))
    labels = dict(zip(distinct, unique_labels(label for _, label in distinct), strict=True))
    samples, counts = texts(labels[key] for key in keys), Counter(label for _, label in distinct)
    repeated = [label for label, count in counts.items() if count > 1]
    note = Message(
        "ids_repeat",
        "These ids are in more than one file, and were kept apart by adding (2): {ids}.",
        ids=short_list(repeated),
    )
    return samples, [note] if repeated else []


def _stacked(parts: Sequence[Dataset], families: Sequence[Path]) -> Dataset:
    first = parts[0]
    _require_compatible(parts)
    keys = [
        (family, label)
        for family, part in zip(families, parts, strict=True)
        for label in part.samples
    ]
    samples, renamed = _kept_apart(keys)
    notes = [*{note.code: note for part in parts for note in part.notes}.values(), *renamed]
    tiles = [part.tile for part in parts if part.tile is not None]
    return replace(
        first,
        samples=samples,
        values=np.concatenate([part.converted(first.quantity).values for part in parts]),
        references=_stacked_references(parts),
        info=SampleInfo.stacked([part.info for part in parts]),
        extra=_stacked_extra(parts),
        headings=first.headings if all(part.headings == first.headings for part in parts) else {},
        source=short_list((part.source for part in parts), 3),
        tile=np.median(tiles, axis=0) if len(tiles) == len(parts) else None,
        notes=tuple(notes),
    )


def _share_one_name(parts: Sequence[Dataset]) -> bool:
    """A name that every file gives its one spectrum is only a heading."""
    return all(len(part) == 1 and part.samples[0] == parts[0].samples[0] for part in parts)


def _named_after(path: Path, part: Dataset) -> Dataset:
    is_named = part.has_ids and part.samples[0] != path.stem
    extra = part.extra | {"name in file": part.samples} if is_named else part.extra
    return replace(part, samples=texts([path.stem]), extra=extra)


def stack_files(by_file: dict[Path, Dataset], numbered_files: str) -> Dataset:
    """Files of one spectrum are named after their fruit, and those of a folder are a family."""
    if len(by_file) > 1 and _share_one_name(list(by_file.values())):
        by_file = {path: _named_after(path, part) for path, part in by_file.items()}
    single = {path: part for path, part in by_file.items() if list(part.samples) == [path.stem]}
    serials = [part.info.instrument[0] for part in single.values()]
    names = fruit_names([path.stem for path in single], serials, numbered_files)
    renamed = {
        path: replace(part, samples=texts([name]))
        for (path, part), name in zip(single.items(), names, strict=True)
    }
    parts = list((by_file | renamed).values())
    if len(parts) == 1:
        return parts[0]
    return _stacked(parts, [path.parent if path in single else path for path in by_file])


def named_after_files(rows: Dataset, paths: Sequence[Path], numbered_files: str) -> Dataset:
    """Do what `stack_files` does, for files that were read together, a row each."""
    levels = np.median(np.nan_to_num(rows.values), axis=1)
    _require_one_scale(levels, [path.name for path in paths])
    names = fruit_names(rows.samples.tolist(), rows.info.instrument.tolist(), numbered_files)
    folders = [path.parts[:-1] for path in paths]
    samples, notes = _kept_apart(list(zip(folders, names, strict=True)))
    return replace(rows, samples=samples).noting(*notes)
