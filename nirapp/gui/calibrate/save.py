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
from nirapp.gui.saving import SavingBar
from nirapp.gui.widgets import STRETCH, Card, button, form, row, text_field
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.calibration import calibration_document
from nirapp.reports.calibration_plots import error_plots
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.prepare import file_for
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
        self._saved_ids: list[str] = []  # of the candidates
        self.open_report = button(tr("Open the report"), self._open_report)
        self.open_report.hide()
        self.name, self.notes = text_field(), text_field(length=1500)
        self.use = QCheckBox(tr("Use at the bench now"))
        self.report = QCheckBox(tr("Write the report (PDF)"))
        self.show_command = QCheckBox(tr("Show the command that builds it again"))
        self.command = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.command.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.command.hide()
        self.show_command.toggled.connect(self.command.setVisible)
        self.plot, self.saving = ExportablePlot(tr("Working…")), SavingBar(self.banner)
        for box in (self.use, self.report):
            box.setChecked(True)
        for field in (self.name, self.notes):
            field.textChanged.connect(self._show_command)
        fields = form((tr("Name"), self.name), (tr("Notes"), self.notes))
        choices = (self.use, self.report, self.show_command, self.command)
        side = Card("", fields, *choices, self.open_report, STRETCH)
        self.lay_out((row((side, 2), (self.plot, 3)), 1), self.saving)

    def compute(self, draft: Draft, progress: Progress) -> None:
        return None

    @property
    def _chosen(self) -> list[Calibration]:
        """One for each property, the main one first."""
        return [one.chosen for one in self._compare.comparisons.values()]

    def present(self, result: None) -> None:
        first, *others = self._chosen
        about = "" if others else first.target.property
        self.name.setPlaceholderText(f"{about} {first.created[:10]}".strip())
        self.plot.show_plot(error_plots(first)[0])
        if not self.has_saved(self.draft):
            self._path = None
            self.open_report.hide()
        self._show_command()

    def has_saved(self, draft: Draft) -> bool:
        if not (self._saved_ids and draft.is_fresh("candidates")):
            return False
        comparisons, built = self._compare.comparisons, draft.candidates_by_property(silent)
        is_current = all(
            name in comparisons and comparisons[name].is_of(built[name]) for name in built
        )
        return is_current and self._saved_ids == [one.id for one in self._chosen]

    def _open_report(self) -> None:
        assert self._path
        first = self._outputs(self._path)[0][1]
        QDesktopServices.openUrl(QUrl.fromLocalFile(first.with_suffix(".pdf")))

    def _title(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def _outputs(self, path: Path) -> list[tuple[Calibration, Path]]:
        """Several properties each get their name added to the title and to the file's name."""
        comparisons, notes = self._compare.comparisons, self.notes.text().strip()
        return [
            (
                comparison.finished(
                    f"{self._title()} {name}" if len(comparisons) > 1 else self._title(), notes
                ),
                file_for(path, name, list(comparisons)),
            )
            for name, comparison in comparisons.items()
        ]

    def _suggestion(self) -> Path:
        return self._workspace.folder / f"{file_name(self._title())}.h5"

    def _show_command(self) -> None:
        outputs = self._outputs(self._path or self._suggestion())
        lines = (calibration.request.command_line(path.name) for calibration, path in outputs)
        self.command.setPlainText("\n".join(lines))

    def save(self) -> None:
        workspace = self._workspace
        suggestion = workspace.in_folder(self._suggestion().name)
        if not (chosen := ask_save(self, tr("Save the calibration"), suggestion)):
            return
        outputs, ids = self._outputs(chosen), [one.id for one in self._chosen]
        lab, who = workspace.lab, workspace.who

        def write() -> list[Message]:
            said: list[Message] = []
            for calibration, path in outputs:
                said += [saved_as(path), *save_calibration(lab, who, calibration, path)]
            return said

        def written(said: list[Message]) -> None:
            for _, path in outputs:
                workspace.remember(path)
            self._path, self._saved_ids = chosen, ids
            self._show_command()
            self._write_reports(outputs, said)

        self.saving.run(write, written)

    def _write_reports(self, outputs: list[tuple[Calibration, Path]], said: list[Message]) -> None:
        """The calibrations count as saved even if this fails."""
        reported = outputs if self.report.isChecked() else []

        def write() -> None:
            for calibration, path in reported:
                pdf = self.saving.pdf_bytes(calibration_document(calibration, path))
                write_output(path.with_suffix(".pdf"), pdf)

        def written(_: None) -> list[Message]:
            self.open_report.setVisible(bool(reported))
            if self.use.isChecked():
                self.use_wanted.emit(outputs[0][1])
            return said

        self.saving.run(write, written)
