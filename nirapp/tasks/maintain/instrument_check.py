"""The one-minute instrument check, judged against that instrument's own history."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from instrument import health
from instrument.acquisition import OnScan
from instrument.referencing import boxcar
from nirapp.messages import Message
from nirapp.records.history import Library
from nirapp.tasks.bench import gates
from nirapp.tasks.bench.machine import Bench
from nirapp.tasks.bench.steps import INSTRUCTIONS, Step, Taken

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

    def __init__(self, bench: Bench, library: Library) -> None:
        self._bench, self._library = bench, library
        self._dark: Taken | None = None
        self._whites: list[Taken] = []

    @property
    def step(self) -> Step:
        return Step.DARK if not self._dark else Step.POINT if self._whites else Step.REFERENCE

    @property
    def instruction(self) -> Message:
        return INSTRUCTIONS.get(self.step, CHECK_SAMPLE)

    def _take(self, checks: tuple[gates.Gate, ...], on_scan: OnScan | None) -> Taken:
        taken = self._bench.take(on_scan)
        attempt = gates.Attempt(
            self.step, taken, self._dark, self._whites[-1] if self._whites else None, None, ()
        )
        for gate in checks:
            if refusal := gate(attempt):
                raise refusal
        return taken

    def advance(self, on_scan: OnScan | None = None) -> Checkup | None:
        if stagehand := self._bench.device.stagehand:
            stagehand.prepare_check(self.step)
        if self.step == Step.DARK:
            self._dark = self._take(gates.GATES[Step.DARK], on_scan)
        elif self.step == Step.REFERENCE:
            # A drifting lamp is what this check reports, so it is no ground for refusal.
            settings = self._bench.settings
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

    def _history(self, settings: list[int]) -> list[dict[str, Any]]:
        """Return the passed checks at these settings since a part was last changed."""
        serial = self._bench.info.serial
        changes = [
            entry.key for entry in self._library.entries("change") if entry.subject in ("", serial)
        ]
        self._era = changes[-1] if changes else ""
        earlier = (entry.details for entry in self._library.entries("instrument check", serial))
        return [
            one
            for one in earlier
            if one["passed"] and (one["settings"], one["era"]) == (settings, self._era)
        ]

    def _judge(self, sample: Taken) -> Checkup:
        assert self._dark
        info, dark = self._bench.info, self._dark.reading.counts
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
        history = self._history(settings)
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
        checkup = Checkup(info.serial, info.simulated, findings, len(history))
        kept = {"settings": settings, "era": self._era, "dead": dead, "spectrum": spectrum.tolist()}
        self._library.record("instrument check", info.serial, checkup.facts | kept)
        return checkup
