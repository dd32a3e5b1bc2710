"""Descriptive statistics of each numeric column, and its grading into ranges."""

from collections.abc import Sequence

import numpy as np

from chemometrics.companions.descriptive import describe_values, grade_shares
from nirapp.formats.writing import Output
from nirapp.messages import InputError
from nirapp.records.dataset import Dataset
from nirapp.records.properties import properties


def _ranges(dataset: Dataset, grade: str) -> tuple[str, list[float]]:
    name, _, text = grade.partition("=")
    dataset.column(name)
    try:
        ends = [float(end) for end in text.split(":")]
    except ValueError:
        ends = []
    if len(ends) != 4 or ends != sorted(ends):
        raise InputError(
            "bad_grade", "'{grade}' is not NAME=A:B:C:D with four rising numbers.", grade=grade
        )
    return dataset.find(name) or name, ends


def trait_table(rows: Dataset, grades: Sequence[str]) -> Output:
    samples = rows.averaged()
    ranges = dict(_ranges(rows, grade) for grade in grades)
    names, described = properties(samples), []
    for name in names:
        values = samples.numbers(name)
        values = values[~np.isnan(values)]
        described.append(
            describe_values(values)
            | (grade_shares(values, *ranges[name]) if name in ranges else {})
        )
    keys = dict.fromkeys(key for facts in described for key in facts)
    columns = {
        key: [f"{facts[key]:.6g}" if key in facts else "" for facts in described] for key in keys
    }
    return Output(
        {"trait": names, **columns, "simulated": [str(rows.simulated).lower()] * len(names)}
    )
