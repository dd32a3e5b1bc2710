"""From raw scans to one checked, averaged reading."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from instrument.spectrometer import DeviceInfo, Floats, InstrumentError, SettingsError, Spectrometer

STALE_SCANS = 2  # a free-running detector delivers scans begun before a change
MAX_SCANS = 5000
MAX_BOXCAR = 15
TAIL_PIXELS = 12  # noise never repeats on this many pixels by chance
MAX_DISTRUSTED_SCANS = 5
TARGET_FILL = 0.8  # of full scale, leaving room for lamp drift
LONGEST_AUTOMATIC_MS = 2000

OnScan = Callable[[Floats, int, int], None]  # the scan, how many are done, out of how many


@dataclass(frozen=True)
class Settings:
    """The defaults are the jujube study's. `boxcar` is a half-width: 3 averages 7 pixels."""

    integration_ms: int = 18
    scans: int = 32
    boxcar: int = 3

    def checked(self, info: DeviceInfo) -> "Settings":
        """Return these settings as whole numbers, or say which values are allowed."""
        low, high = info.min_integration_ms, info.max_integration_ms
        # The NIRQuest would cut 18.5 ms to 18 without a word.
        if not (low <= self.integration_ms <= high and self.integration_ms % 1 == 0):
            raise SettingsError(
                "bad_integration_time",
                "The integration time must be a whole number of milliseconds "
                "from {low} to {high}, not {value:g}.",
                low=low,
                high=high,
                value=self.integration_ms,
            )
        if self.scans not in range(1, MAX_SCANS + 1):
            raise SettingsError(
                "bad_scan_count",
                "The number of scans must be from 1 to {high}, not {value:g}.",
                high=MAX_SCANS,
                value=self.scans,
            )
        if self.boxcar not in range(MAX_BOXCAR + 1):
            raise SettingsError(
                "bad_boxcar",
                "The boxcar must be from 0 to {high}, not {value:g}.",
                high=MAX_BOXCAR,
                value=self.boxcar,
            )
        return Settings(int(self.integration_ms), int(self.scans), int(self.boxcar))


@dataclass(frozen=True)
class Reading:
    """The mean of several scans, unsmoothed, with what the gates need to know of each scan."""

    counts: Floats
    settings: Settings
    peak: float  # the highest count in any raw scan
    levels: Floats  # each scan's mean count


class Acquirer:
    """Takes readings from one spectrometer, dropping stale and incomplete scans."""

    def __init__(self, spectrometer: Spectrometer) -> None:
        self.spectrometer = spectrometer
        self.info = spectrometer.info
        self._integration_ms: int | None = None
        self._previous = np.full(self.info.wavelengths.size, np.nan)

    def read(
        self, settings: Settings, on_scan: OnScan | None = None, *, beam_changed: bool = True
    ) -> Reading:
        changed = settings.integration_ms != self._integration_ms
        if changed:
            self.spectrometer.set_integration_ms(settings.integration_ms)
            self._integration_ms = settings.integration_ms
        stale = STALE_SCANS if changed or beam_changed else 0
        kept: list[Floats] = []
        distrusted = 0
        while len(kept) < settings.scans:
            for scan in self.spectrometer.scans(stale + settings.scans - len(kept)):
                complete = self._is_complete(scan)
                if stale:
                    stale -= 1
                elif complete:
                    kept.append(scan)
                    if on_scan:
                        on_scan(scan, len(kept), settings.scans)
                else:
                    distrusted += 1
                if distrusted > MAX_DISTRUSTED_SCANS:
                    raise InstrumentError(
                        "short_transfer",
                        "The spectrometer is sending incomplete scans. "
                        "Check its USB cable, avoid hubs, and reconnect.",
                    )
        scans = np.array(kept)
        return Reading(scans.mean(axis=0), settings, float(scans.max()), scans.mean(axis=1))

    def _is_complete(self, scan: Floats) -> bool:
        """After a short transfer cseabreeze silently fills the tail from an earlier scan."""
        previous = self._previous
        # pyseabreeze scales counts without clipping them, so they can pass the maximum.
        if scan.shape != previous.shape or not 0 <= scan.min() <= scan.max() < 2**20:
            return False
        self._previous = scan
        if scan[-1] != previous[-1]:
            return True
        tail = np.flatnonzero((scan > 0) & (scan < self.info.saturation_counts))[-TAIL_PIXELS:]
        return tail.size < TAIL_PIXELS or not np.array_equal(scan[tail[0] :], previous[tail[0] :])

    def find_exposure(self, settings: Settings) -> Settings:
        """With the white tile in the beam, find the time that fills 80 % of the scale."""
        shortest = self.info.min_integration_ms
        longest = min(self.info.max_integration_ms, LONGEST_AUTOMATIC_MS)
        target = TARGET_FILL * self.info.max_counts

        def peak(milliseconds: int) -> float:
            return self.read(Settings(milliseconds, scans=2)).peak

        floor = peak(shortest)
        if floor >= self.info.saturation_counts:
            raise SettingsError(
                "too_bright",
                "The detector saturates even at {shortest} ms. Dim the lamp or raise the probe.",
                shortest=shortest,
            )
        # Counts are linear in time, so two unsaturated exposures give the answer.
        milliseconds, reached = shortest, floor
        while reached < target / 2 and milliseconds < longest:
            milliseconds = min(2 * milliseconds, longest)
            reached = peak(milliseconds)
        if reached < target / 2:
            raise SettingsError(
                "too_dim",
                "Too little light even at {longest} ms. Is the lamp on and the tile in place?",
                longest=longest,
            )
        if milliseconds > shortest:
            per_ms = (reached - floor) / (milliseconds - shortest)
            milliseconds = min(shortest + int((target - floor) / per_ms), longest)
        return replace(settings, integration_ms=milliseconds)
