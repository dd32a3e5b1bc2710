"""Applying a calibration: a number, its interval and a verdict for each sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask, Texts
from nirapp.formats.writing import Output
from nirapp.messages import InputError, Message, Question, word
from nirapp.records.calibration import Calibration, InputKind
from nirapp.records.cells import folded, numbered, texts
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import CONVERTIBLE, Quantity, stated
from nirapp.records.replicates import Replicates
from nirapp.records.targets import Target
from nirapp.records.verdicts import EXPLANATIONS, Reason, verdict_of

if TYPE_CHECKING:
    import pandas

    from nirapp.records.rows import Result

TEMPERATURE_MARGIN = 2.0  # °C
COLUMNS = ("sample", "predicted", "lower", "upper", "verdict", "reason")
TRIED_SPECTRA = 50
USUAL_POINTS = 3
# Distances between spectra, as the RMS over the variables, each in SDs of the learned samples.
SAME_SPECTRUM, FINE_ROUNDING, COARSE_ROUNDING = 1e-5, 0.01, 0.25
REFERENCE_ROUNDING = 0.01  # of the calibrated range


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.10g}"


def result_cells(result: "Result", sample: str) -> list[str]:
    numbers = map(_cell, (result.predicted, result.lower, result.upper))
    return [sample, *numbers, result.verdict, str(EXPLANATIONS.get(result.reason, ""))]


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """One entry a sample. A spectrum that cannot be evaluated has NaN for its numbers."""

    calibration: Calibration
    samples: Dataset  # averaged, as the model was given them
    predicted: Floats
    half_widths: Floats  # of the 95 % intervals
    reasons: Texts  # each a `Reason`

    def __len__(self) -> int:
        return len(self.predicted)

    def __repr__(self) -> str:
        verdicts = self.verdicts.tolist()
        counts = ", ".join(f"{verdicts.count(one)} {one}" for one in dict.fromkeys(verdicts))
        label = "; simulated" if self.simulated else ""
        return f"<Predictions of {self.calibration.target.property}: {counts}{label}>"

    @property
    def lower(self) -> Floats:
        return self.predicted - self.half_widths

    @property
    def upper(self) -> Floats:
        return self.predicted + self.half_widths

    @property
    def verdicts(self) -> Texts:
        return texts(verdict_of(reason).value for reason in self.reasons.tolist())

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.samples.notes

    @property
    def simulated(self) -> bool:
        return self.calibration.simulated or self.samples.simulated

    def result(self, row: int, fruit_id: str = "") -> "Result":
        from nirapp.records.rows import Result  # predicting from a table needs no session

        calibration = self.calibration
        value, half_width = float(self.predicted[row]), float(self.half_widths[row])
        return Result(
            fruit=fruit_id,
            calibration=calibration.id,
            checksum=calibration.checksum,
            calibration_name=calibration.name,
            property=calibration.target.property,
            unit=calibration.target.unit,
            predicted=value,
            lower=value - half_width,
            upper=value + half_width,
            verdict=verdict_of(self.reasons[row]),
            reason=self.reasons[row],
        )

    def _columns(self) -> dict[str, Floats | Texts]:
        sentences = {code: str(message) for code, message in EXPLANATIONS.items()}
        return {
            "sample": self.samples.samples,
            "predicted": self.predicted,
            "lower": self.lower,
            "upper": self.upper,
            "verdict": self.verdicts,
            "reason": texts(sentences.get(reason, "") for reason in self.reasons.tolist()),
        }

    def output(self) -> Output:
        return Output(
            {
                name: cells.tolist() if cells.dtype == object else list(map(_cell, cells.tolist()))
                for name, cells in self._columns().items()
            }
        )

    def to_frame(self) -> "pandas.DataFrame":
        """Return one row a sample, with the columns of `nirapp predict`."""
        import pandas

        return pandas.DataFrame(self._columns())


def simulated_calibration(calibration: Calibration) -> InputError:
    return InputError(
        "simulated_calibration",
        "The calibration '{name}' was built on simulated data, so it is refused on a real "
        "instrument. Build one from real samples.",
        name=calibration.name,
    )


def require_real_calibration(calibration: Calibration, dataset: Dataset) -> None:
    """Raise `InputError` if a simulated calibration meets spectra that a real instrument took."""
    if calibration.simulated and not dataset.simulated:
        info = dataset.info
        if (info.is_known("instrument") & info.is_known("simulated")).any():
            raise simulated_calibration(calibration)


def which_quantity(calibration: Calibration) -> Question:
    return Question(
        "given",
        "The calibration '{name}' does not say what its spectra were.",
        name=calibration.name,
        choices=CONVERTIBLE,
    )


def require_for_fruit(calibration: Calibration) -> None:
    """Raise unless the bench's counts can be turned into what the calibration takes."""
    if calibration.inputs.kind != InputKind.SPECTRA:
        raise InputError(
            "not_for_spectra",
            "The calibration '{name}' takes readings or photographs, not spectra.",
            name=calibration.name,
        )
    if calibration.inputs.quantity == Quantity.UNSTATED:
        raise which_quantity(calibration)


