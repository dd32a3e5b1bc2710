"""The fruit of the open session: their ids, and storing each new one at a constant cost."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from instrument.acquisition import Reading, Settings
from instrument.spectrometer import DeviceInfo
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import same_axis
from nirapp.records.journal import SessionWriter
from nirapp.records.rows import Fruit, Result, Row, Standard
from nirapp.records.session import Session, edit
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.steps import Details, Spot
from nirapp.tasks.predict import predict

UNDONE = "undone at the bench"


@dataclass(frozen=True)
class Measured:
    fruit: Fruit
    result: Result | None


def nothing_to_undo() -> Refused:
    return Refused("nothing_to_undo", "There is no fruit to undo.")


def following(label: str) -> str:
    """Count up, keeping the padding: A009 is followed by A010."""
    match = re.fullmatch(r"(.*?)(\d{1,18})(\D*)", label)
    if not match:
        return f"{label}-2" if label else "1"
    return f"{match[1]}{int(match[2]) + 1:0{len(match[2])}}{match[3]}"


def spot_rows(fruit: Fruit, spots: Sequence[Spot]) -> list[Row]:
    standards = {spot.dark.id: spot.dark.as_standard("dark") for spot in spots}
    standards |= {spot.white.id: spot.white.as_standard("white") for spot in spots}
    points = [spot.as_point(fruit.id, number) for number, spot in enumerate(spots, start=1)]
    return [*standards.values(), fruit, *points]


def measured_fruit(session: Session) -> list[Measured]:
    """Return the fruit that are not excluded, each with its latest result."""
    results = {result.fruit: result for result in session[Result]}
    return [Measured(fruit, results.get(fruit.id)) for fruit in session[Fruit].where(excluded="")]


class Ledger:
    def __init__(self, writer: SessionWriter) -> None:
        self.writer = writer
        self.reload()

    def reload(self) -> None:
        session = self.writer.snapshot()
        self.measured = measured_fruit(session)
        self._labels = {entry.fruit.sample.casefold() for entry in self.measured}
        self._standards = set(session[Standard]["id"])
        self._blank = Session.empty(session.axis)

    def misfit(self, info: DeviceInfo) -> InputError | None:
        """Return why this device cannot add to the session, if it cannot."""
        if not same_axis(self.writer.axis, info.wavelengths):
            return InputError(
                "session_axis",
                "{path} holds spectra on another wavelength axis than that of {serial}. "
                "Start a new session.",
                path=self.writer.path,
                serial=info.serial,
            )
        if self.measured and self.measured[0].fruit.simulated != info.simulated:
            return InputError(
                "session_world",
                "Simulated and real fruit are never mixed in one session, and {path} holds the "
                "other kind. Start a new session.",
                path=self.writer.path,
            )
        return None

    def last_whites(self) -> dict[str, Reading]:
        """Return the session's last reference on each instrument."""
        readings = {}
        for white in self.writer.snapshot()[Standard].where(kind="white"):
            settings = Settings(int(white.integration_ms), int(white.scans), int(white.boxcar))
            readings[white.instrument] = Reading(white.values, settings, math.nan, np.empty(0))
        return readings

    def label_for(self, details: Details) -> str:
        label = details.sample
        if not label:
            label = following(self.measured[-1].fruit.sample if self.measured else "")
            while label.casefold() in self._labels:
                label = following(label)
        return label

    def require_new(self, details: Details) -> None:
        if details.sample.casefold() in self._labels:
            raise Refused(
                "id_taken",
                "The id {sample} is already in this session. Enter another, or correct the earlier "
                "fruit in Review.",
                sample=details.sample,
            )

    def store(
        self, spots: Sequence[Spot], details: Details, flag: str, calibration: Calibration | None
    ) -> Measured:
        self.require_new(details)
        cells = vars(replace(details, sample=self.label_for(details)))
        fruit = Fruit(**cells, simulated=spots[0].taken.info.simulated, flag=flag)
        rows, result = spot_rows(fruit, spots), None
        if calibration:
            # By the same route as a later `predict` on the session, so that the two agree.
            dataset = session_dataset(self._blank.with_rows(rows), boxcar=calibration.boxcar)
            result = predict(calibration, dataset).result(0, fruit.id)
            rows.append(result)
        self.writer.append([row for row in rows if row.id not in self._standards])
        self._standards |= {row.id for row in rows if isinstance(row, Standard)}
        self._labels.add(fruit.sample.casefold())
        self.measured.append(Measured(fruit, result))
        return self.measured[-1]

    def undo(self, who: str) -> Measured:
        """Exclude the last fruit. Its spectra stay in the file, and its id is free again."""
        if not self.measured:
            raise nothing_to_undo()
        self.writer.append([edit(self.measured[-1].fruit, "excluded", UNDONE, who, UNDONE)])
        self._labels.discard(self.measured[-1].fruit.sample.casefold())
        return self.measured.pop()
