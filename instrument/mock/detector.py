"""A simulated NIRQuest: lamp, InGaAs array, cooler, noise and scripted faults."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from instrument.mock.jujube import Jujube, water_bands
from instrument.spectrometer import DeviceInfo, Floats, InstrumentError, Interrupted

MAX_COUNTS = 65535.0
OFFSET_COUNTS = 1500.0
READ_NOISE_COUNTS = 14.0
ELECTRONS_PER_COUNT = 60.0
DARK_COUNTS_PER_MS = 110.0
PEAK_COUNTS_PER_MS = 2650.0  # the white tile fills four fifths of the scale in 18 ms
LAMP_KELVIN = 2900.0
SET_POINT = -20.0
ROOM_TEMPERATURE = 22.0
EMPTY_STAGE_REFLECTANCE = 0.006


@dataclass
class Faults:
    """What goes wrong. May be changed at any time."""

    lamp_level: float = 1.0
    lamp_cooling_kelvin: float = 0.0  # an ageing filament runs redder
    tile_dampness: float = 0.0  # the share of the light that the tile loses in the strongest band
    lamp_settling_s: float = 0.0  # time constant after switching on
    cooler_settling_s: float = 0.0
    unplug_after_scans: float = math.inf


def _white_counts_per_ms(nm: Floats) -> Floats:
    photons = nm**-4 / np.expm1(1.4388e7 / (nm * LAMP_KELVIN))
    cut_on = 1 / (1 + np.exp((975 - nm) / 13))
    cut_off = 1 / (1 + np.exp((nm - 2440) / 38))
    fibre = 1 - 0.12 * np.exp(-0.5 * ((nm - 1385) / 16) ** 2)
    grating = np.exp(-0.5 * ((nm - 1650) / 620) ** 2)
    signal = photons * cut_on * cut_off * fibre * grating
    return np.asarray(PEAK_COUNTS_PER_MS * signal / signal.max())


class MockSpectrometer:
    """Satisfies `Spectrometer`. The `show_` methods and `block_light` change what it sees."""

    def __init__(
        self,
        seed: int | None = None,
        *,
        real_time: bool = False,
        pixels: int = 256,
        cooled: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        position = np.linspace(0, 255, pixels)
        nm = np.polyval([-1e-6, -1e-3, 6.719828922, 869.19], position).astype(float)
        self.info = DeviceInfo(
            model=f"Simulated NIRQuest {pixels}-2.5",
            serial="mock",
            backend="mock",
            wavelengths=nm,
            max_counts=MAX_COUNTS,
            min_integration_ms=1,
            max_integration_ms=1_599_999,
            cooler_set_point=SET_POINT if cooled else None,
            simulated=True,
        )
        self.faults = Faults()
        # Every mock is the same instrument; only its noise and samples follow the seed.
        pattern = np.random.default_rng(0).normal(size=(3, pixels))
        self._white_rate = _white_counts_per_ms(nm) * (1 + 0.01 * pattern[0])
        self._dark_rate = DARK_COUNTS_PER_MS * np.exp(0.08 * pattern[1])
        self._offset = OFFSET_COUNTS + 25 * pattern[2]
        self._noise, self._spots = np.random.default_rng(seed).spawn(2)
        self._real_time = real_time
        self._clock = clock
        self._switched_on = clock()
        self._integration_ms = 18
        self._scans_taken = 0
        self._interrupted = threading.Event()
        self.block_light()

    def show(self, reflectance: Floats | float) -> None:
        self._reflectance = reflectance

    def block_light(self) -> None:
        self.show(0.0)

    def show_white_tile(self) -> None:
        self.show(1 - self.faults.tile_dampness * water_bands(self.info.wavelengths))

    def show_empty_stage(self) -> None:
        self.show(EMPTY_STAGE_REFLECTANCE)

    def show_fruit(self, fruit: Jujube) -> None:
        """Present a fresh spot of the fruit."""
        self.show(fruit.reflectance(self.info.wavelengths, self._spots))

    def set_integration_ms(self, milliseconds: int) -> None:
        self._integration_ms = milliseconds

    def _unsettled(self, time_constant_s: float, ahead_s: float = 0.0) -> float:
        age_s = self._clock() - self._switched_on + ahead_s
        return math.exp(-age_s / time_constant_s) if time_constant_s else 0.0

    def _warmth(self) -> float:
        return (ROOM_TEMPERATURE - SET_POINT) * self._unsettled(self.faults.cooler_settling_s)

    def temperature(self) -> float | None:
        return None if self.info.cooler_set_point is None else round(SET_POINT + self._warmth(), 1)

    def _expose(self, count: int) -> Floats:
        ahead_s = np.arange(count) * self._integration_ms / 1000
        cold = np.array([self._unsettled(self.faults.lamp_settling_s, s) for s in ahead_s])
        lamp = self.faults.lamp_level * (1 - 0.1 * cold[:, None])
        redder = 1 / (LAMP_KELVIN - self.faults.lamp_cooling_kelvin) - 1 / LAMP_KELVIN
        lamp = lamp * np.exp(-1.4388e7 * redder / self.info.wavelengths)
        dark_rate = self._dark_rate * 2 ** (self._warmth() / 10)
        charge = self._integration_ms * (lamp * self._white_rate * self._reflectance + dark_rate)
        noise = np.sqrt(READ_NOISE_COUNTS**2 + charge / ELECTRONS_PER_COUNT)
        counts = self._offset + charge + noise * self._noise.normal(size=charge.shape)
        return np.asarray(np.clip(np.rint(counts), 0, MAX_COUNTS))

    def scans(self, count: int) -> Iterator[Floats]:
        started = time.monotonic()
        for number, scan in enumerate(self._expose(count), start=1):
            if self._real_time:
                due = started + number * self._integration_ms / 1000
                self._interrupted.wait(due - time.monotonic())
            if self._interrupted.is_set():
                raise Interrupted
            self._scans_taken += 1
            if self._scans_taken > self.faults.unplug_after_scans:
                raise InstrumentError("disconnected", "The simulated spectrometer was unplugged.")
            yield scan

    def interrupt(self) -> None:
        self._interrupted.set()

    def close(self) -> None:
        self.interrupt()
