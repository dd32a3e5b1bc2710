"""The Validate tab."""

from functools import partial

from chemometrics.progress import Progress
from nirapp.gui.dialogs import ask_save, file_name
from nirapp.gui.maintain.panel import DataPanel
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import NumberEdit, button, label, row
from nirapp.messages import tr
from nirapp.reports import maintenance
from nirapp.tasks.maintain.validate import Validation, validate
from nirapp.tasks.workspace import Workspace


class ValidatePanel(DataPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.validation: Validation | None = None
        self.tolerance = NumberEdit(tr("Tolerance"), placeholder=tr("your limit on RMSEP"))
        self.tolerance.setFixedWidth(160)
        self.tolerance.returnPressed.connect(self.rerun)
        self.report = button(tr("Report…"), lambda: self.banner.attempt(self.save_report))
        self.table = TableView(tr("Choose 20 or more new samples that have reference values."))
        self.table.setFixedHeight(7 * self.table.verticalHeader().defaultSectionSize() - 12)
        self.summary = label(wrap=True)
        self.plots = [
            ExportablePlot(tr("The predictions will appear here.")),
            ExportablePlot(tr("The errors will appear here.")),
        ]
        self.lay_out(
            row((self.chooser, 1), self.tolerance, self.report),
            self.table,
            self.summary,
            (row(*self.plots), 1),
        )

    def clear(self) -> None:
        self.validation = None
        self.report.setEnabled(False)
        self.table.show_list([], [])
        self.summary.clear()
        for view in self.plots:
            view.clear()

    def run(self) -> None:
        calibration, source, tolerance = self.calibration, self.source(), self.tolerance.value()
        lab, who = self.workspace.lab, self.workspace.who
        assert calibration

        def work(progress: Progress) -> Validation:
            return validate(lab, who, calibration, source, tolerance=tolerance)

        self.job.start(tr("Working…"), work, self._show)

    def _show(self, validation: Validation) -> None:
        self.validation = validation
        self.report.setEnabled(True)
        self.banner.say(
            validation.next_step,
            notes=validation.notes[-6:],
            tone="good" if validation.passed else "bad",
        )
        self.table.show_list(*maintenance.validation_table(validation))
        self.summary.setText(
            f"{maintenance.validation_figures(validation)}\n{maintenance.validation_counts(validation)}"
        )
        mark_simulated(self, validation.simulated)
        for view, plot in zip(self.plots, maintenance.validation_plots(validation), strict=True):
            view.show_plot(plot)
        self.history_changed.emit()

    def save_report(self) -> None:
        assert self.validation
        name = f"{file_name(self.validation.calibration.name)}-validation.pdf"
        if path := ask_save(self, tr("Save the report"), self.workspace.folder / name):
            self.saving.save_pdf(path, partial(maintenance.validation_document, self.validation))
