"""How far an adjusted calibration can be trusted: its screen, its intervals and its alarms."""

import math
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Model
from chemometrics.inference.predictor import Predictor
from chemometrics.inference.uncertainty import NORMAL_975, Uncertainty
from chemometrics.transfer import (
    NONE,
    SLOPE,
    Transfer,
)
from chemometrics.validation.acceptance import MAX_OUTSIDE_SHARE
from chemometrics.validation.figures import conformal_half_width, rmse
from chemometrics.validation.intervals import MAX_SAMPLES, Validated, fit_committees
from chemometrics.validation.lots import new_lot_error
from chemometrics.validation.screening import fit_screens, spectral_views
from nirapp.records.calibration import Calibration
from nirapp.records.facts import Adjusted
from nirapp.tasks.calibrate.build import MIN_RPD


def renewed(
    parent: Calibration, model: Model, inherited: Floats, transfer: Transfer, validated: Validated
) -> Predictor:
    """Fit the screen and the committees to old and new samples together."""
    old, X, y = parent.predictor, transfer.X, transfer.y
    spectra, columns = np.vstack([inherited, X]), np.arange(X.shape[1])
    folds = np.r_[np.arange(len(inherited)) % 5, validated.folds]
    is_new = (np.arange(len(spectra)) >= len(inherited)).astype(np.intp)
    screening = fit_screens(
        spectral_views(spectra, columns, model), spectra, folds, families=is_new
    )
    # A few samples cannot show that the new version is better than its parent ever was.
    half_width = max(old.half_width, conformal_half_width(validated.predicted - y))
    rows = np.r_[
        np.arange(len(inherited))[:: 1 + len(inherited) // MAX_SAMPLES], np.flatnonzero(is_new)
    ]
    both = Validated(folds, np.r_[transfer.old_y, validated.predicted]).take(rows)
    committees, (doubts,) = fit_committees(
        spectra[rows], np.r_[transfer.old_y, y][rows], columns, [both]
    )
    variance, shared = (half_width / NORMAL_975) ** 2, parent.shared_error
    growth = half_width / old.half_width if old.half_width else 1.0
    before = old.uncertainty
    uncertainty = Uncertainty(
        committees=committees,
        variance=variance,
        factor=half_width / math.sqrt(variance + np.median(doubts[-len(y) :])),
        lot_variance=0.0,  # the parent's is in its half-width
        point_variance=before.point_variance if before else math.nan,
        points=before.points if before else 1.0,
        shared_sd=shared.sd * growth,
        shared_freedom=shared.freedom,
        lots=before.lots if before else len(set(parent.samples.lot)) * shared.is_known,
    )
    low, high = min(old.low, float(y.min())), max(old.high, float(y.max()))
    return Predictor(model, screening.screens, half_width, low, high, old.spread_limit, uncertainty)


def with_lot_error(
    predictor: Predictor, errors: Floats, lots: Indices | None, *, is_changed: bool
) -> Predictor:
    """Allow for what the new lots erred by when left out. `lots` is None if there is only one."""
    old = predictor.uncertainty
    assert old
    if lots is not None:
        shared_sd = max(old.shared_sd, new_lot_error(errors, lots, old.shared_sd**2)[0])
    else:  # the adjustment has taken that lot's own error for the season's
        shared_sd = old.shared_sd * (math.sqrt(2) if is_changed else 1.0)
    return replace(predictor, uncertainty=replace(old, shared_sd=shared_sd))


def predicts_nothing(
    parent: Calibration, transfer: Transfer, method: str, validated: Floats
) -> bool:
    """The new samples may span little, so their error is set against the spread of all."""
    spread = np.r_[transfer.old_y, transfer.y].std(ddof=1)
    if SLOPE in method:  # it has made the model as flat as these samples allow
        spread = min(spread, transfer.y.std(ddof=1))
    return parent.facts.predicts_nothing or bool(spread <= MIN_RPD * rmse(validated, transfer.y))


def lineage(
    parent: Calibration, transfer: Transfer, method: str, unadjusted: Floats, source: str
) -> Adjusted:
    """Only a version that new lab values have corrected is free of its parent's alarms."""
    is_outside = abs(unadjusted - transfer.y) > parent.predictor.half_width
    is_off = np.mean(is_outside & ~transfer.has_pair) > MAX_OUTSIDE_SHARE
    made = Adjusted(method, source, parent.checksum)
    if is_off and method != NONE:
        return replace(made, corrects=parent.fingerprint)
    return replace(made, follows=" ".join(parent.models))
