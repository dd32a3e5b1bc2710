"""The bench: one state machine behind both the window and `nirapp measure`."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats
from instrument.acquisition import OnScan, Settings
from instrument.health import lit_pixels
from instrument.referencing import reflectance
from instrument.spectrometer import DeviceInfo
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.labels import name_key
from nirapp.records.quantities import CONVERTIBLE, Quantity
from nirapp.records.verdicts import Reason, Verdict
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench import doubts, gates
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.bench.doubts import CAUTIONS, Doubt, Topic
from nirapp.tasks.bench.gates import Refused, mid_fruit
from nirapp.tasks.bench.ledger import Ledger, Measured
from nirapp.tasks.bench.repeats import repeats
from nirapp.tasks.bench.steps import Details, FruitPoint, Step, TimedReading, instruction
from nirapp.tasks.bench.tile import TileWatch
from nirapp.tasks.lots.products import MAX_POINTS
from nirapp.tasks.predict import predict, require_for_fruit, simulated_calibration

MAX_AGE_MINUTES = 30.0
PUT_BACK = Message("put_back", "Put the same fruit back under the probe.")
TILE_ACCEPTED = Message(
    "tile_accepted", "The change is recorded. Check the next few results against the oven."
)


@dataclass(frozen=True)
class State:
    """A snapshot for a face to show."""

    step: Step
    point: int  # the next one, from 1
    done: tuple[bool, ...]  # one entry a point
    next_sample: str  # the id that counting up would give
    settings: Settings
    info: DeviceInfo
    notice: Message | None
    doubt: Doubt | None  # what the operator is being asked

    @property
    def instruction(self) -> Message:
        return instruction(self.step, self.point, len(self.done))


def settings_of(calibrations: Sequence[Calibration], wanted: Settings) -> Settings:
    """The calibrations' settings rule, as far as they know them."""
    for inputs in (calibration.inputs for calibration in calibrations):
        known = {name: getattr(inputs, name) for name in ("integration_ms", "scans", "boxcar")}
        wanted = replace(wanted, **{n: int(v) for n, v in known.items() if not math.isnan(v)})
    return wanted


def require_usable(calibration: Calibration, info: DeviceInfo) -> None:
    if calibration.simulated and not info.simulated:
        raise simulated_calibration(calibration)
    inputs = calibration.inputs
    Dataset(texts([]), info.wavelengths[None], info.wavelengths, source=info.serial).on_axis(
        inputs.axis
    )
    require_for_fruit(calibration)
    if inputs.quantity not in CONVERTIBLE:
        raise InputError(
            "counts_calibration",
            "The calibration '{name}' was built on raw counts, which change with the lamp, "
            "so it cannot be used at the bench.",
            name=calibration.name,
        )


