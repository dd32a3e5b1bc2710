"""The review's plots, each linked both ways to the table."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QTabWidget, QWidget

from chemometrics.arrays import Floats, Indices
from chemometrics.plots import Plot
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.review.fruit_table import Column
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, choice, column, fill, label, row
from nirapp.messages import tr
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import COUNTS
from nirapp.records.rows import Fruit
from nirapp.reports import review as plots
from nirapp.reports.figures import shown_rows
from nirapp.reports.plot_view import curves_item
from nirapp.reports.wording import (
    quantity_text,
    share_text,
)
from nirapp.tasks.review import Map, Review

SOME_CURVES, MOST_CURVES, MAX_POINTS, MAX_MARKED = 1000, 10_000, 3000, 30
PRETREATMENTS = ("snv", "msc", "vn", "detrend", "sg0", "sg1", "sg2", "sg1+snv", "sg2+snv")


class Views(QWidget):
    clicked = Signal(int)  # a fruit

    def __init__(self) -> None:
        super().__init__()
        self.review: Review | None = None
        self.map: Map | None = None
        self.columns: list[Column] = []
        self._rows = self._selected = self._drawn = np.empty(0, dtype=np.intp)
        self._spectra: Dataset | None = None
        self._times: tuple[Floats, str] | None = None
        self._plotted: dict[ExportablePlot, tuple[list[Indices], Floats, Floats]] = {}
        self.quantity, self.colour, self.value, self.against = (choice() for _ in range(4))
        self.pretreatment = choice([(tr("no pretreatment"), ""), *((n, n) for n in PRETREATMENTS)])
        self.everything = QCheckBox(tr("Up to 10,000 spectra"))
        self.overlay, self.scores, self.trend, self.points, self.pair = (
            ExportablePlot() for _ in range(5)
        )
        self.log = TableView(tr("Nothing has been changed."))
        self.tabs = QTabWidget()
        self._lay_out()
        for box in (self.quantity, self.pretreatment, self.colour):
            box.activated.connect(self.redraw)
        for box in (self.value, self.against):
            box.activated.connect(self._draw_tab)
        self.everything.clicked.connect(self.redraw)
        self.tabs.currentChanged.connect(self._draw_tab)
        self.overlay.canvas.scene().sigMouseClicked.connect(self._curve_clicked)
        for view in (self.scores, self.trend, self.pair):
            view.point_clicked.connect(partial(self._point_clicked, view))

    def _lay_out(self) -> None:
        pages = (self.scores, self.trend, self.pair, self.points, self.log)
        titles = (tr("Scores"), tr("Trend"), tr("Compare"), tr("Points"), tr("Log"))
        for page, title in zip(pages, titles, strict=True):
            self.tabs.addTab(page, title)
        corner = QWidget()
        corner.setLayout(picks := row(self.value, self.against))
        picks.setContentsMargins(0, 0, 0, 0)
        self.tabs.setCornerWidget(corner)
        controls = row(
            self.quantity,
            self.pretreatment,
            label(tr("Colour")),
            self.colour,
            self.everything,
            STRETCH,
        )
        layout = column(controls, (self.overlay, 1), (self.tabs, 1))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_review(self, review: Review, columns: list[Column], rows: Indices) -> None:
        if review is not self.review:
            self.map = self._times = None
            self._selected = rows[:0]
            fill(
                self.quantity,
                ((quantity_text(q), q) for q in review.quantities),
                self.quantity.currentData(),
            )
        self.review, self.columns, self._rows = review, columns, rows
        numeric = [c.heading for c in columns if c.cells.dtype != object]
        worded = [c.heading for c in columns[1:] if c.cells.dtype == object and c.kind != "time"]
        for box, names in (
            (self.colour, numeric + worded),
            (self.value, numeric),
            (self.against, numeric),
        ):
            fill(box, ((name, name) for name in names), box.currentData())
        self.redraw()

    def compare_newest(self) -> None:
        """Set the newest prediction against the one before, or else against the reference."""
        last = [
            c.heading
            for c in self.columns
            if c.cells.dtype != object and c.heading != tr("Oddness")
        ]
        for box, name in zip((self.value, self.against), reversed(last), strict=False):
            box.setCurrentIndex(box.findData(name))
        self.tabs.setCurrentWidget(self.pair)
        self._draw_tab()

    def _column(self, box: QComboBox) -> Column | None:
        return next((one for one in self.columns if one.heading == box.currentData()), None)

    def _groups(self, rows: Indices) -> plots.Groups:
        chosen = self._column(self.colour)
        return (
            plots.colour_groups(chosen.cells[rows]) if chosen else [("", "", np.arange(len(rows)))]
        )

    def _treated(self, rows: Indices) -> Dataset:
        assert self.review
        spectra = self.review.spectra(rows, self.quantity.currentData())
        return self._treat(spectra) if self.pretreatment.currentData() else spectra

    def redraw(self) -> None:
        if not self.review:
            return
        limit = MOST_CURVES if self.everything.isChecked() else SOME_CURVES
        self._drawn = self._rows[shown_rows(len(self._rows), limit)]
        y_label = quantity_text(self.quantity.currentData())
        if recipe := self.pretreatment.currentData():
            self._treat = self.review.pretreatment(recipe, self.quantity.currentData())
            y_label = f"{y_label}, {recipe}"
        self._spectra = self._treated(self._drawn)
        self.overlay.show_plot(
            plots.overlay_plot(self._spectra, y_label, self._groups(self._drawn), len(self._rows))
        )
        finite = self._spectra.values[np.isfinite(self._spectra.values)][::7]
        if finite.size:  # a detector's wild ends must not flatten the rest
            low, high = np.percentile(finite, [1, 99])
            self.overlay.item.setYRange(low, high, padding=0.15)
        self._draw_tab()

    def _draw_tab(self) -> None:
        view, review = self.tabs.currentWidget(), self.review
        self.value.setVisible(view in (self.trend, self.pair))
        self.against.setVisible(view is self.pair)
        value = self._column(self.value)
        against = self._column(self.against)
        rows = self._rows[shown_rows(len(self._rows), MAX_POINTS)]
        if view is self.scores and self.map:
            distance = np.nan_to_num(self.map.distance[self._rows])
            rows = np.union1d(rows, self._rows[np.argsort(-distance)[:200]])  # the oddest always
            groups = self._groups(rows)
            self._scatter(
                self.scores,
                plots.score_plot(self.map, rows, groups),
                rows,
                groups,
                *self.map.scores.T[[0, -1]],
            )
        elif (
            review
            and value
            and view in (self.trend, self.pair)
            and isinstance(view, ExportablePlot)
        ):
            self._times = self._times or plots.timeline(review.session[Fruit]["time"])
            x = (against.cells, against.heading) if view is self.pair and against else self._times
            title = (
                plots.difference_text(value.cells[self._rows], x[0][self._rows])
                if view is self.pair
                else tr("Trend")
            )
            groups = self._groups(rows)
            self._scatter(
                view,
                plots.scatter_plot(title, x, (value.cells, value.heading), rows, groups),
                rows,
                groups,
                x[0],
                value.cells,
            )
        elif isinstance(view, ExportablePlot):
            view.clear()
            self._plotted.pop(view, None)
        self.mark(self._selected)

    def _scatter(
        self,
        view: ExportablePlot,
        plot: Plot,
        rows: Indices,
        groups: plots.Groups,
        x: Floats,
        y: Floats,
    ) -> None:
        if len(rows) < len(self._rows):
            shown = share_text(len(rows), len(self._rows))
            plot = replace(plot, title=f"{plot.title} ({shown})")
        view.show_plot(plot)
        self._plotted[view] = ([rows[positions] for _, _, positions in groups], x, y)

    def mark(self, selected: Indices) -> None:
        """Draw the selected fruit over each plot, whether or not they are among those shown."""
        self._selected, rows = selected, np.sort(selected[:MAX_MARKED])
        pen = pg.mkPen(self.overlay.colours.ink, width=2 if len(rows) < 4 else 1)
        view = self.tabs.currentWidget()
        spectra = self._treated(rows) if rows.size else None
        self.overlay.set_overlays(
            [curves_item(spectra.axis, spectra.values, pen)] if spectra else []
        )
        if isinstance(view, ExportablePlot) and view in self._plotted:
            _, x, y = self._plotted[view]
            rows = rows[np.isfinite(x[rows] + y[rows])]
            view.set_overlays([pg.ScatterPlotItem(x[rows], y[rows], size=15, pen=pen, brush=None)])
        elif view is self.points and self.review and rows.size:
            quantity = COUNTS if COUNTS in self.review.quantities else self.quantity.currentData()
            self.points.show_plot(plots.points_plot(self.review, int(selected[0]), quantity))

    def _point_clicked(self, view: ExportablePlot, series: int, point: int) -> None:
        self.clicked.emit(int(self._plotted[view][0][series][point]))

    def _curve_clicked(self, event: Any) -> None:
        place = self.overlay.item.vb.mapSceneToView(event.scenePos())
        if event.button() == pg.QtCore.Qt.MouseButton.LeftButton:
            self.click_curve(place.x(), place.y())

    def click_curve(self, x: float, y: float) -> None:
        if self._spectra:
            gaps = abs(self._spectra.values[:, abs(self._spectra.axis - x).argmin()] - y)
            self.clicked.emit(int(self._drawn[np.nan_to_num(gaps, nan=np.inf).argmin()]))
