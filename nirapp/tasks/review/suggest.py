"""Which fruit to send to the oven next: those that would teach a calibration most."""

import numpy as np

from chemometrics.arrays import Indices
from chemometrics.inference.transforms import NormalVariate
from chemometrics.validation.design import most_informative
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.rows import Fruit
from nirapp.records.subsets import referenced_fruit
from nirapp.tasks.lab import Lab
from nirapp.tasks.predict import as_inputs
from nirapp.tasks.review.browse import Review
from nirapp.tasks.versions import as_stated

USUAL_COUNT = 20
MAX_CANDIDATES = 20_000  # the newest


def suggest(
    lab: Lab, review: Review, count: int, calibration: Calibration | None = None
) -> Indices:
    """Return rows of the review, most useful first. Fruit with a value or a dish are known."""
    session = review.session
    rows = np.flatnonzero(review.included)[-MAX_CANDIDATES:]
    is_known = np.isin(rows, session[Fruit].positions(referenced_fruit(session)))
    if is_known.all():
        raise InputError(
            "all_known",
            "Every sample here is excluded, or already has a reference value or a dish.",
        )
    if calibration:
        calibration = as_stated(lab, calibration)[0]
        spectra = (
            as_inputs(calibration, review.spectra(rows))
            .converted(calibration.inputs.quantity)
            .values
        )
        learned = calibration.samples.typical
    else:
        spectra = review.modelled(rows).values[:, review.quiet_range(rows)]
        learned = spectra[:0]
    shapes = NormalVariate()(spectra)
    is_usable = ~np.isnan(shapes).any(axis=1)
    known = np.vstack([NormalVariate()(learned), shapes[is_known & is_usable]])
    is_open = ~is_known & is_usable
    return np.asarray(rows[is_open][most_informative(shapes[is_open], known, count)])
