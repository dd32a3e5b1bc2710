"""What the review's table and log show."""

import json
from collections.abc import Sequence

import numpy as np

from nirapp.gui.review.fruit_table import Column
from nirapp.messages import tr
from nirapp.records.rows import Edit, Fruit, Member, Point
from nirapp.records.session import Session
from nirapp.reports.wording import moment
from nirapp.tasks.review import Applied, Map, Review


def table_columns(review: Review, applied: Sequence[Applied], found: Map | None) -> list[Column]:
    fruit, (predicted, verdicts) = review.session[Fruit], review.at_the_time
    columns = [Column(tr("Lot"), fruit["lot"]), Column(tr("Time"), fruit["time"], "time")]
    columns += [Column(name, values) for name, values in review.references.items()]
    columns += [Column(tr("At the time"), predicted), Column(tr("Verdict"), verdicts, "verdict")]
    for letter, one in zip("AB", applied, strict=False):
        columns.append(Column(f"{letter}: {tr('Predicted')}", one.predicted))
        columns.append(Column(f"{letter}: {tr('Verdict')}", one.verdicts, "verdict"))
    columns += [Column(tr("Oddness"), found.distance)] if found else []
    names = {
        "excluded": tr("Excluded"),
        "operator": tr("Operator"),
        "variety": tr("Variety"),
        "notes": tr("Notes"),
    }
    columns += [Column(heading, fruit[name]) for name, heading in names.items()]
    columns.append(Column(tr("Fruit °C"), fruit["temperature"]))
    filled = [
        c
        for c in columns
        if ((c.cells != "") if c.cells.dtype == object else ~np.isnan(c.cells)).any()
    ]
    return [Column(tr("Id"), fruit["sample"]), *filled]


def log_headings() -> list[str]:
    return [tr("Time"), tr("Who"), tr("Fruit"), tr("What"), tr("Old"), tr("New"), tr("Reason")]


def log_cells(session: Session, line: int) -> list[str]:
    """Return a line of the log, newest first."""
    (change,) = session[Edit].take(np.array([-1 - line]))
    owners = {
        Fruit.TABLE: lambda: [change.row],
        Point.TABLE: lambda: [session[Point].row(change.row).fruit],
    }.get(change.table, lambda: session[Member].where(reference=change.row)["fruit"])()
    labels = ", ".join(session[Fruit].row(owner).sample for owner in owners)
    old, new = ("" if text == "NaN" else str(json.loads(text)) for text in (change.old, change.new))
    return [
        moment(change.time),
        change.who,
        labels,
        f"{change.table}: {change.column}",
        old,
        new,
        change.why,
    ]
