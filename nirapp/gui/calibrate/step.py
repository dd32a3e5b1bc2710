"""What every page of the wizard has."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from chemometrics.progress import Progress
from nirapp.gui.widgets import Banner, Part, column
from nirapp.messages import Templated
from nirapp.tasks.calibrate.draft import Draft


class WizardStep(QWidget):
    """`compute` runs off the GUI thread whenever the page is shown or edited, then `present`."""

    edited = Signal(object)  # the new draft
    stage = ""  # the result of the draft that this page shows

    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self.title, self.purpose = title, purpose
        self.draft = Draft.blank()
        self.banner = Banner()

    def lay_out(self, *parts: Part) -> None:
        layout = column(self.banner, *parts)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def change(self, **changes: Any) -> None:
        draft = self.draft.changed(**changes)
        if draft.request != self.draft.request:
            self.edited.emit(draft)

    def begin(self) -> None:
        """Called before `compute`."""

    def compute(self, draft: Draft, progress: Progress) -> Any:
        raise NotImplementedError

    def present(self, result: Any) -> None:
        raise NotImplementedError

    def refuse(self, problem: Templated) -> None:
        self.banner.say(problem)
