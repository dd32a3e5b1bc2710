"""A new version of a calibration, for another instrument or season."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import nirapp
from chemometrics.arrays import Floats
from chemometrics.inference.models import Chain, Model
from chemometrics.inference.transforms import apply_all
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import Listing
from chemometrics.progress import Progress, silent
from chemometrics.splitting import assign_folds
from chemometrics.transfer import (
    NONE,
    PDS,
    REFIT,
    Transfer,
    averaged,
    best_method,
    interpolation,
    with_averages,
)
from chemometrics.translatable import N_
from chemometrics.validation.figures import rmse
from chemometrics.validation.intervals import Validated
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import Calibration, InputKind, Inputs, Role, Samples
from nirapp.records.cells import blanks, texts
from nirapp.records.dataset import Dataset, UnusableSamples, same_axis
from nirapp.records.ids import new_id
from nirapp.records.times import now
from nirapp.tasks.actor import Actor
from nirapp.tasks.apply import ready_for
from nirapp.tasks.calibrate.folds import lots_or_days
from nirapp.tasks.calibrate.prepare import describe_inputs
from nirapp.tasks.calibrate.split import linked
from nirapp.tasks.lab import Lab
from nirapp.tasks.load import Source, rows_of
from nirapp.tasks.load.importing import as_session
from nirapp.tasks.maintain.new_samples import (
    comparable_target,
    doubt_notes,
    observations,
    odd_references,
    replicates_answer,
)
from nirapp.tasks.maintain.pairing import MIN_SAMPLES, covering, paired_transfer
from nirapp.tasks.maintain.renewing import lineage, predicts_nothing, renewed, with_lot_error
from nirapp.tasks.methods import in_its_words
from nirapp.tasks.predict import in_known_quantity, require_real_calibration
from nirapp.tasks.review.browse import Review
from nirapp.tasks.review.suggest import USUAL_COUNT, suggest
from nirapp.tasks.versions import save_calibration


class NeedsOvenValues(UnusableSamples):
    """A new harvest has too few reference values yet. It names the fruit most worth one."""


class Differences(NamedTuple):
    """New spectra less old ones, on the old axis."""

    before: Floats  # one for each sample that has a pair; without pairs, that of the two means
    after: Floats | None  # if the method standardises the spectra; as fitted to these pairs
    pairs: int


def _differences(transfer: Transfer, models: dict[str, Model], method: str) -> Differences:
    to_old, pairs = interpolation(transfer.axis, transfer.old_axis), transfer.has_pair
    if not pairs.any():
        mean = to_old(transfer.X).mean(axis=0) - transfer.old_X.mean(axis=0)
        return Differences(mean[None], None, 0)
    new, old, after = transfer.X[pairs], transfer.paired[pairs], None
    if PDS in method.split("+") and isinstance(standardised := models[PDS], Chain):
        after = apply_all(standardised.steps, new) - old
    return Differences(to_old(new) - old, after, len(new))


@dataclass(frozen=True, repr=False)
class Adjustment:
    """A new version, not yet saved, and how each method did on the new samples."""

    parent: Calibration
    calibration: Calibration
    reference: Floats
    predictions: dict[str, Floats]  # out of fold, by method
    notes: tuple[Message, ...]
    differences: Differences

    def __repr__(self) -> str:
        return f"<Adjustment: {self.summary}>"

    @property
    def method(self) -> str:
        return self.calibration.made_from_parent_by

    @property
    def errors(self) -> dict[str, float]:
        return {
            name: rmse(predicted, self.reference) for name, predicted in self.predictions.items()
        }

    @property
    def summary(self) -> Message:
        before, after = self.errors[NONE], self.errors[self.method]
        if self.calibration.facts.predicts_nothing:
            return Message(
                "adjusted_to_nothing",
                "Even after adjusting, the error is {after:.3g}, hardly better than guessing the "
                "mean, so no lot passes on this version. Check that the reference values belong "
                "to these spectra.",
                after=after,
            )
        if self.method == NONE:
            return Message(
                "nothing_helps",
                "No adjustment helps clearly: the error stays {before:.3g}. A new version renews "
                "only the interval and outlier limits.",
                before=before,
            )
        pair = {name: self.predictions[name] for name in (NONE, self.method)}
        if best_method(pair, self.reference) == NONE:
            return Message(
                "method_does_not_help",
                "'{method}' does not help clearly: the cross-validated error is {before:.3g} "
                "without it and {after:.3g} with it.",
                method=self.method,
                before=before,
                after=after,
            )
        return Message(
            "adjusted",
            "'{method}' brings the cross-validated error from {before:.3g} to {after:.3g}.",
            method=self.method,
            before=before,
            after=after,
        )


def _methods(transfer: Transfer, method: str) -> list[str]:
    allowed = transfer.allowed()
    if method == "auto":
        return transfer.advisable()
    if not set(method.split("+")) <= set(allowed):
        raise InputError(
            "method_unavailable",
            "'{method}' is not a method that this data allows: {allowed}, or several joined by +. "
            "pds needs 6 samples measured on both instruments, and slope needs 8 samples.",
            method=method,
            allowed=", ".join(allowed),
        )
    return method.split("+")


def _samples(
    parent: Calibration, new: Dataset, transfer: Transfer, inherited: Floats, **columns: Any
) -> Samples:
    old, counts = parent.samples, (len(inherited), len(new))
    labels = old.sample[old.learned]
    unknown = {
        "lot": "",
        "group": -1,
        "fold": -1,
        "predicted": math.nan,
        "cross_validated": math.nan,
    }
    padded = {
        name: np.concatenate([np.full(counts[0], blank, dtype=columns[name].dtype), columns[name]])
        for name, blank in unknown.items()
    }
    return Samples(
        sample=np.concatenate([labels, new.samples]),
        role=texts([Role.INHERITED, Role.CALIBRATION]).repeat(counts),
        reason=texts([""]).repeat(sum(counts)),
        reference=np.concatenate([transfer.old_y, transfer.y]),
        spectra=np.vstack([inherited, transfer.X]),
        **padded,
    )


def _inputs(parent: Calibration, rows: Dataset, transfer: Transfer) -> Inputs:
    """A plain table says nothing of the instrument. If its axis is the parent's, so is the rest."""
    old, new = parent.inputs, describe_inputs(InputKind.SPECTRA, rows, parent.inputs.quantity)
    says_nothing = not new.instrument and np.isnan([new.integration_ms, new.boxcar]).all()
    if says_nothing and same_axis(new.axis, old.axis) and not transfer.has_pair.any():
        return replace(old, given_as=new.given_as)
    return new


