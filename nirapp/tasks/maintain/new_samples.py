"""New samples: which reference values a calibration predicts, and which samples count once."""

from chemometrics.arrays import Texts
from nirapp.records.calibration import Calibration
from nirapp.records.cells import blanks
from nirapp.records.dataset import Dataset
from nirapp.records.targets import Target
from nirapp.tasks.load import Source
from nirapp.tasks.load.lookalikes import AVERAGE, are_common, as_replicates, lookalikes
from nirapp.tasks.predict import other_method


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


def with_replicates(rows: Dataset, target: Target, answer: str) -> Dataset:
    """Return the rows with one id for each set of lookalikes, if the user says to average them."""
    if answer != AVERAGE:
        return rows
    samples = rows.averaged([target])
    labels = lookalikes(samples.samples, samples.references[target].values, samples.info.lot)
    return as_replicates(rows, samples.samples, labels)
