"""Descriptive statistics of each numeric column, and its grading into ranges."""

from collections.abc import Sequence

import numpy as np

from chemometrics.companions.descriptive import describe_values, grade_shares
from chemometrics.companions.feature_names import PHOTO_FEATURES
from nirapp.formats.writing import Output
from nirapp.messages import InputError
from nirapp.records.columns import Key, target_names
from nirapp.records.dataset import Dataset


def _ranges(dataset: Dataset, grade: str) -> tuple[Key, list[float]]:
    name, _, text = grade.partition("=")
    key = dataset.key(name)
    try:
        ends = [float(end) for end in text.split(":")]
    except ValueError:
        ends = []
    if len(ends) != 4 or ends != sorted(ends):
        raise InputError(
            "bad_grade", "'{grade}' is not NAME=A:B:C:D with four rising numbers.", grade=grade
        )
    return key, ends


def trait_table(rows: Dataset, grades: Sequence[str]) -> Output:
    samples = rows.averaged(list(rows.references))
    ranges = dict(_ranges(rows, grade) for grade in grades)
    traits = {
        key: name for key, name in target_names(samples).items() if name not in PHOTO_FEATURES
    }
    names, described = list(traits.values()), []
    for trait in traits:
        values = samples.references[trait].values
        values = values[~np.isnan(values)]
        described.append(
            describe_values(values)
            | (grade_shares(values, *ranges[trait]) if trait in ranges else {})
        )
    keys = dict.fromkeys(key for facts in described for key in facts)
    columns = {
        key: [f"{facts[key]:.6g}" if key in facts else "" for facts in described] for key in keys
    }
    return Output(
        {"trait": names, **columns, "simulated": [str(rows.simulated).lower()] * len(names)}
    )
