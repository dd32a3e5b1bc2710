"""Building a calibration from a request."""

import contextlib
import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from chemometrics.arrays import Texts, group_means
from chemometrics.inference.predictor import Predictor
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import ROW, Diagnostic, Listing
from chemometrics.progress import Progress, silent
from chemometrics.steps import parse_recipe
from chemometrics.validation.figures import conformal_half_width, rmse
from chemometrics.validation.screening import fit_screen, fit_screens, standardising_steps
from chemometrics.validation.training import Trained, train
from nirapp.messages import InputError, Message, some
from nirapp.records.calibration import CALIBRATION, EXCLUDED, TEST, Calibration, Samples
from nirapp.records.dataset import Dataset, numbered
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import Prepared, describe_inputs, load_rows, prepare
from nirapp.tasks.calibrate.split import Split, split
from nirapp.tasks.calibrate.suspects import list_suspects, measure_suspects

RANGE_OF_THREE = 5.06  # SDs that three normal values span once in a thousand


def _spread_limit(predictor: Predictor, prepared: Prepared, chosen: Split) -> float:
    """Without replicates to learn from, allow one and a half times the interval."""
    wanted = set(prepared.samples.samples[chosen.calibration])
    rows = prepared.rows.take(np.array([label in wanted for label in prepared.rows.samples]))
    each = predictor.predict(rows.converted(prepared.samples.quantity).values)
    groups = numbered(rows.samples[~np.isnan(each)].tolist())
    each = each[~np.isnan(each)]
    freedom = len(each) - groups.max() - 1
    if freedom < 10:
        return 3 * predictor.half_width
    deviation = np.sqrt(np.sum((each - group_means(each, groups)[groups]) ** 2) / freedom)
    return float(max(RANGE_OF_THREE * deviation, 2 * predictor.half_width))


def _conditions(samples: Dataset) -> dict[str, Any]:
    seen: dict[str, Any] = {"varieties": samples.distinct("variety")}
    with contextlib.suppress(InputError):  # absent, or words such as "cold"
        if not np.isnan(degrees := samples.numbers("temperature")).all():
            seen["temperatures"] = [float(np.nanmin(degrees)), float(np.nanmax(degrees))]
    return seen


def data_hash(prepared: Prepared) -> str:
    """Return the SHA-256 of the numbers modelled, whichever files they came from."""
    digest = hashlib.sha256()
    for array in (prepared.samples.axis, prepared.samples.values, prepared.reference):
        digest.update(np.ascontiguousarray(array, dtype="<f8").data)
    return digest.hexdigest()


def _predictor(trained: Trained, prepared: Prepared, chosen: Split) -> Predictor:
    X, y = prepared.samples.values[chosen.calibration], prepared.reference[chosen.calibration]
    folds = chosen.folds[chosen.calibration]
    predictor = Predictor(
        model=trained.model,
        screens=(fit_screen(standardising_steps(X), X, folds),)
        if prepared.samples.names
        else fit_screens(trained.model, X, trained.columns, folds),
        half_width=conformal_half_width(trained.cross_validated - y),
        low=float(y.min()),
        high=float(y.max()),
        spread_limit=np.inf,
    )
    return replace(predictor, spread_limit=_spread_limit(predictor, prepared, chosen))


def _with_ids(item: Diagnostic, ids: Texts) -> Diagnostic:
    if not (isinstance(item, Listing) and item.headings[0] == ROW):
        return item
    rows = [[ids[int(row)], *cells] for row, *cells in item.rows]
    return Listing.of(item.title, ["Sample", *item.headings[1:]], rows)


def _plain_regression(prepared: Prepared, chosen: Split) -> dict[str, float]:
    """Return linear regression's errors on the same split, to set beside the recipe's."""
    X, y, kept, test = prepared.samples.values, prepared.reference, chosen.calibration, chosen.test
    plain = train("ols", X[kept], y[kept], chosen.folds[kept])
    tested = {"linear_rmsep": rmse(plain.model(X[test]), y[test])} if test.any() else {}
    return {"linear_rmsecv": rmse(plain.cross_validated, y[kept])} | tested


def build(
    request: CalibrationRequest, prepared: Prepared, chosen: Split, progress: Progress = silent
) -> Calibration:
    """The test samples are predicted at the end, and take no part in anything before."""
    samples, kept = prepared.samples, chosen.calibration
    steps = parse_recipe(request.recipe)
    spectral = [step for step in steps if step.kind.for_spectra and step.kind.role != "model"]
    if samples.names and spectral:
        raise InputError(
            "spectral_step",
            "The step {step} is for spectra. For columns, choose a recipe such as cane-pol, "
            "leaf-water, crop-traits or ols.",
            step=spectral[0].name,
        )
    trained = train(
        request.recipe,
        samples.values[kept],
        prepared.reference[kept],
        chosen.folds[kept],
        axis=samples.axis,
        names=samples.names,
        seed=request.seed,
        progress=progress,
    )
    with one_blas_thread():
        predictor = _predictor(trained, prepared, chosen)
        predicted = predictor.predict(samples.values)
        measures = measure_suspects(prepared, kept, trained, chosen.folds[kept])
    suspects = list_suspects(prepared, kept, trained, measures)
    cross_validated = np.full(len(samples), np.nan)
    cross_validated[kept] = trained.cross_validated

    facts = {
        "split": chosen.method,
        "folds_by": chosen.folds_by,
        "skipped": len(prepared.skipped),
        "skipped_ids": some(prepared.skipped, 50) if prepared.skipped.size else "",
        "data_sha256": data_hash(prepared),
        "suspects": [
            [samples.samples[s.row], s.reason.code, s.reason.values["value"]] for s in suspects
        ],
    }
    return Calibration(
        request=request,
        inputs=describe_inputs(prepared.rows, samples.quantity),
        target=prepared.target,
        predictor=predictor,
        samples=Samples(
            sample=samples.samples,
            role=np.select([kept, chosen.test], [CALIBRATION, TEST], EXCLUDED).astype(object),
            reason=prepared.exclusions,
            lot=chosen.lots,
            group=chosen.groups,
            fold=chosen.folds,
            reference=prepared.reference,
            predicted=predicted,
            cross_validated=cross_validated,
            spectra=samples.values,
        ),
        plots=tuple(_with_ids(item, samples.samples[kept]) for item in trained.plots),
        facts=facts
        | _conditions(samples.take(kept))
        | (_plain_regression(prepared, chosen) if samples.names else {}),
        simulated=samples.simulated,
        name=request.name or prepared.target.property,
    )


def calibrate(
    request: CalibrationRequest, progress: Progress = silent
) -> tuple[Calibration, tuple[Message, ...]]:
    """Return the calibration, and what the user should know of how the data was read."""
    parse_recipe(request.recipe)  # a slip should show before the data is read
    prepared = prepare(request, load_rows(request))
    chosen = split(prepared, request.test, request.seed)
    return build(request, prepared, chosen, progress), prepared.samples.notes
