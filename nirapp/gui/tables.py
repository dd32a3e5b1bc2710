"""A read-only table that asks for each row's cells only when it is on screen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from nirapp.gui.tips import as_tip
from nirapp.reports.glossary import explain

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
MEASURED_ROWS = 30  # for the widths of the columns
MAX_WRAPPED_ROWS = 200
PADDING, WIDEST_COLUMN, NARROWEST_LAST = 20, 280, 110
Cells = Callable[[int], Sequence[str]]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.count = 0
        self.cells: Cells = lambda row: ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:  # a cell may be too narrow for its text
            text = self.cells(index.row())[index.column()]
            return as_tip(f"{text}\n{explain(text)}".strip())
        return self.cells(index.row())[index.column()] if role == 0 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tip(explain(self.headings[section]))
        return self.headings[section] if role == 0 else None


class TableView(QTableView):
    """`empty` says what to do first, and shows while there are no rows."""

    def __init__(self, empty: str = "", *, wrap: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=wrap)
        self.setAlternatingRowColors(True)
        self.empty = empty
        self._text_widths: list[int] = []  # of each column's widest cell
        self.rows = _Model(self)
        self.setModel(self.rows)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)

    def show_rows(self, headings: Sequence[str], count: int, cells: Cells) -> None:
        rows = self.rows
        rows.beginResetModel()
        rows.headings, rows.count = headings, count
        rows.cells = lru_cache(maxsize=256)(cells)
        rows.endResetModel()
        measured = {*range(0, count, count // MEASURED_ROWS + 1), *range(count)[-1:]}
        sample = [headings, *map(rows.cells, measured)]
        self._text_widths = [
            PADDING + max(map(self.fontMetrics().horizontalAdvance, texts))
            for texts in zip(*sample, strict=True)
        ]
        self._fit_columns()
        self._fit_rows()

    def _fit_columns(self) -> None:
        """Spare room is shared out. When there is none, the longest columns are cut."""
        widths = self._text_widths
        spare = self.viewport().width() - sum(widths)
        for number, width in enumerate(widths):
            if number == len(widths) - 1:  # it stretches over whatever is left
                self.setColumnWidth(number, min(width, NARROWEST_LAST))
            elif spare >= 0:
                self.setColumnWidth(number, width + spare // len(widths))
            else:
                self.setColumnWidth(number, min(width, WIDEST_COLUMN))

    def _fit_rows(self) -> None:
        if self.wordWrap() and self.rows.count <= MAX_WRAPPED_ROWS:
            self.resizeRowsToContents()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()
        self._fit_rows()

    def show_list(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.show_rows(headings, len(rows), rows.__getitem__)

    @property
    def current_row(self) -> int | None:
        selection = self.selectionModel().selection()
        return selection.at(0).top() if selection.count() else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.count:
            painter = QPainter(self.viewport())
            painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
            area = self.viewport().rect().adjusted(16, 0, -16, 0)
            painter.drawText(
                area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty
            )
