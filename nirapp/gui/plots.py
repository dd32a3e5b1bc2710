"""Plots that the user can save."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from nirapp.formats.writing import csv_file
from nirapp.gui.dialogs import ask_save, file_name, tell
from nirapp.messages import Problem, tr
from nirapp.reports.plot_files import plot_image, plot_table, png_bytes, svg_bytes
from nirapp.reports.plot_view import PlotView
from nirapp.tasks.outputs import write_output

EXPORT_SIZE = QSize(900, 560)


def save_plot(view: PlotView, path: Path) -> None:
    assert view.plot
    plot = replace(view.plot, title=view.title)
    if path.suffix.lower() == ".csv":
        write_output(path, csv_file(plot_table(plot)))
    elif path.suffix.lower() == ".svg":
        write_output(path, svg_bytes(plot, EXPORT_SIZE))
    else:
        write_output(path, png_bytes(plot_image(plot, EXPORT_SIZE)))


def mark_simulated(page: QWidget, simulated: bool) -> None:
    for view in page.findChildren(PlotView):
        view.simulated = simulated


class ExportablePlot(PlotView):
    """A plot with a context menu that saves it as PNG, SVG or CSV."""

    def __init__(self, empty: str = "") -> None:
        super().__init__(empty)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the menu key reaches it
        for suffix in (".png", ".svg", ".csv"):
            action = QAction(tr("Export as {kind}…").format(kind=suffix[1:].upper()), self)
            action.triggered.connect(lambda _=False, suffix=suffix: self._export(suffix))
            self.addAction(action)
        whole = QAction(tr("Show all"), self)
        whole.triggered.connect(lambda: self.item.enableAutoRange())
        self.addAction(whole)

    @property
    def tip(self) -> str:
        handling = tr("Right-click to export this plot. Scroll to zoom, drag to pan.")
        if self.selects:
            handling = tr("Right-click to export this plot. Scroll to zoom, drag to select.")
        return f"{super().tip}\n{handling}".strip()

    def _export(self, suffix: str) -> None:
        suggestion = Path(file_name(self.plot.title) + suffix) if self.plot else None
        if suggestion and (path := ask_save(self, tr("Export the plot"), suggestion)):
            try:
                save_plot(self, path)
            except Problem as problem:
                tell(self, problem)