def other_method(wanted: Target, found: Target) -> InputError:
    bases = ("dry basis" if one.is_of_dry_matter() else "wet basis" for one in (wanted, found))
    ours, theirs = wanted.conflict(found) or bases
    if wanted.differs_only_in_procedure(found):
        return InputError(
            "other_method",
            "The calibration predicts {name} as '{ours}', but these values are '{theirs}'. "
            "They cannot be compared. If the two are one method, add the session to the "
            "calibration's control chart and say so there.",
            see="nirapp monitor --same-method",
            name=wanted.property,
            ours=ours,
            theirs=theirs,
        )
    return InputError(
        "other_method",
        "The calibration predicts {name} as '{ours}', but these values are '{theirs}'. "
        "They cannot be compared.",
        name=wanted.property,
        ours=ours,
        theirs=theirs,
    )


def _require_like_as_given(calibration: Calibration, dataset: Dataset) -> None:
    """Ask what the calibration's spectra were, if these are like them only in another quantity."""

    def are_like(quantity: Quantity) -> bool:
        distance = calibration.predictor.assess(few.converted(quantity).values).distance
        return bool(np.mean(distance <= 1) >= 0.5)

    few = dataset.take(np.arange(min(len(dataset), TRIED_SPECTRA)))
    if (
        few.quantity in CONVERTIBLE
        and not are_like(few.quantity)
        and any(map(are_like, CONVERTIBLE))
    ):
        raise which_quantity(calibration)


def in_known_quantity(calibration: Calibration, dataset: Dataset) -> Dataset:
    """Return the rows in a quantity that converts to the calibration's, noting what was assumed."""
    inputs = calibration.inputs
    if dataset.quantity == Quantity.UNSTATED and inputs.quantity != Quantity.UNSTATED:
        note = Message(
            "quantity_assumed",
            "{source} does not say what its spectra are; they were taken as {quantity}, like the "
            "calibration's.",
            see="--given",
            source=dataset.source,
            quantity=word(inputs.given_as),
        )
        if inputs.given_as == Quantity.REFLECTANCE:  # which percentages cannot be
            dataset = stated(dataset, inputs.given_as)
        return replace(dataset, quantity=inputs.given_as).noting(note)
    if dataset.quantity != Quantity.UNSTATED and inputs.quantity == Quantity.UNSTATED:
        if dataset.axis.shape == inputs.axis.shape:
            _require_like_as_given(calibration, dataset)
        note = Message(
            "calibration_quantity_unstated",
            "The calibration does not say what its spectra were; {quantity} was used as given.",
            quantity=word(dataset.quantity),
        )
        return replace(dataset, quantity=Quantity.UNSTATED).noting(note)
    return dataset


