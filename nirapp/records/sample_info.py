"""What is known of each row besides its spectrum and its reference values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats, Indices, Mask, Texts
from nirapp.records.cells import blanks, folded, number_texts, texts
from nirapp.records.replicates import Replicates
from nirapp.records.targets import split_unit
from nirapp.records.times import Times, time_texts

LABELS = ("lot", "operator", "variety", "notes", "flag", "instrument", "uuid")
SETTINGS = ("integration_ms", "scans", "boxcar")
NUMBERS = ("temperature", *SETTINGS)
FIELDS = (*LABELS, *NUMBERS, "time", "simulated")
_SYNONYMS = {
    "lot": r"(lot|batch)( ?(no|nr|number|id|code|name|#))?|批次号?|批号",
    "time": r"date ?(and |& |/ ?)?time|time ?stamp|date|日期(时间)?|(测量)?时间",
    "temperature": r"((fruit|sample) )?temp(erature)?( ?°? ?c)?|(样品)?温度",
    "variety": r"cultivar|品种",
    "operator": r"操作员",
    "notes": r"note|备注",
}


@lru_cache(maxsize=4096)
def info_field(heading: str) -> str | None:
    """Return the field of `SampleInfo` that a heading stands for, if any."""
    name, unit = split_unit(heading)
    name = folded(name).rstrip(".")
    for field in FIELDS:
        if name == folded(field) or re.fullmatch(_SYNONYMS.get(field, field), name):
            # In °F, or in hours, it is a measurement of the user's own.
            allowed = ("", "°c", "c", "deg c") if field == "temperature" else ("",)
            return field if unit.casefold() in allowed else None
    return None


@dataclass(frozen=True, eq=False, repr=False)
class SampleInfo:
    """One entry a row. An unknown text is empty, a number NaN, and anything else None."""

    uuid: Texts  # of the fruit, if it has been in a session
    lot: Texts
    time: Times
    operator: Texts
    variety: Texts
    notes: Texts
    flag: Texts  # the code of a doubt raised while measuring
    temperature: Floats  # of the sample, in °C
    simulated: NDArray[np.object_]  # True, False or None
    instrument: Texts  # its serial number
    integration_ms: Floats
    scans: Floats
    boxcar: Floats

    @classmethod
    def of(cls, count: int, **known: NDArray[Any]) -> "SampleInfo":
        """Return the information of `count` rows, with whatever is not given unknown."""
        unknown: dict[str, Any] = dict.fromkeys(LABELS, blanks(count))
        unknown |= dict.fromkeys(NUMBERS, np.full(count, np.nan))
        unknown |= dict.fromkeys(("time", "simulated"), np.full(count, None))
        return cls(**unknown | known)

    @classmethod
    def stacked(cls, parts: Sequence["SampleInfo"]) -> "SampleInfo":
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in FIELDS})

    def __getitem__(self, field: str) -> NDArray[Any]:
        column: NDArray[Any] = getattr(self, field)
        return column

    def is_known(self, field: str) -> Mask:
        column = self[field]
        if field in NUMBERS:
            return np.asarray(~np.isnan(column))
        return np.asarray(column != ("" if field in LABELS else None))

    def cells(self, field: str) -> Texts:
        """Return a field as a table holds it."""
        if field == "time":
            return time_texts(self.time)
        if field == "simulated":
            return texts("true" if flag else "false" for flag in self.simulated.tolist())
        return number_texts(self[field]) if field in NUMBERS else self[field]

    def take(self, rows: Mask | Indices) -> "SampleInfo":
        return SampleInfo(**{name: self[name][rows] for name in FIELDS})

    def averaged(self, replicates: Replicates) -> "SampleInfo":
        """Return one entry a sample: its mean temperature, and the time of its first row."""
        common: dict[str, Any] = {name: replicates.common_text(self[name])[0] for name in LABELS}
        common |= {name: replicates.common_number(self[name])[0] for name in SETTINGS}
        simulated = self.simulated[replicates.firsts]
        simulated[replicates.groups[self.simulated.astype(bool)]] = True
        return SampleInfo(
            time=self.time[replicates.firsts],
            temperature=replicates.mean(self.temperature),
            simulated=simulated,
            **common,
        )
