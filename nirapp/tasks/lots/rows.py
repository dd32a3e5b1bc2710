"""A lot as rows of a table, one for each property: in the register, and for a LIMS."""

import math
from typing import Any

from nirapp.formats.writing import csv_line
from nirapp.records.register import LotEvent

COLUMNS = (
    "lot", "product", "supplier", "first", "last", "n", "property", "mean", "lower", "upper", "low",
    "high", "decision", "state", "certificate",
)  # fmt: skip

Row = dict[str, Any]  # with None for a number that is absent


def property_row(about: Row, facts: dict[str, Any]) -> Row:
    """`about` describes the lot, and `facts` are those of one property's judgement."""
    numbers = {name: facts.get(name) for name in ("mean", "lower", "upper")}
    numbers |= {"low": facts.get("limit_low"), "high": facts.get("limit_high")}
    numbers = {
        name: None if one is None or math.isnan(one) else one for name, one in numbers.items()
    }
    own = {"n": facts["n_accepted"], "property": facts["property"], "decision": facts["decision"]}
    row = about | numbers | own
    return {name: row[name] for name in COLUMNS}


def certified_rows(event: LotEvent) -> list[Row]:
    """Return the rows of a lot as it was closed."""
    about = {name: event.details[name] for name in ("product", "supplier", "first", "last")}
    about |= {"lot": event.lot, "state": "closed", "certificate": event.number}
    return [property_row(about, facts) for facts in event.details["parts"]]


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def csv_lines(rows: list[Row]) -> str:
    return "".join(csv_line([_cell(row[name]) for name in COLUMNS]) + "\n" for row in rows)
