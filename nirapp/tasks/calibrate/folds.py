"""What a request's `folds` means: which samples count as one lot, and how many folds there are."""

from collections import Counter

import numpy as np

from chemometrics.arrays import Texts
from nirapp.messages import InputError
from nirapp.records.cells import blanks, distinct, folded, texts
from nirapp.records.columns import Info, headings_of, text_columns
from nirapp.records.dataset import Dataset
from nirapp.records.labels import name_key
from nirapp.tasks.calibrate.input_kinds import InputRules

DAY_HEADINGS = ("day", "date", "日期")
LEAVE_ONE_OUT = "loo"
USUAL_FOLDS, MAX_COLUMN_FOLDS, MAX_FOLDS = 5, 20, 1000
UNNAMED = "?"  # the lot of the samples that name none, where others do


def _days(samples: Dataset) -> Texts:
    """A column of day numbers, or of dates that could not be read, also tells days apart."""
    for heading, cells in samples.extra.items():
        if folded(heading) in DAY_HEADINGS:
            return cells
    return texts(time.date().isoformat() if time else "" for time in samples.info.time.tolist())


def _filled(labels: Texts) -> Texts:
    lots = texts(map(name_key, labels.tolist()))
    return np.where(lots == "", UNNAMED, lots) if any(lots) else lots


def lots_or_days(samples: Dataset) -> tuple[str, Texts]:
    """Fruit of one lot or day share errors, so parting them flatters a calibration."""
    lots, days = _filled(samples.info.lot), _filled(_days(samples))
    if len(distinct(lots)) < 2 and len(distinct(days)) > len(distinct(lots)):
        return "days", days
    return ("lots" if any(lots) else "samples"), lots


def _ignores_lots(folds: str) -> bool:
    return folds.isdecimal() or folds.casefold() == LEAVE_ONE_OUT


def names_a_column(folds: str) -> bool:
    return bool(folds) and not _ignores_lots(folds)


def lots_of(samples: Dataset, rules: InputRules, folds: str) -> tuple[str, Texts]:
    """Return what the lots are called, and each sample's."""
    if _ignores_lots(folds):
        return "samples", blanks(len(samples))
    if not folds:
        runs = rules.runs(samples)
        return lots_or_days(samples) if runs is None else ("lots", runs)
    key, lots = samples.key(folds), _filled(samples.column(folds))
    if len(distinct(lots)) < 2:
        raise InputError(
            "one_fold", "Every sample has the same {name}, so it cannot give folds.", name=folds
        )
    return "lots" if key == Info("lot") else headings_of(samples)[key], lots


def parts_known_lots(samples: Dataset, lots: Texts) -> bool:
    """Return whether these lots, such as the numbers of tins, cut across the data's own."""
    known = lots_or_days(samples)[1]
    pairs = Counter(own for own, _ in set(zip(known.tolist(), lots.tolist(), strict=True)))
    is_parted = [pairs[own] > 1 for own in known.tolist()]
    return any(known) and any(lots) and bool(np.mean(is_parted) > 0.5)


def fold_count(folds: str, samples: int) -> int:
    """A column that is named gets a fold for each of its values, as far as that is reasonable."""
    if not _ignores_lots(folds):
        return MAX_COLUMN_FOLDS if folds else USUAL_FOLDS
    count, most = int(folds) if folds.isdecimal() else samples, min(samples, MAX_FOLDS)
    if not 2 <= count <= most:
        raise InputError(
            "bad_fold_count",
            "The number of folds must be from 2 to {most}, not {count}.",
            most=most,
            count=count,
        )
    return count


def possible_lots(samples: Dataset, target: str) -> list[str]:
    """Return the headings of the columns, such as a year or an origin, that could be lots."""
    return [
        heading
        for heading, cells in text_columns(samples).items()
        if heading != target and 2 <= len(distinct(cells)) <= len(samples) / 2
    ]
