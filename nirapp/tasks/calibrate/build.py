"""Fitting a recipe to prepared samples, with its interval and outlier screen."""

import hashlib
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Texts, group_means
from chemometrics.inference.predictor import Predictor
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import ROW, Diagnostic, Listing
from chemometrics.progress import Progress, silent
from chemometrics.steps import parse_recipe
from chemometrics.validation.figures import rmse, rpd
from chemometrics.validation.intervals import Evidence, Validated, fit_uncertainty
from chemometrics.validation.training import Trained, train
from nirapp.messages import short_list
from nirapp.records.calibration import Calibration, Role, Samples
from nirapp.records.cells import distinct, numbered
from nirapp.records.dataset import Dataset
from nirapp.records.facts import Baseline, Facts, StoredSuspect
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import Prepared, describe_inputs
from nirapp.tasks.calibrate.split import Split
from nirapp.tasks.calibrate.suspects import by_sample, list_suspects, screen, suspects_in_the_test

RANGE_OF_THREE = 5.06  # SDs that three normal values span once in a thousand
MIN_REPLICATE_FREEDOM = 10
MAX_REPLICATED = 1000  # samples; more would hardly change the variance between their rows
MANY_LOTS = 7  # no lot holds more than one in so many of the samples
MIN_RPD = 1.2


def _replicates(predictor: Predictor, prepared: Prepared, chosen: Split) -> tuple[float, float]:
    """Return the variance between the predictions of a sample's rows, and their usual number."""
    labels = prepared.samples.samples[chosen.calibration]
    wanted = set(labels[:: math.ceil(len(labels) / MAX_REPLICATED)])
    rows = prepared.rows.take(np.array([label in wanted for label in prepared.rows.samples]))
    each = predictor.predict(rows.converted(prepared.samples.quantity).values)
    groups = numbered(rows.samples[~np.isnan(each)].tolist())
    each = each[~np.isnan(each)]
    freedom = len(each) - groups.max() - 1
    if freedom < MIN_REPLICATE_FREEDOM:
        return math.nan, 1.0
    variance = np.sum((each - group_means(each, groups)[groups]) ** 2) / freedom
    return float(variance), float(1 / np.mean(1 / np.bincount(groups)))


def _spread_limit(half_width: float, point_variance: float) -> float:
    """Without replicates to learn from, allow one and a half times the interval."""
    if math.isnan(point_variance):
        return 3 * half_width
    return max(RANGE_OF_THREE * math.sqrt(point_variance), 2 * half_width)


def _temperatures(samples: Dataset) -> tuple[float, float] | None:
    degrees = samples.info.temperature[samples.info.is_known("temperature")]
    return (float(degrees.min()), float(degrees.max())) if degrees.size else None


def data_hash(prepared: Prepared) -> str:
    """Return the SHA-256 of the numbers modelled, whichever files they came from."""
    digest = hashlib.sha256()
    for array in (prepared.samples.axis, prepared.samples.values, prepared.reference):
        digest.update(np.ascontiguousarray(array, dtype="<f8").data)
    return digest.hexdigest()


def _evidence(trained: Trained, chosen: Split) -> Evidence:
    first = Validated(chosen.folds[chosen.calibration], trained.cross_validated)
    if not chosen.is_by_lot:
        return Evidence(first, None, chosen.own_lots)
    if trained.otherwise_validated is None:
        return Evidence(None, first, chosen.own_lots)
    second = Validated(chosen.sample_folds[chosen.calibration], trained.otherwise_validated)
    return Evidence(second, first, chosen.own_lots)


def _new_sample_error(evidence: Evidence, y: Floats) -> float | None:
    """With many lots, the scatter within those that were left out shows it without more fits."""
    if not evidence.by_lot or evidence.lots is None:
        return None
    if evidence.by_sample:
        return rmse(evidence.by_sample.predicted, y)
    errors, lots = evidence.by_lot.predicted - y, evidence.lots
    within = errors - group_means(errors, lots)[lots]
    return math.sqrt(within @ within / (len(y) - lots.max() - 1))


def _needs_sample_folds(chosen: Split) -> bool:
    """A fold that lacks one of a few lots is no guide to the error within the lots."""
    lots = chosen.own_lots
    if not chosen.is_by_lot or lots is None:
        return False
    sizes = np.bincount(lots)
    return bool(sizes.max() > len(lots) / MANY_LOTS or len(lots) < 2 * len(sizes))


def _predictor(trained: Trained, prepared: Prepared, chosen: Split) -> Predictor:
    """Return it without its screens."""
    X, y = prepared.samples.values[chosen.calibration], prepared.reference[chosen.calibration]
    columns = prepared.rules.committee_columns(trained)
    uncertainty, half_width = fit_uncertainty(X, y, columns, _evidence(trained, chosen))
    if prepared.parts_lots:
        whole = math.sqrt(uncertainty.variance)
        uncertainty = replace(uncertainty, shared_sd=max(uncertainty.shared_sd, whole))
    predictor = Predictor(trained.model, (), half_width, float(y.min()), float(y.max()), np.inf)
    point_variance, points = _replicates(predictor, prepared, chosen)
    return replace(
        predictor,
        spread_limit=_spread_limit(half_width, point_variance),
        uncertainty=replace(uncertainty, point_variance=point_variance, points=points),
    )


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
        lots=chosen.own_lots if chosen.is_by_lot else None,
        other_folds=chosen.sample_folds[kept] if _needs_sample_folds(chosen) else None,
        seed=request.seed,
        progress=progress,
    )
    with one_blas_thread(), ThreadPoolExecutor(1) as other_core:
        unscreened = other_core.submit(_predictor, trained, prepared, chosen)
        screening, measures = screen(prepared, chosen, trained)
        predictor = replace(unscreened.result(), screens=screening.screens)
        predicted = predictor.predict(samples.values)
        suspects = list_suspects(prepared, kept, by_sample(trained), measures)
        suspects += suspects_in_the_test(prepared, chosen, trained, predictor)
    cross_validated = np.full(len(samples), np.nan)
    cross_validated[kept] = trained.cross_validated

    facts = Facts(
        split=chosen.method,
        folds_by=chosen.folds_by,
        data_sha256=data_hash(prepared),
        source=samples.source,
        files=prepared.files.hashes,
        file_count=prepared.files.total,
        components=trained.components,
        skipped=len(prepared.skipped),
        skipped_ids=short_list(prepared.skipped, 50) if prepared.skipped.size else "",
        suspects=tuple(
            StoredSuspect(samples.samples[one.row], one.code, one.value) for one in suspects
        ),
        varieties=tuple(distinct(samples.info.variety[kept])),
        temperatures=_temperatures(samples.take(kept)),
        new_sample_error=_new_sample_error(_evidence(trained, chosen), prepared.reference[kept]),
        predicts_nothing=(rpd(by_sample(trained), prepared.reference[kept]) or np.inf) < MIN_RPD,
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
