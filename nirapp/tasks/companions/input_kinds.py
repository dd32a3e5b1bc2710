"""Calibrating on named columns and on photographs. `calibrate.input_kinds` has the contract."""

from collections.abc import Sequence
from fnmatch import fnmatch

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from chemometrics.companions.feature_names import PHOTO_FEATURES
from chemometrics.companions.periods import PERIOD
from chemometrics.inference.transforms import Transform
from chemometrics.steps import ParsedStep
from chemometrics.validation.screening import standardising_steps
from chemometrics.validation.training import Trained
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import InputKind
from nirapp.records.cells import distinct
from nirapp.records.columns import headings_of, keys_named
from nirapp.records.dataset import Dataset, UnusableSamples
from nirapp.records.request import CalibrationRequest

MIN_RUNS = 3
MIN_PERIODS = 3


def _predictor_names(patterns: Sequence[str], target: str, rows: Dataset) -> list[str]:
    headings, own = headings_of(rows), keys_named(rows, target)
    keys = []
    for pattern in patterns:
        matching = [
            key
            for key, heading in headings.items()
            if "*" in pattern and key not in own and fnmatch(heading.casefold(), pattern.casefold())
        ]
        keys += matching or [rows.key(pattern)]
    if set(keys) & set(own):
        raise InputError(
            "target_as_predictor", "{target} cannot be its own predictor.", target=target
        )
    return [headings[key] for key in dict.fromkeys(keys)]


class NamedColumns:
    kind = InputKind.COLUMNS
    baseline = "ols"
    min_outside_a_lot = 6

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns

    def variables(self, request: CalibrationRequest, rows: Dataset) -> Dataset:
        return rows.with_predictors(_predictor_names(self._patterns, request.target, rows))

    def require_usable(self, samples: Dataset) -> None:
        is_missing = np.isnan(samples.values)
        if (blank := samples.samples[is_missing.any(axis=1)]).size:
            raise UnusableSamples(
                "blank_predictor",
                "Sample {samples} has no {name}: fill it in, or exclude it.",
                samples=short_list(blank),
                name=samples.names[is_missing.any(axis=0).argmax()],
            ).naming(blank)

    def require_suitable(self, steps: Sequence[ParsedStep]) -> None:
        for step in steps:
            if step.kind.for_spectra and step.kind.role != "model":
                raise InputError(
                    "spectral_step",
                    "The step {step} is for spectra. For columns, choose a recipe such as "
                    "cane-pol, leaf-water, crop-traits or ols.",
                    step=step.name,
                )

    def recipes(self, samples: Dataset) -> tuple[str, ...]:
        periods = [name for name in samples.names if PERIOD.fullmatch(name)]
        return ("crop-traits" if len(periods) >= MIN_PERIODS else "cane-pol", "ols")

    def quick_recipe(self, X: Floats) -> str:
        return "ols" if X.shape[1] < len(X) / 4 else "pls"

    def runs(self, samples: Dataset) -> Texts | None:
        """Neighbouring frames of one cure are alike."""
        if samples.has("run") and len(distinct(samples.column("run"))) >= MIN_RUNS:
            return samples.column("run")
        return None

    def screen_views(self, trained: Trained, X: Floats) -> list[tuple[Transform, ...]]:
        return [standardising_steps(X)]

    def committee_columns(self, trained: Trained) -> Indices:
        return np.empty(0, dtype=np.intp)

    def advice(self, samples: Dataset) -> list[Message]:
        return []


class Photographs(NamedColumns):
    kind = InputKind.PHOTOGRAPHS

    def recipes(self, samples: Dataset) -> tuple[str, ...]:
        return ("leaf-water", "clusters+ols")


def companion_rules(request: CalibrationRequest, rows: Dataset) -> NamedColumns:
    """Photographs bring their own predictors. Of other columns, the user must name them."""
    patterns = request.predictors or [name for name in PHOTO_FEATURES if rows.has(name)]
    if not patterns:
        raise InputError(
            "no_predictors",
            "{source} holds no spectra: no column heading is a wavelength. To calibrate on other "
            "columns, name them as predictors.",
            source=rows.source,
        )
    has_features = set(_predictor_names(patterns, request.target, rows)) & set(PHOTO_FEATURES)
    return Photographs(patterns) if has_features else NamedColumns(patterns)
