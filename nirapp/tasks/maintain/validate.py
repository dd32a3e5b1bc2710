"""Validating a calibration against new reference values."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Texts, group_means
from chemometrics.validation.acceptance import Test, bias_test, sep_test, slope_test
from chemometrics.validation.figures import rmse
from nirapp.messages import InputError, Message
from nirapp.records import hdf5
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import LOT_HEADINGS, Dataset, numbered
from nirapp.records.history import Library
from nirapp.records.journal import read_session
from nirapp.records.properties import properties
from nirapp.records.rows import Member, ReferenceValue
from nirapp.tasks.info import flat
from nirapp.tasks.lots.decision import shared_error_of
from nirapp.tasks.predict import REJECTED, is_learned, predict
from nirapp.tasks.targets import no_target, reference_values

MIN_SAMPLES = 20
MAX_REJECTED_SHARE = 0.2

NEXT_STEPS = {
    message.code: message
    for message in (
        Message(
            "rejected",
            "Many of these spectra are unlike the calibration's. Check the instrument; if it is "
            "sound, adjust the calibration with these samples.",
        ),
        Message(
            "too_few",
            "Fewer than 20 new samples cannot pass a calibration. Oven more, across the whole "
            "range.",
        ),
        Message(
            "sep",
            "The errors scatter more than in calibration. Check the reference method and the "
            "instrument; if both are sound, refit with these samples.",
        ),
        Message(
            "slope", "High and low samples err in opposite directions. Adjust the calibration."
        ),
        Message(
            "bias",
            "The predictions are off by a constant. Adjust the calibration; correcting the bias "
            "may be enough.",
        ),
        Message(
            "tolerance",
            "The calibration works as well as it did, but not within your tolerance. Build a "
            "better one.",
        ),
        Message(
            "passed",
            "The calibration holds. Keep using it, and keep checking a few fruit in the oven.",
        ),
    )
}


@dataclass(frozen=True)
class Validation:
    calibration: Calibration
    source: str
    simulated: bool
    samples: Texts
    reference: Floats
    predicted: Floats
    counts: dict[str, int]  # of samples left out or rejected
    slope: float
    tests: dict[str, Test]
    by_lot: bool
    laboratory_error: float  # SEL, or NaN
    notes: tuple[Message, ...]

    @property
    def next_step(self) -> Message:
        failed = {name for name, test in self.tests.items() if not test.passed}
        if len(self.samples) < MIN_SAMPLES:
            failed.add("too_few")
        if self.counts["n_rejected"] > MAX_REJECTED_SHARE * len(self.samples):
            failed.add("rejected")
        return next(step for code, step in NEXT_STEPS.items() if code in failed | {"passed"})

    @property
    def passed(self) -> bool:
        return self.next_step.code == "passed"

    @property
    def facts(self) -> dict[str, Any]:
        reference = self.reference
        error = rmse(self.predicted, self.reference)
        spreads = {
            "rpd": reference.std(ddof=1),
            "rpiq": np.ptp(np.percentile(reference, [25, 75])),
            "rer": np.ptp(reference),
        }
        tests = {f"{name}_limit": test.limit for name, test in self.tests.items()}
        tests |= {f"{name}_passed": test.passed for name, test in self.tests.items()}
        return flat(
            {
                "passed": self.passed,
                "next_step": str(self.next_step),
                "simulated": self.simulated,
                "n": len(reference),
                "n_test": len(reference),
                **self.counts,
                "rmsep": error,
                "bias": float(np.mean(self.predicted - reference)),
                "sep": self.tests["sep"].value,
                "sel": self.laboratory_error,
                "slope": self.slope,
                "slope_t": self.tests["slope"].value,
                **{
                    name: float(spread / error) if error else None
                    for name, spread in spreads.items()
                },
                "bias_by_lot": self.by_lot,
                **tests,
                "calibration": self.calibration.id,
                "data": self.source,
            }
        )

    def record(self, library: Library) -> None:
        """The same samples tried again, say with another tolerance, replace their entry."""
        library.add(self.calibration)
        key = hashlib.sha256(np.r_[self.reference, self.predicted].round(6).tobytes()).hexdigest()
        library.record(
            "validation", self.calibration.id, self.facts | {"code": self.next_step.code}, key
        )


def laboratory_error(path: Path, name: str) -> float:
    """Return the pooled SD of a session's duplicate determinations, or NaN if it has none."""
    if path.is_dir() or hdf5.kind_of(path) != hdf5.SESSION:
        return math.nan
    session = read_session(path)
    values = session[ReferenceValue].where(excluded="", property=name)
    values = values.take(np.isfinite(values["value"]))
    owners = dict(zip(session[Member]["reference"], session[Member]["fruit"], strict=True))
    groups = numbered(
        (owners.get(id_, id_), method)
        for id_, method in zip(values["id"], values["method"], strict=True)
    )
    if not len(groups) or not (freedom := len(groups) - groups.max() - 1):
        return math.nan
    deviations = values["value"] - group_means(values["value"], groups)[groups]
    return math.sqrt(deviations @ deviations / freedom)


def validate(
    calibration: Calibration,
    rows: Dataset,
    target: str = "",
    tolerance: float | None = None,
    sel: float = math.nan,
) -> Validation:
    """`tolerance` is the laboratory's own limit on RMSEP."""
    target = target or calibration.target.property
    if not (rows.find(target) or properties(rows)):
        raise no_target()
    predictions = predict(calibration, rows, target)
    samples = predictions.samples
    reference = reference_values(calibration.target, predictions.samples, target)
    is_blank = np.isnan(reference)
    is_old = is_learned(calibration, samples.values)
    is_broken = np.isnan(predictions.predicted) & ~is_blank
    used = ~(is_blank | is_old | is_broken)
    # Fruit that share one oven value are one observation.
    units = numbered(
        group or row for row, group in enumerate(samples.optional(f"{target}_group")[used])
    )
    counts = {
        "n_identical": int(np.sum(is_old & ~is_blank)),
        "n_skipped": int(is_blank.sum()),
        "n_unevaluable": int(is_broken.sum()),
        "n_rejected": len(set(units[predictions.verdicts[used] == REJECTED])),
    }
    if len(set(units)) < 3:
        raise InputError(
            "nothing_to_validate",
            "{source} has too few new samples to validate on: {identical} are identical to "
            "calibration samples and {blank} have no {target}.",
            source=rows.source,
            identical=counts["n_identical"],
            blank=counts["n_skipped"],
            target=target,
        )
    firsts = np.flatnonzero(used)[np.unique(units, return_index=True)[1]]
    predicted = group_means(predictions.predicted[used], units)
    reference = reference[firsts]
    lots = samples.optional(*LOT_HEADINGS)[firsts]
    errors = predicted - reference
    by_lot = numbered(lot.casefold() or row for row, lot in enumerate(lots)) if any(lots) else None
    slope, tilt = slope_test(predicted, reference)
    tests = {
        "bias": bias_test(errors, by_lot, shared_error_of(calibration)),
        "sep": sep_test(errors, calibration.samples.residuals),
        "slope": tilt,
    }
    if tolerance is not None:
        if not tolerance > 0:
            raise InputError("bad_tolerance", "The tolerance must be above zero.")
        tests["tolerance"] = Test(rmse(predicted, reference), tolerance)
    simulated = samples.simulated or calibration.simulated
    return Validation(
        calibration,
        rows.source,
        simulated,
        samples.samples[firsts],
        reference,
        predicted,
        counts,
        slope,
        tests,
        by_lot is not None,
        sel,
        samples.notes,
    )
