"""Stacking the samples of several files, if they are of one kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nirapp.messages import InputError, Message, Question, some
from nirapp.records.dataset import Dataset, same_axis, texts
from nirapp.records.labels import unique_labels
from nirapp.records.quantities import PERCENT, REFLECTANCE, UNSTATED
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
    unstated = [part.source for part in parts if part.quantity == UNSTATED]
    if unstated and len(unstated) < len(parts):
        raise Question(
            "given",
            "{files} does not say what its spectra are, so it cannot join those that do.",
            choices=(REFLECTANCE, PERCENT, "absorbance"),
            files=some(unstated, 3),
        )
    levels = np.array(
        [np.median(np.nan_to_num(part.values[:200])) if part.axis.size else 0 for part in parts]
    )
    is_high = (levels > 2) & (levels > OTHER_SCALE * np.max(levels, where=levels <= 2, initial=0))
    if len({part.quantity for part in parts}) == 1 and is_high.any() and (levels <= 1.2).any():
        odd = is_high if is_high.mean() <= 0.5 else ~is_high
        raise InputError(
            "mixed_scales",
            "{files} is on another scale than the rest, as percent is beside 0–1. "
            "Save them all on one scale, or import each kind by itself, stating what it is.",
            see="--given",
            files=some(part.source for part, is_odd in zip(parts, odd, strict=True) if is_odd),
        )


def _stacked(parts: Sequence[Dataset], families: Sequence[Path]) -> Dataset:
    """Stack files. Equal ids are replicates within a family, and different samples across them."""
    first = parts[0]
    _require_compatible(parts)
    keys = [
        (family, label)
        for family, part in zip(families, parts, strict=True)
        for label in part.samples
    ]
    distinct = list(dict.fromkeys(keys))
    labels = dict(zip(distinct, unique_labels(label for _, label in distinct), strict=True))
    names = {name.casefold(): name for part in reversed(parts) for name in part.columns}
    notes = list({note.code: note for part in parts for note in part.notes}.values())
    if repeated := [
        label for label, count in Counter(label for _, label in distinct).items() if count > 1
    ]:
        notes.append(
            Message(
                "ids_repeat",
                "These ids are in more than one file, and were kept apart by adding (2): {ids}.",
                ids=some(repeated),
            )
        )
    return replace(
        first,
        samples=texts(labels[key] for key in keys),
        values=np.concatenate([part.converted(first.quantity).values for part in parts]),
        columns={
            name: np.concatenate([part.optional(name) for part in parts]) for name in names.values()
        },
        source=some((part.source for part in parts), 3),
        notes=tuple(notes),
    )


def joined(by_file: dict[Path, Dataset], numbered_files: str) -> Dataset:
    """Files of one spectrum are named after their fruit, and those of a folder are a family."""
    single = {path: part for path, part in by_file.items() if list(part.samples) == [path.stem]}
    serials = [part.optional("instrument")[0] for part in single.values()]
    names = fruit_names([path.stem for path in single], serials, numbered_files)
    renamed = {
        path: replace(part, samples=texts([name]))
        for (path, part), name in zip(single.items(), names, strict=True)
    }
    parts = list((by_file | renamed).values())
    if len(parts) == 1:
        return parts[0]
    return _stacked(parts, [path.parent if path in single else path for path in by_file])
