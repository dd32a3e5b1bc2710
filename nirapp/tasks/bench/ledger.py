"""The fruit of the open session: their ids, and storing each new one at a constant cost."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.translatable import N_
from instrument.acquisition import Reading, Settings
from instrument.spectrometer import DeviceInfo
from nirapp.messages import InputError, Message, word
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import same_axis
from nirapp.records.labels import following
from nirapp.records.quantities import Quantity
from nirapp.records.rows import Fruit, Point, Result, Row, Standard
from nirapp.records.session import Session, edit
from nirapp.records.session_dataset import point_spectra, quantity_families, session_dataset
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.steps import Details, FruitPoint
from nirapp.tasks.lab import OpenSession
from nirapp.tasks.predict import predict

UNDONE = N_("undone at the bench")


@dataclass(frozen=True)
class Measured:
    fruit: Fruit
    results: tuple[Result, ...]  # one for each property

    @property
    def result(self) -> Result | None:
        return self.results[0] if self.results else None


def nothing_to_undo() -> Refused:
    return Refused("nothing_to_undo", "There is no fruit to undo.")


def point_rows(fruit: Fruit, points: Sequence[FruitPoint]) -> list[Row]:
    standards = {point.dark.id: point.dark.as_standard("dark") for point in points}
    standards |= {point.white.id: point.white.as_standard("white") for point in points}
    stored = [point.as_point(fruit.id, number) for number, point in enumerate(points, start=1)]
    return [*standards.values(), fruit, *stored]


def measured_fruit(session: Session) -> list[Measured]:
    """Return the fruit that are not excluded, each with what the bench gave for it."""
    results = defaultdict(list)
    for result in session[Result]:
        results[result.fruit].append(result)
    return [Measured(one, tuple(results[one.id])) for one in session[Fruit].where(excluded="")]


class Ledger:
    def __init__(self, session: OpenSession) -> None:
        self.session = session
        self._revision = -1
        self._catch_up()

    def _catch_up(self) -> None:
        """Read the session again if anything but this ledger's fruit has been written to it."""
        if self._revision == self.session.revision:
            return
        self._revision, session = self.session.revision, self.session.snapshot()
        self._measured = measured_fruit(session)
        self._labels = {entry.fruit.sample.casefold() for entry in self._measured}
        self._standards = set(session[Standard]["id"])
        self._quantities = quantity_families(session[Point])
        self._blank = Session.empty(session.axis)
        self._last_points = np.empty((0, session.axis.size))
        if self._measured:
            points = session[Point].where(fruit=self._measured[-1].fruit.id, excluded="")
            if len(points) and all(points["white"]):
                self._last_points = point_spectra(session, points, np.zeros(len(points)))[0]

    @property
    def last_points(self) -> Floats:
        """The unsmoothed reflectances of the last fruit; none if it was not measured here."""
        self._catch_up()
        return self._last_points

    @property
    def measured(self) -> list[Measured]:
        self._catch_up()
        return self._measured

    def mismatch(self, info: DeviceInfo) -> InputError | None:
        """Return why this device cannot add to the session, if it cannot."""
        self._catch_up()
        if not same_axis(self.session.axis, info.wavelengths):
            return InputError(
                "session_axis",
                "{path} holds spectra on another wavelength axis than that of {serial}. "
                "Start a new session.",
                path=self.session.path,
                serial=info.serial,
            )
        if self.measured and self.measured[0].fruit.simulated != info.simulated:
            return InputError(
                "session_world",
                "Simulated and real fruit are never mixed in one session, and {path} holds the "
                "other kind. Start a new session.",
                path=self.session.path,
            )
        if others := self._quantities - {Quantity.REFLECTANCE}:
            return InputError(
                "session_quantity",
                "{path} holds imported spectra whose quantity is {quantity}, so measured fruit "
                "could not be used together with them. Start a new session, or import those "
                "spectra into one again, stating what they are.",
                path=self.session.path,
                quantity=word(min(others)),
            )
        return None

    def last_whites(self) -> dict[str, Reading]:
        """Return the session's last reference on each instrument."""
        readings = {}
        for white in self.session.snapshot()[Standard].where(kind="white"):
            settings = Settings(int(white.integration_ms), int(white.scans), int(white.boxcar))
            readings[white.instrument] = Reading(white.values, settings, math.nan, np.empty(0))
        return readings

    def label_for(self, details: Details) -> str:
        label = details.sample
        if not label:
            label = following(self.measured[-1].fruit.sample if self.measured else "")
            while label.casefold() in self._labels:
                label = following(label)
        return label

    def require_new(self, details: Details) -> None:
        self._catch_up()
        if details.sample.casefold() in self._labels:
            raise Refused(
                "id_taken",
                "The id {sample} is already in this session. Enter another, or correct the earlier "
                "fruit in Review.",
                sample=details.sample,
            )

    def store(
        self,
        who: Actor,
        points: Sequence[FruitPoint],
        details: Details,
        flag: str,
        calibrations: Sequence[Calibration],
    ) -> Measured:
        self.require_new(details)
        fruit = Fruit(
            sample=self.label_for(details),
            lot=details.lot,
            operator=who.name,
            notes=details.notes,
            temperature=details.temperature,
            variety=details.variety,
            simulated=points[0].taken.info.simulated,
            flag=flag,
        )
        rows, results = point_rows(fruit, points), []
        for calibration in calibrations:
            # By the same route as a later `predict` on the session, so that the two agree.
            dataset = session_dataset(self._blank.with_rows(rows), boxcar=calibration.boxcar)
            results.append(predict(calibration, dataset).result(0, fruit.id))
        rows += results
        self.session.append([row for row in rows if row.id not in self._standards])
        self._standards |= {row.id for row in rows if isinstance(row, Standard)}
        self._last_points = np.array([point.reflectance() for point in points])
        self._labels.add(fruit.sample.casefold())
        self._measured.append(measured := Measured(fruit, tuple(results)))
        return measured

    def undo(self, who: Actor) -> tuple[Fruit, list[Message]]:
        """Exclude the last fruit. Its spectra stay in the file, and its id is free again."""
        if not self.measured:
            raise nothing_to_undo()
        fruit = self.measured[-1].fruit
        return fruit, self.session.append([edit(fruit, "excluded", UNDONE, who.name, UNDONE)])
