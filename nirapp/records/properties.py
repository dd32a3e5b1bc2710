"""Which columns of a table could be a property to calibrate for."""

import re
from collections.abc import Iterable

from chemometrics.companions.feature_names import PHOTO_FEATURES
from nirapp.records.dataset import MISSING, Dataset, folded

BOOKKEEPING = frozenset({
    "lot", "batch", "time", "date", "day", "year", "operator", "notes", "flag", "variety",
    "temperature", "simulated", "instrument", "uuid", "set", "subset", "replicate", "scans",
    "boxcar", "integration ms", "group", "dish", "no", "number", "index", "study", "source",
    "known outlier", "序号", "日期", "备注",
})  # fmt: skip


def properties(dataset: Dataset, *, strict: bool = False) -> list[str]:
    """Return the columns that could be a property: mostly or all numbers, and no bookkeeping."""

    def is_numeric(cells: Iterable[str]) -> bool:
        filled = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in MISSING]
        filled = filled if strict else filled[:500]
        numbers = sum(
            bool(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?%?", c, re.IGNORECASE)) for c in filled
        )
        return bool(numbers) and (1 if strict else 2) * numbers >= len(filled)

    return [
        name
        for name, cells in dataset.columns.items()
        if folded(name) not in BOOKKEEPING
        and not name.endswith("_group")
        and name not in PHOTO_FEATURES
        and is_numeric(cells)
    ]
