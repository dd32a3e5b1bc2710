"""Page 7: name it, save it, use it."""

from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from chemometrics.progress import Progress, silent
from nirapp.gui.calibrate.compare import CompareStep
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.dialogs import ask_save, file_name, saved_as
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import Card, button, form, label, row, text_field
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.calibration import calibration_document
from nirapp.reports.calibration_plots import calibration_plots
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.outputs import write_output
from nirapp.tasks.versions import save_calibration
from nirapp.tasks.workspace import Workspace


class SaveStep(WizardStep):
    stage = "candidates"
    use_wanted = Signal(object)  # the file's path

    def __init__(self, workspace: Workspace, compare: CompareStep) -> None:
        super().__init__(tr("Save"), tr("Name the calibration. The report is saved beside it."))
        self._workspace, self._compare = workspace, compare
        self._path: Path | None = None
        self._saved_id = ""  # of the candidate
        self.open_report = button(tr("Open the report"), self._open_report)
        self.open_report.hide()
        self.name, self.notes = text_field(), text_field(length=1500)
        self.use = QCheckBox(tr("Use at the bench now"))
        self.report = QCheckBox(tr("Write the report (PDF)"))
        self.command = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.plot = ExportablePlot()
        self.command.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        for box in (self.use, self.report):
            box.setChecked(True)
        for field in (self.name, self.notes):
            field.textChanged.connect(self._show_command)
        fields = form((tr("Name"), self.name), (tr("Notes"), self.notes))
        again = label(tr("This command builds the same calibration:"), tone="faint")
        side = Card("", fields, self.use, self.report, again, (self.command, 1), self.open_report)
        self.lay_out((row((side, 1), (self.plot, 1)), 1))

    def compute(self, draft: Draft, progress: Progress) -> None:
        return None

    def present(self, result: None) -> None:
        chosen = self._compare.chosen
        self.name.setPlaceholderText(f"{chosen.target.property} {chosen.created[:10]}")
        self.plot.show_plot(calibration_plots(chosen)[0])
        if chosen.id != self._saved_id:
            self._path = None
            self.open_report.hide()
        self._show_command()

    def has_saved(self, draft: Draft) -> bool:
        is_trained = draft.is_fresh("candidates")
        return is_trained and self._saved_id in [one.id for one in draft.candidates(silent)]

    def _open_report(self) -> None:
        assert self._path
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._path.with_suffix(".pdf")))

    def _named(self) -> Calibration:
        name = self.name.text().strip() or self.name.placeholderText()
        assert self._compare.comparison
        return self._compare.comparison.finished(name, self.notes.text().strip())

    def _suggestion(self) -> Path:
        return self._workspace.folder / f"{file_name(self._named().name)}.h5"

    def _show_command(self) -> None:
        output = (self._path or self._suggestion()).name
        self.command.setPlainText(self._named().request.command_line(output))

    def save(self) -> list[Message]:
        workspace = self._workspace
        suggestion = workspace.in_folder(self._suggestion().name)
        if not (path := ask_save(self, tr("Save the calibration"), suggestion)):
            return []
        calibration = self._named()
        notes = save_calibration(workspace.lab, workspace.who, calibration, path)
        self._path, self._saved_id = path, self._compare.chosen.id
        self._show_command()
        self._workspace.remember(path)
        if self.report.isChecked():
            report = calibration_document(calibration, path).pdf_bytes()
            write_output(path.with_suffix(".pdf"), report)
        self.open_report.setVisible(self.report.isChecked())
        if self.use.isChecked():
            self.use_wanted.emit(path)
        return [saved_as(path), *notes]
