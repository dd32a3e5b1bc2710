"""The two answers to what the bench is asking. Space never gives one."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nirapp.gui.widgets import button, row
from nirapp.messages import tr
from nirapp.tasks.bench.doubts import Doubt


class Answers(QWidget):
    def __init__(self, answer: Callable[[bool], None]) -> None:
        super().__init__()
        self.no = button("", lambda: answer(False), tip="Ctrl+R")
        self.yes = button("", lambda: answer(True), tip="Ctrl+Y")
        layout = row(self.no, self.yes)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

    def show_doubt(self, doubt: Doubt | None) -> None:
        self.setVisible(doubt is not None)
        if doubt:
            self.yes.setText(tr(doubt.yes))
            self.no.setText(tr(doubt.no))
