"""The bench as both faces use it: a device, session and calibration that come and go."""

import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from instrument.acquisition import OnScan, Settings
from instrument.isolation import list_devices, why_no_device
from instrument.spectrometer import InstrumentError
from nirapp.messages import DiskError, InputError, Message, Problem
from nirapp.records.calibration import Calibration
from nirapp.records.history import History, Kind
from nirapp.records.labels import name_key
from nirapp.records.register import Product, audit_line
from nirapp.records.session_writer import require_unused
from nirapp.records.subsets import referenced_fruit
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.devices import Device, open_device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger, Measured, nothing_to_undo
from nirapp.tasks.bench.lot_desk import LotDesk
from nirapp.tasks.bench.machine import Bench, State, require_usable
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.control_chart import RECENT_CHECKS, chart
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.issuing import Draw, require_open
from nirapp.tasks.lots.products import (
    Criterion,
    criteria_of,
    limits_text,
    product_named,
    scale_text,
)
from nirapp.tasks.lots.release import Closing, close_lot, known_fruit, start_lot
from nirapp.tasks.lots.standing import Standing
from nirapp.tasks.people import require_manager
from nirapp.tasks.predict import require_for_fruit
from nirapp.tasks.sessions import adopt_earlier_work
from nirapp.tasks.versions import state_quantity

_BETWEEN = " | "  # the property, unit and basis that the bench's limits are for


def _limits_suit(limit_property: str, target: Target) -> bool:
    if not limit_property:  # they were entered before any calibration was loaded
        return True
    name, *scale = limit_property.split(_BETWEEN, 2)
    unit, basis = scale if len(scale) == 2 else (target.unit, "")  # once only the name was kept
    return Target(name, unit, basis=basis).shares_limits_with(target)


