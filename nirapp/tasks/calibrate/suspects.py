"""Samples that deserve a second look, each with its reason. Only the user may drop one."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Mask
from chemometrics.inference.predictor import Predictor
from chemometrics.parallel import thread_map
from chemometrics.validation.screening import Screening, fit_screens
from chemometrics.validation.suspects import Suspects, find_suspects
from chemometrics.validation.training import Trained
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.tasks.calibrate.prepare import Prepared
from nirapp.tasks.calibrate.split import Split

MIN_FOR_A_BIAS = 5


@dataclass(frozen=True)
class Suspect:
    row: int  # among the prepared samples
    code: str
    value: float | str

    @property
    def reason(self) -> Message:
        return reason_for(self.code, self.value)


def reason_for(code: str, value: object) -> Message:
    if code == "duplicate":
        return Message("duplicate", "Its spectrum is identical to that of {value}.", value=value)
    if code == "odd_spectrum":
        return Message(
            "odd_spectrum",
            "Its spectrum is unlike the rest ({value:.1f} times the limit).",
            value=value,
        )
    return Message(
        "odd_reference",
        "Its reference value may be wrong: the other samples predict {value:.4g}.",
        value=value,
    )


def screen(prepared: Prepared, chosen: Split, trained: Trained) -> tuple[Screening, Suspects]:
    """Fit the bench's outlier screen, and measure the calibration set by it."""
    rows = chosen.calibration
    spectra = prepared.samples.values[rows]
    with thread_map() as spread_over_cores:
        screening = fit_screens(
            prepared.rules.screen_views(trained, spectra),
            spectra,
            chosen.sample_folds[rows],
            lot_folds=chosen.folds[rows] if chosen.is_by_lot else None,
            spread=spread_over_cores,
        )
    residuals = by_sample(trained) - prepared.reference[rows]
    return screening, find_suspects(screening.distances, spectra, residuals)


def by_sample(trained: Trained) -> Floats:
    """A whole lot that is off says nothing about any one of its reference values."""
    return (
        trained.cross_validated
        if trained.otherwise_validated is None
        else trained.otherwise_validated
    )


def list_suspects(
    prepared: Prepared, rows: Mask, predicted: Floats, measures: Suspects
) -> list[Suspect]:
    positions = np.flatnonzero(rows)
    labels = prepared.samples.samples[rows]
    is_odd = measures.spectral > 1
    grounds = (
        ("odd_spectrum", is_odd, measures.spectral),
        # An odd spectrum predicts badly whatever its reference value.
        ("odd_reference", (abs(measures.residual) > 1) & ~is_odd, predicted),
        ("duplicate", measures.duplicate_of >= 0, labels[measures.duplicate_of]),
    )
    return [
        Suspect(row, code, value)
        for code, found, values in grounds
        for row, value in zip(positions[found].tolist(), values[found].tolist(), strict=True)
    ]


def suspects_in_the_test(
    prepared: Prepared, chosen: Split, trained: Trained, predictor: Predictor
) -> list[Suspect]:
    """Test samples are measured by the calibration set's scatter, as they may be few."""
    if not (test := chosen.test).any():
        return []
    assessed = predictor.assess(prepared.samples.values[test])
    errors = np.nan_to_num(assessed.predicted - prepared.reference[test])
    if len(errors) >= MIN_FOR_A_BIAS:  # a new lot may be off as a whole
        errors -= np.median(errors)
    usual = by_sample(trained) - prepared.reference[chosen.calibration]
    measures = find_suspects(assessed.distance, prepared.samples.values[test], errors, usual)
    return list_suspects(prepared, test, assessed.predicted, measures)


def stored_suspects(calibration: Calibration) -> list[tuple[str, Message]]:
    return [(sample, reason_for(code, value)) for sample, code, value in calibration.facts.suspects]
