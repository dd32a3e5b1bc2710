"""The control chart."""

import numpy as np

from chemometrics.plots import Plot, Series
from chemometrics.validation.control import ACTION, WARNING
from nirapp.messages import render, tr
from nirapp.records.times import seconds, stored_time
from nirapp.reports.document import Document
from nirapp.reports.figures import LIMIT_COLOUR, error_label
from nirapp.reports.wording import figure, in_brackets, moment
from nirapp.tasks.control_chart import RULES, Chart, ChartPoint

WARNING_COLOUR = "#c98a00"


def part_names() -> dict[str, str]:
    return {"lamp": tr("Lamp changed"), "fibre": tr("Fibre changed"), "tile": tr("Tile changed")}


def control_plot(chart: Chart) -> Plot:
    """A lot's mean has narrower limits than one fruit, so the limits step from point to point."""
    places = np.arange(1.0, len(chart.points) + 1)
    errors = np.array([point.error for point in chart.points])
    sds = np.array([point.sd for point in chart.points])
    alarmed = np.array([bool(check.rule) for check in chart.points], dtype=bool)
    steps = np.c_[places - 0.5, places + 0.5].ravel()
    limits = np.array([[1], [-1]]) * sds.repeat(2)
    series = [
        Series("points", places[~alarmed], errors[~alarmed], tr("Lab check")),
        Series("points", places[alarmed], errors[alarmed], tr("Alarm"), LIMIT_COLOUR),
        Series("guide", steps, 0 * steps),
        Series("guide", steps, WARNING * limits, tr("Warning"), WARNING_COLOUR),
        Series("line", steps, ACTION * limits, tr("Action"), LIMIT_COLOUR),
    ]
    reach = 1.1 * np.max([1e-9, *(ACTION * sds), *abs(errors)])
    for change in chart.changes:
        changed = seconds(stored_time(change.time))
        place = 0.5 + sum(seconds(point.time) <= changed for point in chart.points)
        name = f"{part_names()[change.details['part']]} {change.time[:10]}"
        series.append(Series("guide", np.array([place, place]), np.array([-reach, reach]), name))
    return Plot(
        tr("Control chart"), tr("Lab check"), error_label(chart.calibration.target), tuple(series)
    )


def chart_table(chart: Chart) -> tuple[list[str], list[list[str]]]:
    """Return the checks, newest first."""

    def alarm(check: ChartPoint) -> str:
        rule = check.rule and render(RULES[check.rule])
        return (
            in_brackets(rule, tr("acknowledged") + f": {check.note}")
            if rule and check.note
            else rule
        )

    rows = [
        [str(n), moment(c.time), c.label, str(c.count), figure(c.error), alarm(c)]
        for n, c in enumerate(chart.points, 1)
    ]
    headings = [tr("Time"), tr("Lot or sample"), tr("Samples"), tr("Predicted − reference")]
    return ["#", *headings, tr("Alarm")], rows[::-1]


def chart_document(chart: Chart) -> Document:
    title = tr("Control chart") + f": {chart.calibration.name}"
    document = Document(title, simulated=chart.calibration.simulated)
    for message in chart.messages:
        document.callout(render(message), LIMIT_COLOUR)
    document.plots([control_plot(chart)], across=1, height=300)
    document.table(*chart_table(chart))
    return document
