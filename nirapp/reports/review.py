"""The plots of the review page. Each comes with the fruit that its series show."""

from collections import Counter
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from chemometrics.plots import TIME, WAVELENGTH, Plot, Series
from chemometrics.validation.screening import PLANE_RADIUS
from nirapp.messages import tr
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity
from nirapp.records.rows import Point, Standard
from nirapp.records.session_dataset import point_spectra
from nirapp.records.times import Times, seconds
from nirapp.reports.figures import MAX_CURVES, axis_label
from nirapp.reports.wording import figure, in_brackets, moment, quantity_text
from nirapp.tasks.review.browse import Review
from nirapp.tasks.review.components import Components
from nirapp.tasks.review.tile_history import TileHistory

RAMP = ("#d9a400", "#7fb439", "#2aa187", "#2f7fb8", "#6a5acd")  # readable on both themes
UNKNOWN = "#8a929c"
MAX_CATEGORIES = 6
NAMED_WHITES = 3

Groups = list[tuple[str, str, Indices]]  # label, colour ("" for the next in turn), and positions


def colour_groups(values: Floats | Texts, rows: Indices) -> Groups:
    """Numbers fall into five equal steps; words into the commonest few and the rest.

    As far as they can, all the values decide, so that a filter leaves the colours as they were.
    """
    shown = values[rows]
    if values.dtype == object:
        names = list(dict.fromkeys(values.tolist()))
        if len(names) > MAX_CATEGORIES:
            commonest = dict(Counter(shown.tolist()).most_common(MAX_CATEGORIES))
            names = [name for name in names if name in commonest]
        groups = [(name or tr("none"), "", np.flatnonzero(shown == name)) for name in names]
        return [(tr("others"), UNKNOWN, np.flatnonzero(~np.isin(shown, names))), *groups]
    numbers, known = np.asarray(shown, dtype=float), values[~np.isnan(values)]
    groups = [(tr("unknown"), UNKNOWN, np.flatnonzero(np.isnan(numbers)))]
    if len(levels := np.unique(known)) <= MAX_CATEGORIES:  # such as years
        groups += [(f"{level:g}", "", np.flatnonzero(numbers == level)) for level in levels]
    else:
        edges = np.linspace(known.min(), known.max(), len(RAMP) + 1)
        steps = np.where(np.isnan(numbers), -1, np.digitize(numbers, edges[1:-1]))
        groups += [
            (f"{figure(edges[n])}–{figure(edges[n + 1])}", colour, np.flatnonzero(steps == n))
            for n, colour in enumerate(RAMP)
        ]
    return groups


def overlay_plot(spectra: Dataset, y_label: str, groups: Groups, total: int) -> Plot:
    title = tr("Spectra")
    if len(spectra) < total:
        title = tr("Spectra: {shown:,} of {total:,}").format(shown=len(spectra), total=total)
    series = [
        Series("line", spectra.axis[: None if rows.size else 0], spectra.values[rows], name, colour)
        for name, colour, rows in groups
    ]
    return Plot(title, axis_label(spectra.axis_unit), y_label, tuple(series))


def _points(x: Floats, y: Floats, groups: Groups) -> list[Series]:
    return [Series("points", x[rows], y[rows], name, colour) for name, colour, rows in groups]


def _component_label(found: Components, number: int) -> str:
    return tr("Component {number} ({share:.1%})").format(
        number=number + 1, share=found.shares[number]
    )


def score_plot(found: Components, pair: tuple[int, int], rows: Indices, groups: Groups) -> Plot:
    angles, (width, height) = np.linspace(0, 2 * np.pi, 121), np.sqrt(found.variances[list(pair)])
    x, y = PLANE_RADIUS * width * np.cos(angles), PLANE_RADIUS * height * np.sin(angles)
    limit = [Series("guide", x, y, tr("99.9 % limit"))] * (pair[0] != pair[1])
    points = _points(found.scores[rows, pair[0]], found.scores[rows, pair[1]], groups)
    labels = _component_label(found, pair[0]), _component_label(found, pair[1])
    return Plot(tr("Scores"), *labels, (*points, *limit))


