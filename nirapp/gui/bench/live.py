"""The live spectrum."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from chemometrics.plots import WAVELENGTH, Plot, Series
from instrument.spectrometer import DeviceInfo
from nirapp.gui.bench.worker import Frame
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import STRETCH, Card, choice, label, row
from nirapp.messages import tr
from nirapp.records.quantities import Quantity, convert

MIN_HEIGHT = 90  # so that a small screen has room for an alarm above it, in any font
RANGES = {Quantity.REFLECTANCE: (0, 1.15), Quantity.ABSORBANCE: (-0.1, 1.6)}


class LivePlot(Card):
    def __init__(self) -> None:
        super().__init__()
        names = (
            (tr("Counts"), Quantity.COUNTS),
            (tr("Reflectance"), Quantity.REFLECTANCE),
            (tr("Absorbance"), Quantity.ABSORBANCE),
        )
        self._names: dict[str, str] = {quantity: name for name, quantity in names}
        self.quantity = choice(
            names, tip=tr("Reflectance and absorbance need a dark and a reference.")
        )
        self.cursor_text = label(tone="faint")
        self.temperature = label(tone="faint")
        self.estimate = label(tone="faint")
        self.view = ExportablePlot(tr("The signal appears here once a spectrometer is connected."))
        self.view.header.hide()
        self.view.setMinimumHeight(MIN_HEIGHT)
        self.view.redraw = self._restyle  # type: ignore[method-assign]
        self._curve = pg.PlotCurveItem(connect="finite")
        self._saturation = pg.InfiniteLine(angle=0)
        self._caption = pg.InfLineLabel(self._saturation, tr("Saturation"), position=0.93)
        for item in (self._curve, self._saturation):
            self.view.item.addItem(item)
        self.view.canvas.scene().sigMouseMoved.connect(self._point_at)
        self._info: DeviceInfo | None = None
        self._shown, self._cursor_nm, self.frames = "", np.nan, 0
        top = row(
            label(tr("Live"), bold=True), self.quantity, self.cursor_text, STRETCH, self.temperature
        )
        self.add(top, (self.view, 1), self.estimate)
        self._restyle()
        self.view.item.setRange(xRange=(870, 2500), yRange=(0, 68000))

    def _restyle(self) -> None:
        colours, width = self.view.colours, self.view.line_width
        self._curve.setPen(pg.mkPen(colours.series[0], width=width))
        self._saturation.setPen(pg.mkPen(colours.bad, width=width, style=Qt.PenStyle.DashLine))
        self._caption.setColor(colours.bad)
        self._saturation.setVisible(self._shown == Quantity.COUNTS)
        self.view.label_axes(WAVELENGTH, self._names[self._shown or Quantity.COUNTS])

    def use_device(self, info: DeviceInfo | None) -> None:
        if info is not self._info:
            self._info, self._shown = info, ""
            self.view.show_canvas(False)  # a frozen spectrum must not pass for a live one
            for text in (self.temperature, self.estimate, self.cursor_text):
                text.clear()

    def show_frame(self, frame: Frame, estimate: str) -> None:
        info = self._info
        if info is None or frame.counts.shape != info.wavelengths.shape:
            return
        quantity, values = Quantity.COUNTS, frame.counts
        if frame.reflectance is not None and self.quantity.currentData() != Quantity.COUNTS:
            quantity = Quantity(self.quantity.currentData())
            values = convert(frame.reflectance, Quantity.REFLECTANCE, quantity)
        if quantity != self._shown:
            self._shown = quantity
            self._saturation.setValue(info.saturation_counts)
            self._restyle()
            # A fixed range keeps the noisy ends from shaking the plot.
            span = RANGES.get(quantity, (0, 1.04 * info.max_counts))
            self.view.item.setRange(xRange=info.wavelengths[[0, -1]], yRange=span, padding=0.01)
        self._curve.setData(info.wavelengths, values, connect="finite")
        series = Series("line", info.wavelengths, values)
        title = tr("Simulated live spectrum") if info.simulated else tr("Live spectrum")
        self.view.plot = Plot(title, WAVELENGTH, self._names[quantity], (series,))
        self.view.show_canvas(True)
        self.frames += 1
        self.estimate.setText(estimate)
        if frame.temperature is not None:
            self.temperature.setText(
                tr("Detector {degrees:.1f} °C").format(degrees=frame.temperature)
            )
        if not np.isnan(self._cursor_nm):
            pixel = abs(info.wavelengths - self._cursor_nm).argmin()
            decimals = 0 if quantity == Quantity.COUNTS else 4
            self.cursor_text.setText(
                f"{info.wavelengths[pixel]:.1f} nm: {values[pixel]:.{decimals}f}"
            )

    def _point_at(self, position: QPointF) -> None:
        self._cursor_nm = self.view.item.vb.mapSceneToView(position).x()
