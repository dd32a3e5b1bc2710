"""Validating a calibration against new reference values."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Texts, group_means
from chemometrics.validation.acceptance import (
    MAX_OUTSIDE_SHARE,
    Test,
    bias_test,
    sep_test,
    slope_test,
)
from chemometrics.validation.figures import rmse
from nirapp.formats.writing import flat
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.cells import blanks, numbered
from nirapp.records.dataset import Dataset
from nirapp.records.history import History, Kind
from nirapp.records.rows import Member, ReferenceValue
from nirapp.records.session import Session
from nirapp.records.targets import Target, no_target
from nirapp.records.verdicts import Verdict
from nirapp.tasks.actor import Actor
from nirapp.tasks.apply import ready_for
from nirapp.tasks.calibrate.folds import lots_or_days
from nirapp.tasks.control_chart import record_failed_validation
from nirapp.tasks.lab import Lab
from nirapp.tasks.load import Source
from nirapp.tasks.load.folders import expand, sessions_among
from nirapp.tasks.load.lookalikes import with_replicates
from nirapp.tasks.maintain.new_samples import (
    comparable_target,
    doubt_notes,
    odd_references,
    replicates_answer,
    sets_of_lookalikes,
)
from nirapp.tasks.methods import in_its_words
from nirapp.tasks.predict import is_learned, predict

MIN_SAMPLES = 20
MAX_REJECTED_SHARE = 0.2

ALARM_RAISED = Message(
    "validation_alarm",
    "A failed validation is an alarm: this calibration passes no lot until it is acknowledged.",
    see="nirapp monitor --acknowledge",
)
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
            "Fewer than 20 new samples cannot pass a calibration. Add more, across the whole "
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
            "outside",
            "Too many reference values lie outside their 95 % intervals. Adjust the calibration "
            "with these samples.",
        ),
        Message(
            "tolerance",
            "The calibration works as well as it did, but not within your tolerance. Build a "
            "better one.",
        ),
        Message(
            "passed",
            "The calibration holds. Keep using it, and keep checking a few samples in the lab.",
        ),
    )
}


@dataclass(frozen=True, repr=False)
class Validation:
    """The tests of bias, SEP and slope on new samples. `facts` has every figure."""

    calibration: Calibration
    source: str
    simulated: bool
    samples: Texts
    reference: Floats
    predicted: Floats
    counts: dict[str, int]  # of samples left out or rejected
    independent: int  # samples, with each set of lookalikes counted once
    slope: float
    tests: dict[str, Test]
    by_lot: bool
    laboratory_error: float  # SEL, or NaN
    notes: tuple[Message, ...]

    def __repr__(self) -> str:
        outcome = "passed" if self.passed else f"failed ({self.next_step.code})"
        error = rmse(self.predicted, self.reference)
        return f"<Validation {outcome}: {len(self.samples)} samples, RMSEP {error:.3g}>"

    @property
    def next_step(self) -> Message:
        failed = {name for name, test in self.tests.items() if not test.passed}
        if self.independent < MIN_SAMPLES:
            failed.add("too_few")
        if self.counts["n_rejected"] > MAX_REJECTED_SHARE * len(self.samples):
            failed.add("rejected")
        return next(step for code, step in NEXT_STEPS.items() if code in failed | {"passed"})

    @property
    def passed(self) -> bool:
        return self.next_step.code == "passed"

    @property
    def raises_alarm(self) -> bool:
        """Whether it showed the readings to be worse than their intervals say."""
        is_evidence = self.calibration.simulated or not self.simulated
        failed = {name for name, test in self.tests.items() if not test.passed}
        if self.independent < MIN_SAMPLES:  # so few must be plainly off
            return is_evidence and {"bias", "outside"} <= failed
        return is_evidence and bool(failed - {"tolerance"})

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


def laboratory_error(sessions: Sequence[Session], target: Target) -> float:
    """Return the pooled SD of the sessions' duplicate determinations, or NaN if they have none."""
    by_fruit: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for session in sessions:
        owners = dict(zip(session[Member]["reference"], session[Member]["fruit"], strict=True))
        for one in session[ReferenceValue].where(excluded=""):
            if math.isfinite(one.value) and target.is_same_way(one.target()):
                by_fruit[owners.get(one.id, one.id), one.method][one.id] = one.value
    duplicates = [np.array(list(found.values())) for found in by_fruit.values() if len(found) > 1]
    freedom = sum(len(values) - 1 for values in duplicates)
    squares = sum(np.sum((values - values.mean()) ** 2) for values in duplicates)
    return math.sqrt(squares / freedom) if freedom else math.nan


