"""Predicting from readings that are typed in."""

from collections.abc import Mapping

import numpy as np

from nirapp.records.calibration import Calibration
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.references import ReferenceColumn
from nirapp.records.targets import Target
from nirapp.tasks.predict import Predictions, predict


def predict_readings(
    calibration: Calibration, sample: str, readings: Mapping[str, float]
) -> Predictions:
    columns = {Target(name): ReferenceColumn.of(np.array([one])) for name, one in readings.items()}
    return predict(calibration, Dataset.without_spectra(texts([sample]), references=columns))
