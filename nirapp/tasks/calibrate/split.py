"""Which samples are held out for testing, and which may never be parted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from chemometrics.arrays import Indices, Mask, Texts
from chemometrics.splitting import SPXY, TEST_SHARE, KennardStone, assign_folds, random_holdout
from nirapp.messages import InputError
from nirapp.records.cells import distinct, numbered
from nirapp.tasks.calibrate.folds import UNNAMED
from nirapp.tasks.calibrate.prepare import MIN_SAMPLES, Prepared

MIN_LOTS_TO_HOLD_OUT = 5
MAX_TEST_SHARE = 0.8
SPLITTERS = {"spxy": SPXY, "kennard-stone": KennardStone}
METHODS = (*SPLITTERS, "random", "none")


@dataclass(frozen=True)
class Split:
    """Arrays have one entry for each prepared sample."""

    method: str  # one of METHODS, "lots", "days", or COLUMN=VALUE
    calibration: Mask
    test: Mask
    groups: Indices  # that no fold parts
    folds: Indices  # −1 outside the calibration set
    folds_by: str  # "lots", "days", a column's heading, or "samples"
    lots: Texts
    sample_folds: Indices  # folds that part lots, though never replicates

    @property
    def is_by_lot(self) -> bool:
        return self.folds_by != "samples"

    @property
    def own_lots(self) -> Indices | None:
        """The lot of each sample of the calibration set; None if the data names none."""
        lots = self.lots[self.calibration]
        return numbered(lots.tolist()) if any(lots) else None


def linked(labelings: Sequence[Sequence[object]]) -> Indices:
    """Number the groups of samples that share any non-blank label, directly or through others."""
    count = len(labelings[0])
    edges = []
    for labels in labelings:
        first: dict[object, int] = {}
        edges += [(row, first.setdefault(x, row) if x else row) for row, x in enumerate(labels)]
    graph = coo_array((np.ones(len(edges)), np.transpose(edges)), shape=(count, count))
    return numbered(connected_components(graph, directed=False)[1].tolist())


def _held_out(
    prepared: Prepared, method: str, units: Indices, groups: Indices, seed: int, share: float
) -> Mask:
    included = prepared.included
    samples = prepared.samples.take(included)
    if "=" in method:
        return samples.matches(method)
    if method == "none":
        return np.zeros(len(samples), dtype=bool)
    if method in SPLITTERS:
        test = next(
            SPLITTERS[method](share).split(
                samples.values, prepared.reference[included], units[included]
            )
        )[1]
        return np.isin(np.arange(len(samples)), test)
    return random_holdout((units if method == "random" else groups)[included], seed, share)


def split(prepared: Prepared, test: str, seed: int, share: float = 0.0) -> Split:
    """`share` is of the samples that are held out; 0 takes the study's."""
    if share and not 0 < share <= MAX_TEST_SHARE:
        raise InputError(
            "bad_test_share",
            "The test share must be above 0 and at most {most}, such as 0.3.",
            most=MAX_TEST_SHARE,
        )
    samples = prepared.samples
    kind, lots = prepared.lots_are, prepared.lots
    whole = "days" if kind == "days" else "lots"
    has_enough = len(distinct(lots[prepared.included])) >= MIN_LOTS_TO_HOLD_OUT
    has_enough &= bool(np.mean(lots == UNNAMED) < 0.5)  # or those that are held out are not whole
    method = test if "=" in test else test.casefold() or (whole if has_enough else "spxy")
    methods = (whole, *METHODS) if has_enough else METHODS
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
    held[prepared.included] = _held_out(prepared, method, units, groups, seed, share or TEST_SHARE)
    calibration = prepared.included & ~held
    sizes = np.bincount(groups[calibration], minlength=1)
    if sizes.sum() - sizes.max() < prepared.rules.min_outside_a_lot:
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
    folds, sample_folds = np.full((2, len(samples)), -1)
    folds[calibration] = assign_folds(groups[calibration], seed, prepared.fold_count)
    sample_folds[calibration] = assign_folds(units[calibration], seed)
    return Split(method, calibration, held, groups, folds, kind, lots, sample_folds)