def as_inputs(calibration: Calibration, dataset: Dataset) -> Dataset:
    """Return the rows on the calibration's axis, in a quantity that converts to its own."""
    require_real_calibration(calibration, dataset)
    inputs = calibration.inputs
    if inputs.kind != InputKind.SPECTRA:
        return dataset.with_predictors(inputs.names)
    boxcars = dataset.info.boxcar[dataset.info.is_known("boxcar")]
    if calibration.boxcar is not None and (others := boxcars[boxcars != calibration.boxcar]).size:
        dataset = dataset.noting(
            Message(
                "other_boxcar",
                "{source} was smoothed with a boxcar of {found:g}, and the calibration's spectra "
                "with {wanted}.",
                source=dataset.source,
                found=others[0],
                wanted=calibration.boxcar,
            )
        )
    return in_known_quantity(calibration, dataset.on_axis(inputs.axis))


def _nearest(rows: Floats, among: Floats, beyond: float = -1.0) -> tuple[Indices, Floats]:
    """Return which of `among` is nearest to each row, and how far. None within `beyond` counts."""
    found, squares = np.zeros(len(rows), dtype=np.intp), np.square(among).sum(axis=1)
    for start in range(0, len(rows), 256):  # a block at a time, to bound the memory
        block = rows[start : start + 256]
        apart = squares - 2 * block @ among.T + np.square(block).sum(axis=1)[:, None]
        if beyond > 0:
            apart[apart <= beyond**2 * among.shape[1]] = np.inf
        found[start : start + 256] = apart.argmin(axis=1)
    return found, np.sqrt(np.square(rows - among[found]).mean(axis=1))


def is_learned(
    calibration: Calibration,
    spectra: Floats,
    reference: Floats | None = None,
    labels: Texts | None = None,
) -> Mask:
    """Return which spectra the calibration was fitted to, allowing for a file's rounding.

    A rounded copy lies much nearer to its original than any other learned sample does. Coarse
    rounding blurs that, so then the reference value must agree too, and at the coarsest the id.
    """
    old = calibration.samples
    own = old.spectra[old.learned]
    if not (len(own) and len(spectra)):
        return np.zeros(len(spectra), dtype=bool)
    mean, spread = own.mean(axis=0), own.std(axis=0)
    spread = np.maximum(spread, 1e-3 * abs(own).max(axis=0))
    spread[spread == 0] = 1
    own = (own - mean) / spread
    spectra = np.where(np.isfinite(spectra), spectra, np.nan)
    nearest, distance = _nearest((spectra - mean) / spread, own)
    is_near, gap = distance <= COARSE_ROUNDING, np.zeros(len(spectra))
    gap[is_near] = _nearest(own[nearest[is_near]], own, SAME_SPECTRUM)[1]
    found = distance <= SAME_SPECTRUM
    if calibration.inputs.kind == InputKind.SPECTRA:  # a few readings may be so alike by chance
        found |= (distance <= FINE_ROUNDING) & (distance <= gap / 10)
    if reference is None:
        return np.asarray(found)
    values = old.reference[old.learned]
    slack = REFERENCE_ROUNDING * (calibration.predictor.high - calibration.predictor.low)
    found |= (abs(values[nearest] - reference) <= slack) & (distance <= gap / 4)
    rows = {label: row for row, label in enumerate(old.sample[old.learned])}
    for row in np.flatnonzero(is_near & ~found):
        twin = rows.get(labels[row]) if labels is not None else None
        if twin is not None and abs(values[twin] - reference[row]) <= slack:
            apart = (spectra[row] - mean) / spread - own[twin]
            found[row] = np.sqrt(np.square(apart).mean()) <= COARSE_ROUNDING
    return np.asarray(found)


