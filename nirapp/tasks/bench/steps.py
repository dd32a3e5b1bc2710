"""The steps of the bench, what each asks of the operator, and what they produce."""

import json
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from chemometrics.arrays import Floats
from instrument.acquisition import Reading
from instrument.referencing import reflectance
from instrument.spectrometer import DeviceInfo
from nirapp.messages import InputError, Message
from nirapp.records.rows import Point, Standard

MAX_DEGREES = 100


class Step(StrEnum):
    EXPOSURE = "exposure"
    DARK = "dark"
    REFERENCE = "reference"
    POINT = "point"
    STORE = "store"  # all points are taken, but storing them failed


INSTRUCTIONS = {
    Step.EXPOSURE: Message("exposure", "Put the white tile under the probe to set the exposure."),
    Step.DARK: Message("dark", "Block the light, so that none reaches the probe."),
    Step.REFERENCE: Message(
        "reference", "Unblock the light and put the white tile under the probe."
    ),
    Step.STORE: Message("store", "This fruit is measured but not stored yet. Try again."),
}
FIRST_POINT = Message("first_point", "Put the fruit under the probe, equator up.")


def instruction(step: Step, point: int, points: int) -> Message:
    if step != Step.POINT:
        return INSTRUCTIONS[step]
    if point == 1:
        return FIRST_POINT
    return Message(
        "next_point",
        "Turn the fruit to {degrees}° from its first point.",
        degrees=round(360 * (point - 1) / points),
    )


@dataclass(frozen=True)
class Details:
    """What the operator says of the fruit. With no `sample`, ids count up."""

    sample: str = ""
    lot: str = ""
    notes: str = ""
    temperature: float = math.nan
    variety: str = ""

    def __post_init__(self) -> None:
        if abs(self.temperature) > MAX_DEGREES:
            raise InputError(
                "bad_temperature",
                "A fruit cannot be at {degrees:g} °C. Correct its temperature, or leave it blank.",
                degrees=self.temperature,
            )


@dataclass(frozen=True)
class TimedReading:
    """A reading, with when and how it was taken."""

    reading: Reading
    info: DeviceInfo
    at: float  # by the bench's clock
    temperature: float | None
    id: str
    time: str

    def cells(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "time": self.time,
            "instrument": self.info.serial,
            "detector_temperature": math.nan if self.temperature is None else self.temperature,
            "values": self.reading.counts,
            "integration_ms": self.reading.settings.integration_ms,
            "scans": self.reading.settings.scans,
            "boxcar": self.reading.settings.boxcar,
        }

    def as_standard(self, kind: str) -> Standard:
        return Standard(
            kind=kind,
            model=self.info.model,
            backend=self.info.backend,
            nonlinearity=json.dumps(self.info.nonlinearity),
            **self.cells(),
        )


@dataclass(frozen=True, eq=False)
class FruitPoint:
    """A point on a fruit, with the dark and white that were current for it."""

    taken: TimedReading
    dark: TimedReading
    white: TimedReading

    def reflectance(self) -> Floats:
        counts, dark, white = (part.reading.counts for part in (self.taken, self.dark, self.white))
        return reflectance(counts, dark, white, nonlinearity=self.taken.info.nonlinearity)

    def as_point(self, fruit_id: str, number: int) -> Point:
        cells = self.taken.cells()
        return Point(fruit=fruit_id, number=number, dark=self.dark.id, white=self.white.id, **cells)
