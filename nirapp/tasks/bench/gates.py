"""Checks that stop a bad reading before it is recorded. Each refusal says what to do.

Levels are shares of the detector's full scale. None has been tried on a real instrument.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.transforms import NormalVariate
from instrument.acquisition import Reading
from instrument.referencing import boxcar, reflectance
from nirapp.messages import Message, Problem
from nirapp.tasks.bench.steps import FruitPoint, Step, TimedReading

DARK_LEVEL = 0.12  # a dark may reach this, and its shape may span a quarter of it
DARK_LEVEL_PER_MS = 0.003  # since dark current grows with exposure
BELOW_DARK = 0.005  # nothing lit can read this far below a true dark
MIN_WHITE = 0.03
MAX_WHITE_FALL = 0.25  # share of the last reference's light that a new one may lack
LIT_SHARE = 0.2  # of the white's peak: the pixels that a sample is judged on
MAX_LAMP_DRIFT_PER_S = 2e-4
MAX_UNSTEADINESS = 0.03  # of the white's level, between the scans of one reading
EMPTY_BELOW = 0.03  # reflectance
TILE_WITHIN = 0.1  # of reflectance 1
COOLER_WINDOW_S = 20.0
COOLER_STEADY = 0.35  # °C within that window
COOLER_NEAR = 2.0  # °C from the set point
MAX_TEMPERATURE_CHANGE = 1.0  # °C since the dark
ODD_RATIO = 4.0  # how much farther an odd point lies from the others than they from each other
ODD_SHAPE = 0.12  # RMS difference after SNV
ODD_LEVEL = 0.25  # mean absorbance


class Refused(Problem):
    """A reading was not recorded. `retake` names a standard that must be taken again."""

    retake: Step | None = None

    def retaking(self, step: Step) -> "Refused":
        self.retake = step
        return self


@dataclass(frozen=True)
class Attempt:
    step: Step
    taken: TimedReading
    dark: TimedReading | None
    white: TimedReading | None
    last_white: Reading | None  # even if it has expired
    temperatures: Sequence[tuple[float, float]]  # (clock, °C), oldest first

    @property
    def full_scale(self) -> float:
        return self.taken.info.max_counts

    @property
    def net(self) -> Floats:
        """Counts above the dark, smoothed so that no single pixel decides."""
        return boxcar(self.taken.reading.counts - (self.dark.reading.counts if self.dark else 0), 3)


def lit_reflectance(point: FruitPoint) -> Floats:
    """Return the reflectance where the lamp is bright enough for it to mean something."""
    counts, dark, white = (part.reading.counts for part in (point.taken, point.dark, point.white))
    light = boxcar(white - dark, 3)
    return np.asarray(reflectance(counts, dark, white, 3)[light > LIT_SHARE * light.max()])


def saturation(attempt: Attempt) -> Refused | None:
    if attempt.taken.reading.peak < attempt.taken.info.saturation_counts:
        return None
    if attempt.step == Step.DARK:
        return Refused(
            "saturated_dark",
            "The detector is saturated during the dark. Block the light completely; "
            "if it is blocked, shorten the integration time.",
        )
    return Refused(
        "saturated",
        "The detector is saturated. Shorten the integration time or move the probe back; "
        "on a fruit, avoid a shiny spot.",
    )


def cooler_settling(attempt: Attempt) -> Refused | None:
    history, set_point = attempt.temperatures, attempt.taken.info.cooler_set_point
    if not history:
        return None
    now, degrees = history[-1]
    recent = [value for at, value in history if now - at <= COOLER_WINDOW_S]
    # A cooler that cannot reach its set point will do, once it is seen to be steady.
    is_unproven = now - history[0][0] < COOLER_WINDOW_S
    is_far = set_point is not None and abs(degrees - set_point) > COOLER_NEAR
    if np.ptp(recent) <= COOLER_STEADY and not (is_far and is_unproven):
        return None
    return Refused(
        "cooler_settling",
        "The detector's temperature is still settling (now {degrees:.1f} °C). "
        "Wait half a minute and try again.",
        degrees=degrees,
    )


def light_in_dark(attempt: Attempt) -> Refused | None:
    """Dark current is level across the array, apart from hot pixels; light has a hump."""
    reading = attempt.taken.reading
    allowed = attempt.full_scale * (
        DARK_LEVEL + DARK_LEVEL_PER_MS * reading.settings.integration_ms
    )
    stretches = [np.median(part) for part in np.array_split(reading.counts, 16)]
    level = float(np.median(stretches))
    if level <= allowed and np.ptp(stretches) <= min(allowed, level + 1000) / 4:
        return None
    return Refused(
        "light_in_dark", "There is light in the dark. Block the light completely and try again."
    )


def darker_than_dark(attempt: Attempt) -> Refused | None:
    if np.percentile(attempt.net, 25) > -BELOW_DARK * attempt.full_scale:
        return None
    return Refused(
        "dark_had_light",
        "This reads darker than the dark, so the dark had light in it. Take a new dark.",
    ).retaking(Step.DARK)


def lamp_off(attempt: Attempt) -> Refused | None:
    if np.percentile(attempt.net, 90) >= MIN_WHITE * attempt.full_scale:
        return None
    return Refused(
        "lamp_off",
        "The reference has almost no light. Switch the lamp on, unblock it, and put the white tile "
        "in place; if all that is so, lengthen the integration time.",
    )


def not_the_tile(attempt: Attempt) -> Refused | None:
    """When a reference expires, the fruit is easily left where the tile should be."""
    last, taken = attempt.last_white, attempt.taken
    if not (last and attempt.dark) or last.settings != taken.reading.settings:
        return None
    share = np.median(
        lit_reflectance(FruitPoint(taken, attempt.dark, replace(taken, reading=last)))
    )
    if share > 1 - MAX_WHITE_FALL:
        return None
    return Refused(
        "not_the_tile",
        "This reference has only {share:.0%} of the light of the last one. Is a fruit there in "
        "place of the white tile? If the lamp or probe was changed, disconnect and connect to "
        "start afresh; in a terminal, start a new session.",
        share=share,
    )


def lamp_settling(attempt: Attempt) -> Refused | None:
    reading = attempt.taken.reading
    if len(reading.levels) < 8:
        return None
    seconds = np.arange(len(reading.levels)) * reading.settings.integration_ms / 1000
    (slope, _), covariance = np.polyfit(seconds, reading.levels / attempt.net.mean(), 1, cov=True)
    if abs(slope) < max(MAX_LAMP_DRIFT_PER_S, 6 * np.sqrt(covariance[0, 0])):
        return None
    return Refused(
        "lamp_settling",
        "The lamp is still settling ({drift:+.1%} a minute). Let it warm up, then try again.",
        drift=60 * slope,
    )


def unsteady(attempt: Attempt) -> Refused | None:
    reading = attempt.taken.reading
    light = attempt.full_scale / 10
    if attempt.dark:
        white = attempt.white or attempt.taken
        light = max(float(np.mean(white.reading.counts - attempt.dark.reading.counts)), light / 4)
    if np.ptp(reading.levels) <= MAX_UNSTEADINESS * light:
        return None
    return Refused(
        "unsteady", "The light changed during the reading. Keep everything still and try again."
    )


def no_fruit(attempt: Attempt) -> Refused | None:
    assert attempt.dark and attempt.white
    low, middle, high = np.percentile(
        lit_reflectance(FruitPoint(attempt.taken, attempt.dark, attempt.white)), [10, 50, 90]
    )
    if high < EMPTY_BELOW:
        return Refused(
            "empty_stage", "There is no fruit under the probe, or the lamp is off. Put it in place."
        )
    if middle > 1 + TILE_WITHIN:
        return Refused(
            "brighter_than_tile",
            "This is brighter than the reference, so the reference was not of the white tile. "
            "Take a new one.",
        ).retaking(Step.REFERENCE)
    if low > 1 - TILE_WITHIN:
        return Refused(
            "white_tile",
            "That reads like the white tile. Put the fruit in its place; if it is there, "
            "the reference was not of the tile, so take a new one.",
        )
    return None


Gate = Callable[[Attempt], Refused | None]

GATES: dict[Step, tuple[Gate, ...]] = {
    Step.DARK: (cooler_settling, saturation, light_in_dark, unsteady),
    Step.REFERENCE: (
        cooler_settling,
        saturation,
        darker_than_dark,
        lamp_off,
        unsteady,
        not_the_tile,
        lamp_settling,
    ),
    Step.POINT: (saturation, darker_than_dark, unsteady, no_fruit),
}


def expiry(
    dark: TimedReading | None,
    white: TimedReading | None,
    now: float,
    degrees: float | None,
    max_age_s: float,
) -> Refused | None:
    """Say which standard can no longer be used, if any."""
    if dark and now - dark.at > max_age_s:
        return Refused(
            "old_dark",
            "The dark is {minutes:.0f} minutes old. Take a new dark and reference.",
            minutes=(now - dark.at) / 60,
        ).retaking(Step.DARK)
    if dark and dark.temperature is not None and degrees is not None:
        change = degrees - dark.temperature
        if abs(change) > MAX_TEMPERATURE_CHANGE:
            return Refused(
                "detector_drifted",
                "The detector has changed by {change:+.1f} °C since the dark. "
                "Take a new dark and reference.",
                change=change,
            ).retaking(Step.DARK)
    if white and now - white.at > max_age_s:
        return Refused(
            "old_reference",
            "The reference is {minutes:.0f} minutes old. Take a new one.",
            minutes=(now - white.at) / 60,
        ).retaking(Step.REFERENCE)
    return None


def other_settings(before: int, now: int) -> Message:
    return Message(
        "other_settings",
        "The dark and reference were taken at other settings ({before} ms, now {now} ms, or "
        "another number of scans). Take new ones.",
        before=before,
        now=now,
    )


def differences(points: Sequence[FruitPoint]) -> Floats:
    """Return how far apart each pair of points is, where 1 is the least that can be odd."""
    same_light = [FruitPoint(point.taken, points[-1].dark, points[-1].white) for point in points]
    absorbance = -np.log10(np.maximum([lit_reflectance(point) for point in same_light], 1e-4))
    shapes = np.nan_to_num(NormalVariate()(absorbance))
    levels = absorbance.mean(axis=1)
    in_shape = np.sqrt(np.mean((shapes[:, None] - shapes) ** 2, axis=2))
    return np.asarray(np.maximum(in_shape / ODD_SHAPE, abs(levels[:, None] - levels) / ODD_LEVEL))


def odd_point(points: Sequence[FruitPoint]) -> int | None:
    """Return the position of a point that disagrees with the others, which agree."""
    if len(points) < 3:
        return None
    apart = differences(points)
    for odd in range(len(points)):
        others = np.arange(len(points)) != odd
        among = apart[np.ix_(others, others)].max()
        if apart[odd, others].min() > max(1, min(ODD_RATIO * among, among + 2)):
            return odd
    return None


def mid_fruit() -> Refused:
    return Refused("mid_fruit", "Finish or undo the fruit under way first.")
