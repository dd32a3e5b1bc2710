"""Everything that decides a calibration, so that it can be built again."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from chemometrics.steps import DEFAULT_RECIPE


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file may leave open. Each is a command-line option of the same name."""

    given: str = ""  # the quantity of spectra that do not state theirs
    samples_in: str = ""  # "rows" or "columns"
    axis_unit: str = ""  # "nm" or "cm-1"
    decimal: str = ""  # "point" or "comma"


@dataclass(frozen=True)
class CalibrationRequest:
    data: tuple[str, ...]
    target: str
    recipe: str = DEFAULT_RECIPE
    test: str = ""  # empty: whole lots or days if there are five or more, else SPXY
    seed: int = 0
    where: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    exclusions: tuple[tuple[str, str], ...] = ()  # sample and reason
    unit: str = ""
    method: str = ""
    name: str = ""
    notes: str = ""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "CalibrationRequest":
        values = {name: _frozen(value) for name, value in json.loads(text).items()}
        values["reading"] = ReadOptions(**values["reading"])
        return cls(**values)
