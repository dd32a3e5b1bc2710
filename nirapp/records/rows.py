"""The rows of a session's tables. Table and field names are part of the file format."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from chemometrics.arrays import Floats
from nirapp.records.ids import new_id
from nirapp.records.quantities import Quantity
from nirapp.records.targets import Target
from nirapp.records.times import now


@dataclass(frozen=True, kw_only=True)
class Row:
    """An absent text is empty and an absent number is NaN."""

    TABLE: ClassVar[str]
    id: str = field(default_factory=new_id)
    time: str = field(default_factory=now)


@dataclass(frozen=True, kw_only=True)
class Fruit(Row):
    TABLE = "fruit"
    sample: str
    lot: str = ""
    operator: str = ""
    notes: str = ""
    temperature: float = math.nan
    variety: str = ""
    simulated: bool = False
    flag: str = ""  # code of a doubt raised while measuring
    excluded: str = ""  # the reason
    source: str = ""  # the file it was imported from
    details: str = ""  # JSON: an imported table's other columns


@dataclass(frozen=True, kw_only=True)
class Spectrum(Row):
    instrument: str = ""  # serial number
    integration_ms: float = math.nan
    scans: float = math.nan
    boxcar: float = math.nan
    detector_temperature: float = math.nan
    values: Floats


@dataclass(frozen=True, kw_only=True)
class Standard(Spectrum):
    """A dark or a white reference, in unsmoothed counts."""

    TABLE = "standards"
    kind: str  # "dark" or "white"
    model: str = ""
    backend: str = ""
    nonlinearity: str = "[]"  # JSON: coefficients, constant first


@dataclass(frozen=True, kw_only=True)
class Point(Spectrum):
    """Unsmoothed counts with their dark and white, or else an imported spectrum as given."""

    TABLE = "points"
    fruit: str
    number: int
    quantity: str = Quantity.COUNTS
    dark: str = ""
    white: str = ""
    excluded: str = ""


@dataclass(frozen=True, kw_only=True)
class ReferenceValue(Row):
    """One determination. Its value is NaN while it is still in the oven."""

    TABLE = "reference_values"
    property: str
    unit: str = ""
    method: str = ""
    basis: str = ""
    value: float = math.nan
    dish: str = ""
    operator: str = ""
    excluded: str = ""

    def target(self) -> Target:
        return Target(self.property, self.unit, self.method, self.basis)


@dataclass(frozen=True, kw_only=True)
class Member(Row):
    """Ties a reference value to a fruit. Fruit minced together share one value."""

    TABLE = "members"
    reference: str
    fruit: str


@dataclass(frozen=True, kw_only=True)
class Weighing(Row):
    TABLE = "weighings"
    reference: str
    kind: str  # "dish" alone, or "wet" or "dry" with the dish
    grams: float
    operator: str = ""
    excluded: str = ""


@dataclass(frozen=True, kw_only=True)
class Result(Row):
    TABLE = "results"
    fruit: str
    calibration: str
    checksum: str
    calibration_name: str
    property: str
    unit: str
    predicted: float
    lower: float
    upper: float
    verdict: str  # a `Verdict`
    reason: str  # a `Reason`


@dataclass(frozen=True, kw_only=True)
class Edit(Row):
    TABLE = "edits"
    who: str
    table: str
    row: str
    column: str
    old: str  # JSON
    new: str  # JSON
    why: str


@dataclass(frozen=True, kw_only=True)
class Event(Row):
    """Anything else that happened, such as a certificate issued or a lamp changed."""

    TABLE = "events"
    kind: str
    who: str = ""
    details: str = "{}"  # JSON


ROW_TYPES: dict[str, type[Row]] = {
    row_type.TABLE: row_type
    for row_type in (Fruit, Standard, Point, ReferenceValue, Member, Weighing, Result, Edit, Event)
}
