"""A plot as an image or a table."""

from datetime import datetime

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from chemometrics.plots import TIME, Plot
from nirapp.formats.writing import Output
from nirapp.records.cells import number_text
from nirapp.reports import colours
from nirapp.reports.plot_view import PlotView


def _laid_out(plot: Plot, size: QSize) -> PlotView:
    view = PlotView(colours.LIGHT)
    view.setFixedSize(size)
    view.show_plot(plot)
    view.item.hideButtons()
    for _ in range(3):  # ranges, tick widths and then the layout settle only by painting
        view.grab()
    return view


def _paint(view: PlotView, painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(view.rect(), view.colours.paper)
    view.header.render(painter, QPoint())
    view.canvas.render(painter, QRectF(view.canvas.geometry()), view.canvas.viewport().rect())
    painter.end()
    view.deleteLater()


def plot_image(plot: Plot, size: QSize, scale: int = 2) -> QImage:
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    _paint(_laid_out(plot, size), QPainter(image))
    return image


def png_bytes(plot: Plot, size: QSize) -> bytes:
    buffer = QBuffer()
    plot_image(plot, size).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_bytes(plot: Plot, size: QSize) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    view = _laid_out(plot, size)
    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(view.logicalDpiX())
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    _paint(view, QPainter(generator))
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
