"""Fitting a recipe to prepared samples, with its interval and outlier screen."""

import hashlib
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Texts, group_means
from chemometrics.inference.predictor import Predictor
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import ROW, Diagnostic, Listing
from chemometrics.progress import Progress, silent
from chemometrics.steps import parse_recipe
from chemometrics.validation.figures import conformal_half_width, rmse
from chemometrics.validation.training import Trained, train
from nirapp.messages import short_list
from nirapp.records.calibration import Calibration, Role, Samples
from nirapp.records.cells import distinct, numbered
from nirapp.records.dataset import Dataset
from nirapp.records.facts import Baseline, Facts, StoredSuspect
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import Prepared, describe_inputs
from nirapp.tasks.calibrate.split import Split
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


def _temperatures(samples: Dataset) -> tuple[float, float] | None:
    degrees = samples.info.temperature[samples.info.is_known("temperature")]
    return (float(degrees.min()), float(degrees.max())) if degrees.size else None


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
        screens=prepared.rules.screens(trained, X, folds),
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


def _baseline(prepared: Prepared, chosen: Split) -> Baseline | None:
    if not prepared.rules.baseline:
        return None
    X, y, kept, test = prepared.samples.values, prepared.reference, chosen.calibration, chosen.test
    plain = train(prepared.rules.baseline, X[kept], y[kept], chosen.folds[kept])
    rmsep = rmse(plain.model(X[test]), y[test]) if test.any() else None
    return Baseline(rmse(plain.cross_validated, y[kept]), rmsep)


def build(
    request: CalibrationRequest, prepared: Prepared, chosen: Split, progress: Progress = silent
) -> Calibration:
    """The test samples are predicted at the end, and take no part in anything before."""
    samples, kept = prepared.samples, chosen.calibration
    prepared.rules.require_suitable(parse_recipe(request.recipe))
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

    facts = Facts(
        split=chosen.method,
        folds_by=chosen.folds_by,
        data_sha256=data_hash(prepared),
        source=samples.source,
        skipped=len(prepared.skipped),
        skipped_ids=short_list(prepared.skipped, 50) if prepared.skipped.size else "",
        suspects=tuple(
            StoredSuspect(samples.samples[one.row], one.code, one.value) for one in suspects
        ),
        varieties=tuple(distinct(samples.info.variety[kept])),
        temperatures=_temperatures(samples.take(kept)),
        baseline=_baseline(prepared, chosen),
    )
    return Calibration(
        request=request,
        inputs=describe_inputs(prepared.rules.kind, prepared.rows, samples.quantity),
        target=prepared.target,
        predictor=predictor,
        samples=Samples(
            sample=samples.samples,
            role=np.select(
                [kept, chosen.test], [Role.CALIBRATION, Role.TEST], Role.EXCLUDED
            ).astype(object),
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
        facts=facts,
        simulated=samples.simulated,
        name=request.name or prepared.target.property,
    )
