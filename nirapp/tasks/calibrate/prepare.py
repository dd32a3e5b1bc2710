"""From a request's files to checked samples with reference values."""

import math
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats, Mask, Texts
from chemometrics.companions.feature_names import PHOTO_FEATURES
from chemometrics.inference.transforms import is_flat
from nirapp.messages import InputError, Message, some
from nirapp.records.calibration import Inputs, Target
from nirapp.records.dataset import Dataset, texts
from nirapp.records.quantities import ABSORBANCE, CONVERTIBLE
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.noisy_ends import without_noisy_ends
from nirapp.tasks.load import load_with_references
from nirapp.tasks.targets import describe_target

MIN_SAMPLES = 10


class UnusableSamples(InputError):
    def naming(self, samples: Texts) -> "UnusableSamples":
        self.samples: list[str] = samples.tolist()
        return self


@dataclass(frozen=True)
class Prepared:
    """The samples that have a reference value, excluded ones too."""

    rows: Dataset  # before averaging replicates, as given
    samples: Dataset  # averaged, as modelled
    reference: Floats
    exclusions: Texts  # each sample's reason, or nothing
    target: Target
    skipped: Texts  # for want of a reference value

    @property
    def included(self) -> Mask:
        return np.asarray(self.exclusions == "")


def describe_inputs(rows: Dataset, modelled_as: str) -> Inputs:
    def setting(name: str) -> float:
        values = rows.distinct(name)
        return float(values[0]) if len(values) == 1 and values[0].isdecimal() else math.nan

    return Inputs(
        axis=rows.axis,
        axis_unit=rows.axis_unit,
        names=texts(rows.names),
        quantity=modelled_as,
        given_as=rows.quantity,
        instrument=", ".join(rows.distinct("instrument")),
        integration_ms=setting("integration_ms"),
        scans=setting("scans"),
        boxcar=setting("boxcar"),
    )


def _require_usable(samples: Dataset, reference: Floats, target: str) -> None:
    if len(samples) < MIN_SAMPLES:
        raise InputError(
            "too_few_samples",
            "A calibration needs at least {needed} samples with a value of {target}; "
            "{source} has {count}.",
            needed=MIN_SAMPLES,
            target=target,
            source=samples.source,
            count=len(samples),
        )
    if not np.ptp(reference):
        raise InputError(
            "constant_target",
            "Every sample has the same {target} ({value:g}), so there is nothing to calibrate.",
            target=target,
            value=reference[0],
        )
    is_missing = np.isnan(samples.values).any(axis=1)
    if is_missing.any() and samples.names:
        name = samples.names[np.isnan(samples.values).any(axis=0).argmax()]
        blank = UnusableSamples(
            "blank_predictor",
            "Sample {samples} has no {name}: fill it in, or exclude it.",
            samples=some(samples.samples[is_missing]),
            name=name,
        )
        raise blank.naming(samples.samples[is_missing])
    if is_missing.any():
        raise UnusableSamples(
            "missing_values",
            "The spectrum of sample {samples} has a missing or impossible value (first at "
            "{nm:g} nm): mend it, or exclude it.",
            samples=some(samples.samples[is_missing]),
            nm=samples.axis[np.isnan(samples.values).any(axis=0).argmax()],
        ).naming(samples.samples[is_missing])
    if not samples.names and (flat := is_flat(samples.values)).any():
        raise UnusableSamples(
            "flat_spectrum",
            "The spectrum of sample {samples} is flat: measure it again, or exclude it.",
            samples=some(samples.samples[flat]),
        ).naming(samples.samples[flat])


def _exclusions(samples: Dataset, known: Dataset, request: CalibrationRequest) -> Texts:
    reasons = {label: reason or "no reason given" for label, reason in request.exclusions}
    if unknown := sorted(set(reasons) - set(known.samples)):
        raise InputError(
            "unknown_sample",
            "{source} has no sample {samples} to exclude.",
            source=samples.source,
            samples=some(unknown),
        )
    return texts(reasons.get(label, "") for label in samples.samples)


def load_rows(request: CalibrationRequest) -> Dataset:
    sheet = Path(request.references) if request.references else None
    rows = load_with_references([Path(path) for path in request.data], sheet, request.reading)
    return rows.where(request.where)


def predictor_names(request: CalibrationRequest, rows: Dataset) -> list[str]:
    """Photographs bring their own predictors. Of other columns, the user must name them."""
    patterns = request.predictors or [name for name in PHOTO_FEATURES if rows.find(name)]
    if not patterns:
        raise InputError(
            "no_predictors",
            "{source} holds no spectra: no column heading is a wavelength. To calibrate on other "
            "columns, name them as predictors.",
            source=rows.source,
        )
    names = []
    for pattern in patterns:
        found = (
            [name for name in rows.columns if fnmatch(name.casefold(), pattern.casefold())]
            if "*" in pattern
            else []
        )
        names += [name for name in found if name != rows.find(request.target)] or [
            rows.find(pattern) or pattern
        ]
    if rows.find(request.target) in names:
        raise InputError(
            "target_as_predictor", "{target} cannot be its own predictor.", target=request.target
        )
    return list(dict.fromkeys(names))


def prepare(request: CalibrationRequest, rows: Dataset) -> Prepared:
    rows.column(request.target)
    if request.predictors or not rows.axis.size:
        rows = rows.with_predictors(predictor_names(request, rows))
    if len(boxcars := rows.distinct("boxcar")) > 1:
        raise InputError(
            "mixed_boxcars",
            "The spectra were smoothed with different boxcars ({values}). "
            "Keep only the rows of one kind.",
            see="--where boxcar=VALUE",
            values=some(boxcars),
        )
    averaged = rows.averaged([request.target, request.test.partition("=")[0]])
    reference = averaged.numbers(request.target)
    if not (known := ~np.isnan(reference)).any():
        raise InputError(
            "empty_target",
            "The column {target} of {source} is empty.",
            target=request.target,
            source=rows.source,
        )
    samples, reference = averaged.take(known), reference[known]
    exclusions = _exclusions(samples, averaged, request)
    if samples.quantity in CONVERTIBLE:
        kept = without_noisy_ends(samples.take(exclusions == ""))
        rows = rows.with_variables(kept)
        samples = samples.with_variables(kept).converted(ABSORBANCE)
    _require_usable(samples.take(exclusions == ""), reference[exclusions == ""], request.target)
    if (skipped := averaged.samples[~known]).size:
        samples = samples.noting(
            Message(
                "blank_targets",
                "Samples skipped for having no {target} ({count}): {ids}.",
                target=request.target,
                count=len(skipped),
                ids=some(skipped, 20),
            )
        )
    target = describe_target(samples, request.target)
    target = replace(
        target, unit=request.unit or target.unit, method=request.method or target.method
    )
    return Prepared(rows, samples, reference, exclusions, target, skipped)
