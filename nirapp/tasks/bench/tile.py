"""Watching the white tile's shape. A damp or stained one shifts every result unnoticed."""

import numpy as np

from chemometrics.arrays import Floats
from instrument.health import lit_pixels
from instrument.referencing import tile_shape
from instrument.spectrometer import DeviceInfo
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.records.history import History, Kind
from nirapp.records.quantities import Quantity, convert
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab

MAX_SHAPE_CHANGE = 0.03
MAX_SHIFT = 1 / 3  # of the interval's half-width
TRIED_SPECTRA = 20
_LAST = "last"


def shape_change(shape: Floats, earlier: Floats) -> float:
    """Return how far the most changed part lies from the usual part, as a share."""
    lit = lit_pixels(np.nan_to_num(earlier))
    ratio = shape[lit] / earlier[lit]
    return float(np.nanmax(abs(ratio / np.nanmedian(ratio) - 1)))


def result_shift(calibration: Calibration, shape: Floats, earlier: Floats) -> float:
    """Return how far results would move if only the tile had changed so. Both are on its axis."""
    with np.errstate(all="ignore"):
        ratio = np.where((shape > 0) & (earlier > 0), shape / earlier, np.nan)
    ratio = np.nan_to_num(ratio / np.nanmedian(ratio), nan=1.0)
    own, quantity = (
        calibration.samples.spectra[calibration.samples.own],
        calibration.inputs.quantity,
    )
    spectra = own[:: max(1, len(own) // TRIED_SPECTRA)]
    moved = convert(
        convert(spectra, quantity, Quantity.REFLECTANCE) / ratio, Quantity.REFLECTANCE, quantity
    )
    predict = calibration.predictor.predict
    return float(np.nanmean(predict(moved) - predict(spectra)))


class TileWatch:
    """Compares each reference with the instrument's last, and with the calibration's own."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._remembered: dict[tuple[str, str], Floats] = {}  # even if the history is not usable

    def _known(self, info: DeviceInfo, key: str) -> Floats | None:
        def read(history: History) -> None:
            for entry in history.entries(Kind.TILE, info.serial):
                self._remembered[info.serial, entry.key] = np.array(entry.details["shape"])

        self._lab.remember(read)
        shape = self._remembered.get((info.serial, key))
        return shape if shape is not None and shape.shape == info.wavelengths.shape else None

    def _keep(self, info: DeviceInfo, key: str, shape: Floats) -> list[Message]:
        self._remembered[info.serial, key] = shape
        details = {"shape": shape.tolist()}
        return self._lab.remember(
            lambda history: history.record(Kind.TILE, info.serial, details, key)
        )

    def _own_tile(self, info: DeviceInfo, calibration: Calibration) -> Floats | None:
        inputs = calibration.inputs
        return inputs.tile if inputs.tile.size and inputs.instrument == info.serial else None

    def doubt(
        self, info: DeviceInfo, net: Floats, calibration: Calibration | None
    ) -> Message | None:
        """Return what speaks against this reference, which is in counts above the dark."""
        shape, last = tile_shape(net), self._known(info, _LAST)
        if calibration is None:
            if last is None or (change := shape_change(shape, last)) < MAX_SHAPE_CHANGE:
                return None
            return Message(
                "tile_changed",
                "This reference differs in shape from the last one by {change:.0%}. Clean the tile "
                "and dry it, then take the reference again.",
                change=change,
            )

        def on_its_axis(values: Floats | None) -> Floats | None:
            return (
                None
                if values is None
                else np.interp(calibration.inputs.axis, info.wavelengths, values)
            )

        anchor = on_its_axis(self._known(info, calibration.model_id))
        earlier = (
            self._own_tile(info, calibration) if anchor is None else anchor,
            on_its_axis(last),
        )
        now = np.interp(calibration.inputs.axis, info.wavelengths, shape)
        shifts = [result_shift(calibration, now, one) for one in earlier if one is not None]
        shift = max(shifts, key=abs, default=0.0)
        if abs(shift) <= MAX_SHIFT * calibration.predictor.half_width:
            return None
        return Message(
            "tile_changed",
            "This reference differs in shape from earlier ones, enough to move results by "
            "{shift:+.2g} {unit}. Clean the tile and dry it, then take the reference again.",
            shift=shift,
            unit=calibration.target.unit,
        )

    def take(self, info: DeviceInfo, net: Floats, calibration: Calibration | None) -> list[Message]:
        """Remember a good reference. The first stands for a calibration's own, if it has none."""
        notes = self._keep(info, _LAST, tile_shape(net))
        if not calibration or self._own_tile(info, calibration) is not None:
            return notes
        if self._known(info, calibration.model_id) is None:
            return notes or self._keep(info, calibration.model_id, tile_shape(net))
        return notes

    def accept(
        self, who: Actor, info: DeviceInfo, net: Floats, calibration: Calibration | None
    ) -> list[Message]:
        """Record a real change of tile or lamp, which later references are compared with."""
        notes = self._keep(info, _LAST, tile_shape(net))
        if calibration:
            notes = notes or self._keep(info, calibration.model_id, tile_shape(net))
        details = {"part": "tile", "who": who.name}
        return notes or self._lab.remember(
            lambda history: history.record(Kind.CHANGE, info.serial, details)
        )
