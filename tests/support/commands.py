"""What a command printed."""

import csv
import io
import json
from typing import NamedTuple

import numpy as np


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)

    def numbers(self, column):
        return np.array([float(row[column]) for row in self.rows])


def write_table(path, axis, spectra, **columns):
    with open(path, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        writer = csv.writer(file)
        writer.writerow([*columns, *map(float, axis)])
        for row, spectrum in enumerate(spectra):
            writer.writerow([*(cells[row] for cells in columns.values()), *map(float, spectrum)])
    return path
