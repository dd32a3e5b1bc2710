"""The maintenance page: the list of calibrations, and what can be done with the selected one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from nirapp.gui.bench.page import BenchPage
from nirapp.gui.companions.readings import ReadingsPanel
from nirapp.gui.dialogs import ask_open, ask_save, file_name, saved_as
from nirapp.gui.maintain.adjust import AdjustPanel
from nirapp.gui.maintain.instrument import InstrumentPanel
from nirapp.gui.maintain.monitor import MonitorPanel
from nirapp.gui.maintain.validate import ValidatePanel
from nirapp.gui.saving import SavingBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import Banner, Card, button, label, row
from nirapp.messages import clipped, tr
from nirapp.records.calibration import Calibration, InputKind
from nirapp.reports.wording import ABSENT, figure, marked, moment, outcome_text
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.versions import Version, add_calibration, versions
from nirapp.tasks.workspace import Workspace

if TYPE_CHECKING:
    from nirapp.records.history import Entry


def _cells(version: Version, is_in_use: bool) -> list[str]:
    name = ("  " * version.depth + "↳ " if version.depth else "") + clipped(version.name, 19)
    last = version.validations[-1] if version.validations else None
    checked = f"{outcome_text(last.details['passed'])} {last.time[:10]}" if last else ABSENT
    return [f"● {name}" if is_in_use else name, moment(version.created), checked]


def _validation_text(entry: "Entry") -> str:
    facts = entry.details
    text = f"{moment(entry.time)} {outcome_text(facts['passed'])}, RMSEP {figure(facts['rmsep'])}"
    if tolerance := facts.get("tolerance_limit"):
        text += " (" + tr("Tolerance") + f" {tolerance:g})"
    return f"{text}, n = {facts['n']}"


class MaintainPage(QWidget):
    use_wanted = Signal(object)
    history_changed = Signal()

    def __init__(self, workspace: Workspace, bench: BenchPage) -> None:
        super().__init__()
        self.workspace, self._bench = workspace, bench
        self.calibration: Calibration | None = None
        self._versions: list[Version] = []
        self.list = TableView(tr("Calibrations that you build, load or add are listed here."))
        self.banner = Banner()
        self.saving = SavingBar(self.banner)
        self.details = label(tone="faint", wrap=True)
        self.validate = ValidatePanel(workspace)
        self.monitor = MonitorPanel(workspace, self._connected)
        self.adjust = AdjustPanel(workspace)
        self.tabs = QTabWidget()
        for panel, title in (
            (self.validate, tr("Validate")),
            (self.monitor, tr("Monitor")),
            (self.adjust, tr("Adjust")),
        ):
            self.tabs.addTab(panel, title)
            panel.use(None)
            panel.history_changed.connect(self.refresh)
            panel.history_changed.connect(self.history_changed)
        self.readings = ReadingsPanel(workspace)
        self.tabs.setTabVisible(self.tabs.addTab(self.readings, tr("Predict")), False)
        self.instrument = InstrumentPanel(bench)
        self.tabs.addTab(self.instrument, tr("Instrument check"))
        self.use = button(tr("Use at the bench"), self._use)
        self.export = button(tr("Export…"), lambda: self.banner.attempt(self._export))
        adding = button(
            tr("Add a file…"),
            lambda: self.add(ask_open(self, tr("Add a calibration"), workspace.folder)),
        )
        side = Card(
            tr("Calibrations"),
            (self.list, 1),
            self.banner,
            self.details,
            self.saving,
            row(adding, self.use, self.export),
        )
        side.setFixedWidth(470)
        self.list.selectionModel().selectionChanged.connect(
            lambda: self.banner.attempt(self._select)
        )
        self.setLayout(row(side, (self.tabs, 1)))
        self.refresh()

    def _in_use(self) -> str:
        calibration = self._bench.view.calibration
        return calibration.id if calibration else ""

    def _connected(self) -> str:
        return self._bench.state.info.serial if self._bench.state else ""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.monitor.refresh()

    def refresh(self, wanted: str = "") -> None:
        wanted = wanted or (self.calibration.id if self.calibration else self._in_use())
        self._versions = versions(self.workspace.lab)
        self.list.show_list(
            [tr("Name"), tr("Made"), tr("Last validation")],
            [_cells(version, version.id == self._in_use()) for version in self._versions],
        )
        ids = [version.id for version in self._versions]
        self.list.selectRow(ids.index(wanted) if wanted in ids else 0)
        self.use.setEnabled(bool(ids))
        self.export.setEnabled(bool(ids))

    def add(self, path: Path | None) -> None:
        def load() -> None:
            assert path
            self.refresh(add_calibration(self.workspace.lab, self.workspace.who, path).id)

        if path:
            self.banner.attempt(load)

    def _select(self) -> None:
        if self.list.current_row is None:
            return
        version = self._versions[self.list.current_row]
        if not self.calibration or self.calibration.id != version.id:
            self.calibration = Calibration.load(version.path)
            for panel in (self.validate, self.monitor, self.adjust, self.readings):
                panel.use(self.calibration)
            takes_columns = self.calibration.inputs.kind != InputKind.SPECTRA
            self.tabs.setTabVisible(self.tabs.indexOf(self.readings), takes_columns)
            if takes_columns:
                self.tabs.setCurrentWidget(self.readings)
        lines = [
            marked(version.name, version.simulated),
            f"{version.property}: {version.recipe}, RMSECV "
            f"{figure(figures_of_merit(self.calibration)['rmsecv'])}",
            tr("Calibration version") + f": {version.id}",
        ]
        if version.parent:
            lines.append(
                tr("Made from {parent} by {method}").format(
                    parent=version.parent[:8], method=version.adjustment
                )
            )
        if version.id == self._in_use():
            lines.append("● " + tr("In use at the bench"))
        lines += map(_validation_text, version.validations[-4:])
        self.details.setText("\n".join(lines))

    def _export(self) -> None:
        from nirapp.tasks.calibrate.handing_on import hand_on

        assert self.calibration
        title = tr("Export: .h5 without samples, .onnx for other programs, .csv of its sensitivity")
        suggestion = self.workspace.in_folder(f"{file_name(self.calibration.name)}-shared.h5")
        if path := ask_save(self, title, suggestion, ".onnx", ".csv"):
            write = partial(hand_on, self.calibration, path)
            self.saving.run(write, lambda notes: [saved_as(path), *notes])

    def _use(self) -> None:
        if self.list.current_row is not None:
            self.use_wanted.emit(self._versions[self.list.current_row].path)