@dataclass(frozen=True)
class StationView:
    """How things stand, for another thread to show."""

    choices: Choices
    state: State | None = None  # None while disconnected
    criteria: tuple[Criterion, ...] = ()
    product: Product | None = None
    closed: Closing | None = None  # the lot that was closed here last, until the next is started
    session: Path | None = None
    measured: tuple[Measured, ...] = ()
    kept_points: int = 0  # of the fruit under way, even while disconnected
    devices: tuple[tuple[str, str], ...] = ()  # model and serial number
    alarm: Message | None = None
    storage_problem: Message | None = None

    @property
    def calibrations(self) -> list[Calibration]:
        return [one.calibration for one in self.criteria]

    @property
    def calibration(self) -> Calibration | None:
        return self.criteria[0].calibration if self.criteria else None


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
        self.calibrations: list[Calibration] = []
        self.product: Product | None = None
        self._closed: Closing | None = None
        self.alarm: Message | None = None
        self._devices: tuple[tuple[str, str], ...] = ()
        self._real_time, self._seed = real_time, seed
        self._fault: InstrumentError | None = None
        self._is_afresh = False
        self._desk = LotDesk(lab)

    @property
    def criteria(self) -> list[Criterion]:
        if self.product:
            return criteria_of(self.lab, self.product)
        return [Criterion(one, self.choices.limits) for one in self.calibrations]

    def view(self) -> StationView:
        return StationView(
            choices=self.choices,
            state=self.bench.state if self.bench and self.device else None,
            criteria=tuple(self.criteria),
            product=self.product,
            closed=self._closed,
            session=self.ledger.session.path if self.ledger else None,
            measured=tuple(self.ledger.measured) if self.ledger else (),
            kept_points=sum(self.bench.state.done) if self.bench else 0,
            devices=self._devices,
            alarm=self.alarm,
            storage_problem=self.ledger.session.problem if self.ledger else None,
        )

    def restore(self, who: Actor) -> list[Message]:
        """Bring back the chosen calibration and session. Returns what could not be."""
        choices = self.choices
        notes: list[Message] = []
        try:
            adopt_earlier_work(self.lab)  # before the preferences forget the last session
            if choices.product:
                notes += self.use_product(choices.product)
            elif choices.calibration:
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
        if self._devices:
            return None
        reason = why_no_device(self.choices.backend)
        return Message(reason.code, reason.template, **reason.values)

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
                    self.device, self.ledger, self.choices.settings, self.calibrations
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
        def record(history: History) -> None:
            for calibration in self.calibrations:
                history.record(Kind.USE, calibration.model_id, {}, self._serial)

        return self.lab.remember(record) if self.device else []

    @property
    def _serial(self) -> str:
        return self.device.spectrometer.info.serial if self.device else ""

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
            self.bench.configure(
                settings, self.calibrations, self.product.points if self.product else points
            )
            self.bench.max_age_minutes, settings = max_age_minutes, self.bench.settings
        self.choices = replace(
            self.choices, settings=settings, points=points, max_age_minutes=max_age_minutes
        )

    def choose_backend(self, backend: str) -> None:
        self.choices = replace(self.choices, backend=backend)

    def _require_open(self, lot: str) -> None:
        with contextlib.suppress(DiskError):  # the fruit must still be stored; its session says so
            require_open(self.lab.register.lot(lot))

    def choose_lot(self, lot: str) -> Message | None:
        """Name the lot where there is no product. Returns a note if it has fruit already."""
        self.choices = replace(self.choices, lot=lot)
        self._require_open(lot)
        return known_fruit(self.lab, lot) if lot else None

    def start_lot(
        self, who: Actor, product: str, lot: str, supplier: str = "", *, is_same_lot: bool = False
    ) -> list[Message]:
        """Start a lot of this product, or go on with an open one."""
        if self.bench:
            self.bench.require_between_fruit()
        chosen = product_named(self.lab, product)
        if self.device:  # before the lot is on record
            for calibration, _ in criteria_of(self.lab, chosen):
                require_usable(calibration, self.device.spectrometer.info)
        record, notes = start_lot(self.lab, who, lot, chosen, supplier, is_same_lot=is_same_lot)
        notes = self.use_product(product) + notes
        self.choices = replace(self.choices, lot=record.name, supplier=record.supplier)
        self._closed = None
        return notes

    def close_lot(self, who: Actor, draw: Callable[[], Draw]) -> list[Message]:
        if self.bench:
            self.bench.require_between_fruit()
        closing = close_lot(self.lab, who, self.choices.lot, draw)
        self._desk.forget()
        if closing.number:
            self._closed, self.choices = closing, replace(self.choices, lot="")
        return [closing.summary, *closing.notes]

    def choose_limits(self, who: Actor, limits: Limits) -> None:
        """Set the limits that apply where there is no product."""
        old, name = self.choices.limits, self.choices.limit_property.partition(_BETWEEN)[0]
        if limits != old:
            require_manager(self.lab.register, who)
            texts = (limits_text(one.low, one.high) for one in (old, limits))
            self.lab.register.note(audit_line(who.name, "bench limits", name, *texts))
            self.choices = replace(self.choices, limits=limits)

    def _use(self, calibrations: list[Calibration], product: Product | None) -> None:
        points = product.points if product else self.choices.points
        if self.bench and (self.device or any(self.bench.state.done)):
            self.bench.configure(self.choices.settings, calibrations, points)
            self.choices = replace(self.choices, settings=self.bench.settings)
        else:
            self.bench = None  # the next device may be another kind
        if self.product and not product:  # its lot goes with it
            self.choices, self._closed = replace(self.choices, lot=""), None
        self.calibrations, self.product = calibrations, product
        self.choices = replace(self.choices, product=product.name if product else "")
        self._check_alarm()

    def use_product(self, name: str) -> list[Message]:
        """Take its newest version. The lot stays only if it is an open one of this product."""
        product = product_named(self.lab, name)
        self._use([one.calibration for one in criteria_of(self.lab, product)], product)
        record = self.lab.register.lot(self.choices.lot)
        if record.is_closed or name_key(record.product) != name_key(product.name):
            self.choices = replace(self.choices, lot="")
        return self._record_use()

    def _approve(self, who: Actor, calibration: Calibration) -> None:
        """The one that was last put on the bench may be used again by anyone."""
        register = self.lab.register
        if (before := register.setting("bench calibration")) != calibration.id:
            require_manager(register, who)
            self.lab.history.add(calibration, who.name)
            change = audit_line(
                who.name, "bench calibration", calibration.name, before, calibration.id
            )
            register.set("bench calibration", calibration.id, change)

    def use_calibration(self, who: Actor, path: Path | None, given: str = "") -> list[Message]:
        """`given` says what its spectra were, if it does not; without it that is a `Question`."""
        if not path:
            self._use([], None)
            self.choices = replace(self.choices, calibration=None, given="")
            return []
        calibration, notes = state_quantity(self.lab, who, Calibration.load(path), given)
        require_for_fruit(calibration)
        if self.device:
            require_usable(calibration, self.device.spectrometer.info)
        try:
            self._approve(who, calibration)
        except DiskError as problem:  # measuring must go on without the history
            notes = notes or [problem]
        self._use([calibration], None)
        target, limits, cleared = calibration.target, self.choices.limits, []
        if limits and not _limits_suit(self.choices.limit_property, target):
            note = Message(
                "limits_cleared",
                "The lot limits {limits} were not set for '{new}', so they were cleared. Enter "
                "new ones.",
                limits=limits_text(limits.low, limits.high),
                new=scale_text(target),
            )
            limits, cleared = Limits(), [note]
        self.choices = replace(
            self.choices,
            calibration=path.resolve(),
            given=given,
            limits=limits,
            limit_property=_BETWEEN.join((target.key(), target.unit, target.basis)),
        )
        return [*cleared, *(notes or self._record_use())]

    def _check_alarm(self) -> None:
        try:
            alarms = (
                chart(self.lab.history, one, RECENT_CHECKS).alarm for one in self.calibrations
            )
            self.alarm = next(filter(None, alarms), None)
        except Problem as problem:  # no news must not pass for good news
            self.alarm = Message(
                "alarms_unknown", "Any calibration alarm cannot be shown. {cause}", cause=problem
            )

    def catch_up(self) -> None:
        """Call after another page has changed a session, a product, a lot or the history."""
        self._desk.forget()
        self._check_alarm()
        if self.product and not (self.bench and any(self.bench.state.done)):
            self.use_product(self.product.name)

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
        if details.lot and bench.step in (Step.POINT, Step.STORE):
            self._require_open(details.lot)
        bench.details, was_exposure = details, bench.step == Step.EXPOSURE
        measured = bench.advance(who, on_scan)
        if was_exposure:
            self.choices = replace(self.choices, settings=bench.settings)
        return self._counted(measured)

    def answer(self, who: Actor, yes: bool | None) -> Measured | None:
        """Settle what the bench is asking; None says that nobody is there to."""
        return self._counted(self.connected.answer(who, yes))

    def _counted(self, measured: Measured | None) -> Measured | None:
        if measured:
            self._desk.add(measured)
            self._check_alarm()
            with contextlib.suppress(Problem):  # the fruit is stored, and must be shown
                self._take_newest_product()
        return measured

    def _take_newest_product(self) -> None:
        """Another program may have revised it."""
        if self.product and product_named(self.lab, self.product.name) != self.product:
            self.use_product(self.product.name)

    def undo(self, who: Actor) -> list[Message]:
        if self.bench and any(self.bench.state.done):
            self.bench.drop_fruit()
            return [Message("dropped", "The points taken of this fruit were dropped.")]
        if not self.ledger:
            raise nothing_to_undo()
        if self.ledger.measured:
            self._require_open(self.ledger.measured[-1].fruit.lot)
        fruit, notes = self.ledger.undo(who)
        self._check_alarm()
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

    def standing(self) -> Standing | None:
        """Return the decision so far on the chosen lot."""
        lot = self.choices.lot
        if not (self.calibrations and (lot if self.product else self.ledger)):
            return None
        return self._desk.standing(lot, self.criteria, self.product, self.ledger, self._serial)

    def close(self) -> list[Message]:
        self.disconnect()
        ledger, self.ledger, self.bench = self.ledger, None, None
        return ledger.session.close() if ledger else []
