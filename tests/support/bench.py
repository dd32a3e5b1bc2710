"""A bench whose mock the test works by hand, on a clock that the test moves."""

from instrument.acquisition import Settings
from instrument.mock import MockSpectrometer, Orchard
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.bench.ledger import Ledger
from nirapp.tasks.bench.machine import Bench
from nirapp.tasks.lab import Lab

WHO = Actor("Li")


class Rig:
    def __init__(self, path, calibration=None, **mock_options):
        self.now = 0.0
        self.mock = MockSpectrometer(1, clock=lambda: self.now, **mock_options)
        self.orchard = Orchard(1)
        self.lab = Lab()
        self.session = self.lab.open(path, self.mock.info.wavelengths)
        ledger = Ledger(self.session)
        self.bench = Bench(
            Device(self.mock),
            ledger,
            Settings(),
            [calibration] if calibration else [],
            lambda: self.now,
        )

    def advance(self):
        return self.bench.advance(WHO)

    def dark(self):
        self.mock.block_light()
        self.advance()

    def standards(self):
        self.dark()
        self.mock.show_white_tile()
        self.advance()

    def point(self, jujube):
        self.now += 2
        self.mock.show_fruit(jujube)
        return self.advance()

    def fruit(self, jujube=None):
        jujube = jujube or self.orchard.pick()
        return [self.point(jujube) for _ in self.bench.state.done][-1]
