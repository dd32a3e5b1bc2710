"""A new version of a calibration, for another instrument or season."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import nirapp
from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Model
from chemometrics.inference.predictor import Screen
from chemometrics.inference.transforms import apply_all, is_flat
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import Listing
from chemometrics.progress import Progress, silent
from chemometrics.recipes import make_recipe
from chemometrics.splitting import assign_folds
from chemometrics.transfer import (
    NONE,
    Transfer,
    averaged,
    best_method,
    interpolation,
    with_averages,
)
from chemometrics.validation.figures import conformal_half_width, rmse
from chemometrics.validation.screening import chi_squared_limit, fit_screens, held_out_distances
from nirapp.messages import InputError, Message
from nirapp.records.calibration import CALIBRATION, EXCLUDED, INHERITED, Calibration, Samples
from nirapp.records.dataset import WAVELENGTH_TOLERANCE_NM, Dataset, same_axis, texts
from nirapp.records.rows import new_id, now
from nirapp.tasks.predict import in_known_quantity, is_learned, require_same_world
from nirapp.tasks.prepare import describe_inputs, reference_values
from nirapp.tasks.split import linked, lots_or_days

MIN_SAMPLES = 5
MIN_LIKENESS = 0.6  # correlation of the same samples' spectra on two instruments
MAX_UNCOVERED = 0.02  # share of the calibration's range that the new axis may lack at each end


@dataclass(frozen=True)
class Adjustment:
    calibration: Calibration
    reference: Floats
    predictions: dict[str, Floats]  # out of fold, by method
    notes: tuple[Message, ...]

    @property
    def method(self) -> str:
        return str(self.calibration.facts["adjustment"])

    @property
    def errors(self) -> dict[str, float]:
        return {
            name: rmse(predicted, self.reference) for name, predicted in self.predictions.items()
        }

    @property
    def summary(self) -> Message:
        before, after = self.errors[NONE], self.errors[self.method]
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


def _covering(parent: Calibration, rows: Dataset) -> Dataset:
    """Return the part of the new axis that spans the parent's."""
    if not rows.axis.size:
        raise rows.no_spectra()
    old = parent.inputs.axis
    slack = MAX_UNCOVERED * np.ptp(parent.inputs.axis)
    if rows.axis[0] > old[0] + slack or rows.axis[-1] < old[-1] - slack:
        raise InputError(
            "axis_too_short",
            "{source} ({low:g}–{high:g} nm) does not span the calibration's {first:g}–{last:g} nm. "
            "Build the calibration again with a crop to the shared range.",
            source=rows.source,
            low=rows.axis[0],
            high=rows.axis[-1],
            first=old[0],
            last=old[-1],
        )
    inner = (old[0] + WAVELENGTH_TOLERANCE_NM, old[-1] - WAVELENGTH_TOLERANCE_NM)
    first, last = np.searchsorted(rows.axis, inner).tolist()
    return rows.with_variables(slice(max(0, first - 1), last + 1))


def _pairs(
    parent: Calibration, samples: Dataset, given: Floats, primary: Dataset | None
) -> tuple[Floats, Floats, Indices]:
    """Return each sample's spectrum on the first instrument, reference value and row in the parent.

    Ids repeat by chance, so a pair must also agree in its reference value and look alike.
    """
    old, axis = parent.samples, parent.inputs.axis
    known = {label: row for row, label in enumerate(old.sample) if old.role[row] != EXCLUDED}
    rows = np.array([known.get(label, -1) for label in samples.samples])
    rows[~np.isnan(given) & ~np.isclose(given, old.reference[rows], rtol=1e-4)] = -1
    paired = np.where((rows >= 0)[:, None], old.spectra[rows], np.nan)
    if primary:
        first = (
            in_known_quantity(parent, primary.on_axis(axis))
            .averaged()
            .converted(parent.inputs.quantity)
        )
        places = {label: row for row, label in enumerate(first.samples)}
        for row, label in enumerate(samples.samples):
            paired[row] = first.values[places[label]] if label in places else paired[row]
    has_pair = ~np.isnan(paired).any(axis=1)
    if has_pair.sum() >= 3:
        both = (paired[has_pair], interpolation(samples.axis, axis)(samples.values[has_pair]))
        if (
            not np.corrcoef(*((part - part.mean(axis=0)).ravel() for part in both))[0, 1]
            > MIN_LIKENESS
        ):
            rows[:], paired[:] = -1, np.nan
    reference = np.where(np.isnan(given) & (rows >= 0), old.reference[rows], given)
    # With no oven value, the aim is to read what the first instrument reads.
    return paired, np.where(np.isnan(reference), parent.predictor.predict(paired), reference), rows


def _renewed_screens(
    model: Model, inherited: Floats, X: Floats, folds: Indices
) -> tuple[Screen, ...]:
    """Fit to old and new together. The new samples are few, so they may also widen the limits."""
    spectra = np.vstack([inherited, X])
    all_folds = np.r_[np.arange(len(inherited)) % 5, folds]
    screens = []
    for screen in fit_screens(model, spectra, np.arange(X.shape[1]), all_folds):
        _, t2, q = (
            np.atleast_1d(part)[-len(X) :]
            for part in held_out_distances(apply_all(screen.steps, spectra), all_folds)
        )
        screens.append(
            replace(
                screen,
                t2_limit=max(screen.t2_limit, chi_squared_limit(t2)),
                q_limit=max(screen.q_limit, chi_squared_limit(q)),
            )
        )
    return tuple(screens)


