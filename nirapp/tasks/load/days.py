"""Ids that start again each day."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime

import numpy as np

from nirapp.messages import Message, short_list
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.labels import unique_labels
from nirapp.records.times import seconds

ACROSS_MIDNIGHT_S = 3600


def _share_a_reference(dataset: Dataset, rows: list[int]) -> bool:
    columns = [column.values[rows] for column in dataset.references.values()]
    known = [values for values in columns if not np.isnan(values).all()]
    return bool(known) and all(np.ptp(values) == 0 for values in known)


def apart_by_day(dataset: Dataset) -> Dataset:
    """Rows with one id on different days are different samples, unless they share their values."""
    times: list[datetime | None] = dataset.info.time.tolist()
    if len({time.date() for time in times if time}) < 2:
        return dataset
    dated = defaultdict(list)
    for row in np.flatnonzero(dataset.info.is_known("time") & ~dataset.info.is_known("uuid")):
        dated[dataset.samples[row]].append((times[row], int(row)))
    days = [0] * len(dataset)
    for entries in (entries for entries in dated.values() if len(entries) > 1):
        entries.sort(key=lambda entry: seconds(entry[0]))
        moments, rows = zip(*entries, strict=True)
        if moments[0].date() == moments[-1].date() or _share_a_reference(dataset, list(rows)):
            continue
        for before, moment, last_row, row in zip(
            moments, moments[1:], rows, rows[1:], strict=False
        ):
            is_later = seconds(moment) - seconds(before) > ACROSS_MIDNIGHT_S
            days[row] = days[last_row] + (is_later and moment.date() != before.date())
    if not any(days):
        return dataset
    keys = list(zip(days, dataset.samples.tolist(), strict=True))
    distinct = sorted(set(keys))
    labels = dict(zip(distinct, unique_labels(label for _, label in distinct), strict=True))
    note = Message(
        "ids_on_several_days",
        "These ids were measured on more than one day, and were kept apart by adding (2): {ids}.",
        ids=short_list(dict.fromkeys(label for day, label in keys if day)),
    )
    return replace(dataset, samples=texts(labels[key] for key in keys)).noting(note)
