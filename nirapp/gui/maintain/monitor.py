"""The Monitor tab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import FormDialog, ask_open_many, ask_question, confirm
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.maintain.panel import Panel
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, button, choice, form, label, menu_button, row, text_field
from nirapp.messages import Message, Problem, Question, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.control_chart import chart_table, control_plot, part_names
from nirapp.tasks.maintain import monitor
from nirapp.tasks.workspace import Workspace


class MonitorPanel(Panel):
    def __init__(self, workspace: Workspace, connected: Callable[[], str]) -> None:
        super().__init__(workspace)
        self._connected = connected  # gives the serial number of the bench's instrument, if any
        self.plot = ExportablePlot(tr("The control chart starts with the first lab check."))
        self.table = TableView(
            tr("Reference values of samples that this calibration predicted will appear here.")
        )
        self.settle = button(tr("Acknowledge the alarm…"), self.acknowledge)
        self.methods = button(tr("Other methods…"), self.ask_about_methods)
        self.methods.hide()
        changes = [(name, partial(self._ask_to_mark, part)) for part, name in part_names().items()]
        adding = button(tr("Add sessions…"), self.add_sessions)
        self.lay_out(
            row(
                adding,
                menu_button(tr("Mark a change"), changes),
                self.settle,
                self.methods,
                STRETCH,
            ),
            (self.plot, 3),
            (self.table, 2),
        )

    def use(self, calibration: Calibration | None) -> None:
        super().use(calibration)
        self.refresh()

    def refresh(self) -> None:
        if not self.calibration:
            return
        self.chart = monitor.chart_of(self.workspace.lab, self.calibration, recent=True)
        self.banner.say(*self.chart.messages, tone="bad" if self.chart.alarm else "caution")
        self.settle.setEnabled(bool(self.chart.open_alarms))
        self.methods.setVisible(bool(self.chart.other_methods))
        mark_simulated(self, self.calibration.simulated)
        self.plot.show_plot(control_plot(self.chart))
        self.table.show_list(*chart_table(self.chart))

    def _changed(self, outcome: object = None) -> None:
        self.refresh()
        self.history_changed.emit()

    def add_sessions(self) -> None:
        workspace, calibration = self.workspace, self.calibration
        paths = ask_open_many(self, tr("Add sessions"), workspace.folder)

        assert calibration
        lab, who = workspace.lab, workspace.who
        self.job.start(
            tr("Working…"),
            lambda _: monitor.add_sessions(lab, who, calibration, paths),
            self._changed,
        )

    def _ask_to_mark(self, part: str) -> None:
        question = Message(
            "mark_change",
            "Record this for today: {change}? The next instrument check becomes the new baseline.",
            change=part_names()[part],
        )
        if confirm(self, question):
            self.mark(part)

    def mark(self, part: str, serial: str = "") -> None:
        """By default it is a part of the instrument that the bench has open."""
        assert self.calibration
        lab, who = self.workspace.lab, self.workspace.who
        try:
            marked = monitor.mark_change(
                lab, who, self.calibration, part, serial or self._connected()
            )
        except Question as question:
            ask_question(self, question, partial(self.mark, part))
        except Problem as problem:
            self.banner.say(problem)
        else:
            self._changed()
            if not self.chart.alarm:
                self.banner.say(marked, tone="good")

    def acknowledge(self) -> None:
        note, who = text_field(length=500), as_manager(self, self.workspace)

        def record() -> None:
            monitor.acknowledge(self.workspace.lab, who, self.chart, note.text())
            self._changed()

        FormDialog(
            self, tr("Acknowledge the alarm"), record, form((tr("What was done"), note))
        ).open()

    def ask_about_methods(self) -> None:
        seen, who = self.chart, as_manager(self, self.workspace)
        answers = [
            (tr("Not decided"), None),
            (tr("The same method: chart its values"), True),
            (tr("Another method: leave its values off the chart"), False),
        ]
        question = tr("The calibration was built on '{ours}'. Lab checks were also made by these:")
        parts: list[QWidget] = [
            label(question.format(ours=seen.calibration.target.procedure()), wrap=True)
        ]
        boxes = {}
        for one in seen.other_methods:
            boxes[one] = choice(answers if one.is_same is None else answers[1:], one.is_same)
            parts += [label(one.procedure, bold=True, wrap=True), boxes[one]]

        def record() -> None:
            for one, box in boxes.items():
                if (is_same := box.currentData()) != one.is_same:
                    monitor.answer_method(
                        self.workspace.lab, who, seen.calibration, one.procedure, is_same=is_same
                    )
            self._changed()

        FormDialog(self, tr("Other methods"), record, *parts).open()
