"""How often the bench's questions catch a mishap, and stop a good fruit. All of it is simulated."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from instrument.acquisition import Settings
from instrument.mock import Jujube, MockSpectrometer, Orchard
from nirapp.records.calibration import Calibration
from nirapp.records.request import CalibrationRequest
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger
from nirapp.tasks.bench.machine import Bench
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.bench.steps import Step
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.lab import Lab

WHO = Actor("benchmark")
LOT_SIZE = 20
LAMP_LOSS, LAMP_COOLING_KELVIN = 0.15, 10.0  # by the last fruit
MISHAPS: dict[str, Callable[["Shift"], bool]] = {
    "a tile that is 10 % damp": lambda shift: shift.damp_tile(0.10),
    "a tile that is 5 % damp": lambda shift: shift.damp_tile(0.05),
    "one press too many": lambda shift: shift.left_in_place(1),
    "two presses too many": lambda shift: shift.left_in_place(2),
    "a fruit left in place": lambda shift: shift.left_in_place(3),
}


class Shift:
    def __init__(self, folder: Path, calibration: Calibration | None) -> None:
        self.mock, self.orchard = MockSpectrometer(11), Orchard(11)
        self.session = Lab(folder).open(folder / "shift.h5", self.mock.info.wavelengths)
        self.bench = Bench(
            Device(self.mock),
            Ledger(self.session),
            Settings(),
            [calibration] if calibration else [],
        )

    def press(self, show: Callable[[], None] = lambda: None) -> bool:
        """Return whether the bench objected."""
        show()
        try:
            self.bench.advance(WHO)
        except Refused:
            return True
        return False

    def standards(self) -> bool:
        self.bench.retake(Step.DARK)
        return self.press(self.mock.block_light) or self.press(self.mock.show_white_tile)

    def points(self, fruit: Jujube, count: int) -> bool:
        return any(self.press(lambda: self.mock.show_fruit(fruit)) for _ in range(count))

    def good_fruit(self) -> bool:
        self.bench.drop_fruit()
        return self.points(self.orchard.pick(), 3)

    def damp_tile(self, dampness: float) -> bool:
        self.mock.faults.tile_dampness = dampness
        caught = self.standards()
        self.mock.faults.tile_dampness = 0.0
        self.standards()
        return caught

    def left_in_place(self, presses: int) -> bool:
        self.good_fruit()
        return any(self.press() for _ in range(presses)) or self.points(
            self.orchard.pick(), 3 - presses
        )


def rates(
    folder: Path, calibration: Calibration | None, fruit: int, trials: int
) -> dict[str, float]:
    shift, outcomes = Shift(folder, calibration), defaultdict(list)
    for number in range(fruit):
        shift.mock.faults.lamp_level = 1 - LAMP_LOSS * number / fruit
        shift.mock.faults.lamp_cooling_kelvin = LAMP_COOLING_KELVIN * number / fruit
        is_stopped = False
        if not number % LOT_SIZE:
            shift.orchard.next_lot()
            if is_stopped := shift.standards():
                shift.bench.answer(WHO, yes=True)
        outcomes["good fruit stopped"].append(shift.good_fruit() or is_stopped)
    for name, mishap in MISHAPS.items():
        outcomes[name] = [mishap(shift) for _ in range(trials)]
        shift.bench.drop_fruit()
    shift.session.close()
    return {name: float(np.mean(found)) for name, found in outcomes.items()}


def main() -> None:
    rows = session_dataset(simulated_session(220, seed=0))
    for recipe in ("snv+spa+ga-elm", "auto", ""):
        request = CalibrationRequest((), "moisture", recipe)
        calibration = calibrate(request, rows=rows)[0] if recipe else None
        with tempfile.TemporaryDirectory() as folder:
            os.environ["NIRAPP_HOME"] = folder
            found = rates(Path(folder), calibration, fruit=2000, trials=200)
        print(
            recipe or "no calibration", *(f"\n  {name}: {rate:.2%}" for name, rate in found.items())
        )


if __name__ == "__main__":
    main()
