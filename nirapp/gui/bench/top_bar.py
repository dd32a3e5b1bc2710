"""The device, calibration and session in use."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from nirapp.gui.widgets import Card, button, choice, fill, label, row
from nirapp.messages import tr
from nirapp.tasks.bench.devices import MOCK
from nirapp.tasks.bench.station import StationView


class TopBar(Card):
    def __init__(
        self,
        refresh: Callable[[], None],
        toggle: Callable[[], None],
        load: Callable[[], None],
        start: Callable[[], None],
    ) -> None:
        super().__init__()
        self.device = choice()
        self.device.setMinimumWidth(250)
        self.connection = button(tr("Connect"), toggle)
        self.refresh = button(tr("Search"), refresh, tip=tr("Look for spectrometers"))
        self.simulated = label(tr("SIMULATED"), tone="caution", bold=True)
        self.simulated.setProperty("banner", True)
        self.simulated.hide()
        self.start = button(tr("Product and lot…"), start)
        self.calibration, self.session = label(), label(tone="faint")
        for text in (self.calibration, self.session):  # long names must not widen the window
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.add(
            row(
                self.device,
                self.refresh,
                self.connection,
                self.simulated,
                self.start,
                button(tr("Calibration…"), load),
                (self.calibration, 1),
                (self.session, 1),
            )
        )

    def show_station(self, view: StationView, chosen: str) -> None:
        state = view.state
        found = {serial: f"{model} {serial}" for model, serial in view.devices}
        if state and not state.info.simulated:
            found[state.info.serial] = f"{state.info.model} {state.info.serial}"
        if chosen not in ("", MOCK):
            found.setdefault(chosen, chosen)
        choices = [
            (tr("The connected spectrometer"), ""),
            *((name, s) for s, name in found.items()),
        ]
        choices.append((tr("Simulated spectrometer"), MOCK))
        fill(self.device, choices, state.info.serial if state else chosen)
        self.device.setEnabled(state is None)
        self.connection.setText(tr("Disconnect") if state else tr("Connect"))
        self.simulated.setVisible(bool(state and state.info.simulated))
        calibration = view.product or view.calibration
        self.calibration.setText(
            calibration.name if calibration else tr("None: spectra are only stored")
        )
        name = view.session.name if view.session else ""
        self.session.setText(name and tr("Session: {name}").format(name=name))