def _adjusted(
    parent: Calibration,
    rows: Dataset,
    method: str,
    heading: str,
    primary: Dataset | None,
    replicates: str,
    progress: Progress,
) -> Adjustment:
    require_real_calibration(parent, rows)
    rows, target = comparable_target(
        parent, in_known_quantity(parent, covering(parent, rows)), heading
    )
    averaged_rows = observations(rows, target, replicates).converted(parent.inputs.quantity)
    transfer, samples = paired_transfer(parent, averaged_rows, target, primary)
    (kind, lots), y = lots_or_days(samples), transfer.y
    groups = linked([lots.tolist()])
    if len(y) - np.bincount(groups).max() < MIN_SAMPLES:  # too few to fit to without that lot
        kind, groups = "samples", np.arange(len(y))
    folds = assign_folds(groups, parent.request.seed)
    with one_blas_thread():
        models, predictions = transfer.cross_validate(_methods(transfer, method), folds, progress)
        if method == "auto":
            predictions = with_averages(predictions)
            method = best_method(predictions, y)
        else:
            predictions = with_averages(predictions, [method])
        model = averaged(method, models)
        on_new_axis = interpolation(transfer.old_axis, samples.axis)
        pairs = transfer.has_pair
        inherited = on_new_axis(transfer.old_X)
        if pairs.sum() >= 3:  # as the old samples would look on the new instrument
            inherited += (transfer.X[pairs] - on_new_axis(transfer.paired[pairs])).mean(axis=0)
        predictor = renewed(
            parent, model, inherited, transfer, Validated(folds, predictions[method])
        )
        if any(lots):
            errors = predictions[method] - y
            own_lots = None if kind == "samples" else groups
            predictor = with_lot_error(predictor, errors, own_lots, is_changed=method != NONE)
        columns = {
            "lot": lots if kind != "samples" else blanks(len(y)),
            "group": groups,
            "fold": folds,
            "predicted": model(transfer.X),
            "cross_validated": predictions[method],
        }
    tried = [(name, f"{rmse(predicted, y):.4g}") for name, predicted in predictions.items()]
    facts = replace(
        parent.facts,
        adjustment=lineage(parent, transfer, method, predictions[NONE], rows.source),
        is_restated=False,
        split="none",
        folds_by=kind,
        suspects=odd_references(samples, predictions[method], y),
        predicts_nothing=predicts_nothing(parent, transfer, method, predictions[method]),
        new_sample_error=None,
        compared=(),
        components=None if REFIT in method else parent.facts.components,
    )
    calibration = replace(
        parent,
        id=new_id(),
        parent=parent.id,
        created=now(),
        software=nirapp.__version__,
        inputs=_inputs(parent, rows, transfer),
        predictor=predictor,
        samples=_samples(parent, samples, transfer, inherited, **columns),
        plots=(
            Listing.of(
                N_("Adjustments tried"), (N_("Method"), N_("RMSECV (used to choose)")), tried
            ),
        ),
        facts=facts,
        simulated=parent.simulated or rows.simulated,
    )
    notes = (*rows.notes, *doubt_notes(facts.suspects))
    return Adjustment(
        parent, calibration, y, predictions, notes, _differences(transfer, models, method)
    )


