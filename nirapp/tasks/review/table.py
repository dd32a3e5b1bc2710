"""The columns of the review's table, and their means by lot."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats, Indices
from chemometrics.translatable import N_
from nirapp.formats.writing import Output
from nirapp.records.cells import number_text, numbered
from nirapp.records.rows import Fruit
from nirapp.records.verdicts import EXPLANATIONS, Verdict
from nirapp.tasks.review.browse import Applied, Results, Review


class Content(Enum):
    PLAIN = auto()
    TIME = auto()
    VERDICT = auto()
    REASON = auto()
    REFERENCE = auto()
    PREDICTION = auto()
    IMPORTED = auto()  # under the user's own heading


@dataclass(frozen=True)
class Column:
    name: str  # in English, as it is exported
    cells: NDArray[Any]
    content: Content = Content.PLAIN
    unit: str = ""
    letter: str = ""  # of an applied calibration; or the property, if the bench gave several
    of: str = ""  # the key of the property that its numbers are values of

    def titled(self, name: str) -> str:
        """Return the heading, given the name in some language."""
        lettered = f"{self.letter}: {name}" if self.letter else name
        return f"{lettered} ({self.unit})" if self.unit else lettered

    @property
    def key(self) -> str:
        return self.titled(self.name)

    @property
    def is_numeric(self) -> bool:
        return bool(self.cells.dtype != object)

    @property
    def is_filled(self) -> bool:
        return bool((~np.isnan(self.cells) if self.is_numeric else self.cells != "").any())

    def exported(self, rows: Indices) -> list[str]:
        cells = self.cells[rows].tolist()
        if self.content == Content.REASON:
            return [str(EXPLANATIONS.get(code, "")) for code in cells]
        return list(map(number_text, cells)) if self.is_numeric else cells


def _result_columns(name: str, results: Results, letter: str = "") -> list[Column]:
    # As at the bench, a rejected number is not shown: it would be believed.
    accepted = np.where(results.verdicts == Verdict.REJECTED, np.nan, results.predicted)
    return [
        Column(
            name, accepted, Content.PREDICTION, results.target.unit, letter, results.target.key()
        ),
        Column(N_("Verdict"), results.verdicts, Content.VERDICT, letter=letter),
    ]


def _setting_columns(review: Review) -> list[Column]:
    """At the bench they are the same for every fruit, and then are not worth a column."""
    names = {
        "instrument": N_("Instrument"),
        "integration_ms": N_("Integration time"),
        "scans": N_("Scans"),
        "boxcar": N_("Boxcar"),
    }
    columns = [Column(name, review.of_first_points(field)) for field, name in names.items()]
    return [one for one in columns if not review.whites or len(set(one.cells.tolist())) > 1]


def table_columns(
    review: Review, applied: Sequence[Applied], distances: Floats | None
) -> list[Column]:
    """Return the id, then every column that holds anything."""
    fruit = review.session[Fruit]
    columns = [
        Column(N_("Excluded"), fruit["excluded"]),
        Column(N_("Lot"), fruit["lot"]),
    ]
    reasons = []
    for name, results in review.at_the_bench.items():
        prefix = name if len(review.at_the_bench) > 1 else ""
        columns += _result_columns(N_("Bench result"), results, prefix)
        reasons.append(Column(N_("Reason"), results.reasons, Content.REASON, letter=prefix))
    for target, name in review.target_names.items():
        values = review.facts.references[target].values
        columns.append(Column(name, values, Content.REFERENCE, target.unit, of=target.key()))
    for letter, one in zip("AB", applied, strict=False):
        columns += _result_columns(N_("Predicted"), one.results, letter)
        reasons.append(Column(N_("Reason"), one.results.reasons, Content.REASON, letter=letter))
    if distances is not None:
        columns.append(Column(N_("Outlier distance"), distances))
    if review.whites:
        columns.append(Column(N_("Reference level"), review.whites.levels, unit="%"))
    columns += [
        Column(N_("Time"), fruit["time"], Content.TIME),
        *reasons,
        Column(N_("Operator"), fruit["operator"]),
        Column(N_("Variety"), fruit["variety"]),
        Column(N_("Notes"), fruit["notes"]),
        Column(N_("Temperature"), fruit["temperature"], unit="°C"),
        Column(N_("Flag"), fruit["flag"]),
        *_setting_columns(review),
    ]
    columns = [Column(N_("Id"), fruit["sample"]), *(one for one in columns if one.is_filled)]
    taken = {column.key.casefold() for column in columns}
    for name, cells in review.facts.extra.items():
        own = f"{name} [imported]" if name.casefold() in taken else name
        columns.append(Column(own, cells, Content.IMPORTED))
    return columns


def table_output(columns: Sequence[Column], rows: Indices, *, simulated: bool) -> Output:
    """Return these rows with their numbers in full."""
    cells = {column.key: column.exported(rows) for column in columns}
    return Output({**cells, "simulated": [str(simulated).lower()] * len(rows)})


@dataclass(frozen=True)
class LotSummary:
    """One entry a lot. Excluded fruit are left out."""

    lots: list[str]
    counts: dict[str, Indices]  # by heading
    means: list[Column]


def lot_summary(review: Review, columns: Sequence[Column]) -> LotSummary:
    """Return each lot's counts, and its mean of every column of numbers."""
    included = review.included
    lots = review.session[Fruit]["lot"][included]
    groups = numbered(lots.tolist())
    sizes = np.bincount(groups)
    is_rejected = np.zeros(len(lots), dtype=bool)
    for results in review.at_the_bench.values():
        is_rejected |= results.verdicts[included] == Verdict.REJECTED
    counts = {
        N_("Samples"): sizes,
        N_("Rejected"): np.bincount(groups[is_rejected], minlength=len(sizes)),
    }
    numeric = [column for column in columns if column.is_numeric]
    predictions = [column for column in numeric if column.content == Content.PREDICTION]
    references = [
        column
        for column in numeric
        if column.content == Content.REFERENCE and predictions and column.of == predictions[0].of
    ]
    if predictions and len(references) == 1:  # the two means may be of different fruit
        errors = predictions[0].cells - references[0].cells
        checked = groups[~np.isnan(errors[included])]
        counts[N_("Lab checks")] = np.bincount(checked, minlength=len(sizes))
        numeric.insert(0, Column(N_("Predicted − reference"), errors, unit=references[0].unit))
    means = []
    for column in numeric:
        values = column.cells[included]
        known = np.bincount(groups, ~np.isnan(values))
        mean = np.bincount(groups, np.nan_to_num(values)) / np.where(known, known, np.nan)
        means.append(Column(column.name, mean, column.content, column.unit, column.letter))
    return LotSummary(list(dict.fromkeys(lots.tolist())), counts, means)
