"""Everything that decides a calibration, so that it can be built again."""

import json
import os
import shlex
import subprocess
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
    moisture_as: str = ""  # in a reference sheet: "percent" or "fraction"
    sheet: str = ""  # of a workbook, or the number of a JCAMP-DX block
    numbered_files: str = ""  # A_1, A_2 … are "points" or "samples"


@dataclass(frozen=True)
class CalibrationRequest:
    data: tuple[str, ...]
    target: str
    recipe: str = DEFAULT_RECIPE
    test: str = ""  # empty: whole lots or days if there are five or more, else SPXY
    seed: int = 0
    where: tuple[str, ...] = ()
    predictors: tuple[str, ...] = ()  # columns to model in place of spectra; * matches anything
    references: str = ""  # a sheet of reference values, joined on sample id
    reading: ReadOptions = field(default_factory=ReadOptions)
    exclusions: tuple[tuple[str, str], ...] = ()  # sample and reason
    unit: str = ""
    method: str = ""
    name: str = ""
    notes: str = ""

    def arguments(self, output: str) -> list[str]:
        """Return the words after `nirapp` that build this calibration again."""
        plain = ["target", "recipe", "test", "seed", "references", "unit", "method"]
        options = [(name, getattr(self, name)) for name in (*plain, "name", "notes")]
        options += vars(self.reading).items()
        options.append(("predictors", ",".join(self.predictors)))
        options += [("where", condition) for condition in self.where]
        options += [("exclude", f"{sample}={reason}") for sample, reason in self.exclusions]
        words = ["calibrate", *self.data]
        for name, value in options:
            flag, text = f"--{name.replace('_', '-')}", str(value)
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text] if text else []
        return [*words, "-o", output]

    def command_line(self, output: str) -> str:
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join(["nirapp", *self.arguments(output)])

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "CalibrationRequest":
        values = {name: _frozen(value) for name, value in json.loads(text).items()}
        values["reading"] = ReadOptions(**values["reading"])
        return cls(**values)
