"""Plots of the product's records."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask
from chemometrics.plots import Plot, Series
from nirapp.messages import tr
from nirapp.records.dataset import Dataset
from nirapp.records.targets import Target
from nirapp.reports.wording import (
    ABSENT,
    in_brackets,
    interval,
    property_text,
    quantity_text,
    share_text,
    with_error,
    with_unit,
)
from nirapp.tasks.lots.decision import Judgement
from nirapp.tasks.lots.rows import Row

MAX_CURVES = 300
LIMIT_COLOUR = "#d1453b"


def bars(edges: Floats, counts: Floats, label: str = "") -> Series:
    return Series("bars", (edges[1:] + edges[:-1]) / 2, counts, label)


def histogram(values: Floats) -> Series:
    bins = int(np.clip(np.sqrt(len(values)) * 1.5, 5, 30))
    counts, edges = np.histogram(values, bins)
    return bars(edges, counts.astype(float))


def upright(x: float, top: float, label: str) -> Series:
    return Series("line", np.array([x, x]), np.array([0, top]), label, LIMIT_COLOUR)


def lot_facts(judgement: Judgement, unit: str) -> list[tuple[str, str]]:
    mean, half_width, share = judgement.mean, judgement.half_width, judgement.share_over
    error = 4 * judgement.shared.sd if np.isnan(half_width) else half_width
    counts = tr("{accepted} accepted ({cautions} with caution), {rejected} rejected").format(
        accepted=len(judgement.values), cautions=judgement.cautions, rejected=judgement.rejected
    )
    return [
        (tr("Mean"), ABSENT if np.isnan(mean) else f"{with_error(mean, error)} {unit}"),
        (tr("95 % interval"), interval(mean - half_width, mean + half_width)),
        (tr("Samples"), counts),
        (tr("Over the upper limit"), ABSENT if share is None else f"{100 * share:.0f} %"),
    ]


def lot_plot(judgement: Judgement, target: Target) -> Plot:
    series = []
    if judgement.values.size:
        series.append(histogram(judgement.values))
        top = 1.1 * series[0].y.max()
        limits = (judgement.limits.low, judgement.limits.high)
        series += [upright(limit, top, tr("Limit")) for limit in limits if limit is not None]
    if not np.isnan(judgement.half_width):
        ends = np.array([[-1], [1]]) * judgement.half_width + judgement.mean
        series.append(Series("bands", ends[0], ends[1], tr("95 % interval of the mean")))
    return Plot(tr("Lot"), with_unit(target), tr("Samples"), tuple(series))


def trend_plot(shown: Row, rows: Sequence[Row]) -> Plot:
    """Each lot is drawn against the limits that it was judged by."""
    places = np.arange(1.0, len(rows) + 1)

    def numbers(name: str) -> Floats:
        return np.array([np.nan if row[name] is None else row[name] for row in rows], dtype=float)

    is_shown = np.array([row["lot"] == shown["lot"] for row in rows], dtype=bool)
    gaps, means = np.full(len(rows), np.nan), numbers("mean")
    ends = np.c_[numbers("lower"), numbers("upper"), gaps].ravel()
    series = [
        Series("line", places.repeat(3), ends, tr("95 % interval")),
        Series("points", places[~is_shown], means[~is_shown], tr("Other lots")),
        Series("points", places[is_shown], means[is_shown], tr("This lot")),
    ]
    steps = np.c_[places - 0.5, places + 0.5].ravel()
    limits = [numbers(name).repeat(2) for name in ("low", "high")]
    if limits := [one for one in limits if not np.isnan(one).all()]:
        series.append(Series("line", steps, np.array(limits), tr("Limit"), LIMIT_COLOUR))
    title = " · ".join(filter(None, (shown["supplier"], shown["product"]))) or tr("Lots")
    return Plot(title, tr("Lots, oldest first"), property_text(shown["property"]), tuple(series))


def shown_rows(count: int, limit: int = MAX_CURVES) -> Indices:
    """Return a repeatable sample of the rows, for plots that could not show them all."""
    return np.sort(np.random.default_rng(0).permutation(count)[:limit])


def axis_label(unit: str) -> str:
    return tr("Wavelength (nm)") if unit == "nm" else tr("Variable")


def spectra_plot(title: str, axis: Floats, unit: str, spectra: Floats, y_label: str) -> Plot:
    rows = shown_rows(len(spectra))
    count = share_text(len(rows), len(spectra))
    series = Series("line", axis, spectra[rows], count if len(rows) < len(spectra) else "")
    return Plot(title, axis_label(unit), y_label, (series,))


def agreement_plot(target: Target, *sets: tuple[str, Floats, Floats]) -> Plot:
    """Each set is a label, reference values and predictions; the sets come first in the plot."""
    points = [Series("points", reference, predicted, name) for name, reference, predicted in sets]
    everything = np.concatenate([series.x for series in points])
    ends = np.array([everything.min(), everything.max()])
    series = (*points, Series("guide", ends, ends))
    return Plot(
        tr("Predicted against reference"),
        in_brackets(tr("Reference value"), target.unit),
        in_brackets(tr("Predicted"), target.unit),
        series,
    )


def error_label(target: Target) -> str:
    return in_brackets(tr("Predicted − reference"), target.unit)


def residual_plot(target: Target, *sets: tuple[str, Floats, Floats]) -> Plot:
    *points, diagonal = agreement_plot(target, *sets).series
    series = [replace(one, y=one.y - one.x) for one in (*points, diagonal)]
    return Plot(tr("Residuals"), with_unit(target), error_label(target), tuple(series))


def sample_plot(samples: Dataset, row: int | None, others: Mask) -> Plot:
    """Return one sample's spectrum beside the mean of the others."""
    series = [Series("guide", samples.axis, samples.values[others].mean(axis=0), tr("Mean"))]
    if row is not None:
        series.append(Series("line", samples.axis, samples.values[row], samples.samples[row]))
    return Plot(
        tr("Spectrum"),
        axis_label(samples.axis_unit),
        quantity_text(samples.quantity),
        tuple(series),
    )
