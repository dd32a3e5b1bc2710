"""New samples on another scale than a calibration that states none."""

from dataclasses import replace

import numpy as np
import pytest

import nirapp
from nirapp.messages import InputError
from nirapp.records.quantities import Quantity
from nirapp.tasks.maintain.new_samples import comparable_target


def with_basis(rows, basis):
    columns = {replace(target, basis=basis): column for target, column in rows.references.items()}
    return replace(rows, references=columns)


def test_a_calibration_of_no_stated_basis_takes_wet_values_and_refuses_dry(calibration, fruit_file):
    plain = replace(calibration, target=replace(calibration.target, basis=""))
    rows = nirapp.read(fruit_file)
    assert comparable_target(plain, with_basis(rows, "wet basis"))[1].basis == "wet basis"
    with pytest.raises(InputError, match="dry basis"):
        nirapp.adjust(plain, with_basis(rows, "dry basis"))


def test_percentages_are_not_taken_for_a_reflectance_from_0_to_1(calibration, fruit_file):
    rows = replace(nirapp.read(fruit_file).take(np.arange(6)), quantity=Quantity.UNSTATED)
    assert len(nirapp.predict(calibration, rows).predicted) == 2
    with pytest.raises(InputError, match="percent-reflectance"):
        nirapp.predict(calibration, replace(rows, values=100 * rows.values))
