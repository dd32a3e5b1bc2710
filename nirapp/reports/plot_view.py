"""Drawing a `Plot`."""

import html
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from chemometrics.arrays import Floats
from chemometrics.plots import TIME, Plot, Series
from nirapp.messages import clipped, tr
from nirapp.reports import colours
from nirapp.reports.axis import BottomAxis
from nirapp.reports.glossary import explain
from nirapp.reports.wording import marked

SYMBOLS = (("o", "●"), ("t1", "▲"), ("s", "■"), ("d", "◆"), ("t", "▼"), ("x", "✕"))
MAX_FINE_CURVES = 12  # wide or antialiased pens take seconds for hundreds of curves
MAX_FINE_POINTS = 3000


def curves_item(
    x: Floats, curves: Floats, pen: object, antialias: bool = False
) -> pg.PlotCurveItem:
    """Return many curves as one path, which draws far faster than one item each."""
    connect = np.isfinite(curves)
    connect[:, :-1] &= connect[:, 1:]
    connect[:, -1] = False
    finite = curves[np.isfinite(curves)]
    y = np.where(np.isfinite(curves), curves, finite[0] if finite.size else 0.0)
    return pg.PlotCurveItem(
        np.tile(x, len(curves)), y.ravel(), connect=connect.ravel(), pen=pen, antialias=antialias
    )


def rings(x: Floats, y: Floats, theme: colours.Colours) -> pg.ScatterPlotItem:
    """Return the mark of selected points."""
    return pg.ScatterPlotItem(x, y, size=15, pen=pg.mkPen(theme.ink, width=2), brush=None)


def _axis_kind(plot: Plot) -> str:
    if plot.x_label == TIME:
        return "time"
    if tr(plot.x_label) == tr("Generation"):
        return "whole"
    places = np.concatenate([[], *(one.x for one in plot.series if one.style == "points")])
    return "whole" if np.array_equal(np.unique(places)[:1], [1]) and not (places % 1).any() else ""


class SelectingBox(pg.ViewBox):
    """If it `selects`, dragging with the left button draws a box in place of moving the plot."""

    def __init__(self, on_area: Callable[[QRectF], None], selects: bool) -> None:
        super().__init__(enableMenu=False)
        self.selects, self._on_area = selects, on_area

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not (self.selects and axis is None and event.button() == Qt.MouseButton.LeftButton):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            area = QRectF(event.buttonDownPos(), event.pos()).normalized()
            self._on_area(self.childGroup.mapRectFromParent(area).normalized())


def _new_canvas(box: SelectingBox) -> pg.PlotWidget:
    canvas = pg.PlotWidget(viewBox=box, enableMenu=False, axisItems={"bottom": BottomAxis()})
    canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the view's own menu shows
    canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    item = canvas.getPlotItem()
    item.layout.setContentsMargins(4, 8, 16, 4)
    for side in ("left", "bottom"):
        item.getAxis(side).enableAutoSIPrefix(False)
        item.getAxis(side).setStyle(maxTickLevel=1, textFillLimits=[(0, 0.5)])
    return canvas


