"""The review's plots, each linked both ways to the table."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QTabWidget, QWidget

from chemometrics.arrays import Floats, Indices
from chemometrics.plots import Plot
from nirapp.gui.jobs import JobBar
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.review.cells import heading, lot_table
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, choice, column, fill, label, row, spin
from nirapp.messages import Templated, tr
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity
from nirapp.records.rows import Result
from nirapp.reports import review as plots
from nirapp.reports.figures import shown_rows
from nirapp.reports.plot_view import curves_item, rings
from nirapp.reports.wording import quantity_text, share_text
from nirapp.tasks.review.browse import Review
from nirapp.tasks.review.components import MAX_COMPONENTS, Components, components_of
from nirapp.tasks.review.table import Column, Content, lot_summary

SOME_CURVES, MOST_CURVES = 1000, 10_000
MAX_POINTS = 3000
ODDEST_SHOWN = 200  # besides those
MAX_MARKED_CURVES = 30
PRETREATMENTS = ("snv", "msc", "emsc", "vn", "detrend", "sg0", "sg1", "sg2", "sg1+snv", "sg2+snv")


class Pca(Enum):
    SCORES = auto()
    LOADINGS = auto()
    VARIANCE = auto()
    INFLUENCE = auto()


class Views(QWidget):
    picked = Signal(object)  # rows of fruit

    def __init__(self, on_problem: Callable[[Templated], None]) -> None:
        super().__init__()
        self.review: Review | None = None
        self.components: Components | None = None
        self._analysed: object = None  # what they are of, or are being computed for
        self.analysing = JobBar(on_problem)
        self.columns: list[Column] = []
        self._rows = self._selected = self._drawn = np.empty(0, dtype=np.intp)
        self._spectra: Dataset | None = None
        self._times: tuple[Floats, str] | None = None
        self._plotted: dict[ExportablePlot, tuple[list[Indices], Floats, Floats]] = {}
        self.quantity, self.colour, self.value, self.against = (choice() for _ in range(4))
        self.pretreatment = choice([(tr("no pretreatment"), ""), *((n, n) for n in PRETREATMENTS)])
        self.everything = QCheckBox(tr("Up to 10,000 spectra"))
        self.overlay = ExportablePlot(tr("The spectra will appear here."))
        self.scores = ExportablePlot(tr("Principal components need six usable spectra."))
        self.trend, self.pair = (
            ExportablePlot(tr("This needs a column of numbers.")) for _ in "ab"
        )
        self.points = ExportablePlot(tr("Select a row to see its points."))
        kinds = (tr("Scores"), tr("Loadings"), tr("Explained variance"), tr("T² against Q"))
        self.kind = choice(zip(kinds, Pca, strict=True))
        self.across, self.upward = spin(1, MAX_COMPONENTS, 1), spin(1, MAX_COMPONENTS, 2)
        self.kind.activated.connect(self._draw_tab)
        for number in (self.across, self.upward):
            number.valueChanged.connect(self._draw_tab)
        self.whites = ExportablePlot(tr("The readings of the white tile will appear here."))
        self.lots = TableView()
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
            view.area_selected.connect(partial(self._area_selected, view))
            view.selects = True

    def _lay_out(self) -> None:
        for page, title in (
            (self.scores, "PCA"),
            (self.lots, tr("Lots")),
            (self.trend, tr("Trend")),
            (self.pair, tr("Compare")),
            (self.points, tr("Points")),
            (self.whites, tr("Tile")),
            (self.log, tr("Log")),
        ):
            self.tabs.addTab(page, title)
        corner = QWidget()
        corner.setLayout(
            picks := row(self.kind, self.across, self.upward, self.value, self.against)
        )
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
        layout = column(controls, (self.overlay, 4), (self.tabs, 5), self.analysing)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_review(self, review: Review, columns: list[Column], rows: Indices) -> None:
        if review is not self.review:
            self._times = self._analysed = None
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
        kinds = (Content.REFERENCE, Content.PREDICTION)
        values = [one for kind in kinds for one in self.columns if one.content == kind]
        predicted = values[-1].of if values and values[-1].content == Content.PREDICTION else None
        return [one.key for one in values if predicted in (None, one.of)]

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
        self.kind.setVisible(view is self.scores)
        for number in (self.across, self.upward):
            number.setVisible(
                view is self.scores and self.kind.currentData() in (Pca.SCORES, Pca.LOADINGS)
            )
        if view is self.scores and review and (found := self._components_of(review)):
            self._draw_components(found, rows)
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

    def _components_of(self, review: Review) -> Components | None:
        """Returns None while they are computed; the tab is then drawn again."""
        wanted = (self._quantity, self.pretreatment.currentData())
        if self._analysed != wanted:
            self._analysed, self.components = wanted, None
            work = partial(components_of, review, *wanted)
            self.analysing.start(tr("Working…"), work, self._analysed_as, cancellable=False)
        return self.components

    def _analysed_as(self, found: Components | None) -> None:
        self.components = found
        for number in (self.across, self.upward):
            number.setMaximum(len(found.variances) if found else MAX_COMPONENTS)
        self._draw_tab()

    def _draw_components(self, found: Components, rows: Indices) -> None:
        kind, pair = self.kind.currentData(), (self.across.value() - 1, self.upward.value() - 1)
        distances = np.maximum(found.t2 / found.limits[0], found.q / (found.limits[1] or np.inf))
        oddest = np.argsort(-np.nan_to_num(distances[self._rows]))[:ODDEST_SHOWN]
        rows = np.union1d(rows, self._rows[oddest])
        groups = self._groups(rows)
        if kind == Pca.SCORES:
            plot = plots.score_plot(found, pair, rows, groups)
            self._scatter(self.scores, plot, rows, groups, *found.scores.T[list(pair)])
        elif kind == Pca.INFLUENCE:
            plot = plots.influence_plot(found, rows, groups)
            self._scatter(self.scores, plot, rows, groups, found.t2, found.q)
        else:
            self._plotted.pop(self.scores, None)
            is_loadings = kind == Pca.LOADINGS
            self.scores.show_plot(
                plots.loading_plot(found, pair) if is_loadings else plots.variance_plot(found)
            )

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
        self._selected, rows = selected, np.sort(selected[:MAX_MARKED_CURVES])
        pen = pg.mkPen(self.overlay.colours.ink, width=2 if len(rows) < 4 else 1)
        view = self.tabs.currentWidget()
        spectra = self._treated(rows) if rows.size else None
        self.overlay.set_overlays(
            [curves_item(spectra.axis, spectra.values, pen)] if spectra else []
        )
        if view is self.scores and view not in self._plotted:
            self.scores.set_overlays([])
        elif isinstance(view, ExportablePlot) and view in self._plotted:
            _, x, y = self._plotted[view]
            rows = selected[np.isfinite(x[selected] + y[selected])][:MAX_POINTS]
            view.set_overlays([rings(x[rows], y[rows], view.colours)])
        elif view is self.whites and self.review and (whites := self.review.whites):
            used = np.setdiff1d(whites.of_fruit[rows], [-1])
            curves = [curves_item(whites.axis, whites.changes[used], pen)] if used.size else []
            self.whites.set_overlays(curves)
        elif view is self.points and not rows.size:
            self.points.clear()
        elif view is self.points and self.review:
            quantity = (
                Quantity.COUNTS if Quantity.COUNTS in self.review.quantities else self._quantity
            )
            self.points.show_plot(plots.points_plot(self.review, int(selected[0]), quantity))

    def _point_clicked(self, view: ExportablePlot, series: int, point: int) -> None:
        if view in self._plotted:
            self.picked.emit(self._plotted[view][0][series][point : point + 1])

    def _area_selected(self, view: ExportablePlot, area: QRectF) -> None:
        """It takes in the fruit that pass the filter, even if there were too many to draw."""
        if view in self._plotted:
            x, y = (values[self._rows] for values in self._plotted[view][1:])
            is_across = (x >= area.left()) & (x <= area.right())
            self.picked.emit(self._rows[is_across & (y >= area.top()) & (y <= area.bottom())])

    def _curve_clicked(self, event: Any) -> None:
        place = self.overlay.item.vb.mapSceneToView(event.scenePos())
        if event.button() == pg.QtCore.Qt.MouseButton.LeftButton:
            self.click_curve(place.x(), place.y())

    def click_curve(self, x: float, y: float) -> None:
        if self._spectra:
            gaps = abs(self._spectra.values[:, abs(self._spectra.axis - x).argmin()] - y)
            self.picked.emit(self._drawn[[np.nan_to_num(gaps, nan=np.inf).argmin()]])
