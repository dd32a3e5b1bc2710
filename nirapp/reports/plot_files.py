"""A plot as an image or a table."""

from datetime import datetime

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QTextDocument

from chemometrics.plots import TIME, Plot
from nirapp.formats.writing import Output
from nirapp.records.cells import number_text
from nirapp.reports import colours
from nirapp.reports.plot_view import PlotView

SCREEN_DPI, INCHES_A_METRE = 96, 39.3701
MARGIN = QPointF(10, 6)


def laid_out(plot: Plot, size: QSize, pixels_a_line: float = 1.0) -> PlotView:
    """Return a hidden view of it for `paint_view`."""
    view = PlotView(fixed_colours=colours.LIGHT, pixels_a_line=pixels_a_line)
    view.setFixedSize(size)
    view.show_plot(plot)
    view.item.hideButtons()
    data = view.item.vb.childGroup
    data.setOpacity(0)  # it still counts for the ranges, but is not painted
    for _ in range(3):  # ranges, tick widths and then the layout settle only by painting
        view.grab()
    data.setOpacity(1)
    return view


def paint_view(view: PlotView, painter: QPainter) -> None:
    """Draw it at the painter's origin, with lines and letters only."""
    header = QTextDocument(documentMargin=0, defaultFont=view.header.font())
    header.setHtml(f'<span style="color: {view.colours.ink}">{view.header.text()}</span>')
    header.setTextWidth(view.width() - 2 * MARGIN.x())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(view.rect(), view.colours.paper)
    if view.canvas.isVisibleTo(view):
        view.canvas.render(painter, QRectF(view.canvas.geometry()), view.canvas.viewport().rect())
    painter.translate(MARGIN)
    header.drawContents(painter)
    painter.restore()


def paint_plot(plot: Plot, size: QSize, painter: QPainter) -> None:
    view = laid_out(plot, size, painter.device().devicePixelRatioF())
    paint_view(view, painter)
    view.deleteLater()


def plot_image(plot: Plot, size: QSize, dpi: int = 2 * SCREEN_DPI) -> QImage:
    image = QImage(size * (dpi / SCREEN_DPI), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(dpi / SCREEN_DPI)
    with QPainter(image) as painter:
        paint_plot(plot, size, painter)
    image.setDotsPerMeterX(round(dpi * INCHES_A_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_bytes(image: QImage) -> bytes:
    """Unlike drawing, this may be done on any thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_bytes(plot: Plot, size: QSize) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(SCREEN_DPI)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    with QPainter(generator) as painter:
        paint_plot(plot, size, painter)
    return bytes(buffer.data().data())


def _time_text(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")


def plot_table(plot: Plot) -> Output:
    """Return every plotted value, one a row."""
    columns: list[list[str]] = [[], [], [], []]
    for series in plot.series:
        for number, curve in enumerate(np.atleast_2d(series.y), start=1):
            columns[0] += [f"{plot.title}: {series.label}".removesuffix(": ")] * len(curve)
            columns[1] += [str(number)] * len(curve)
            columns[2] += map(_time_text if plot.x_label == TIME else number_text, series.x)
            columns[3] += map(number_text, curve)
    headings = ("series", "curve", f"x: {plot.x_label}", f"y: {plot.y_label}")
    return Output(dict(zip(headings, columns, strict=True)))