def replicate_spread(predicted: Floats, rows: Dataset) -> Floats:
    """Return, for each sample, how far apart the predictions of its rows lie."""
    groups = numbered(rows.samples.tolist())
    high = np.full(groups.max() + 1, -np.inf)
    low = np.full(groups.max() + 1, np.inf)
    np.fmax.at(high, groups, predicted)
    np.fmin.at(low, groups, predicted)
    return high - low


def _at_other_temperature(calibration: Calibration, samples: Dataset) -> Mask:
    coldest, warmest = calibration.facts.temperatures or (-math.inf, math.inf)
    degrees = samples.info.temperature
    return np.asarray(
        (degrees < coldest - TEMPERATURE_MARGIN) | (degrees > warmest + TEMPERATURE_MARGIN)
    )


def _of_other_variety(calibration: Calibration, samples: Dataset) -> Mask:
    known = set(map(folded, calibration.facts.varieties))
    if not known:
        return np.zeros(len(samples), dtype=bool)
    return np.array([folded(name) not in known | {""} for name in samples.info.variety], dtype=bool)


def _for_fewer_points(calibration: Calibration, rows: Dataset) -> Floats | float:
    """Return the variance that each sample gains by having fewer points than the calibration's."""
    uncertainty, are_points = calibration.predictor.uncertainty, rows.tile is not None
    if not uncertainty:
        return 0.0
    replicates = Replicates(rows.samples)
    counts = np.bincount(replicates.groups).astype(float)
    variance, usual = uncertainty.point_variance, uncertainty.points
    if math.isnan(variance):
        # Its spectra are taken for means of three, whose scatter made half of its error.
        variance, usual = (
            (USUAL_POINTS * uncertainty.variance / 2 if are_points else 0.0),
            USUAL_POINTS,
        )
    if not are_points:  # an exported fruit is the mean of its points already
        counts[(counts == 1) & rows.info.is_known("uuid")[replicates.firsts]] = usual
    return np.asarray(variance * np.maximum(1 / counts - 1 / usual, 0))


def predict(
    calibration: Calibration, dataset: Dataset, *, must_agree: Sequence[Target] = ()
) -> Predictions:
    """Return a prediction, its 95 % interval and a verdict for each sample.

    Rows with one id are averaged first, and wavelengths are matched by value. Raises `InputError`
    if the data lacks the calibration's wavelengths or columns, cannot be in its quantity, or has a
    sample whose rows differ in the calibration's property or any of `must_agree`.
    """
    predictor, quantity = calibration.predictor, calibration.inputs.quantity
    rows = as_inputs(calibration, dataset)
    own_property = [one for one in rows.references if one.key() == calibration.target.key()]
    samples = rows.averaged([*own_property, *must_agree]).converted(quantity)
    assessment = predictor.assess(samples.values)
    disagree = samples.info.flag == Reason.POINTS_DISAGREE
    if len(rows) > len(samples):
        each = predictor.predict(rows.converted(quantity).values)
        disagree |= replicate_spread(each, rows) > predictor.spread_limit
    applies = {  # the first that applies decides
        Reason.UNEVALUABLE: np.isnan(assessment.predicted),
        Reason.UNLIKE: assessment.distance > 1,
        Reason.SAME_FRUIT: samples.info.flag == Reason.SAME_FRUIT,
        Reason.PREDICTS_NOTHING: np.full(len(samples), calibration.facts.predicts_nothing),
        Reason.MIXED_FRUIT: samples.info.flag == Reason.MIXED_FRUIT,
        Reason.OUTSIDE_RANGE: assessment.out_of_range,
        Reason.POINTS_DISAGREE: disagree,
        Reason.OTHER_TEMPERATURE: _at_other_temperature(calibration, samples),
        Reason.OTHER_VARIETY: _of_other_variety(calibration, samples),
    }
    reasons = np.select(list(applies.values()), list(applies), Reason.NONE).astype(object)
    half_widths = predictor.half_widths(
        samples.values, assessment.predicted, _for_fewer_points(calibration, rows)
    )
    return Predictions(calibration, samples, assessment.predicted, half_widths, reasons)
