"""One lot of the register: its supplier's trend, its fruit and their spectra."""

from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget

from chemometrics.plots import Plot
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.messages import tr
from nirapp.records.rows import Fruit
from nirapp.records.session import Session
from nirapp.records.session_dataset import fruit_references, session_dataset
from nirapp.records.targets import Target
from nirapp.reports.figures import spectra_plot, trend_plot
from nirapp.reports.wording import ABSENT, figure, moment, quantity_text, results_texts
from nirapp.tasks.bench.ledger import measured_fruit
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.listing import trend
from nirapp.tasks.lots.rows import Row
from nirapp.tasks.lots.standing import current_fruit


class Contents(NamedTuple):
    trend: list[Row]
    fruit: Session | None


def contents_of(lab: Lab, row: Row) -> Contents:
    return Contents(trend(lab, row), current_fruit(lab, row["lot"]))


def _reference_texts(session: Session, property_name: str) -> dict[str, str]:
    """Return the lab's value for each fruit that has one, by whichever method."""
    found: dict[str, str] = {}
    for target, column in fruit_references(session).items():
        if target.key() == Target(property_name).key():
            ids, values = session[Fruit]["id"][column.is_known], column.values[column.is_known]
            found |= {id_: figure(value, 4) for id_, value in zip(ids, values, strict=True)}
    return found


class LotDetail(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trend = ExportablePlot(tr("The trend starts with the first lot that has a mean."))
        self.spectra = ExportablePlot(tr("This lot has no fruit yet."))
        self.fruit = TableView(tr("This lot has no fruit yet."))
        self.addTab(self.trend, tr("The supplier's trend"))
        self.addTab(self.fruit, tr("Fruit"))
        self.addTab(self.spectra, tr("Spectra"))

    def show_lot(self, row: Row, contents: Contents) -> None:
        session = contents.fruit
        mark_simulated(self, bool(session and session.simulated))
        self.trend.show_plot(trend_plot(row, contents.trend))
        measured = measured_fruit(session) if session else []
        headings = [
            tr("Id"),
            tr("Time"),
            tr("Operator"),
            tr("Result"),
            tr("95 % interval"),
            tr("Reading"),
            tr("Reference value"),
        ]
        values = _reference_texts(session, row["property"]) if session else {}
        rows = [
            [
                one.fruit.sample,
                moment(one.fruit.time),
                one.fruit.operator,
                *(results_texts(one.results) or [ABSENT] * 3),
                values.get(one.fruit.id, ABSENT),
            ]
            for one in measured
        ]
        self.fruit.show_list(headings, rows)
        if not (session and measured):
            self.spectra.show_plot(Plot(tr("Spectra"), "", "", ()))
            return
        samples = session_dataset(session).averaged()
        self.spectra.show_plot(
            spectra_plot(
                tr("Spectra"),
                samples.axis,
                samples.axis_unit,
                samples.values,
                quantity_text(samples.quantity),
            )
        )
