"""What differs between calibrating on spectra and on anything else."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from chemometrics.base import MIN_OUTSIDE_A_LOT
from chemometrics.inference.transforms import Transform, is_flat
from chemometrics.pretreatment import Crop
from chemometrics.steps import DEFAULT_RECIPE, ParsedStep, parse_recipe
from chemometrics.validation.screening import spectral_views
from chemometrics.validation.training import Trained
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import InputKind
from nirapp.records.cells import number_text
from nirapp.records.dataset import Dataset, UnusableSamples
from nirapp.records.quantities import Quantity
from nirapp.records.request import CalibrationRequest

SPECTRAL_RECIPES = (DEFAULT_RECIPE, "snv+pls", "auto")
MAX_CHECKED_BY_AUTO = 300  # samples; beyond, it would keep the user waiting


class InputRules(Protocol):
    """All that the building of a calibration needs to know of its kind of input."""

    @property
    def kind(self) -> InputKind: ...

    @property
    def baseline(self) -> str:
        """The plain recipe whose errors are set beside the chosen one's, if any."""

    @property
    def min_outside_a_lot(self) -> int:
        """If the largest lot leaves fewer samples to fit to, the folds are of samples."""

    def variables(self, request: CalibrationRequest, rows: Dataset) -> Dataset:
        """Return the rows with what is to be modelled as their values."""

    def require_usable(self, samples: Dataset) -> None:
        """Raise `UnusableSamples` if any cannot be modelled."""

    def require_suitable(self, steps: Sequence[ParsedStep]) -> None: ...

    def recipes(self, samples: Dataset) -> tuple[str, ...]:
        """Return the recipes that suit, the preferred one first."""

    def quick_recipe(self, X: Floats) -> str:
        """Return one that is good enough to find wrong reference values."""

    def runs(self, samples: Dataset) -> Texts | None:
        """Return labels that take the place of lots, if there are any."""

    def screen_views(self, trained: Trained, X: Floats) -> list[tuple[Transform, ...]]:
        """Return the steps after which samples are compared for outliers."""

    def committee_columns(self, trained: Trained) -> Indices:
        """Return the variables from which the doubt about a reading is judged, if any."""

    def advice(self, samples: Dataset) -> list[Message]: ...


def _without_blank_bands(rows: Dataset, recipe: str) -> Dataset:
    """Leave out wavelengths that no sample has, and gaps that the recipe would crop anyway."""
    is_blank = np.isnan(rows.values)
    is_dropped = np.asarray(is_blank.all(axis=0))
    if (first := parse_recipe(recipe)[0]).name == "crop":
        crop = Crop().set_params(**first.options)
        is_dropped |= is_blank.any(axis=0) & ~crop.keeps(rows.axis)
    if is_dropped.all() or not is_dropped.any():
        return rows
    note = Message(
        "blank_bands",
        "Wavelengths that are blank are not used ({count}): {wavelengths}.",
        count=int(is_dropped.sum()),
        wavelengths=short_list(f"{nm:g}" for nm in rows.axis[is_dropped]),
    )
    return rows.with_variables(~is_dropped).noting(note)


class Spectra:
    kind = InputKind.SPECTRA
    baseline = ""
    min_outside_a_lot = MIN_OUTSIDE_A_LOT

    def variables(self, request: CalibrationRequest, rows: Dataset) -> Dataset:
        boxcars = np.unique(rows.info.boxcar[rows.info.is_known("boxcar")])
        if len(boxcars) > 1:
            raise InputError(
                "mixed_boxcars",
                "The spectra were smoothed with different boxcars ({values}). "
                "Keep only the rows of one kind.",
                see="--where boxcar=VALUE",
                values=short_list(map(number_text, boxcars)),
            )
        return _without_blank_bands(rows, request.recipe)

    def require_usable(self, samples: Dataset) -> None:
        is_missing = np.isnan(samples.values)
        if (broken := samples.samples[is_missing.any(axis=1)]).size:
            raise UnusableSamples(
                "missing_values",
                "The spectrum of sample {samples} has a missing or impossible value (first at "
                "{nm:g} nm): correct it, or exclude it.",
                samples=short_list(broken),
                nm=samples.axis[is_missing.any(axis=0).argmax()],
            ).naming(broken)
        if (flat := samples.samples[is_flat(samples.values)]).size:
            raise UnusableSamples(
                "flat_spectrum",
                "The spectrum of sample {samples} is flat: measure it again, or exclude it.",
                samples=short_list(flat),
            ).naming(flat)

    def require_suitable(self, steps: Sequence[ParsedStep]) -> None:
        """Every step takes spectra."""

    def recipes(self, samples: Dataset) -> tuple[str, ...]:
        return SPECTRAL_RECIPES

    def quick_recipe(self, X: Floats) -> str:
        return "auto" if len(X) <= MAX_CHECKED_BY_AUTO else "pls"

    def runs(self, samples: Dataset) -> Texts | None:
        return None

    def screen_views(self, trained: Trained, X: Floats) -> list[tuple[Transform, ...]]:
        return spectral_views(X, trained.columns, trained.model)

    def committee_columns(self, trained: Trained) -> Indices:
        return trained.columns

    def advice(self, samples: Dataset) -> list[Message]:
        say_quantity = Message(
            "say_quantity",
            "The files do not say what their spectra are. State it, so that they are modelled "
            "as absorbance without the detector's noisy ends.",
        )
        return [say_quantity] if samples.quantity == Quantity.UNSTATED else []


def rules_for(request: CalibrationRequest, rows: Dataset) -> InputRules:
    if rows.axis.size and not request.predictors:
        return Spectra()
    from nirapp.tasks.companions.input_kinds import companion_rules

    return companion_rules(request, rows)
