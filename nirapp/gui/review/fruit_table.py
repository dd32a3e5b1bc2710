"""The table of fruit: sorted and filtered as arrays, so that its size hardly matters."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from chemometrics.arrays import Indices
from nirapp.gui.review.cells import cell_texts, heading
from nirapp.gui.tables import TableView
from nirapp.messages import tr
from nirapp.records.labels import natural_key
from nirapp.tasks.review.table import Column


class FruitTable(TableView):
    picked = Signal()

    def __init__(self) -> None:
        super().__init__(
            tr("Open or drop sessions, files or folders. Looking never changes a file.")
        )
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.columns: list[Column] = []
        self.order: Indices = np.empty(0, dtype=np.intp)  # the fruit on each line
        self._kept = self.order
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.show_fruit(self.columns, self._kept))
        self.selectionModel().selectionChanged.connect(lambda: self.picked.emit())

    def show_fruit(self, columns: list[Column], kept: Indices) -> None:
        chosen, header = self.selected, self.horizontalHeader()
        if columns is not self.columns:  # the sorted column may have moved, or gone
            before = dict(enumerate(column.key for column in self.columns))
            places = {column.key: number for number, column in enumerate(columns)}
            section = places.get(before.get(header.sortIndicatorSection(), ""), -1)
            with QSignalBlocker(header):
                header.setSortIndicator(section, header.sortIndicatorOrder())
        self.columns, self._kept, order = columns, kept, kept
        if 0 <= header.sortIndicatorSection() < len(columns):
            keys = columns[header.sortIndicatorSection()].cells[kept]
            is_falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            if keys.dtype == object:
                ranks = {
                    cell: rank
                    for rank, cell in enumerate(sorted(set(keys.tolist()), key=natural_key))
                }
                keys = np.array([ranks[cell] for cell in keys.tolist()])
            order = kept[np.argsort(keys.astype(float) * (-1 if is_falling else 1), kind="stable")]
        self.order = order
        self.empty = tr("No sample matches the filter. A test starts with a heading, as in lot=L4.")
        headings, texts = list(map(heading, columns)), list(map(cell_texts, columns))
        self.show_rows(headings, len(order), lambda line: [text(order[line]) for text in texts])
        self.select(chosen)
        if not self.selected.size:  # it was filtered out, of which Qt says nothing
            self.picked.emit()

    @property
    def selected(self) -> Indices:
        selection = self.selectionModel().selection()
        spans = [selection.at(number) for number in range(selection.count())]
        return np.concatenate(
            [self.order[:0], *(self.order[s.top() : s.bottom() + 1] for s in spans)]
        )

    def select(self, rows: Indices) -> None:
        selection = QItemSelection()
        lines = np.flatnonzero(np.isin(self.order, rows)).tolist()
        for run in np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1) if lines else ():
            first, last = (
                self.rows.index(run[0], 0),
                self.rows.index(run[-1], len(self.columns) - 1),
            )
            selection.select(first, last)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if lines:
            self.scrollTo(self.rows.index(lines[0], 0))
