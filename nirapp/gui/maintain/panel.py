"""What the tabs of the maintenance page share."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import ask_folder, ask_open, ask_open_many, ask_question
from nirapp.gui.jobs import JobBar
from nirapp.gui.saving import SavingBar
from nirapp.gui.widgets import Banner, Part, button, column, label, menu_button, row
from nirapp.messages import Question, Templated, clipped, short_list, tr
from nirapp.records.calibration import Calibration
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import Source
from nirapp.tasks.workspace import Workspace


class Panel(QWidget):
    history_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.banner = workspace, Banner()
        self.calibration: Calibration | None = None
        self.job, self.saving = JobBar(self.refuse), SavingBar(self.banner)

    def lay_out(self, top: Part, *parts: Part) -> None:
        self.setLayout(column(top, self.banner, *parts, self.job, self.saving))

    def use(self, calibration: Calibration | None) -> None:
        self.job.cancel()
        self.calibration = calibration
        self.setEnabled(calibration is not None)
        self.banner.say()

    def refuse(self, problem: Templated) -> None:
        self.banner.say(problem, tone="" if problem.code == "no_target" else None)


class DataPanel(Panel):
    """A tab that works on new samples, and runs again whenever they change."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.paths: list[Path] = []
        self.sheet: Path | None = None
        self._options, self._chosen = ReadOptions(), label(tone="faint")
        self.chooser = row(
            menu_button(
                tr("New samples"),
                [
                    (
                        tr("Sessions or files…"),
                        lambda: self.choose(
                            ask_open_many(self, tr("New samples"), workspace.folder)
                        ),
                    ),
                    (tr("A folder…"), lambda: self.choose(ask_folder(self, workspace.folder))),
                ],
            ),
            button(
                tr("Attach a sheet…"),
                lambda: self.attach(
                    ask_open(self, tr("Attach reference values"), workspace.folder, any_data=True)
                ),
            ),
            (self._chosen, 1),
        )

    def choose(self, paths: list[Path]) -> None:
        if paths:
            self.paths = paths
            self.sheet = None
            self._options = ReadOptions()
            self.attach(None)

    def attach(self, sheet: Path | None) -> None:
        self.sheet = sheet or self.sheet
        names = (
            [short_list((clipped(path.name, 24) for path in self.paths), 1)] if self.paths else []
        )
        names += [clipped(self.sheet.name, 24)] if self.sheet else []
        self._chosen.setText(" + ".join(names))
        self.rerun()

    def use(self, calibration: Calibration | None) -> None:
        super().use(calibration)
        self.paths, self.sheet = [], None
        self.attach(None)

    def rerun(self) -> None:
        self.clear()
        if self.paths and self.calibration:
            self.banner.attempt(self.run)

    def source(self) -> Source:
        return Source(self.paths, self.sheet, self._options)

    def refuse(self, problem: Templated) -> None:
        def answer(value: str) -> None:
            self._options = replace(self._options, **{problem.code: value})
            self.rerun()

        if isinstance(problem, Question):
            ask_question(self, problem, answer)
        super().refuse(problem)

    def clear(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError
