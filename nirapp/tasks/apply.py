"""Predicting from files or a dataset."""

from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import quantity_named
from nirapp.tasks.lab import Lab
from nirapp.tasks.load import Source, rows_of
from nirapp.tasks.predict import Predictions, predict
from nirapp.tasks.versions import as_stated


def ready_for(
    lab: Lab, calibration: Calibration, data: Source | Dataset
) -> tuple[Calibration, Dataset]:
    """Return the version of the calibration that applies, and the rows smoothed as it wants them.

    The reading option `given` also serves a calibration that does not state its quantity.
    """
    calibration, notes = as_stated(lab, calibration)
    if isinstance(data, Source) and data.options.given:
        calibration = calibration.stating(quantity_named(data.options.given))
    return calibration, rows_of(data, calibration.boxcar).noting(*notes)


def apply_calibration(lab: Lab, calibration: Calibration, data: Source | Dataset) -> Predictions:
    return predict(*ready_for(lab, calibration, data))
