"""Several plots and small tables, one at a time."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from chemometrics.plots import Diagnostic, Plot
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import choice, column, fill
from nirapp.messages import tr


class Diagnostics(QWidget):
    def __init__(self, empty: str = "") -> None:
        super().__init__()
        self._items: Sequence[Diagnostic] = ()
        self.which, self.plot, self.table = choice(), ExportablePlot(empty), TableView()
        self.which.activated.connect(self._show)
        self.which.hide()
        self.table.hide()
        self.setLayout(layout := column(self.which, (self.plot, 1), (self.table, 1)))
        layout.setContentsMargins(0, 0, 0, 0)

    def show_items(self, items: Sequence[Diagnostic]) -> None:
        """The kind that was showing stays, if there is one among these."""
        titles, showing = [tr(item.title) for item in items], self.which.currentText()
        self._items = items
        fill(self.which, zip(titles, titles, strict=True), showing)
        self.which.show()
        self._show()

    def _show(self) -> None:
        item = self._items[self.which.currentIndex()]
        self.plot.setVisible(isinstance(item, Plot))
        self.table.setVisible(not isinstance(item, Plot))
        if isinstance(item, Plot):
            self.plot.show_plot(item)
        else:
            rows = [list(map(tr, cells)) for cells in item.rows]
            self.table.show_list(list(map(tr, item.headings)), rows)
