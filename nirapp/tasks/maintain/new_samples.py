"""Finding, among new samples, the reference values that a calibration predicts."""

from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.targets import Target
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
