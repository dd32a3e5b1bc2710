"""Applying a calibration: a number, its interval and a verdict for each sample."""

import math
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats, Mask, Texts
from instrument.spectrometer import DeviceInfo
from nirapp.formats.writing import Output
from nirapp.messages import InputError, Message, Question, word
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset, folded, numbered, texts
from nirapp.records.quantities import CONVERTIBLE, UNSTATED
from nirapp.records.rows import Result

OK, CAUTION, REJECTED = "ok", "caution", "rejected"
POINTS_DISAGREE = "points_disagree"
TEMPERATURE_MARGIN = 2.0  # °C
COLUMNS = ("sample", "predicted", "lower", "upper", "verdict", "reason")

# The first reason that applies decides the verdict.
_REASONS = (
    (
        REJECTED,
        Message("unevaluable", "The spectrum is flat, or has missing or impossible values."),
    ),
    (REJECTED, Message("unlike", "The spectrum is not like the calibration samples.")),
    (CAUTION, Message("outside_range", "The result is outside the calibrated range.")),
    (CAUTION, Message("points_disagree", "The points of this sample disagree.")),
    (CAUTION, Message("other_temperature", "The calibration saw no samples at this temperature.")),
    (CAUTION, Message("other_variety", "The calibration saw no samples of this variety.")),
)
REASONS = {message.code: message for _, message in _REASONS}
VERDICTS = {message.code: verdict for verdict, message in _REASONS} | {"": OK}


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.10g}"


def result_cells(result: Result, sample: str) -> list[str]:
    numbers = map(_cell, (result.predicted, result.lower, result.upper))
    return [sample, *numbers, result.verdict, str(REASONS.get(result.reason, ""))]


@dataclass(frozen=True)
class Predictions:
    calibration: Calibration
    samples: Dataset  # averaged, as the model was given them
    predicted: Floats
    reasons: Texts  # codes

    @property
    def verdicts(self) -> Texts:
        return texts(VERDICTS[reason] for reason in self.reasons)

    def result(self, row: int, fruit_id: str = "") -> Result:
        calibration = self.calibration
        value = float(self.predicted[row])
        return Result(
            fruit=fruit_id,
            calibration=calibration.id,
            checksum=calibration.checksum,
            calibration_name=calibration.name,
            property=calibration.target.property,
            unit=calibration.target.unit,
            predicted=value,
            lower=value - calibration.predictor.half_width,
            upper=value + calibration.predictor.half_width,
            verdict=VERDICTS[self.reasons[row]],
            reason=self.reasons[row],
        )

    def output(self) -> Output:
        half_width = self.calibration.predictor.half_width
        numbers = [(self.predicted + shift).tolist() for shift in (0, -half_width, half_width)]
        sentences = {code: str(message) for code, message in REASONS.items()}
        columns = [
            self.samples.samples.tolist(),
            *(list(map(_cell, column)) for column in numbers),
            self.verdicts.tolist(),
            [sentences.get(code, "") for code in self.reasons],
        ]
        return Output(dict(zip(COLUMNS, columns, strict=True)))


def require_same_world(calibration: Calibration, data: DeviceInfo | Dataset) -> None:
    is_measured = not isinstance(data, Dataset) or (
        data.find("instrument") and data.find("simulated")
    )
    if calibration.simulated and is_measured and not data.simulated:
        raise InputError(
            "simulated_calibration",
            "The calibration '{name}' was built on simulated data, so it is refused on a real "
            "instrument. Build one from real samples.",
            name=calibration.name,
        )


def require_stated(calibration: Calibration) -> None:
    """Counts from the bench can be given to a model only in a known quantity."""
    if calibration.inputs.names.size:
        raise InputError(
            "not_for_spectra",
            "The calibration '{name}' takes readings or photographs, not spectra.",
            name=calibration.name,
        )
    if calibration.inputs.quantity == UNSTATED:
        raise Question(
            "given",
            "The calibration '{name}' does not say what its spectra were.",
            name=calibration.name,
            choices=CONVERTIBLE,
        )


