"""The Adjust tab, which also guides a new harvest."""

from pathlib import Path

from chemometrics.progress import Progress
from nirapp.gui.dialogs import ask_open, ask_save, file_name, saved_as
from nirapp.gui.maintain.panel import DataPanel
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import button, choice, label, row
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.records.times import now
from nirapp.reports.maintenance import (
    adjustment_document,
    adjustment_methods,
    adjustment_name,
    adjustment_plot,
    adjustment_table,
    difference_plot,
)
from nirapp.tasks.load import Source
from nirapp.tasks.maintain.adjust import Adjustment, NeedsOvenValues, adjust, save_adjustment
from nirapp.tasks.outputs import write_output
from nirapp.tasks.workspace import Workspace


class AdjustPanel(DataPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.adjustment: Adjustment | None = None
        self.primary: Path | None = None
        self.method = choice(
            (adjustment_name(one), one) for one in (*adjustment_methods(), "pds+refit")
        )
        self.method.activated.connect(self.rerun)
        self.save = button(
            tr("Save the new version…"), lambda: self.banner.attempt(self.save_version)
        )
        tip = tr("The same samples on the first instrument, if they are not in the calibration.")
        pairing = button(tr("First instrument…"), self._choose_primary, tip=tip)
        self.table = TableView()
        self.plot = ExportablePlot(tr("The predictions before and after will appear here."))
        self.differences = ExportablePlot(tr("The difference spectra will appear here."))
        self.table.empty = tr(
            "New harvest: measure 50 samples or more and choose that session. You are told which "
            "20 need reference values; once those are in, choose it again.\n\nSecond instrument: "
            "measure 20 of the calibration's samples on it, under the same ids, and choose those."
        )
        bottom = row(label(tr("Method")), (self.method, 1), pairing, self.save)
        self.lay_out(self.chooser, (self.table, 2), (row(self.plot, self.differences), 3), bottom)

    def _choose_primary(self) -> None:
        self.primary = ask_open(self, tr("First instrument"), self.workspace.folder, any_data=True)
        self.rerun()

    def clear(self) -> None:
        self.adjustment = None
        self.save.setEnabled(False)
        self.table.show_list([], [])
        self.plot.clear()
        self.differences.clear()

    def run(self) -> None:
        lab, parent, source = self.workspace.lab, self.calibration, self.source()
        method = self.method.currentData()
        primary = Source([self.primary], options=source.options) if self.primary else None
        assert parent

        def work(progress: Progress) -> Adjustment | list[str]:
            try:
                return adjust(lab, parent, source, method, primary=primary, progress=progress)
            except NeedsOvenValues as problem:
                return problem.samples

        self.job.start(tr("Working…"), work, self._show)

    def _show(self, outcome: Adjustment | list[str]) -> None:
        if isinstance(outcome, list):
            self.table.show_list(
                [tr("Send for reference analysis")], [[sample] for sample in outcome]
            )
            self.banner.say(
                Message(
                    "oven_these",
                    "Get reference values for these {count} samples, then choose this session "
                    "again.",
                    count=len(outcome),
                )
            )
            return
        self.adjustment = outcome
        self.save.setEnabled(True)
        self.banner.say(
            outcome.summary,
            notes=outcome.notes[:3],
            tone="good" if outcome.summary.code == "adjusted" else "caution",
        )
        self.table.show_list(*adjustment_table(outcome))
        mark_simulated(self, outcome.calibration.simulated)
        self.differences.show_plot(difference_plot(outcome))
        self.plot.show_plot(adjustment_plot(outcome))

    def save_version(self) -> None:
        assert self.adjustment and self.calibration
        workspace, adjustment = self.workspace, self.adjustment
        suggestion = workspace.in_folder(file_name(f"{self.calibration.name}-{now()[:10]}") + ".h5")
        if self.saving.busy or not (path := ask_save(self, tr("Save the new version"), suggestion)):
            return
        lab, who, report = workspace.lab, workspace.who, path.with_suffix(".pdf")

        def write_report(outcome: tuple[Calibration, list[Message]]) -> None:
            saved, notes = outcome
            if self.adjustment is adjustment:
                self.save.setEnabled(False)  # one id names one file
            self.history_changed.emit()
            self.saving.run(
                lambda: write_output(
                    report, self.saving.pdf_bytes(adjustment_document(adjustment, saved))
                ),
                lambda _: [saved_as(path), saved_as(report), *notes],
            )

        self.saving.run(lambda: save_adjustment(lab, who, adjustment, path), write_report)
