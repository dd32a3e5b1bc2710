"""The one-minute instrument check, judged against that instrument's own history."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from instrument import health
from instrument.acquisition import OnScan, Settings
from instrument.referencing import boxcar
from nirapp.messages import Message
from nirapp.records.history import Kind
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench import gates
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.bench.steps import INSTRUCTIONS, Step, TimedReading
from nirapp.tasks.lab import Lab

TILE_SECONDS = 25
MIN_TILE_READINGS, MAX_TILE_READINGS = 4, 40
MAX_NOISE_RATIO = 2.0
MAX_DRIFT = 0.005
MAX_LAMP_CHANGE = 0.1
MAX_SHIFT_PIXELS = 0.15

CHECK_SAMPLE = Message(
    "check_sample", "Put the check sample under the probe, the same way as always."
)
ADVICE = {
    "noise": Message("noise_advice", "Check the fibre's connectors and the cooler."),
    "drift": Message("drift_advice", "Let the lamp warm up, or replace it."),
    "lamp": Message(
        "lamp_advice",
        "Clean the tile and probe. If the lamp, fibre or tile was changed, mark that.",
    ),
    "dead_pixels": Message(
        "dead_advice", "Validate the calibration; the detector may need service."
    ),
    "shift": Message(
        "shift_advice",
        "Make sure that it is the same check sample; then have the wavelengths recalibrated.",
    ),
}


@dataclass(frozen=True)
class Finding:
    name: str  # a key of ADVICE
    value: float
    usual: float  # NaN without a history
    passed: bool


@dataclass(frozen=True)
class Checkup:
    serial: str
    simulated: bool
    findings: list[Finding]
    earlier: int  # how many checks it was compared with
    lamp_levels: Floats  # counts per ms, at each of this instrument's checks so far

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    @property
    def summary(self) -> list[Message]:
        if not self.passed:
            return [ADVICE[finding.name] for finding in self.findings if not finding.passed]
        if not self.earlier:
            return [
                Message(
                    "first_check", "This check is the baseline for later ones at these settings."
                )
            ]
        return [Message("check_passed", "The instrument is as it was.")]

    @property
    def facts(self) -> dict[str, Any]:
        facts = {
            "passed": self.passed,
            "instrument": self.serial,
            "simulated": self.simulated,
            "n_earlier": self.earlier,
        }
        for finding in self.findings:
            facts |= {finding.name: finding.value, f"{finding.name}_passed": finding.passed}
        return facts


class InstrumentCheck:
    """Dark, the tile for half a minute, then the check sample."""

    def __init__(self, lab: Lab, who: Actor, device: Device, settings: Settings) -> None:
        self._history, self._who, self._device = lab.history, who, device
        self._info = device.spectrometer.info
        self._settings = settings.checked(self._info)
        self._dark: TimedReading | None = None
        self._whites: list[TimedReading] = []

    @property
    def step(self) -> Step:
        if not self._dark:
            return Step.DARK
        return Step.POINT if self._whites else Step.REFERENCE

    @property
    def instruction(self) -> Message:
        return INSTRUCTIONS.get(self.step, CHECK_SAMPLE)

    def _take(self, checks: tuple[gates.Gate, ...], on_scan: OnScan | None) -> TimedReading:
        taken = self._device.read(self._settings, time.time, on_scan)
        attempt = gates.Attempt(
            self.step, taken, self._dark, self._whites[-1] if self._whites else None, None, ()
        )
        for gate in checks:
            if refusal := gate(attempt):
                raise refusal
        return taken

    def advance(self, on_scan: OnScan | None = None) -> Checkup | None:
        if operator := self._device.operator:
            operator.prepare_check(self.step)
        if self.step == Step.DARK:
            self._dark = self._take(gates.GATES[Step.DARK], on_scan)
        elif self.step == Step.REFERENCE:
            # A drifting lamp is what this check reports, so it is no ground for refusal.
            settings = self._settings
            count = 1000 * TILE_SECONDS // (settings.integration_ms * (settings.scans + 2))
            count = min(max(count, MIN_TILE_READINGS), MAX_TILE_READINGS)

            def on_tile_scan(number: int) -> OnScan:
                return lambda scan, done, total: (
                    on_scan(scan, number * total + done, count * total) if on_scan else None
                )

            self._whites = [
                self._take((gates.saturation, gates.lamp_off), on_tile_scan(n))
                for n in range(count)
            ]
        else:
            return self._judge(
                self._take((gates.saturation, gates.unsteady, gates.no_fruit), on_scan)
            )
        return None

    def _last_change(self) -> str:
        """Return the key of the last change of a part of this instrument, if there was one."""
        changes = self._history.entries(Kind.CHANGE)
        own = [entry.key for entry in changes if entry.subject in ("", self._info.serial)]
        return own[-1] if own else ""

    def _comparable_checks(self, settings: list[int]) -> list[dict[str, Any]]:
        """Return the passed checks at these settings since a part was last changed."""
        wanted = (settings, self._last_change())
        earlier = self._history.entries(Kind.INSTRUMENT_CHECK, self._info.serial)
        return [
            entry.details
            for entry in earlier
            if entry.details["passed"]
            and (entry.details["settings"], entry.details["last_change"]) == wanted
        ]

    def _judge(self, sample: TimedReading) -> Checkup:
        assert self._dark
        info, dark = self._info, self._dark.reading.counts
        whites: Floats = np.array([white.reading.counts for white in self._whites]) - dark
        lit = health.lit_pixels(whites[-1])
        dead = health.dead_pixels(whites[-1])
        alive = np.setdiff1d(np.arange(len(dark)), dead)
        share = np.interp(
            info.wavelengths,
            info.wavelengths[alive],
            ((sample.reading.counts - dark) / np.maximum(whites[-1], 1))[alive],
        )
        spectrum = -np.log10(np.maximum(boxcar(share, 1), 1e-4))
        settings = [sample.reading.settings.integration_ms, sample.reading.settings.scans]
        history = self._comparable_checks(settings)
        noise = health.noise(whites[:, lit])
        drift = health.drift(whites[:, lit])
        level = float(whites[-1, lit].mean())
        usual_noise = float(np.median([one["noise"] for one in history])) if history else math.nan
        # Against the first check, since a lamp that fades slowly would drag a median with it.
        first: dict[str, Any] = (
            history[0] if history else {"lamp": math.nan, "dead": dead, "spectrum": spectrum}
        )
        shift = health.wavelength_shift(
            info.wavelengths[lit], spectrum[lit], np.array(first["spectrum"])[lit]
        )
        findings = [
            Finding("noise", noise, usual_noise, not noise > MAX_NOISE_RATIO * usual_noise),
            Finding("drift", drift, first.get("drift", math.nan), abs(drift) <= MAX_DRIFT),
            Finding(
                "lamp", level, first["lamp"], not abs(level / first["lamp"] - 1) > MAX_LAMP_CHANGE
            ),
            Finding(
                "dead_pixels",
                len(dead),
                len(first["dead"]) if history else math.nan,
                set(dead) <= set(first["dead"]),
            ),
            Finding(
                "shift",
                shift,
                0 if history else math.nan,
                bool(abs(shift) <= MAX_SHIFT_PIXELS * np.diff(info.wavelengths).mean()),
            ),
        ]
        serial = info.serial
        before = [entry.details for entry in self._history.entries(Kind.INSTRUMENT_CHECK, serial)]
        lamp_levels = [one["lamp"] / one["settings"][0] for one in before] + [level / settings[0]]
        checkup = Checkup(serial, info.simulated, findings, len(history), np.array(lamp_levels))
        kept = {
            "settings": settings,
            "last_change": self._last_change(),
            "dead": dead,
            "spectrum": spectrum.tolist(),
            "who": self._who.name,
        }
        self._history.record(Kind.INSTRUMENT_CHECK, serial, checkup.facts | kept)
        return checkup
