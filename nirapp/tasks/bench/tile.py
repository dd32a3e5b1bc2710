"""Watching the white tile's shape. A damp or stained one shifts every result unnoticed."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from chemometrics.arrays import Floats
from instrument.health import lit_pixels
from instrument.referencing import tile_shape
from instrument.spectrometer import DeviceInfo
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.records.history import History, Kind
from nirapp.records.quantities import Quantity, convert
from nirapp.records.register import audit_line
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab

MAX_SHAPE_CHANGE, MAX_UNFELT_CHANGE = 0.03, 0.06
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
        calibration.samples.typical,
        calibration.inputs.quantity,
    )
    spectra = own[:: max(1, len(own) // TRIED_SPECTRA)]
    moved = convert(
        convert(spectra, quantity, Quantity.REFLECTANCE) / ratio, Quantity.REFLECTANCE, quantity
    )
    predict = calibration.predictor.predict
    return float(np.nanmean(predict(moved) - predict(spectra)))


def _own_tile(info: DeviceInfo, calibration: Calibration) -> Floats | None:
    inputs = calibration.inputs
    return inputs.tile if inputs.tile.size and inputs.instrument == info.serial else None


def _doubt_for(
    calibration: Calibration, info: DeviceInfo, shape: Floats, known: dict[str, Floats]
) -> Message | None:
    def on_its_axis(values: Floats) -> Floats:
        return np.asarray(np.interp(calibration.inputs.axis, info.wavelengths, values))

    now = on_its_axis(shape)
    earlier = [on_its_axis(known[key]) for key in (_LAST, calibration.model_id) if key in known]
    if calibration.model_id not in known and (own := _own_tile(info, calibration)) is not None:
        earlier.append(own)
    shift = max((result_shift(calibration, now, one) for one in earlier), key=abs, default=0.0)
    if abs(shift) > MAX_SHIFT * calibration.predictor.half_width:
        return Message(
            "tile_changed",
            "This reference differs in shape from earlier ones, enough to move results by "
            "{shift:+.2g} {unit}. Clean the tile and dry it, then take the reference again.",
            shift=shift,
            unit=calibration.target.unit,
        )
    # The spectra are stored for later calibrations too, which may feel what this one does not.
    return _too_changed(now, earlier, MAX_UNFELT_CHANGE)


def _too_changed(shape: Floats, earlier: list[Floats], limit: float) -> Message | None:
    if (change := max((shape_change(shape, one) for one in earlier), default=0.0)) < limit:
        return None
    return Message(
        "tile_changed",
        "This reference differs in shape from earlier ones by {change:.0%}. Clean the tile and "
        "dry it, then take the reference again.",
        change=change,
    )


class TileWatch:
    """Compares each reference with the instrument's last, and with the calibration's own."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        # By serial number. They serve even if the history is not usable.
        self._shapes: dict[str, dict[str, Floats]] = defaultdict(dict)

    def _known(self, info: DeviceInfo) -> dict[str, Floats]:
        shapes = self._shapes[info.serial]

        def read(history: History) -> None:
            for entry in history.entries(Kind.TILE, info.serial):
                shapes[entry.key] = np.array(entry.details["shape"])

        self._lab.remember(read)
        return {key: one for key, one in shapes.items() if one.shape == info.wavelengths.shape}

    def _keep(
        self, info: DeviceInfo, net: Floats, calibrations: Sequence[Calibration]
    ) -> list[Message]:
        keys, shape = (_LAST, *(one.model_id for one in calibrations)), tile_shape(net)
        self._shapes[info.serial].update(dict.fromkeys(keys, shape))

        def record(history: History) -> None:
            for key in keys:
                history.record(Kind.TILE, info.serial, {"shape": shape.tolist()}, key)

        return self._lab.remember(record)

    def doubt(
        self, info: DeviceInfo, net: Floats, calibrations: Sequence[Calibration]
    ) -> Message | None:
        """Return what speaks against this reference, which is in counts above the dark."""
        shape, known = tile_shape(net), self._known(info)
        if not calibrations:
            return _too_changed(shape, [known[_LAST]] if _LAST in known else [], MAX_SHAPE_CHANGE)
        doubts = (_doubt_for(one, info, shape, known) for one in calibrations)
        return next(filter(None, doubts), None)

    def take(
        self, info: DeviceInfo, net: Floats, calibrations: Sequence[Calibration]
    ) -> list[Message]:
        """Remember a good reference. The first stands for a calibration's own, if it has none."""
        known = self._known(info)
        unanchored = [
            one
            for one in calibrations
            if _own_tile(info, one) is None and one.model_id not in known
        ]
        return self._keep(info, net, unanchored)

    def accept(
        self, who: Actor, info: DeviceInfo, net: Floats, calibrations: Sequence[Calibration]
    ) -> list[Message]:
        """Record a real change of tile or lamp, which later references are compared with."""

        def record(history: History) -> None:
            history.record(Kind.CHANGE, info.serial, {"part": "tile", "who": who.name})
            self._lab.register.note(audit_line(who.name, "part changed", info.serial, new="tile"))

        return self._keep(info, net, calibrations) or self._lab.remember(record)
