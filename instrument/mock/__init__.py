"""A simulated NIRQuest looking at simulated jujubes. Every constant in it is invented."""

from instrument.mock.detector import Faults, MockSpectrometer
from instrument.mock.jujube import Jujube, Orchard

__all__ = ["Faults", "Jujube", "MockSpectrometer", "Orchard"]
