"""The Instrument tab: the one-minute check, on the spectrometer that the bench has open."""

import numpy as np
from PySide6.QtWidgets import QWidget

from chemometrics.plots import Plot, Series
from nirapp.gui.bench.page import BenchPage
from nirapp.gui.bench.worker import Report
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import Banner, button, column, label, row, thin_progress_bar
from nirapp.messages import render, tr
from nirapp.reports.wording import figure, outcome_text
from nirapp.tasks.bench.station import Station
from nirapp.tasks.maintain.instrument_check import Checkup, InstrumentCheck


class InstrumentPanel(QWidget):
    def __init__(self, bench: BenchPage) -> None:
        super().__init__()
        self._bench = bench
        self._routine: InstrumentCheck | None = None
        self._is_waiting = False
        self.go = button("", self.advance, primary=True)
        self.instruction = label(scale=1.15, wrap=True)
        self.banner = Banner()
        self.progress = thin_progress_bar()
        self.table = TableView(tr("You need the white tile and a stable check sample."))
        self.lamp_plot = ExportablePlot(tr("The lamp's level at each check will appear here."))
        self.setLayout(
            column(
                row(self.go, (self.instruction, 1)),
                self.progress,
                self.banner,
                (self.table, 2),
                (self.lamp_plot, 3),
            )
        )
        bench.worker.reported.connect(self._answered)
        bench.worker.progressed.connect(self._progressed)
        self._show_step()

    def advance(self) -> None:
        who = self._bench.workspace.who

        def step(station: Station) -> object:
            if self._routine is None:
                bench = station.connected
                self._routine = InstrumentCheck(station.lab, who, bench.device, bench.settings)
                return None
            return self._routine.advance(self._bench.worker.on_scan)

        self._is_waiting = True
        self.go.setEnabled(False)
        self._bench.submit(step)

    def _progressed(self, done: int, total: int) -> None:
        if self._is_waiting:
            self.progress.setRange(0, total)
            self.progress.setValue(done)

    def _answered(self, report: Report) -> None:
        if report.view.state is None or isinstance(report.outcome, Checkup):
            self._routine = None
        if self._is_waiting:
            self.banner.say(report.problem)
        if isinstance(report.outcome, Checkup):
            self._show_checkup(report.outcome)
        self._is_waiting &= self._bench.worker.pending > 0
        self._show_step()

    def _show_step(self) -> None:
        self.go.setEnabled(not self._is_waiting)
        self.go.setText(tr("Take reading") if self._routine else tr("Start the check"))
        self.instruction.setText(render(self._routine.instruction) if self._routine else "")
        self.progress.reset()

    def _show_checkup(self, checkup: Checkup) -> None:
        self.banner.say(*checkup.summary, tone="good" if checkup.passed else "bad")
        names = {
            "noise": (tr("Noise (ppm)"), 1e6),
            "drift": (tr("Drift (%)"), 100),
            "lamp": (tr("Lamp level (counts)"), 1),
            "dead_pixels": (tr("Dead pixels"), 1),
            "shift": (tr("Wavelength shift (nm)"), 1),
        }
        rows = [
            [
                names[one.name][0],
                *(
                    figure(round(value * names[one.name][1], 2) + 0.0)
                    for value in (one.value, one.usual)
                ),
                outcome_text(one.passed),
            ]
            for one in checkup.findings
        ]
        self.table.show_list([tr("Criterion"), tr("Value"), tr("Before"), tr("Result")], rows)
        levels = checkup.lamp_levels
        series = Series("points", np.arange(1.0, len(levels) + 1), 100 * levels / levels[0])
        self.lamp_plot.simulated = checkup.simulated
        self.lamp_plot.show_plot(
            Plot(tr("Lamp level"), tr("Check"), tr("% of the first"), (series,))
        )
