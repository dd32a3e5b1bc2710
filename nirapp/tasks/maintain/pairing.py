"""New samples made ready for a transfer, each paired with its spectrum on the first instrument."""

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Model
from chemometrics.inference.transforms import is_flat
from chemometrics.progress import Progress
from chemometrics.recipes import make_recipe
from chemometrics.transfer import Transfer, interpolation
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration, Role
from nirapp.records.dataset import WAVELENGTH_TOLERANCE_NM, Dataset, same_axis
from nirapp.records.targets import Target
from nirapp.tasks.predict import in_known_quantity, is_learned

MIN_SAMPLES = 5
MIN_LIKENESS = 0.6  # correlation of the same samples' spectra on two instruments
MAX_UNCOVERED = 0.02  # share of the calibration's range that the new axis may lack at each end


def covering(parent: Calibration, rows: Dataset) -> Dataset:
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
    known = {label: row for row, label in enumerate(old.sample) if old.role[row] != Role.EXCLUDED}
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


def paired_transfer(
    parent: Calibration, samples: Dataset, target: Target | None, primary: Dataset | None
) -> tuple[Transfer, Dataset]:
    given = samples.references[target].values if target else np.full(len(samples), np.nan)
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
            target=parent.target.property,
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
        is_plain=parent.facts.adjustment is None,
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