def _transfer(
    parent: Calibration, samples: Dataset, target: str, primary: Dataset | None
) -> tuple[Transfer, Dataset]:
    given = (
        reference_values(parent.target, samples, target)
        if samples.find(target)
        else np.full(len(samples), np.nan)
    )
    is_sound = ~np.isnan(samples.values).any(axis=1) & ~is_flat(samples.values)
    if same_axis(samples.axis, parent.inputs.axis):
        is_sound &= ~is_learned(parent, samples.values)
    samples, given = samples.take(is_sound), given[is_sound]
    paired, y, rows = (
        _pairs(parent, samples, given, primary)
        if len(samples)
        else (given, given, given.astype(int))
    )
    used = ~np.isnan(y)
    if used.sum() < MIN_SAMPLES:
        raise InputError(
            "too_few_to_adjust",
            "Adjusting needs at least {needed} new samples that have a value of {target} or were "
            "also measured for the calibration, and better 20. {source} has {count}.",
            needed=MIN_SAMPLES,
            target=target,
            source=samples.source,
            count=int(used.sum()),
        )
    old, request = parent.samples, parent.request
    learned = old.learned
    twins = np.where((rows >= 0) & learned[rows], learned.cumsum()[rows] - 1, -1)

    def fit(X: Floats, y: Floats, progress: Progress) -> Model:
        return (
            make_recipe(request.recipe, request.seed, parent.inputs.axis)
            .fit(X, y, progress=progress)
            .chain()
        )

    transfer = Transfer(
        model=parent.predictor.model,
        fit=fit,
        is_plain=not parent.parent,
        old_axis=parent.inputs.axis,
        old_X=old.spectra[learned],
        old_y=old.reference[learned],
        axis=samples.axis,
        X=samples.values[used],
        y=y[used],
        paired=paired[used],
        twins=twins[used],
    )
    return transfer, samples.take(used)


def _methods(transfer: Transfer, method: str) -> list[str]:
    allowed = transfer.allowed()
    if method == "auto":
        return allowed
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
    blanks = {
        "lot": "",
        "group": -1,
        "fold": -1,
        "predicted": math.nan,
        "cross_validated": math.nan,
    }
    padded = {
        name: np.concatenate([np.full(counts[0], blank, dtype=columns[name].dtype), columns[name]])
        for name, blank in blanks.items()
    }
    return Samples(
        sample=np.concatenate([labels, new.samples]),
        role=texts([INHERITED, CALIBRATION]).repeat(counts),
        reason=texts([""]).repeat(sum(counts)),
        reference=np.concatenate([transfer.old_y, transfer.y]),
        spectra=np.vstack([inherited, transfer.X]),
        **padded,
    )


def adjust(
    parent: Calibration,
    rows: Dataset,
    method: str = "auto",
    *,
    target: str = "",
    primary: Dataset | None = None,
    progress: Progress = silent,
) -> Adjustment:
    """`primary` holds the same samples on the first instrument, if the parent does not."""
    target = target or parent.target.property
    method = "".join(method.lower().split())
    if parent.inputs.names.size:
        raise InputError(
            "adjust_needs_spectra",
            "Only calibrations on spectra can be adjusted. Calibrate again with the new samples "
            "added.",
        )
    require_same_world(parent, rows)
    rows = in_known_quantity(
        parent,
        _covering(parent, rows),
    )
    transfer, samples = _transfer(
        parent, rows.averaged([target]).converted(parent.inputs.quantity), target, primary
    )
    (kind, lots), y = lots_or_days(samples), transfer.y
    groups = linked([samples.optional(f"{target}_group").tolist(), lots.tolist()])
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
        old = parent.predictor
        predictor = replace(
            old,
            model=model,
            screens=_renewed_screens(model, inherited, transfer.X, folds),
            # A few samples cannot show that the new version is better than its parent ever was.
            half_width=max(old.half_width, conformal_half_width(predictions[method] - y)),
            low=min(old.low, float(y.min())),
            high=max(old.high, float(y.max())),
        )
        columns = {
            "lot": lots,
            "group": groups,
            "fold": folds,
            "predicted": model(transfer.X),
            "cross_validated": predictions[method],
        }
    tried = [(name, f"{rmse(predicted, y):.4g}") for name, predicted in predictions.items()]
    facts = {
        "adjustment": method,
        "adjusted_with": rows.source,
        "parent_checksum": parent.checksum,
        "split": "none",
        "folds_by": kind,
        "suspects": [],
        "compared": [],
    }
    calibration = replace(
        parent,
        id=new_id(),
        parent=parent.id,
        created=now(),
        software=nirapp.__version__,
        inputs=describe_inputs(rows, parent.inputs.quantity),
        predictor=predictor,
        samples=_samples(parent, samples, transfer, inherited, **columns),
        plots=(Listing.of("Adjustments tried", ("Method", "RMSECV (used to choose)"), tried),),
        facts=parent.facts | facts,
        simulated=parent.simulated or rows.simulated,
    )
    return Adjustment(calibration, y, predictions, rows.notes)
