"""The table of fruit: sorted and filtered as arrays, so that its size hardly matters."""

import operator
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from chemometrics.arrays import Indices
from nirapp.formats.numbers import plain_number
from nirapp.formats.writing import Output
from nirapp.gui.tables import TableView
from nirapp.messages import tr
from nirapp.records.dataset import number_text
from nirapp.records.session_dataset import natural_key
from nirapp.reports.wording import moment, verdict_text


@dataclass(frozen=True)
class Column:
    heading: str
    cells: NDArray[Any]
    kind: str = ""  # "time" or "verdict"

    def text(self, row: int) -> str:
        cell = self.cells[row]
        if not isinstance(cell, str):
            return "" if np.isnan(cell) else f"{cell:.4g}"
        if self.kind == "verdict":
            return cell and verdict_text(cell)
        return moment(cell) if self.kind == "time" and cell[10:11] == "T" else cell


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
        headings = [column.heading for column in columns]
        self.show_rows(headings, len(order), lambda line: [c.text(order[line]) for c in columns])
        self.select(chosen[:200])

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
        for line in lines:
            selection.select(self.rows.index(line, 0), self.rows.index(line, len(self.columns) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if lines:
            self.scrollTo(self.rows.index(lines[0], 0))

    def output(self, simulated: bool) -> Output:
        """Return the lines as shown, with numbers in full."""
        cells = {c.heading: c.cells[self.order].tolist() for c in self.columns}
        columns = {
            name: [x if isinstance(x, str) else number_text(x) for x in c]
            for name, c in cells.items()
        }
        return Output({**columns, "simulated": [str(simulated).lower()] * len(self.order)})

    def matching(self, columns: list[Column], text: str) -> Indices:
        """Return the fruit with the text in any worded column, or that meet `heading>number`."""
        count, wanted = len(columns[0].cells), text.strip().casefold()
        if not wanted:
            return np.arange(count)
        if test := re.fullmatch(r"(.+?)\s*([<>=])\s*(.+)", wanted):
            for column in columns:
                if column.heading.casefold() == test[1]:
                    return np.flatnonzero(_meets(column, test[2], test[3]))
        found = np.zeros(count, dtype=bool)
        for cells in (column.cells.tolist() for column in columns if column.cells.dtype == object):
            hits = {cell for cell in set(cells) if wanted in cell.casefold()}
            found |= np.array([cell in hits for cell in cells]) if hits else False
        return np.flatnonzero(found)


def _meets(column: Column, sign: str, text: str) -> NDArray[np.bool_]:
    compare = {"<": operator.lt, ">": operator.gt, "=": operator.eq}[sign]
    if column.cells.dtype == object:
        return np.array(
            [compare(cell.casefold(), text) for cell in column.cells.tolist()], dtype=bool
        )
    number = float((plain_number(text.replace(",", ".")) or "nan").removesuffix("%"))
    return np.asarray(compare(column.cells, number))
