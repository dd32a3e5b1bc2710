"""Numbers and labels as people read them, the same on screen and on paper."""

import math

from nirapp.messages import tr
from nirapp.records.calibration import Target
from nirapp.tasks.predict import CAUTION, OK, REJECTED

ABSENT = "–"


def with_error(value: float, error: float) -> str:
    """Round to the second significant digit of the error, so as to claim no false precision."""
    if math.isnan(value):
        return ABSENT
    decimals = max(0, 1 - math.floor(math.log10(error))) if 0 < error < math.inf else 2
    return f"{value:.{decimals}f}"


def interval(low: float, high: float) -> str:
    half_width = (high - low) / 2
    if math.isnan(half_width):
        return ABSENT
    return f"{with_error(low, half_width)} – {with_error(high, half_width)}"


def figure(value: float | None, digits: int = 3) -> str:
    if value is None or math.isnan(value):
        return ABSENT
    return f"{value:#.{digits}g}".rstrip(".") if abs(value) < 10**digits else f"{value:.0f}"


def with_unit(target: Target) -> str:
    name = tr("Moisture") if target.property == "moisture" else target.property
    return f"{name} ({target.unit})" if target.unit else name


def verdict_text(verdict: str) -> str:
    """Colour is never the only signal."""
    return {OK: "✓ " + tr("OK"), CAUTION: "! " + tr("Caution"), REJECTED: "✕ " + tr("Rejected")}[
        verdict
    ]


def moment(time: str) -> str:
    return time[:16].replace("T", " ")


def split_text(method: str, folds_by: str, calibration: int, test: int) -> str:
    methods = {
        "lots": tr("whole lots"),
        "days": tr("whole days"),
        "spxy": "SPXY",
        "kennard-stone": "Kennard–Stone",
        "random": tr("at random"),
        "none": tr("none"),
        "samples": tr("whole samples"),
    }
    return tr(
        "{calibration} for calibration and {test} for testing ({method}); five folds of {units}"
    ).format(
        calibration=calibration,
        test=test,
        method=methods.get(method, method),
        units=methods[folds_by],
    )
