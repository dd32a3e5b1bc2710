"""The bench as the window keeps it: a device, session and calibration that come and go."""

import logging
from pathlib import Path

from instrument.acquisition import OnScan, Settings
from instrument.isolation import list_devices
from instrument.spectrometer import InstrumentError
from nirapp.messages import InputError, Message, Problem
from nirapp.records.calibration import Calibration
from nirapp.records.journal import SessionWriter
from nirapp.records.rows import Result
from nirapp.records.subsets import referenced_fruit
from nirapp.tasks.bench.devices import Device, open_device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger, Measured, nothing_to_undo
from nirapp.tasks.bench.machine import Bench
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.control_chart import chart
from nirapp.tasks.lots.decision import (
    Judgement,
    Limits,
    judge,
    lot_results,
    require_plausible,
    shared_error_of,
)
from nirapp.tasks.predict import require_stated
from nirapp.tasks.workspace import Workspace


class Station:
    """Used from one thread. It outlives a lost connection, and so does a half-measured fruit."""

    def __init__(self, workspace: Workspace, *, real_time: bool = True) -> None:
        self.workspace, self.preferences = workspace, workspace.preferences
        self.device: Device | None = None
        self.bench: Bench | None = None
        self.ledger: Ledger | None = None
        self.calibration: Calibration | None = None
        self.alarm: Message | None = None
        self.devices: list[tuple[str, str]] = []
        self._real_time = real_time
        self._fault: InstrumentError | None = None
        self._is_afresh = False
        self._lot: tuple[str, list[Result]] | None = None

    def restore(self) -> Problem | None:
        """Bring back the last calibration and session. Returns what could not be."""
        preferences, problem = self.preferences, None
        try:
            if preferences.calibration:
                self.use_calibration(Path(preferences.calibration), preferences.calibration_given)
        except Problem as error:
            problem = error
        try:
            if preferences.session and Path(preferences.session).exists():
                self.open_session(Path(preferences.session))
        except Problem as error:
            problem = error
        return problem

    def refresh_devices(self) -> Message | None:
        # A listing resets USB ports, which would harm a device that is open.
        if self.device and not self.device.spectrometer.info.simulated:
            return Message("not_listed", "Disconnect first to search for other spectrometers.")
        self.devices = list_devices(self.preferences.backend)
        return None

    def _wanted(self) -> Settings:
        return Settings(*(getattr(self.preferences, name) for name in vars(Settings())))

    def connect(self, name: str) -> None:
        self.disconnect()
        self.device = open_device(name or None, self.preferences.backend, real_time=self._real_time)
        info = self.device.spectrometer.info
        try:
            if not (self.ledger and self.ledger.misfit(info) is None):
                self._replace_session(self.workspace.new_session_path(), self.device)
            assert self.ledger
            if self.bench:
                self.bench.connect(self.device)
            else:
                self.bench = Bench(self.device, self.ledger, self._wanted(), self.calibration)
                self.bench.last_whites = self.ledger.last_whites()
            if self._is_afresh:
                self.bench.last_whites.clear()
            self.configure()
        except Exception:
            self.disconnect()
            raise
        self.preferences.device, self._is_afresh = info.serial, False
        self.workspace.save()

    def start_afresh(self) -> None:
        """Disconnect as the operator asked, perhaps to change the lamp or probe."""
        self._is_afresh = True
        self.disconnect()

    def disconnect(self, fault: InstrumentError | None = None) -> None:
        device, self.device, self._fault = self.device, None, fault
        if fault and device:
            logging.getLogger(__name__).warning("%s", fault)
        if device:
            device.spectrometer.close()

    @property
    def connected(self) -> Bench:
        if self._fault:  # a key pressed while it was failing must not hide the cause
            raise self._fault
        if not (self.device and self.bench):
            raise Refused("not_connected", "Connect a spectrometer first.")
        return self.bench

    def configure(self) -> None:
        """Apply the preferences, or put them back if the bench cannot take them now."""
        if self.bench:
            try:
                self.bench.configure(self._wanted(), self.calibration, self.preferences.points)
            finally:
                self.preferences.points = len(self.bench.state.done)
                self._remember_settings(self.bench)
            self.bench.max_age_minutes = self.preferences.max_age_minutes
        self.workspace.save()

    def _remember_settings(self, bench: Bench) -> None:
        vars(self.preferences).update(vars(bench.settings))

    def use_calibration(self, path: Path | None, given: str = "") -> Message | None:
        calibration = Calibration.load(path).stated_as(given) if path else None
        if calibration:
            require_stated(calibration)
        if self.bench and (self.device or any(self.bench.state.done)):
            self.bench.configure(self._wanted(), calibration, self.preferences.points)
            self._remember_settings(self.bench)
        else:
            self.bench = None  # the next device may be another kind
        self.calibration, self._lot = calibration, None
        self.preferences.calibration = str(path.resolve()) if path else ""
        self.preferences.calibration_given = given
        self.workspace.save()
        if calibration:
            self.workspace.library.add(calibration)
        self.check_alarm()
        if not calibration:
            return None
        return Message("in_use", "The calibration '{name}' is in use.", name=calibration.name)

    def check_alarm(self) -> None:
        calibration = self.calibration
        self.alarm = chart(self.workspace.library, calibration).alarm if calibration else None

    def open_session(self, path: Path) -> None:
        """Continue a session, or with a spectrometer connected, start one."""
        if self.ledger and self.ledger.writer.path.resolve() == path.resolve():
            return
        if not (path.exists() or self.device):
            raise InputError("connect_first", "Connect a spectrometer before starting a session.")
        self._replace_session(path, self.device)

    def _replace_session(self, path: Path, device: Device | None) -> None:
        if self.bench:
            self.bench.require_between_fruit()
        info = device.spectrometer.info if device else None
        ledger = Ledger(SessionWriter(path, info.wavelengths if info else None))
        if info and (problem := ledger.misfit(info)):
            ledger.writer.close()
            raise problem
        previous, self.ledger, self._lot = self.ledger, ledger, None
        self.workspace.writer = ledger.writer
        if self.bench:
            self.bench.ledger = ledger
        self.preferences.session = str(path.resolve())
        self.workspace.remember(path)
        if previous:
            previous.writer.close()

    def reload(self) -> None:
        """Call after another page has changed a session or the history."""
        self._lot = None
        if self.ledger:
            self.ledger.reload()
        self.check_alarm()

    def advance(self, details: Details, on_scan: OnScan) -> Measured | None:
        bench = self.connected
        bench.details, was_exposure = details, bench.step == Step.EXPOSURE
        measured = bench.advance(on_scan)
        if was_exposure:
            self._remember_settings(bench)
        if measured and measured.result and self._lot:
            lot, results = self._lot
            if lot.casefold() == measured.fruit.lot.casefold():
                results.append(measured.result)
        return measured

    def undo(self) -> Message:
        self._lot = None
        if self.bench and any(self.bench.state.done):
            self.bench.drop_fruit()
            return Message("dropped", "The points taken of this fruit were dropped.")
        if not self.ledger:
            raise nothing_to_undo()
        fruit = self.ledger.undo(self.preferences.operator).fruit
        if fruit.id in referenced_fruit(self.ledger.writer.snapshot()):
            return Message(
                "undone_with_dish",
                "{sample} was undone, so its oven value will not be used. Its spectra stay in the "
                "file, and Review can include it again.",
                sample=fruit.sample,
            )
        return Message(
            "undone", "{sample} was undone. Its spectra stay in the file.", sample=fruit.sample
        )

    @property
    def limits(self) -> Limits:
        return Limits(self.preferences.limit_low, self.preferences.limit_high)

    def judgement(self) -> Judgement | None:
        lot = self.preferences.lot
        if not (self.calibration and self.ledger):
            return None
        require_plausible(self.limits, self.calibration)
        if self._lot is None or self._lot[0] != lot:
            self._lot = (lot, lot_results(self.ledger.writer.snapshot(), lot, self.calibration))
        return judge(self._lot[1], shared_error_of(self.calibration), self.limits)

    def close(self) -> None:
        self.disconnect()
        self.workspace.save()
        self.workspace.writer = None
        if self.ledger:
            self.ledger.writer.close()
