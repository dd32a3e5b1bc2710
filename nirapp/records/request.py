"""Everything that decides a calibration, so that it can be built again."""

import json
import os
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
    sheet: str = ""  # of a workbook; or a MATLAB matrix, or the number of a JCAMP-DX block
    numbered_files: str = ""  # A_1, A_2 … are "points" or "samples"
    dates: str = ""  # 03/04/2026 is "dmy" or "mdy"
    encoding: str = ""  # of text that is not Unicode
    tare: str = ""  # in a reference sheet: the heading of the dishes' weights, or "none"
    replicates: str = ""  # in calibrating, rows that look like them: "average" or "separate"


@dataclass(frozen=True)
class CalibrationRequest:
    """What `nirapp calibrate` is told. Each field is the option of the same name."""

    data: tuple[str, ...]  # files and folders; none if the samples were given in memory
    target: str  # the heading of the reference values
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
    folds: str = ""  # a column of lots, a number, or "loo"; by default lots or days, if it has any
    test_share: float = 0.0  # of the samples; 0 for the study's 50 in 220

    def arguments(self, output: str) -> list[str]:
        """Return the words after `nirapp` that build this calibration again."""
        options = [
            ("target", self.target),
            ("recipe", self.recipe),
            ("test", self.test),
            ("test_share", f"{self.test_share:g}" if self.test_share else ""),
            ("folds", self.folds),
            ("seed", str(self.seed)),
            ("references", self.references),
            ("unit", self.unit),
            ("method", self.method),
            ("name", self.name),
            ("notes", self.notes),
            *asdict(self.reading).items(),
            ("predictors", ",".join(self.predictors)),
        ]
        options += [("where", condition) for condition in self.where]
        options += [("exclude", f"{sample}={reason}") for sample, reason in self.exclusions]
        words = ["calibrate", *self.data]
        for name, text in options:
            flag = f"--{name.replace('_', '-')}"
            if text.startswith("-"):  # or it would be taken for an option
                words.append(f"{flag}={text}")
            elif text:
                words += [flag, text]
        return [*words, "-o", output]

    def command_line(self, output: str) -> str:
        import shlex
        import subprocess

        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join(["nirapp", *self.arguments(output)])

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "CalibrationRequest":
        values = {name: _frozen(value) for name, value in json.loads(text).items()}
        values["reading"] = ReadOptions(**values["reading"])
        return cls(**values)
