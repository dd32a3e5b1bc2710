"""Opening a real or a simulated spectrometer, and working the simulated one's stage."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from instrument.isolation import BACKENDS, IsolatedSpectrometer
from instrument.mock import MockSpectrometer, Orchard
from instrument.spectrometer import Spectrometer
from nirapp.tasks.bench.steps import Step

MOCK = "mock"


class Stagehand:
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
    stagehand: Stagehand | None = None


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
        return Device(mock, Stagehand(mock, Orchard(seed)))
    return Device(IsolatedSpectrometer(name, backend))
