"""Fitting each reading's interval to out-of-fold errors."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats, Indices, group_means
from chemometrics.base import spread
from chemometrics.inference.transforms import Columns, Transform, apply_all
from chemometrics.inference.uncertainty import NORMAL_975, Committee, Uncertainty, doubt
from chemometrics.regression.auto import pretreatment_bank
from chemometrics.regression.lot_ridge import out_of_fold_residuals
from chemometrics.regression.members import regions
from chemometrics.regression.ridge import GramDecomposition
from chemometrics.validation.figures import conformal_half_width
from chemometrics.validation.lots import new_lot_error

PRETREATMENTS = ("none", "snv", "sg1(window=9)", "snv+sg1(window=25)", "sg2(window=25)+snv")
MAX_SAMPLES = 1000  # more would hardly change a quantile or a committee
HALF_COUNTED_SIZE = 3  # a lot of this many samples counts as half a lot


class Validated(NamedTuple):
    """One cross-validation of the recipe."""

    folds: Indices
    predicted: Floats

    def take(self, rows: Indices) -> "Validated":
        return Validated(self.folds[rows], self.predicted[rows])


def fit_committees(
    X: Floats, y: Floats, columns: Indices, validations: list[Validated]
) -> tuple[tuple[Committee, ...], list[Floats]]:
    """Return them, and each sample's doubt in each validation. With no `columns` there are none."""
    crop: tuple[Transform, ...] = (Columns(columns),) if len(columns) < X.shape[1] else ()
    bank = pretreatment_bank(len(columns)) if len(columns) else {}
    fitted, opinions, errors = [], [], []
    for steps in ((*crop, *bank[name]) for name in PRETREATMENTS if name in bank):
        treated = apply_all(steps, X)
        if np.isnan(treated).any():
            continue
        mean, coefficients = treated.mean(axis=0), []
        views = [(slice(None), 1 / spread(treated))]
        views += [(one, np.ones(1)) for one in (slice(None), *regions(treated.shape[1]))]
        for region, scale in views:
            features = (treated[:, region] - mean[region]) * scale
            gram = GramDecomposition.of_features(features)
            duals, error = gram.solve(y)
            coefficients.append(np.zeros(treated.shape[1]))
            coefficients[-1][region] = duals @ features * scale
            opinions.append([y - out_of_fold_residuals(gram, y, one.folds) for one in validations])
            errors.append(error + np.finfo(float).tiny)
        fitted.append((steps, np.array(coefficients).T, y.mean() - np.array(coefficients) @ mean))
    if not fitted:
        return (), [np.zeros(len(y)) for _ in validations]
    weights = min(errors) / np.array(errors)
    weights /= weights.sum()
    shares = np.split(weights, len(fitted))
    committees = tuple(Committee(*one, share) for one, share in zip(fitted, shares, strict=True))
    by_validation = np.transpose(opinions, (1, 2, 0))
    pairs = zip(by_validation, validations, strict=True)
    return committees, [doubt(held_out, weights, one.predicted) for held_out, one in pairs]


def _unexplained_lot_variance(
    squares: Floats, expected: Floats, lots: Indices
) -> tuple[float, float]:
    """Return what left-out lots erred by beyond their intervals, summed; and how many they are."""
    sizes = np.bincount(lots)
    counts = sizes / (sizes + HALF_COUNTED_SIZE)
    excess = max(float(counts @ group_means(squares - expected, lots)), 0.0)
    # Each fold lacked one of few lots, so it did worse than the whole calibration will.
    return excess * len(sizes) / (len(sizes) + 2), float(counts.sum())


@dataclass(frozen=True)
class Evidence:
    """What cross-validation has shown. At least one of the two validations is given."""

    by_sample: Validated | None
    by_lot: Validated | None
    lots: Indices | None  # None if the data names none


def fit_uncertainty(
    X: Floats, y: Floats, columns: Indices, evidence: Evidence
) -> tuple[Uncertainty, float]:
    """Return the rule for the intervals, without replicates, and a typical half-width."""
    rows = np.sort(np.random.default_rng(0).permutation(len(y))[:MAX_SAMPLES])
    validations = [one.take(rows) for one in (evidence.by_sample, evidence.by_lot) if one]
    committees, doubts = fit_committees(X[rows], y[rows], columns, validations)
    residuals = [one.predicted - y[rows] for one in validations]
    variance = float(np.mean(residuals[0] ** 2)) + np.finfo(float).tiny
    factor = conformal_half_width(residuals[0] / np.sqrt(variance + doubts[0]))

    lot_variance, lots = 0.0, 0
    shared_sd, shared_freedom = math.sqrt(variance), float(len(y))
    if evidence.lots is not None:
        excess, seen, lots = 0.0, 0.0, 1
        if evidence.by_lot:
            lots = int(evidence.lots.max()) + 1
            expected = (factor / NORMAL_975) ** 2 * (variance + doubts[-1])
            among = np.unique(evidence.lots[rows], return_inverse=True)[1]
            excess, seen = _unexplained_lot_variance(residuals[-1] ** 2, expected, among)
            shared_sd, shared_freedom = new_lot_error(
                evidence.by_lot.predicted - y, evidence.lots, variance
            )
        # As if one more lot had been seen, which was off by a whole sample's error.
        lot_variance = (excess + variance) / (seen + 1)
    uncertainty = Uncertainty(
        committees=committees,
        variance=float(variance),
        factor=factor,
        lot_variance=float(lot_variance),
        point_variance=math.nan,
        points=1.0,
        shared_sd=shared_sd,
        shared_freedom=shared_freedom,
        lots=lots,
    )
    return uncertainty, float(np.median(uncertainty.half_widths(doubts[0])))
