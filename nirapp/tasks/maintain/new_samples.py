"""New samples: which reference values a calibration predicts, and which samples count once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Texts
from chemometrics.validation.suspects import find_suspects
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.records.cells import blanks, texts
from nirapp.records.dataset import Dataset
from nirapp.records.facts import StoredSuspect
from nirapp.records.replicates import Replicates
from nirapp.records.targets import Target
from nirapp.tasks.calibrate.suspects import reason_for
from nirapp.tasks.load import Source
from nirapp.tasks.load.lookalikes import (
    are_common,
    as_replicates,
    lookalikes,
    which_replicates,
    with_replicates,
)
from nirapp.tasks.predict import other_method

MAX_NAMED = 5


def comparable_target(
    calibration: Calibration, rows: Dataset, name: str = ""
) -> tuple[Dataset, Target | None]:
    """Return the rows, and which of their targets is the calibration's; None if they lack it.

    `name` is its heading, if that is not the calibration's property. Raises `InputError` if its
    values were determined another way, or in several that may be the calibration's.
    """
    wanted = calibration.target
    present = [target for target, column in rows.references.items() if column.is_known.any()]
    comparable = list(filter(wanted.is_comparable, present))
    comparable = list(filter(wanted.is_same_way, comparable)) or comparable
    if not name and len(comparable) == 1:
        return rows, comparable[0]
    if not name and not comparable:
        for target in present:
            if target.key() == wanted.key():
                raise other_method(wanted, target)
        if not rows.has(wanted.property):
            return rows, None
    rows, found = rows.with_target(name or wanted.property)
    if wanted.conflict(found) or (found.is_dry_basis() and not wanted.is_dry_basis()):
        raise other_method(wanted, found)
    return rows, found


def replicates_answer(data: Source | Dataset) -> str:
    return data.options.replicates if isinstance(data, Source) else ""


def sets_of_lookalikes(samples: Dataset, target: Target) -> Texts:
    """Return a label common to samples that look like replicates, or like one composite.

    A few equal neighbours are chance, and get none.
    """
    column = samples.references[target]
    is_own = column.is_known & (column.shared == "")
    labels = blanks(len(samples))
    labels[is_own] = lookalikes(
        samples.samples[is_own], column.values[is_own], samples.info.lot[is_own]
    )
    return labels if are_common(labels[is_own]) else blanks(len(samples))


def observations(rows: Dataset, target: Target | None, replicates: str) -> Dataset:
    """Return one row for each reference value.

    Fitting several fruit to their composite's one value would flatten the model.
    """
    if not target:
        return rows.averaged()
    samples = with_replicates(rows, target, replicates).averaged([target])
    if not replicates and any(alike := sets_of_lookalikes(samples, target)):
        raise which_replicates(samples.samples, alike)
    shared = samples.references[target].shared
    if not any(shared):
        return samples
    names = {
        label: f"{own} …" for label, own in zip(shared[::-1], samples.samples[::-1], strict=True)
    }
    labels = texts(label and names[label] for label in shared)
    composites = as_replicates(samples, samples.samples, labels)
    # A composite of several lots is filed under the first.
    firsts = Replicates(composites.samples)
    lots = composites.info.lot[firsts.firsts][firsts.groups]
    return replace(composites, info=replace(composites.info, lot=lots)).averaged([target])


def odd_references(samples: Dataset, validated: Floats, y: Floats) -> tuple[StoredSuspect, ...]:
    is_odd = abs(find_suspects(np.zeros(len(y)), samples.values, validated - y).residual) > 1
    pairs = zip(samples.samples[is_odd], validated[is_odd].tolist(), strict=True)
    return tuple(StoredSuspect(label, "odd_reference", value) for label, value in pairs)


def doubt_notes(suspects: Sequence[StoredSuspect]) -> list[Message]:
    return [
        Message(
            "suspect", "Sample {sample}: {reason}", sample=sample, reason=reason_for(code, value)
        )
        for sample, code, value in suspects[:MAX_NAMED]
    ]