class PlotView(QWidget):
    """A title and legend above a plot. While there is nothing to draw, it shows `empty`.

    With `fixed_colours` it ignores the screen's theme.
    """

    point_clicked = Signal(int, int)  # which series, and which of its points
    area_selected = Signal(QRectF)

    def __init__(
        self,
        empty: str = "",
        fixed_colours: colours.Colours | None = None,
        pixels_a_line: float = 1.0,
    ) -> None:
        self._is_built = False
        super().__init__()
        self._fixed, self.empty = fixed_colours, empty
        self.plot: Plot | None = None
        self.simulated = False
        self.pixels_a_line = (
            pixels_a_line  # pens count the device's pixels, of which a print has many
        )
        self.overlays: list[pg.GraphicsObject] = []  # the owner's items, kept over each plot
        self.header = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.header.setContentsMargins(10, 6, 10, 0)
        self.selects = False  # whether dragging selects; to be set before anything is drawn
        self._canvas: pg.PlotWidget | None = None
        self.placeholder = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.placeholder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.header)
        self._layout.addWidget(self.placeholder, 1)
        self.setMinimumSize(200, 140)
        self._paint_theme()
        self.show_canvas(False)
        self._is_built = True

    @property
    def canvas(self) -> pg.PlotWidget:
        """Made on first use: a page with a dozen would freeze the window as it opens."""
        if self._canvas is None:
            self._canvas = _new_canvas(SelectingBox(self.area_selected.emit, self.selects))
            self._canvas.hide()
            self._layout.addWidget(self._canvas, 1)
            self._paint_theme()
        return self._canvas

    @property
    def item(self) -> pg.PlotItem:
        return self.canvas.getPlotItem()

    @property
    def colours(self) -> colours.Colours:
        return self._fixed or colours.current()

    @property
    def line_width(self) -> float:
        """Pens count the device's pixels, so on a dense screen a line needs more of them."""
        return self.pixels_a_line if self._fixed else self.devicePixelRatioF()

    def _paint_theme(self) -> None:
        for text, colour in (
            (self.header, self.colours.ink),
            (self.placeholder, self.colours.faint),
        ):
            text.setStyleSheet(f"QLabel {{ background: {self.colours.paper}; color: {colour}; }}")
        if self._canvas is None:
            return
        self.canvas.setBackground(self.colours.paper)
        for side in ("left", "bottom"):
            self.item.getAxis(side).setPen(self.colours.faint, width=self.line_width)
            self.item.getAxis(side).setTextPen(self.colours.faint)

    def show_canvas(self, is_filled: bool) -> None:
        self.placeholder.setText(self.empty)
        self.placeholder.setVisible(not is_filled)
        if is_filled or self._canvas is not None:
            self.canvas.setVisible(is_filled)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._is_built:
            self._paint_theme()
            self.redraw()
        super().changeEvent(event)

    @property
    def title(self) -> str:
        return marked(tr(self.plot.title) if self.plot else "", self.simulated)

    @property
    def tip(self) -> str:
        """The meaning of the terms in the title, axes and legend."""
        plot = self.plot or Plot("", "", "", ())
        texts = (plot.title, plot.x_label, plot.y_label, *(one.label for one in plot.series))
        return explain(" ".join(map(tr, texts)))

    def redraw(self) -> None:
        if self.plot:
            self.show_plot(self.plot)

    def clear(self, empty: str | None = None) -> None:
        self.plot, self.empty = None, self.empty if empty is None else empty
        self.show_canvas(False)
        self.header.clear()
        if self._canvas is not None:
            self.item.clear()
            self.item.getAxis("bottom").kind = ""
            self.label_axes("", "")

    def set_overlays(self, items: list[pg.GraphicsObject]) -> None:
        for item in self.overlays:
            self.item.removeItem(item)
        self.overlays = items
        for item in items:
            self.item.addItem(item, ignoreBounds=True)

    def label_axes(self, x_label: str, y_label: str) -> None:
        for side, text in (("bottom", x_label), ("left", y_label)):
            self.item.setLabel(side, html.escape(tr(text)), color=self.colours.faint)

    def show_plot(self, plot: Plot) -> None:
        self.plot = plot
        self.item.clear()
        self.label_axes(plot.x_label, plot.y_label)
        self.item.getAxis("bottom").kind = _axis_kind(plot)
        palette = cycle(self.colours.series)
        symbols = cycle(SYMBOLS)
        legend = {}
        for number, series in enumerate(plot.series):
            is_quiet = series.style in ("guide", "bands")
            colour = series.colour or (self.colours.faint if is_quiet else next(palette))
            symbol, glyph = next(symbols) if series.style == "points" else ("", "")
            for item in self._items(series, colour, symbol):
                self.item.addItem(item, ignoreBounds=series.style == "bands")
                if isinstance(item, pg.ScatterPlotItem):
                    item.sigClicked.connect(partial(self._clicked, number))
            if series.label and series.x.size:
                glyph = glyph or {"line": "━", "guide": "╌", "bands": "░"}.get(series.style, "▮")
                name = html.escape(clipped(tr(series.label), 40))
                legend[name] = f'<nobr><span style="color:{colour}">{glyph}</span> {name}</nobr>'
        for overlay in self.overlays:
            self.item.addItem(overlay, ignoreBounds=True)
        title, note = f"<b>{html.escape(self.title)}</b>", html.escape(plot.note)
        lines = (title, " &nbsp; ".join(legend.values()), note)
        self.header.setText("<br>".join(filter(None, lines)))
        self.show_canvas(any(series.x.size for series in plot.series))
        self.item.enableAutoRange()

    def _clicked(self, series: int, item: object, points: list[pg.SpotItem], *_: object) -> None:
        self.point_clicked.emit(series, int(points[0].data()))

    def _items(self, series: Series, colour: str, symbol: str) -> list[pg.GraphicsObject]:
        x, y, tint = series.x, series.y, QColor(colour)
        if not x.size:
            return []
        if series.style == "bands":
            tint.setAlpha(40)
            return [
                pg.LinearRegionItem(span, brush=tint, pen=pg.mkPen(None), movable=False)
                for span in zip(x, y, strict=True)
            ]
        if series.style == "bars":
            width = 0.9 * np.diff(x).min() if len(x) > 1 else 1.0
            return [pg.BarGraphItem(x=x, height=y, width=width, brush=tint, pen=pg.mkPen(None))]
        if series.style == "points":
            shown = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
            tint.setAlpha(200)
            size = 8 if len(shown) <= MAX_FINE_POINTS else 3
            style = {"symbol": symbol, "size": size, "brush": tint, "pen": None, "antialias": True}
            style["useCache"] = not self._fixed  # cached symbols would be pictures in a PDF
            return [pg.ScatterPlotItem(x[shown], y[shown], data=shown, **style)]
        curves = np.atleast_2d(y)
        is_fine = len(curves) <= MAX_FINE_CURVES
        tint.setAlpha(255 if is_fine else 110)
        dashes = Qt.PenStyle.DashLine if series.style == "guide" else Qt.PenStyle.SolidLine
        width = self.line_width if is_fine else self.pixels_a_line
        if is_fine and series.style == "line":
            width *= 1.6
        return [curves_item(x, curves, pg.mkPen(tint, width=width, style=dashes), is_fine)]
