"""Which samples are held out for testing, and which may never be parted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from chemometrics.arrays import Indices, Mask, Texts
from chemometrics.splitting import SPXY, KennardStone, assign_folds, random_holdout
from nirapp.messages import InputError
from nirapp.records.dataset import LOT_HEADINGS, Dataset, numbered, texts
from nirapp.tasks.calibrate.prepare import MIN_SAMPLES, Prepared

MIN_LOTS = 5
DAY_HEADINGS = ("day", "date", "日期", "time")
_TIME_OF_DAY = re.compile(r"[T ]?\d{1,2}:\d\d.*|(?<=^\d{5})\.\d+$")  # or a serial date's fraction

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


def lots_or_days(samples: Dataset) -> tuple[str, Texts]:
    """Fruit of one lot or day share errors, so parting them flatters a calibration."""
    lots = texts(cell.casefold() for cell in samples.optional(*LOT_HEADINGS))
    days = texts(_TIME_OF_DAY.sub("", cell) for cell in samples.optional(*DAY_HEADINGS))
    # Neighbouring frames of a cure are alike.
    runs = samples.optional("run") if samples.names else lots[:0]
    for kind, labels, least in (
        ("lots", runs, 3),
        ("lots", lots, MIN_LOTS),
        ("days", days, MIN_LOTS),
    ):
        if len(set(labels) - {""}) >= least:
            return kind, labels
    return "samples", np.full(len(samples), "", dtype=object)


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
    kind, lots = lots_or_days(samples)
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
        samples.optional(f"{prepared.target.property}_group", "group").tolist(),
        [spectrum.tobytes() for spectrum in samples.values],
    ]
    units, groups = linked(ties), linked([*ties, lots.tolist()])
    held = np.zeros(len(samples), dtype=bool)
    held[prepared.included] = _held_out(prepared, method, units, groups, seed)
    calibration = prepared.included & ~held
    if len(set(groups[calibration])) < (2 if samples.names else 3):
        kind, groups = "samples", units
    if len(set(units[calibration])) < MIN_SAMPLES or not np.ptp(prepared.reference[calibration]):
        raise InputError(
            "too_few_left",
            "Too few different samples are left to calibrate on ({count}; at least {needed} are "
            "needed, differing in {target}): add samples, or hold out fewer.",
            see="--test",
            count=len(set(units[calibration])),
            needed=MIN_SAMPLES,
            target=prepared.target.property,
        )
    folds = np.full(len(samples), -1)
    folds[calibration] = assign_folds(groups[calibration], seed)
    return Split(method, calibration, held, groups, folds, kind, lots)