def as_inputs(calibration: Calibration, dataset: Dataset) -> Dataset:
    """Return the rows on the calibration's axis, in a quantity that converts to its own."""
    require_same_world(calibration, dataset)
    inputs = calibration.inputs
    picked = (
        dataset.with_predictors(inputs.names) if inputs.names.size else dataset.on_axis(inputs.axis)
    )
    return in_known_quantity(calibration, picked)


def in_known_quantity(calibration: Calibration, dataset: Dataset) -> Dataset:
    inputs = calibration.inputs
    if dataset.quantity == UNSTATED and inputs.quantity != UNSTATED:
        note = Message(
            "quantity_assumed",
            "{source} does not say what its spectra are; they were taken as {quantity}, like the "
            "calibration's.",
            see="--given",
            source=dataset.source,
            quantity=word(inputs.given_as),
        )
        return replace(dataset, quantity=inputs.given_as).noting(note)
    if dataset.quantity != UNSTATED and inputs.quantity == UNSTATED:
        note = Message(
            "calibration_quantity_unstated",
            "The calibration does not say what its spectra were; {quantity} was used as given.",
            quantity=word(dataset.quantity),
        )
        return replace(dataset, quantity=UNSTATED).noting(note)
    return dataset


def is_learned(calibration: Calibration, spectra: Floats) -> Mask:
    """Return which spectra the calibration was fitted to, allowing for a file's rounding."""
    own = calibration.samples.spectra[calibration.samples.learned]
    totals = own.sum(axis=1)
    order = totals.argsort()
    tolerance = 1e-6 * float(abs(own).max())
    starts, stops = (
        np.searchsorted(totals[order], spectra.sum(axis=1) + side * tolerance * own.shape[1])
        for side in (-1, 1)
    )
    return np.array(
        [
            (abs(own[order[a:b]] - one).max(axis=1) <= tolerance).any()
            for one, a, b in zip(spectra, starts, stops, strict=True)
        ],
        dtype=bool,
    )


def replicate_spread(predicted: Floats, rows: Dataset) -> Floats:
    """Return, for each sample, how far apart the predictions of its rows lie."""
    groups = numbered(rows.samples.tolist())
    high = np.full(groups.max() + 1, -np.inf)
    low = np.full(groups.max() + 1, np.inf)
    np.fmax.at(high, groups, predicted)
    np.fmin.at(low, groups, predicted)
    return high - low


def _unseen_conditions(calibration: Calibration, samples: Dataset) -> tuple[Mask, Mask]:
    temperature = variety = np.zeros(len(samples), dtype=bool)
    if (seen := calibration.facts.get("temperatures")) and samples.find("temperature"):
        degrees = samples.numbers("temperature")
        temperature = (degrees < seen[0] - TEMPERATURE_MARGIN) | (
            degrees > seen[1] + TEMPERATURE_MARGIN
        )
    if known := set(map(folded, calibration.facts.get("varieties", ()))):
        variety = np.array(
            [folded(name) not in known | {""} for name in samples.optional("variety")]
        )
    return temperature, variety


def predict(calibration: Calibration, dataset: Dataset, target: str = "") -> Predictions:
    predictor, quantity = calibration.predictor, calibration.inputs.quantity
    rows = as_inputs(calibration, dataset)
    samples = rows.averaged([target or calibration.target.property]).converted(quantity)
    assessment = predictor.assess(samples.values)
    disagree = samples.optional("flag") == POINTS_DISAGREE
    if len(rows) > len(samples):
        each = predictor.predict(rows.converted(quantity).values)
        disagree |= replicate_spread(each, rows) > predictor.spread_limit
    grounds = [
        np.isnan(assessment.predicted),
        assessment.distance > 1,
        assessment.out_of_range,
        disagree,
        *_unseen_conditions(calibration, samples),
    ]
    first = np.argmax([*grounds, np.ones(len(samples), dtype=bool)], axis=0)
    return Predictions(calibration, samples, assessment.predicted, texts([*REASONS, ""])[first])
