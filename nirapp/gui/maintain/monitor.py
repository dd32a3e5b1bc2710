"""The Monitor tab."""

from functools import partial

from nirapp.gui.dialogs import FormDialog, ask_open_many, confirm
from nirapp.gui.maintain.panel import Panel
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, button, form, menu_button, row, text_field
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.control_chart import chart_table, control_plot, part_names
from nirapp.tasks import control_chart as monitor
from nirapp.tasks.workspace import Workspace


class MonitorPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = ExportablePlot()
        self.table = TableView(
            tr("Oven values of fruit that this calibration predicted appear here by themselves.")
        )
        self.settle = button(tr("Acknowledge the alarm…"), self.acknowledge)
        changes = [(name, partial(self._ask_to_mark, part)) for part, name in part_names().items()]
        adding = button(tr("Add sessions…"), self.add_sessions)
        self.lay_out(
            row(adding, menu_button(tr("Mark a change"), changes), self.settle, STRETCH),
            (self.plot, 3),
            (self.table, 2),
        )

    def use(self, calibration: Calibration | None) -> None:
        super().use(calibration)
        self.refresh()

    def refresh(self) -> None:
        if not self.calibration:
            return
        self.chart = monitor.chart(self.workspace.library, self.calibration)
        self.banner.say(self.chart.alarm, tone="bad")
        self.settle.setEnabled(self.chart.alarm is not None)
        mark_simulated(self, self.calibration.simulated)
        self.plot.show_plot(control_plot(self.chart))
        self.table.show_list(*chart_table(self.chart))

    def _changed(self, outcome: object = None) -> None:
        self.refresh()
        self.library_changed.emit()

    def add_sessions(self) -> None:
        workspace, calibration = self.workspace, self.calibration
        paths = ask_open_many(self, tr("Add sessions"), workspace.folder)

        def add(progress: object) -> None:
            assert calibration
            for path in paths:
                monitor.add_checks(
                    workspace.library, calibration, workspace.read(path), all_fruit=True
                )

        self.job.start(tr("Working…"), add, self._changed)

    def _ask_to_mark(self, part: str) -> None:
        question = Message(
            "mark_change",
            "Record this for today: {change}? The next instrument check becomes the new baseline.",
            change=part_names()[part],
        )
        if confirm(self, question):
            self.mark(part)

    def mark(self, part: str) -> None:
        monitor.mark_change(self.workspace.library, part, self.workspace.who)
        self._changed()

    def acknowledge(self) -> None:
        note = text_field(length=500)

        def record() -> None:
            monitor.acknowledge(self.workspace.library, self.chart, self.workspace.who, note.text())
            self._changed()

        FormDialog(
            self, tr("Acknowledge the alarm"), record, form((tr("What was done"), note))
        ).open()