def influence_plot(found: Components, rows: Indices, groups: Groups) -> Plot:
    t2, q = found.limits
    limit = Series("guide", np.array([0, t2, t2]), np.array([q, q, 0]), tr("99.9 % limit"))
    title = tr("T² against Q, with {count} components").format(count=found.used)
    return Plot(title, "T²", "Q", (*_points(found.t2[rows], found.q[rows], groups), limit))


def loading_plot(found: Components, pair: tuple[int, int]) -> Plot:
    series = tuple(
        Series("line", found.axis, found.loadings[:, number], _component_label(found, number))
        for number in dict.fromkeys(pair)
    )
    return Plot(tr("Loadings"), axis_label(found.axis_unit), tr("Loading"), series)


def variance_plot(found: Components) -> Plot:
    numbers, percent = np.arange(1.0, len(found.shares) + 1), 100 * found.shares
    series = (
        Series("bars", numbers, percent),
        Series("points", numbers, percent.cumsum(), tr("In all")),
    )
    return Plot(tr("Explained variance"), tr("Component"), "%", series)


def timeline(times: Times) -> tuple[Floats, str]:
    """Return the seconds and their label; or the order, if a time is not known."""
    if not times.all():
        return np.arange(1.0, len(times) + 1), tr("Samples, in order")
    return np.array([seconds(time) for time in times.tolist()]), TIME


def scatter_plot(
    title: str, x: tuple[Floats, str], y: tuple[Floats, str], rows: Indices, groups: Groups
) -> Plot:
    return Plot(title, x[1], y[1], tuple(_points(x[0][rows], y[0][rows], groups)))


def with_diagonal(plot: Plot) -> Plot:
    both = np.concatenate([[], *(one.x[np.isfinite(one.x + one.y)] for one in plot.series)])
    ends = np.array([both.min(), both.max()]) if both.size else both
    return replace(plot, series=(*plot.series, Series("guide", ends, ends)))


def whites_plot(whites: TileHistory) -> Plot:
    """The references that differ most are named by their lot and time."""
    ranked = np.argsort(-abs(whites.changes).mean(axis=1))
    series = [
        Series(
            "line", whites.axis, whites.changes[n], f"{whites.lots[n]} {moment(whites.times[n])}"
        )
        for n in ranked[:NAMED_WHITES]
    ]
    if (rest := ranked[NAMED_WHITES:MAX_CURVES]).size:
        series.insert(0, Series("line", whites.axis, whites.changes[rest], tr("others"), UNKNOWN))
    return Plot(tr("Reference level"), WAVELENGTH, tr("Change (%)"), tuple(series))


def _point_name(point: Point) -> str:
    name = tr("Point {number}").format(number=point.number)
    return in_brackets(name, tr("excluded")) if point.excluded else name


def points_plot(review: Review, row: int, quantity: Quantity) -> Plot:
    """Return a fruit's points; in counts, with their dark and reference."""
    session, points = review.session, review.points_of(row)
    table = session[Point].take(session[Point].positions(point.id for point in points))
    spectra, _ = point_spectra(session, table, table["boxcar"], quantity)
    series = [
        Series("line", session.axis, spectrum, _point_name(point))
        for point, spectrum in zip(points, spectra, strict=True)
    ]
    for column, name in (("white", tr("Reference")), ("dark", tr("Dark"))):
        if quantity == Quantity.COUNTS and (used := set(table[column]) - {""}):
            series.append(
                Series(
                    "line",
                    session.axis,
                    session[Standard]["values"][session[Standard].positions(used)],
                    name,
                )
            )
    return Plot(
        review.facts.samples[row],
        axis_label(session.axis_unit),
        quantity_text(quantity),
        tuple(series),
    )


def difference_text(one: Floats, other: Floats) -> str:
    differences = (one - other)[np.isfinite(one - other)]
    if len(differences) < 2:
        return tr("Too few samples have both values")
    return tr("Difference: mean {mean}, RMS {rms}, over {count} samples").format(
        mean=figure(round(differences.mean(), 6) + 0.0),
        rms=figure(round(np.sqrt(np.mean(differences**2)), 6)),
        count=len(differences),
    )
