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
from nirapp.gui.review.cells import heading, lot_table
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, choice, column, fill, label, row
from nirapp.messages import tr
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity
from nirapp.records.rows import Result
from nirapp.reports import review as plots
from nirapp.reports.figures import shown_rows
from nirapp.reports.plot_view import curves_item, rings
from nirapp.reports.wording import quantity_text, share_text
from nirapp.tasks.review.browse import Map, Review
from nirapp.tasks.review.table import Column, Content, lot_summary

SOME_CURVES, MOST_CURVES = 1000, 10_000
MAX_POINTS = 3000
ODDEST_SHOWN = 200  # besides those
MAX_MARKED = 30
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
        self.whites, self.lots = ExportablePlot(), TableView()
        self.log = TableView(tr("Nothing has been changed."), wrap=True)
        self.tabs = QTabWidget()
        self._lay_out()
        for box in (self.quantity, self.pretreatment, self.colour):
            box.activated.connect(self.redraw)
        for box in (self.value, self.against):
            box.activated.connect(self._draw_tab)
        self._chosen: set[QComboBox] = set()  # by the user
        for box in (self.colour, self.value, self.against):
            box.activated.connect(lambda _, box=box: self._chosen.add(box))
        self.everything.clicked.connect(self.redraw)
        self.tabs.currentChanged.connect(self._draw_tab)
        self.overlay.canvas.scene().sigMouseClicked.connect(self._curve_clicked)
        for view in (self.scores, self.trend, self.pair):
            view.point_clicked.connect(partial(self._point_clicked, view))

    def _lay_out(self) -> None:
        for page, title in (
            (self.scores, tr("Scores")),
            (self.lots, tr("Lots")),
            (self.trend, tr("Trend")),
            (self.pair, tr("Compare")),
            (self.points, tr("Points")),
            (self.whites, tr("Tile")),
            (self.log, tr("Log")),
        ):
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
        numeric = [c for c in columns if c.is_numeric]
        worded = [
            c
            for c in columns[1:]
            if not c.is_numeric and c.content not in (Content.TIME, Content.REASON)
        ]
        # By default the newest prediction is set against what came before it.
        values = self._values[::-1]
        for box, offered, usual in (
            (self.colour, numeric + worded, ["Lot"] if review.session[Result] else []),
            (self.value, numeric, values),
            (self.against, numeric, values[1:]),
        ):
            chosen = box.currentData() if box in self._chosen else next(iter(usual), None)
            fill(box, ((heading(column), column.key) for column in offered), chosen)
        self.tabs.setTabEnabled(self.tabs.indexOf(self.whites), review.whites is not None)
        self.redraw()

    @property
    def _values(self) -> list[str]:
        """The columns that it makes sense to subtract from each other."""
        return [
            one.key
            for one in self.columns
            if one.content in (Content.REFERENCE, Content.PREDICTION)
        ]

    def compare_newest(self) -> None:
        """Set the newest prediction against the one before or the reference, or show it alone."""
        for box, key in zip((self.value, self.against), reversed(self._values), strict=False):
            box.setCurrentIndex(box.findData(key))
        self.tabs.setCurrentWidget(self.pair if len(self._values) > 1 else self.trend)
        self._draw_tab()

    @property
    def _quantity(self) -> Quantity:
        return Quantity(self.quantity.currentData())

    def _column(self, box: QComboBox) -> Column | None:
        return next((one for one in self.columns if one.key == box.currentData()), None)

    def _groups(self, rows: Indices) -> plots.Groups:
        chosen = self._column(self.colour)
        return (
            plots.colour_groups(chosen.cells, rows) if chosen else [("", "", np.arange(len(rows)))]
        )

    def _treated(self, rows: Indices) -> Dataset:
        assert self.review
        spectra = self.review.spectra(rows, self._quantity)
        return self._treat(spectra) if self.pretreatment.currentData() else spectra

    def redraw(self) -> None:
        if not self.review:
            return
        limit = MOST_CURVES if self.everything.isChecked() else SOME_CURVES
        self._drawn = self._rows[shown_rows(len(self._rows), limit)]
        y_label = quantity_text(self.quantity.currentData())
        if recipe := self.pretreatment.currentData():
            self._treat = self.review.pretreatment(recipe, self._quantity)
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
        value, against = self._column(self.value), self._column(self.against)
        rows = self._rows[shown_rows(len(self._rows), MAX_POINTS)]
        if view is self.scores and self.map:
            self._draw_scores(self.map, rows)
        elif view is self.scores and review:
            self.scores.show_plot(
                Plot(tr("Scores appear once six usable spectra are read"), "", "", ())
            )
            self._plotted.pop(self.scores, None)
        elif view is self.trend and review and value:
            self._times = self._times or plots.timeline(review.facts.info.time)
            self._draw_pair(self.trend, tr("Trend"), self._times, value, rows)
        elif view is self.pair and value and against:
            is_like = value is not against and {value.key, against.key} <= set(self._values)
            both = value.cells[self._rows], against.cells[self._rows]
            title = plots.difference_text(*both) if is_like else tr("Compare")
            self._draw_pair(
                self.pair, title, (against.cells, heading(against)), value, rows, is_like
            )
        elif view is self.whites and review and review.whites:
            self.whites.show_plot(plots.whites_plot(review.whites))
        elif view is self.lots and review:
            self.lots.show_list(*lot_table(lot_summary(review, self.columns)))
        elif isinstance(view, ExportablePlot):
            view.clear()
            self._plotted.pop(view, None)
        self.mark(self._selected)

    def _draw_scores(self, found: Map, rows: Indices) -> None:
        distance = np.nan_to_num(found.distance[self._rows])
        rows = np.union1d(rows, self._rows[np.argsort(-distance)[:ODDEST_SHOWN]])
        groups = self._groups(rows)
        plot = plots.score_plot(found, rows, groups)
        self._scatter(self.scores, plot, rows, groups, *found.scores.T[[0, -1]])

    def _draw_pair(
        self,
        view: ExportablePlot,
        title: str,
        x: tuple[Floats, str],
        y: Column,
        rows: Indices,
        has_diagonal: bool = False,
    ) -> None:
        groups = self._groups(rows)
        plot = plots.scatter_plot(title, x, (y.cells, heading(y)), rows, groups)
        plot = plots.with_diagonal(plot) if has_diagonal else plot
        self._scatter(view, plot, rows, groups, x[0], y.cells)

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
            view.set_overlays([rings(x[rows], y[rows], view.colours)])
        elif view is self.whites and self.review and (whites := self.review.whites):
            used = np.setdiff1d(whites.of_fruit[rows], [-1])
            curves = [curves_item(whites.axis, whites.changes[used], pen)] if used.size else []
            self.whites.set_overlays(curves)
        elif view is self.points and not rows.size:
            self.points.show_plot(Plot(tr("Select a fruit to see its points"), "", "", ()))
        elif view is self.points and self.review:
            quantity = (
                Quantity.COUNTS if Quantity.COUNTS in self.review.quantities else self._quantity
            )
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