class Bench:
    """Dark, reference, then the points of one fruit after another. Used from one thread.

    A refusal or a fault never discards a point that was already taken.
    """

    def __init__(
        self,
        device: Device,
        ledger: Ledger,
        settings: Settings,
        calibrations: Sequence[Calibration] = (),
        clock: Callable[[], float] = time.time,  # unlike a monotonic clock, it runs during sleep
    ) -> None:
        self.ledger, self.calibrations, self.settings = ledger, tuple(calibrations), settings
        self.details = Details()
        self.max_age_minutes = MAX_AGE_MINUTES
        self._clock = clock
        self._points: list[FruitPoint | None] = [None] * 3
        self._doubted: FruitPoint | None = None
        self._flag = self._begun_as = self._begun_in = ""
        self.doubt: Doubt | None = None
        self._settled: set[Topic] = set()  # for the fruit under way
        self._stale_points: list[int] = []
        self._doubted_white: TimedReading | None = None
        self._tiles = TileWatch(ledger.session.lab)
        self.last_whites = ledger.last_whites()  # by serial number; they outlive a pulled cable
        self._readings = self._fruit_number = 0
        self.connect(device)

    def connect(self, device: Device) -> None:
        """Start afresh with this device, keeping the points of a half-measured fruit."""
        info = device.spectrometer.info
        if problem := self.ledger.mismatch(info):
            raise problem
        for calibration in self.calibrations:
            require_usable(calibration, info)
        self.settings = settings_of(self.calibrations, self.settings).checked(info)
        self.device = device
        self.info = info
        self.dark: TimedReading | None = None
        self.white: TimedReading | None = None
        self._wants_exposure = False
        self._forget_doubted_white()
        self._temperatures: deque[tuple[float, float]] = deque(maxlen=200)
        self._notice: Message | None = None
        if info.nonlinearity_refused:
            self._notice = Message(
                "nonlinearity_refused",
                "The nonlinearity correction stored in {serial} is blank or implausible, "
                "so none is applied.",
                serial=info.serial,
            )

    @property
    def step(self) -> Step:
        if all(self._points):
            return Step.STORE
        if self._wants_exposure:
            return Step.EXPOSURE
        if not self.dark:
            return Step.DARK
        return Step.POINT if self.white else Step.REFERENCE

    @property
    def state(self) -> State:
        done = tuple(point is not None for point in self._points)
        number = (*done, False).index(False) + 1
        sample = self.ledger.label_for(Details())
        return State(
            self.step, number, done, sample, self.settings, self.info, self._notice, self.doubt
        )

    def require_between_fruit(self) -> None:
        if any(self._points):
            raise mid_fruit()

    def configure(self, wanted: Settings, calibrations: Sequence[Calibration], count: int) -> None:
        if count not in range(1, MAX_POINTS + 1):
            raise InputError(
                "bad_point_count", "A fruit has from 1 to {most} points.", most=MAX_POINTS
            )
        for calibration in calibrations:
            require_usable(calibration, self.info)
        settings = settings_of(calibrations, wanted).checked(self.info)
        if settings != self.settings or count != len(self._points):
            self.require_between_fruit()
            self._points = [None] * count
        # The boxcar is applied afterwards, so it leaves the standards valid.
        if replace(settings, boxcar=self.settings.boxcar) != self.settings and self.dark:
            self._notice = gates.other_settings(
                self.settings.integration_ms, settings.integration_ms
            )
            self.retake(Step.DARK)
        is_another = tuple(calibrations) != self.calibrations
        self.settings, self.calibrations = settings, tuple(calibrations)
        if is_another and self.white and (why := self._tile_doubt(self.white)):
            self._notice = why
            self.retake(Step.REFERENCE)

    def retake(self, step: Step) -> None:
        """Ask for a new exposure, dark or reference next; each needs those after it anew."""
        if step == Step.EXPOSURE:
            self.require_between_fruit()
            if any(not math.isnan(one.inputs.integration_ms) for one in self.calibrations):
                raise Refused("calibration_rules", "The calibration decides the exposure.")
        self._wants_exposure = step == Step.EXPOSURE
        self.white = None
        self._forget_doubted_white()
        if step != Step.REFERENCE:
            self.dark = None

    def redo_point(self) -> None:
        taken = [(point.taken.at, n) for n, point in enumerate(self._points) if point]
        if not taken:
            raise Refused("no_point", "No point of this fruit has been taken yet.")
        self._points[max(taken)[1]] = None
        self.doubt = None

    def drop_fruit(self) -> None:
        self._points = [None] * len(self._points)
        self._doubted = None
        self._flag = ""
        self._settled.clear()
        if self.doubt and self.doubt.topic != Topic.TILE:
            self.doubt = None

    def _forget_doubted_white(self) -> None:
        if self._doubted_white:
            self._doubted_white = self.doubt = None

    def _ask(self, doubt: Doubt) -> Refused:
        self.doubt, question = doubt, doubt.question
        return Refused(question.code, question.template, **question.values)

    def answer(self, who: Actor, yes: bool | None) -> Measured | None:
        """Settle the doubt; None if nobody is there to. Returns the fruit once it is stored."""
        doubt, self.doubt, self._notice = self.doubt, None, None
        white, self._doubted_white = self._doubted_white, None
        if doubt is None:
            return None
        if doubt.topic == Topic.TILE:
            if yes and white:
                notes = self._tiles.accept(who, self.info, self._net(white), self.calibrations)
                self._use_white(white, notes or [TILE_ACCEPTED])
        elif doubt.topic == Topic.LOT:
            self._begun_in = self.details.lot if yes else self._begun_in
            self._settled.add(Topic.LOT)
        elif yes is False:
            for point in self._stale_points:
                self._points[point] = None
        else:
            self._flag = self._flag if yes else CAUTIONS[doubt.topic]
            self._settled.add(Topic.SAME_FRUIT)
            return self._store(who)
        return None

    def temperature(self) -> float | None:
        degrees = self.device.spectrometer.temperature()
        if degrees is not None:
            self._temperatures.append((self._clock(), degrees))
        return degrees

    def _stage(self) -> None:
        if self.device.operator:
            self.device.operator.prepare(self.step, self._fruit_number, self._readings)

    def live_scan(self) -> Floats:
        self._stage()
        return self.device.acquirer.read(replace(self.settings, scans=1), beam_changed=False).counts

    def reflectance(self, counts: Floats) -> Floats | None:
        if not (self.dark and self.white):
            return None
        standards = self.dark.reading.counts, self.white.reading.counts
        return reflectance(counts, *standards, self.settings.boxcar, self.info.nonlinearity)

    def estimate(self, counts: Floats) -> float | None:
        """Return a provisional value for live counts, if they look like a fruit. Never stored."""
        share = self.reflectance(counts)
        if share is None or not self.calibrations:
            return None
        live = Dataset(
            texts([""]), share[None], self.info.wavelengths, quantity=Quantity.REFLECTANCE
        )
        result = predict(self.calibrations[0], live).result(0)
        return None if result.verdict == Verdict.REJECTED else result.predicted

    def advance(self, who: Actor, on_scan: OnScan | None = None) -> Measured | None:
        """Take the next step. Returns the fruit once it is safely stored; raises `Refused`."""
        self._notice = None
        self._forget_doubted_white()  # the next step is to take it again
        if self.doubt and self.doubt.topic != Topic.LOT:
            raise self._ask(self.doubt)
        self._keep_id()
        self._keep_lot()
        self._stage()
        try:
            if self.step == Step.EXPOSURE:
                self.settings = self.device.acquirer.find_exposure(self.settings)
                self._wants_exposure = False
            elif self.step != Step.STORE:
                self._read(on_scan)
        except Refused as refusal:
            if refusal.retake:
                self.retake(refusal.retake)
            raise
        return self._store(who) if self.step == Step.STORE else None

    def _keep_id(self) -> None:
        """An id that changes halfway is usually the next fruit's, whose points must not join."""
        sample = self.details.sample
        if not (any(self._points) and self._begun_as):
            self._begun_as = sample
        elif sample and sample.casefold() != self._begun_as.casefold():
            raise Refused(
                "id_changed",
                "The fruit under way was begun as {begun}. Clear the id to finish it, or undo it "
                "to start {sample}.",
                begun=self._begun_as,
                sample=sample,
            )
        self.details = replace(self.details, sample=self._begun_as)

    def _keep_lot(self) -> None:
        """A lot that changes halfway may be meant for the next fruit."""
        lot, self.doubt = self.details.lot, None
        if not any(self._points):
            self._begun_in = lot
            self._settled.clear()
        elif name_key(lot) != name_key(self._begun_in) and Topic.LOT not in self._settled:
            raise self._ask(doubts.changed_lot(self._begun_in, lot))

    def _net(self, white: TimedReading) -> Floats:
        assert self.dark
        return white.reading.counts - self.dark.reading.counts

    def _tile_doubt(self, white: TimedReading) -> Message | None:
        return self._tiles.doubt(self.info, self._net(white), self.calibrations)

    def _use_white(self, white: TimedReading, notes: list[Message]) -> None:
        self.white, self.last_whites[self.info.serial] = white, white.reading
        self._notice = PUT_BACK if any(self._points) else next(iter(notes), None)

    def _require_new_fruit(self, points: list[FruitPoint]) -> None:
        last = self.ledger.last_points
        if Topic.SAME_FRUIT in self._settled or not len(last):
            return
        light = points[-1].white.reading.counts - points[-1].dark.reading.counts
        lit, name = lit_pixels(light), self.ledger.measured[-1].fruit.sample
        now = np.array([point.reflectance() for point in points])
        found = repeats(now[:, lit], last[:, lit], light[lit])
        self._stale_points = list(range(len(points))) if found.is_same_fruit else found.points
        if found.is_same_fruit:
            raise self._ask(doubts.same_fruit(name))
        if found.points:
            raise self._ask(doubts.mixed_fruit(name, found.points))

    def _expiry(self, degrees: float | None) -> Refused | None:
        return gates.expiry(
            self.dark, self.white, self._clock(), degrees, 60 * self.max_age_minutes
        )

    def _read(self, on_scan: OnScan | None) -> None:
        step = self.step
        if refusal := self._expiry(None):
            raise refusal
        if problem := self.ledger.mismatch(self.info):  # spectra may have been imported meanwhile
            raise problem
        if step == Step.POINT:
            self._require_new_id()
        taken = self.device.read(self.settings, self._clock, on_scan)
        self._readings += 1
        if taken.temperature is not None:
            self._temperatures.append((taken.at, taken.temperature))
        if refusal := self._expiry(taken.temperature):
            raise refusal
        attempt = gates.Attempt(
            step,
            taken,
            self.dark,
            self.white,
            self.last_whites.get(self.info.serial),
            self._temperatures,
        )
        for gate in gates.GATES[step]:
            if refusal := gate(attempt):
                raise refusal
        if not self.dark:
            self.dark = taken
        elif not self.white:
            if why := self._tile_doubt(taken):
                self._doubted_white = taken
                raise self._ask(doubts.changed_tile(why))
            self._use_white(taken, self._tiles.take(self.info, self._net(taken), self.calibrations))
        else:
            self._add(FruitPoint(taken, self.dark, self.white))

    def _require_new_id(self) -> None:
        try:
            self.ledger.require_new(self.details)
        except Refused:
            self._begun_as = ""  # so that another can be entered
            raise

    def _add(self, point: FruitPoint) -> None:
        self._points[self._points.index(None)] = point
        points = [point for point in self._points if point]
        if len(points) < len(self._points) or (odd := gates.odd_point(points)) is None:
            return
        if self._doubted and gates.differences([self._doubted, points[odd]])[0, 1] <= 1:
            self._flag = Reason.POINTS_DISAGREE  # twice the same: the fruit really is uneven
            return
        self._doubted, self._points[odd] = points[odd], None
        raise Refused(
            "odd_point",
            "Point {number} disagrees with the others. Take it again, clear of any blemish.",
            number=odd + 1,
        )

    def _store(self, who: Actor) -> Measured:
        points = [point for point in self._points if point]
        self._require_new_fruit(points)
        details = replace(self.details, lot=self._begun_in)
        measured = self.ledger.store(who, points, details, self._flag, self.calibrations)
        self.drop_fruit()
        self._fruit_number += 1
        self.details = replace(self.details, sample="", notes="")
        # Asked for now, before the operator has placed the next fruit.
        if (refusal := self._expiry(points[-1].taken.temperature)) and refusal.retake:
            self._notice = refusal
            self.retake(refusal.retake)
        return measured
