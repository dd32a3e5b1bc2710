"""Opening a real or a simulated spectrometer, and working the simulated one's stage."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from instrument.acquisition import Acquirer, OnScan, Settings
from instrument.isolation import BACKENDS, IsolatedSpectrometer
from instrument.mock import MockSpectrometer, Orchard
from instrument.spectrometer import Spectrometer
from nirapp.records.ids import new_id
from nirapp.records.times import now
from nirapp.tasks.bench.steps import Step, TimedReading

MOCK = "mock"


class SimulatedOperator:
    """Stands in for the operator: puts before the mock whatever the next step asks for."""

    def __init__(self, mock: MockSpectrometer, orchard: Orchard) -> None:
        self._mock, self._orchard = mock, orchard
        self._fruit_number, self._fruit = 0, orchard.pick()
        self._scene: Hashable = None

    def prepare(self, step: Step, fruit_number: int, readings: int) -> None:
        if self._scene == (step, readings):
            return
        self._scene = (step, readings)
        if fruit_number != self._fruit_number:
            self._fruit_number = fruit_number
            self._fruit = self._orchard.pick()
        if step == Step.DARK:
            self._mock.block_light()
        elif step in (Step.EXPOSURE, Step.REFERENCE):
            self._mock.show_white_tile()
        else:
            self._mock.show_fruit(self._fruit)

    def prepare_check(self, step: Step) -> None:
        """The check sample is always the same spot of the same fruit."""
        self.prepare(step, self._fruit_number, readings=-1)
        if step == Step.POINT:
            nm = self._mock.info.wavelengths
            self._mock.show(Orchard(0).pick().reflectance(nm, np.random.default_rng(0)))


@dataclass(frozen=True)
class Device:
    spectrometer: Spectrometer
    operator: SimulatedOperator | None = None

    @cached_property
    def acquirer(self) -> Acquirer:
        return Acquirer(self.spectrometer)

    def read(
        self, settings: Settings, clock: Callable[[], float], on_scan: OnScan | None
    ) -> TimedReading:
        """Return a reading of whatever is in the beam, unchecked."""
        reading, spectrometer = self.acquirer.read(settings, on_scan), self.spectrometer
        return TimedReading(
            reading, spectrometer.info, clock(), spectrometer.temperature(), new_id(), now()
        )


def open_device(
    name: str | None,
    backend: str = BACKENDS[0],
    *,
    real_time: bool = False,
    seed: int | None = None,
) -> Device:
    """Open `mock`, a serial number, or else the only real instrument; never the mock unasked."""
    if name and name.casefold() == MOCK:
        mock = MockSpectrometer(seed, real_time=real_time)
        return Device(mock, SimulatedOperator(mock, Orchard(seed)))
    return Device(IsolatedSpectrometer(name, backend))
