"""Weather windows: every run of consecutive periods."""

import re
from collections import defaultdict

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Pretreatment
from chemometrics.inference.transforms import Banded
from chemometrics.progress import Progress

PERIOD = re.compile(r"(\D+)(\d+)(?:–\d+)?")
_AVERAGED = re.compile(r"t(emp.*|mean|min|max|avg)?_?|.*温.*", re.IGNORECASE)


class Periods(Pretreatment):
    """From columns such as rain1 … rain14, add rain1–2 … rain13–14.

    The names come from `fit(X, names=...)`, from `make_recipe`, or from a DataFrame's headings.
    Temperatures (names such as `temp` or `T`) are averaged, and other series are summed.

    Attributes
    ----------
    names_out_ : list of str
        The name of each output column: the inputs, then the windows.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Banded:
        series: dict[str, dict[int, int]] = defaultdict(dict)
        for column, name in enumerate(self.names_):
            if match := PERIOD.fullmatch(name):
                series[match[1]][int(match[2])] = column
        windows = {name: ([column], 1.0) for column, name in enumerate(self.names_)}
        for name, columns in series.items():
            for first in columns:
                last = first
                while (last := last + 1) in columns:
                    weight = 1 / (last - first + 1) if _AVERAGED.fullmatch(name) else 1.0
                    windows[f"{name}{first}–{last}"] = (
                        [columns[p] for p in range(first, last + 1)],
                        weight,
                    )
        shape = (len(windows), max(len(columns) for columns, _ in windows.values()))
        indices = np.zeros(shape, dtype=np.intp)
        weights = np.zeros(shape)
        for row, (members, weight) in enumerate(windows.values()):
            indices[row, : len(members)], weights[row, : len(members)] = members, weight
        self.names_out_ = list(windows)
        return Banded(indices, weights, np.zeros(len(windows)))