def _counted_once(ids: Texts, alike: Texts) -> list[Message]:
    if not any(alike):
        return []
    note = Message(
        "counted_once",
        "Samples such as {ids} look like replicates, so each such set counts once towards the "
        "20 that are needed.",
        see="--replicates",
        ids=short_list(ids[alike == alike[alike != ""][0]], 3),
    )
    return [note]


def _tested(
    calibration: Calibration,
    rows: Dataset,
    target: Target,
    tolerance: float | None,
    sel: float,
    replicates: str,
) -> Validation:
    rows = with_replicates(rows, target, replicates)
    predictions = predict(calibration, rows, must_agree=[target])
    samples = predictions.samples
    reference = samples.references[target].values
    is_blank = np.isnan(reference)
    is_old = is_learned(calibration, samples.values, reference, samples.samples)
    is_broken = np.isnan(predictions.predicted) & ~is_blank
    used = ~(is_blank | is_old | is_broken)
    # Fruit that share one oven value are one observation.
    units = numbered(
        group or row for row, group in enumerate(samples.references[target].shared[used])
    )
    counts = {
        "n_identical": int(np.sum(is_old & ~is_blank)),
        "n_skipped": int(is_blank.sum()),
        "n_unevaluable": int(is_broken.sum()),
        "n_rejected": len(set(units[predictions.verdicts[used] == Verdict.REJECTED])),
    }
    if len(set(units)) < 3:
        raise InputError(
            "nothing_to_validate",
            "{source} has too few new samples to validate on: {identical} are identical to "
            "calibration samples and {blank} have no {target}.",
            source=rows.source,
            identical=counts["n_identical"],
            blank=counts["n_skipped"],
            target=target.property,
        )
    firsts = np.flatnonzero(used)[np.unique(units, return_index=True)[1]]
    predicted = group_means(predictions.predicted[used], units)
    reference = reference[firsts]
    own = samples.take(firsts)
    lots = lots_or_days(own)[1]
    alike = blanks(len(own)) if replicates else sets_of_lookalikes(own, target)
    errors = predicted - reference
    by_lot = numbered(lots.tolist()) if any(lots) else None
    half_widths = group_means(predictions.half_widths[used], units)
    slope, tilt = slope_test(predicted, reference)
    tests = {
        "bias": bias_test(errors, by_lot, calibration.shared_error),
        "sep": sep_test(errors, *calibration.secv),
        "slope": tilt,
        "outside": Test(float(np.mean(abs(errors) > half_widths)), MAX_OUTSIDE_SHARE),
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
        own.samples,
        reference,
        predicted,
        counts,
        len({label or row for row, label in enumerate(alike)}),
        slope,
        tests,
        by_lot is not None,
        sel,
        (
            *samples.notes,
            *_counted_once(own.samples, alike),
            *doubt_notes(odd_references(own, predicted, reference)),
        ),
    )


def _with_samples(lab: Lab, calibration: Calibration) -> Calibration:
    """A copy without samples could not tell its own from new ones. The lab may have them."""
    if not (calibration.facts.summary and lab.history.path_of(calibration.parent).exists()):
        return calibration
    return replace(calibration, samples=lab.history.calibration(calibration.parent).samples)


def validate(
    lab: Lab,
    who: Actor,
    calibration: Calibration,
    data: Source | Dataset,
    *,
    target: str = "",
    tolerance: float | None = None,
) -> Validation:
    """Test the calibration on new samples, and enter the outcome in its history.

    `target` heads their reference values, if that is not the calibration's property. `tolerance`
    is the laboratory's own limit on RMSEP. The same samples tried again replace their entry.
    """
    stated, rows = ready_for(lab, _with_samples(lab, calibration), data)
    rows, found = comparable_target(stated, in_its_words(lab.history, stated.target, rows), target)
    if found is None:
        if rows.references:
            rows.key(calibration.target.property)  # raises, naming the columns that there are
        raise no_target()
    files = (
        [] if isinstance(data, Dataset) else expand(data.paths, [data.sheet] if data.sheet else [])
    )
    sel = laboratory_error([lab.read(path) for path in sessions_among(files)], found)
    validation = _tested(stated, rows, found, tolerance, sel, replicates_answer(data))
    source = data.paths[0].name if isinstance(data, Source) else data.source

    def record(history: History) -> None:
        history.add(calibration, who.name)
        numbers = np.r_[validation.reference, validation.predicted].round(6)
        details = validation.facts | {"code": validation.next_step.code, "who": who.name}
        key = hashlib.sha256(numbers.data).hexdigest()
        if validation.raises_alarm:
            record_failed_validation(history, calibration, key, source)
        history.record(Kind.VALIDATION, calibration.id, details, key)

    notes = lab.remember(record) or [ALARM_RAISED] * validation.raises_alarm
    return replace(validation, notes=(*validation.notes, *notes))
