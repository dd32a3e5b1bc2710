"""Predicting from typed readings or photographs. Shown only for calibrations that take them."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from chemometrics.plots import Plot, Series
from nirapp.gui.companions.mask_view import MaskView
from nirapp.gui.dialogs import ask_folder, ask_open_many
from nirapp.gui.maintain.panel import Panel
from nirapp.gui.plots import ExportablePlot, mark_simulated
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, NumberEdit, button, column, form, row
from nirapp.messages import InputError, tr
from nirapp.records.calibration import Calibration, InputKind
from nirapp.records.rows import Result
from nirapp.records.verdicts import Verdict
from nirapp.reports.review import timeline
from nirapp.reports.wording import marked, result_texts, with_unit
from nirapp.tasks.apply import apply_calibration
from nirapp.tasks.companions.folder_watch import FolderWatch
from nirapp.tasks.companions.readings import predict_readings
from nirapp.tasks.load import Source
from nirapp.tasks.predict import Predictions
from nirapp.tasks.workspace import Workspace

POLL_MS = 2000


class ReadingsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.fields: dict[str, NumberEdit] = {}
        self.results: list[tuple[str, datetime | None, Result]] = []  # with the sample and its time
        self._watch: FolderWatch | None = None
        self.timer = QTimer(self, interval=POLL_MS)
        self.timer.timeout.connect(self.poll)
        self.inputs = QScrollArea(widgetResizable=True)
        self.mask_view = MaskView()
        self.table = TableView(tr("Results appear here."), wrap=True)
        self.curve = ExportablePlot(tr("The predictions will appear here."))
        self.typed = button(
            tr("Predict"), lambda: self.banner.attempt(self.predict_typed), primary=True
        )
        self.watching = button(
            tr("Watch a folder…"),
            lambda: self.watch([] if self._watch else ask_folder(self, workspace.folder)),
        )
        files = button(
            tr("From files…"),
            lambda: self.predict_files(ask_open_many(self, tr("Open"), workspace.folder)),
        )
        body = row((column(self.inputs, self.mask_view), 2), (column(self.table, self.curve), 3))
        self.lay_out(row(self.typed, files, self.watching, STRETCH), (body, 1))

    def use(self, calibration: Calibration | None) -> None:
        super().use(calibration)
        self.watch([])
        names = list(calibration.inputs.names) if calibration else []
        is_photo = calibration is not None and calibration.inputs.kind == InputKind.PHOTOGRAPHS
        self.fields = {name: NumberEdit(name) for name in names}
        holder = QWidget()
        holder.setLayout(
            form(*((name.replace("&", "&&"), field) for name, field in self.fields.items()))
        )
        self.inputs.setWidget(holder)
        for widget in (self.inputs, self.typed):
            widget.setVisible(not is_photo)
        for other in (self.mask_view, self.curve, self.watching):
            other.setVisible(is_photo)
        self.results = []
        self.table.show_list([], [])

    def predict_typed(self) -> None:
        assert self.calibration
        readings = {name: field.required() for name, field in self.fields.items()}
        self._add([predict_readings(self.calibration, str(len(self.results) + 1), readings)])

    def predict_files(self, paths: list[Path]) -> None:
        if paths and (calibration := self.calibration):
            self.job.start(
                tr("Working…"),
                lambda progress: [
                    apply_calibration(
                        self.workspace.lab, calibration, Source(paths).read(progress=progress)
                    )
                ],
                self._add,
            )

    def watch(self, folders: list[Path]) -> None:
        self._watch = (
            FolderWatch(self.calibration, folders[0]) if folders and self.calibration else None
        )
        self.watching.setText(tr("Stop watching") if self._watch else tr("Watch a folder…"))
        if self._watch:
            self.timer.start()
        else:
            self.timer.stop()

    def poll(self) -> None:
        if (watch := self._watch) and not self.job.busy:
            self.job.start(tr("Working…"), lambda _: watch.poll(), self._add, cancellable=False)

    def _add(self, outcomes: Sequence[Predictions | InputError]) -> None:
        assert self.calibration
        done = [one for one in outcomes if isinstance(one, Predictions)]
        if problems := [one for one in outcomes if isinstance(one, InputError)]:
            self.banner.say(problems[-1])
        if not done:
            return
        for one in done:
            rows = enumerate(zip(one.samples.samples, one.samples.info.time, strict=True))
            self.results += [(sample, time, one.result(number)) for number, (sample, time) in rows]
        cells = [[sample, *result_texts(result)] for sample, _, result in reversed(self.results)]
        name = marked(with_unit(self.calibration.target), self.calibration.simulated)
        self.table.show_list([tr("Sample"), name, tr("95 % interval"), tr("Verdict")], cells)
        times = np.array([time for _, time, _ in self.results], dtype=object)
        if 2 * len(set(times)) > len(times):
            moments, x_label = timeline(times)
        else:  # copied files carry the time of the copy
            moments = np.arange(1.0, len(times) + 1)
            x_label = tr("Photographs, in order")
        values = np.array(
            [np.nan if r.verdict == Verdict.REJECTED else r.predicted for *_, r in self.results]
        )
        mark_simulated(self, self.calibration.simulated)
        series = (Series("line", moments, values), Series("points", moments, values))
        self.curve.show_plot(
            Plot(tr("Drying curve"), x_label, with_unit(self.calibration.target), series)
        )
        self.mask_view.show_row(done[-1].samples, -1)
