"""The jujube study's comparisons, on the wizard's data."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from chemometrics.plots import Plot
from nirapp.gui.diagnostics import Diagnostics
from nirapp.gui.dialogs import ask_folder, ask_save, saved_as
from nirapp.gui.jobs import JobBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, Banner, button, choice, column, label, row
from nirapp.messages import Message, tr
from nirapp.records.request import CalibrationRequest
from nirapp.reports.study import comparison_table, study_document
from nirapp.reports.study_figures import study_figures, write_figure
from nirapp.tasks.calibrate.study import Study, run_study
from nirapp.tasks.outputs import write_output
from nirapp.tasks.workspace import Workspace


class StudyDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, request: CalibrationRequest) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Comparison of methods: {target}").format(target=request.target))
        self._workspace, self._request = workspace, request
        self.study: Study | None = None
        self.form = choice([(tr("nirapp's form"), False), (tr("as published"), True)])
        self.banner = Banner()
        self.job = JobBar(self.banner.say)
        self.table = TableView(tr("Press Run. It takes a minute or more."))
        self.figures = Diagnostics(tr("The figures will appear here."))
        self._saving = [
            button(tr("Save the report…"), lambda: self.banner.attempt(self.save_report)),
            button(tr("Save the figures…"), self.save_figures),
        ]
        for one in self._saving:
            one.setEnabled(False)
        start = button(tr("Run"), self.run, primary=True)
        top = row(label(tr("Methods")), self.form, start, STRETCH, *self._saving)
        self.setLayout(
            column(top, self.banner, (row((self.table, 3), (self.figures, 2)), 1), self.job)
        )
        self.finished.connect(self.job.cancel)
        self.resize(1240, 620)

    def run(self) -> None:
        request, published = self._request, self.form.currentData()
        self.banner.say()
        self.job.start(
            tr("Working…"),
            lambda progress: run_study(request, progress=progress, published=published),
            self._show,
        )

    def _show(self, study: Study) -> None:
        self.study = study
        self.table.show_list(*comparison_table([*study.models, *study.selectors[1:-1]]))
        self.figures.show_items(list(study_figures(study).values()))
        for one in self._saving:
            one.setEnabled(True)

    def save_report(self) -> Message | None:
        assert self.study
        suggestion = self._workspace.in_folder(f"{Path(self._request.data[0]).stem}-study.pdf")
        if not (path := ask_save(self, tr("Save the report"), suggestion)):
            return None
        write_output(path, study_document(self.study).pdf_bytes())
        return saved_as(path)

    def save_figures(self) -> None:
        assert self.study
        for folder in ask_folder(self, self._workspace.folder):
            self._save_next(folder, list(study_figures(self.study).items()))

    def _save_next(self, folder: Path, waiting: list[tuple[str, Plot]]) -> None:
        """Plots are drawn on the window's thread, so it gets a turn after each."""
        if not waiting:
            self.banner.say(saved_as(folder), tone="good")
        elif self.banner.attempt(lambda: write_figure(folder, *waiting[0])):
            QTimer.singleShot(0, self, lambda: self._save_next(folder, waiting[1:]))
