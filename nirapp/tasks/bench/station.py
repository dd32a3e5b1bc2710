"""The bench as both faces use it: a device, session and calibration that come and go."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from instrument.acquisition import OnScan, Settings
from instrument.isolation import list_devices
from instrument.spectrometer import InstrumentError
from nirapp.messages import InputError, Message, Problem
from nirapp.records.calibration import Calibration
from nirapp.records.history import History, Kind
from nirapp.records.rows import Result
from nirapp.records.session_writer import require_unused
from nirapp.records.subsets import referenced_fruit
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.devices import Device, open_device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger, Measured, nothing_to_undo
from nirapp.tasks.bench.machine import Bench, State
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.control_chart import chart
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.decision import Judgement, Limits, judge, lot_results, require_plausible
from nirapp.tasks.predict import require_for_fruit
from nirapp.tasks.versions import state_quantity


@dataclass(frozen=True)
class StationView:
    """How things stand, for another thread to show."""

    choices: Choices
    state: State | None = None  # None while disconnected
    calibration: Calibration | None = None
    session: Path | None = None
    measured: tuple[Measured, ...] = ()
    kept_points: int = 0  # of the fruit under way, even while disconnected
    devices: tuple[tuple[str, str], ...] = ()  # model and serial number
    alarm: Message | None = None
    storage_problem: Message | None = None


class Station:
    """Used from one thread. It outlives a lost connection, and so does a half-measured fruit.

    Commands return what the operator should be told, and raise a `Problem` if nothing was done.
    """

    def __init__(
        self, lab: Lab, choices: Choices, *, real_time: bool = True, seed: int | None = None
    ) -> None:
        self.lab, self.choices = lab, choices
        self.device: Device | None = None
        self.bench: Bench | None = None
        self.ledger: Ledger | None = None
        self.calibration: Calibration | None = None
        self.alarm: Message | None = None
        self._devices: tuple[tuple[str, str], ...] = ()
        self._real_time, self._seed = real_time, seed
        self._fault: InstrumentError | None = None
        self._is_afresh = False
        self._judged_lot = ""
        self._lot_results: list[Result] = []
        self._lot_key: object = None  # what those results were computed from

    def view(self) -> StationView:
        return StationView(
            choices=self.choices,
            state=self.bench.state if self.bench and self.device else None,
            calibration=self.calibration,
            session=self.ledger.session.path if self.ledger else None,
            measured=tuple(self.ledger.measured) if self.ledger else (),
            kept_points=sum(self.bench.state.done) if self.bench else 0,
            devices=self._devices,
            alarm=self.alarm,
            storage_problem=self.ledger.session.fold_problem if self.ledger else None,
        )

    def restore(self, who: Actor) -> list[Message]:
        """Bring back the chosen calibration and session. Returns what could not be."""
        choices = self.choices
        notes: list[Message] = []
        try:
            if choices.calibration:
                notes += self.use_calibration(who, choices.calibration, choices.given)
        except Problem as problem:
            notes.append(problem)
        try:
            if choices.session and choices.session.exists():
                notes += self.open_session(choices.session)
        except Problem as problem:
            notes.append(problem)
        return notes

    def refresh_devices(self) -> Message | None:
        # A listing resets USB ports, which would harm a device that is open.
        if self.device and not self.device.spectrometer.info.simulated:
            return Message("not_listed", "Disconnect first to search for other spectrometers.")
        self._devices = tuple(list_devices(self.choices.backend))
        return None

    def connect(self, name: str, new_session: Callable[[], Path]) -> list[Message]:
        """Open a spectrometer. Unless the open session fits it, `new_session` names another."""
        self.disconnect()
        self.device = open_device(
            name or None, self.choices.backend, real_time=self._real_time, seed=self._seed
        )
        info, notes = self.device.spectrometer.info, []
        try:
            if not self.ledger or self.ledger.mismatch(info):
                notes = self._replace_session(new_session())
            assert self.ledger
            if self.bench:
                self.bench.connect(self.device)
            else:
                self.bench = Bench(
                    self.device, self.ledger, self.choices.settings, self.calibration
                )
            if self._is_afresh:
                self.bench.last_whites.clear()
            self.configure(self.choices.settings, self.choices.points, self.choices.max_age_minutes)
        except Exception:
            self.disconnect()
            raise
        self.choices, self._is_afresh = replace(self.choices, device=info.serial), False
        return notes + self._record_use()

    def _record_use(self) -> list[Message]:
        if not (self.calibration and self.device):
            return []
        model_id, serial = self.calibration.model_id, self.device.spectrometer.info.serial
        return self.lab.remember(lambda history: history.record(Kind.USE, model_id, {}, serial))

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

    def configure(self, settings: Settings, points: int, max_age_minutes: int) -> None:
        """Take these settings, as far as the calibration leaves them free."""
        if self.bench:
            self.bench.configure(settings, self.calibration, points)
            self.bench.max_age_minutes, settings = max_age_minutes, self.bench.settings
        self.choices = replace(
            self.choices, settings=settings, points=points, max_age_minutes=max_age_minutes
        )

    def choose_backend(self, backend: str) -> None:
        self.choices = replace(self.choices, backend=backend)

    def choose_lot(self, lot: str) -> None:
        self.choices = replace(self.choices, lot=lot)

    def choose_limits(self, limits: Limits) -> None:
        self.choices = replace(self.choices, limits=limits)

    def use_calibration(self, who: Actor, path: Path | None, given: str = "") -> list[Message]:
        """`given` says what its spectra were, if it does not; without it that is a `Question`."""
        calibration: Calibration | None = None
        notes: list[Message] = []
        if path:
            calibration, notes = state_quantity(self.lab, who, Calibration.load(path), given)
            require_for_fruit(calibration)
        if self.bench and (self.device or any(self.bench.state.done)):
            self.bench.configure(self.choices.settings, calibration, self.choices.points)
            self.choices = replace(self.choices, settings=self.bench.settings)
        else:
            self.bench = None  # the next device may be another kind
        self.calibration = calibration
        self.choices = replace(self.choices, calibration=path and path.resolve(), given=given)

        def add(history: History) -> None:
            if calibration:
                history.add(calibration, who.name)

        notes = notes or self.lab.remember(add) or self._record_use()
        self.check_alarm()
        return notes

    def check_alarm(self) -> None:
        """Call after another page has changed a session or the history."""
        calibration = self.calibration
        try:
            self.alarm = chart(self.lab.history, calibration).alarm if calibration else None
        except Problem as problem:  # no news must not pass for good news
            self.alarm = Message(
                "alarms_unknown", "Any calibration alarm cannot be shown. {cause}", cause=problem
            )

    def open_session(self, path: Path) -> list[Message]:
        """Continue a session, or with a spectrometer connected, start one."""
        if self.ledger and self.ledger.session.path.resolve() == path.resolve():
            return []
        if not (path.exists() or self.device):
            raise InputError("connect_first", "Connect a spectrometer before starting a session.")
        return self._replace_session(path)

    def start_session(self, path: Path) -> list[Message]:
        require_unused(path)
        return self.open_session(path)

    def _replace_session(self, path: Path) -> list[Message]:
        if self.bench:
            self.bench.require_between_fruit()
        info = self.device.spectrometer.info if self.device else None
        ledger = Ledger(self.lab.open(path, info.wavelengths if info else None))
        if info and (problem := ledger.mismatch(info)):
            ledger.session.close()
            raise problem
        previous, self.ledger = self.ledger, ledger
        if self.bench:
            self.bench.ledger = ledger
        self.choices = replace(self.choices, session=path.resolve())
        return previous.session.close() if previous else []

    def advance(
        self, who: Actor, details: Details, on_scan: OnScan | None = None
    ) -> Measured | None:
        """Take the next step. Returns the fruit once it is safely stored; raises `Refused`."""
        bench = self.connected
        bench.details, was_exposure = details, bench.step == Step.EXPOSURE
        measured = bench.advance(who, on_scan)
        if was_exposure:
            self.choices = replace(self.choices, settings=bench.settings)
        return self._counted(measured)

    def answer(self, who: Actor, yes: bool | None) -> Measured | None:
        """Settle what the bench is asking; None says that nobody is there to."""
        return self._counted(self.connected.answer(who, yes))

    def _counted(self, measured: Measured | None) -> Measured | None:
        lot = self._judged_lot.casefold()
        if measured and measured.result and measured.fruit.lot.casefold() == lot:
            self._lot_results.append(measured.result)
        return measured

    def undo(self, who: Actor) -> list[Message]:
        if self.bench and any(self.bench.state.done):
            self.bench.drop_fruit()
            return [Message("dropped", "The points taken of this fruit were dropped.")]
        if not self.ledger:
            raise nothing_to_undo()
        fruit, notes = self.ledger.undo(who)
        self.check_alarm()
        if fruit.id in referenced_fruit(self.ledger.session.snapshot()):
            undone = Message(
                "undone_with_dish",
                "{sample} was undone, so its oven value will not be used. Its spectra stay in the "
                "file, and Review can include it again.",
                sample=fruit.sample,
            )
        else:
            undone = Message(
                "undone", "{sample} was undone. Its spectra stay in the file.", sample=fruit.sample
            )
        return [undone, *notes]

    def judgement(self) -> Judgement | None:
        """Return the decision so far on the chosen lot. Its cost does not grow with the session."""
        calibration, ledger, choices = self.calibration, self.ledger, self.choices
        if not (calibration and ledger):
            return None
        require_plausible(choices.limits, calibration)
        key = (choices.lot, calibration.id, ledger, ledger.session.revision)
        if key != self._lot_key:
            self._lot_results = lot_results(ledger.session.snapshot(), choices.lot, calibration)
            self._judged_lot, self._lot_key = choices.lot, key
        return judge(self._lot_results, calibration, choices.limits)

    def close(self) -> list[Message]:
        self.disconnect()
        ledger, self.ledger, self.bench = self.ledger, None, None
        return ledger.session.close() if ledger else []
