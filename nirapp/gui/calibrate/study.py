"""The jujube study's comparisons, on the wizard's data."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from nirapp.gui.diagnostics import Diagnostics
from nirapp.gui.dialogs import ask_folder, ask_save, saved_as
from nirapp.gui.jobs import JobBar
from nirapp.gui.saving import SavingBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, Banner, button, choice, column, label, row
from nirapp.messages import tr
from nirapp.records.request import CalibrationRequest
from nirapp.reports.study import comparison_table, study_document
from nirapp.reports.study_figures import study_figures, write_figure
from nirapp.tasks.calibrate.study import Study, run_study
from nirapp.tasks.workspace import Workspace


class StudyDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, request: CalibrationRequest) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Comparison of methods: {target}").format(target=request.target))
        self._workspace, self._request = workspace, request
        self.study: Study | None = None
        self.form = choice([(tr("nirapp's form"), False), (tr("as published"), True)])
        self.banner = Banner()
        self.job, self.saving = JobBar(self.banner.say), SavingBar(self.banner)
        self.table = TableView(tr("Press Run. It takes a minute or more."))
        self.figures = Diagnostics(tr("The figures will appear here."))
        self._save_buttons = [
            button(tr("Save the report…"), lambda: self.banner.attempt(self.save_report)),
            button(tr("Save the figures…"), self.save_figures),
        ]
        for one in self._save_buttons:
            one.setEnabled(False)
        start = button(tr("Run"), self.run, primary=True)
        top = row(label(tr("Methods")), self.form, start, STRETCH, *self._save_buttons)
        self.setLayout(
            column(
                top,
                self.banner,
                (row((self.table, 3), (self.figures, 2)), 1),
                self.job,
                self.saving,
            )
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
        for one in self._save_buttons:
            one.setEnabled(True)

    def save_report(self) -> None:
        assert self.study
        suggestion = self._workspace.in_folder(f"{Path(self._request.data[0]).stem}-study.pdf")
        if path := ask_save(self, tr("Save the report"), suggestion):
            self.saving.save_pdf(path, partial(study_document, self.study))

    def save_figures(self) -> None:
        study = self.study
        assert study

        def write(folder: Path) -> Path:
            for name, plot in study_figures(study).items():
                write_figure(folder, name, plot, self.saving.on_window_thread)
            return folder

        for folder in ask_folder(self, self._workspace.folder):
            self.saving.run(partial(write, folder), saved_as)