def adjust(
    lab: Lab,
    parent: Calibration,
    data: Source | Dataset,
    method: str = "auto",
    *,
    target: str = "",
    primary: Source | Dataset | None = None,
    progress: Progress = silent,
) -> Adjustment:
    """Return a version of the calibration that suits the new samples.

    `target` heads their reference values, if that is not the calibration's property. `primary`
    holds the same samples on the first instrument, if the parent does not. Raises
    `NeedsOvenValues` for many new samples with too few values, and otherwise `InputError`.
    """
    if parent.inputs.kind != InputKind.SPECTRA:
        raise InputError(
            "adjust_needs_spectra",
            "Only calibrations on spectra can be adjusted. Calibrate again with the new samples "
            "added.",
        )
    if parent.facts.summary:
        raise InputError(
            "adjust_needs_samples",
            "This copy lacks the samples that it was built on, so it cannot be adjusted. Adjust "
            "the original.",
        )
    parent, rows = ready_for(lab, parent, data)
    rows = in_its_words(lab.history, parent.target, rows)
    first = rows_of(primary, parent.boxcar) if primary else None
    try:
        return _adjusted(
            parent,
            rows,
            "".join(method.lower().split()),
            target,
            first,
            replicates_answer(data),
            progress,
        )
    except InputError as problem:
        if problem.code != "too_few_to_adjust" or len(set(rows.samples)) < USUAL_COUNT:
            raise
        review = Review(as_session(rows), None)
        try:
            samples = review.facts.samples[suggest(lab, review, USUAL_COUNT, parent)]
        except InputError:  # they all have values already, but of a few composites
            raise problem from None
        raise NeedsOvenValues(
            "oven_these",
            "{cause} Send these for reference analysis, then adjust again: {ids}.",
            cause=problem,
            ids=short_list(samples, USUAL_COUNT),
        ).naming(samples) from None


def save_adjustment(
    lab: Lab, who: Actor, adjustment: Adjustment, path: Path, name: str = ""
) -> tuple[Calibration, list[Message]]:
    """Save the new version, by default under its file's name, and list it under its parent."""
    calibration = replace(adjustment.calibration, name=name or path.stem)
    notes = lab.remember(lambda history: history.add(adjustment.parent, who.name))
    return calibration, notes + save_calibration(lab, who, calibration, path)
