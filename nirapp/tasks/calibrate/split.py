"""Which samples are held out for testing, and which may never be parted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from chemometrics.arrays import Indices, Mask, Texts
from chemometrics.splitting import SPXY, KennardStone, assign_folds, random_holdout
from nirapp.messages import InputError
from nirapp.records.cells import blanks, distinct, folded, numbered, texts
from nirapp.records.dataset import Dataset
from nirapp.tasks.calibrate.prepare import MIN_SAMPLES, Prepared

MIN_LOTS = 5
DAY_HEADINGS = ("day", "date", "日期")
SPLITTERS = {"spxy": SPXY, "kennard-stone": KennardStone}
METHODS = (*SPLITTERS, "random", "none")


@dataclass(frozen=True)
class Split:
    """Arrays have one entry for each prepared sample."""

    method: str  # one of METHODS, "lots", "days", or COLUMN=VALUE
    calibration: Mask
    test: Mask
    groups: Indices
    folds: Indices  # −1 outside the calibration set
    folds_by: str  # "lots", "days" or "samples"
    lots: Texts  # the lot or the day, where there are enough of them to keep whole


def _days(samples: Dataset) -> Texts:
    """A column of day numbers, or of dates that could not be read, also tells days apart."""
    for heading, cells in samples.extra.items():
        if folded(heading) in DAY_HEADINGS:
            return cells
    return texts(time.date().isoformat() if time else "" for time in samples.info.time.tolist())


def lots_or_days(samples: Dataset) -> tuple[str, Texts]:
    """Fruit of one lot or day share errors, so parting them flatters a calibration."""
    lots = texts(map(str.casefold, samples.info.lot.tolist()))
    if len(distinct(lots)) >= MIN_LOTS:
        return "lots", lots
    if len(distinct(days := _days(samples))) >= MIN_LOTS:
        return "days", days
    return "samples", blanks(len(samples))


def linked(labelings: Sequence[Sequence[object]]) -> Indices:
    """Number the groups of samples that share any non-blank label, directly or through others."""
    count = len(labelings[0])
    edges = []
    for labels in labelings:
        first: dict[object, int] = {}
        edges += [(row, first.setdefault(x, row) if x else row) for row, x in enumerate(labels)]
    graph = coo_array((np.ones(len(edges)), np.transpose(edges)), shape=(count, count))
    return numbered(connected_components(graph, directed=False)[1].tolist())


def _held_out(prepared: Prepared, method: str, units: Indices, groups: Indices, seed: int) -> Mask:
    included = prepared.included
    samples = prepared.samples.take(included)
    if "=" in method:
        return samples.matches(method)
    if method == "none":
        return np.zeros(len(samples), dtype=bool)
    if method in SPLITTERS:
        test = next(
            SPLITTERS[method]().split(samples.values, prepared.reference[included], units[included])
        )[1]
        return np.isin(np.arange(len(samples)), test)
    return random_holdout((units if method == "random" else groups)[included], seed)


def split(prepared: Prepared, test: str, seed: int) -> Split:
    samples = prepared.samples
    runs = prepared.rules.runs(samples)
    kind, lots = lots_or_days(samples) if runs is None else ("lots", runs)
    method = test if "=" in test else test.casefold() or ("spxy" if kind == "samples" else kind)
    methods = METHODS if kind == "samples" else (kind, *METHODS)
    if "=" not in method and method not in methods:
        raise InputError(
            "unknown_split",
            "'{test}' is not a way to choose test samples here. Use one of {methods}, "
            "or COLUMN=VALUE.",
            test=test,
            methods=", ".join(methods),
        )
    # Fruit minced together share a reference value, and copies of a spectrum are one sample.
    ties = [
        prepared.shared.tolist(),
        prepared.lookalikes.tolist(),
        [spectrum.tobytes() for spectrum in samples.values],
    ]
    units, groups = linked(ties), linked([*ties, lots.tolist()])
    held = np.zeros(len(samples), dtype=bool)
    held[prepared.included] = _held_out(prepared, method, units, groups, seed)
    calibration = prepared.included & ~held
    if len(set(groups[calibration])) < prepared.rules.min_groups:
        kind, groups = "samples", units
    if len(set(units[calibration])) < MIN_SAMPLES or not np.ptp(prepared.reference[calibration]):
        raise InputError(
            "too_few_left",
            "Too few different samples are left to calibrate on ({count}; at least {needed} are "
            "needed, differing in {target}): add samples, or hold out fewer. Rows that look like "
            "replicates count once.",
            see="--test and --replicates",
            count=len(set(units[calibration])),
            needed=MIN_SAMPLES,
            target=prepared.target.property,
        )
    folds = np.full(len(samples), -1)
    folds[calibration] = assign_folds(groups[calibration], seed)
    return Split(method, calibration, held, groups, folds, kind, lots)
