"""Building a calibration: prepare, split, fit, and say how good it is."""

from chemometrics.progress import Progress, silent
from chemometrics.steps import parse_recipe
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.request import CalibrationRequest


def calibrate(
    request: CalibrationRequest, progress: Progress = silent, rows: Dataset | None = None
) -> tuple[Calibration, tuple[Message, ...]]:
    """Return the calibration, not yet saved, and what the user should know of its data.

    `rows` takes the place of the request's files, sheet and conditions. Raises `InputError` for
    data that cannot be calibrated on, and `DataError` for a bad recipe.
    """
    # Here, so that this package's light modules can be used without loading scikit-learn.
    from nirapp.tasks.calibrate.build import build
    from nirapp.tasks.calibrate.prepare import prepare, read_rows
    from nirapp.tasks.calibrate.split import split
    from nirapp.tasks.calibrate.trust import findings

    parse_recipe(request.recipe)  # a slip should show before the data is read
    prepared = prepare(request, *read_rows(request)) if rows is None else prepare(request, rows)
    chosen = split(prepared, request.test, request.seed, request.test_share)
    calibration = build(request, prepared, chosen, progress)
    return calibration, (*prepared.samples.notes, *findings(calibration))
