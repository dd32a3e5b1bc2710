"""Numbers and labels as people read them, the same on screen and on paper."""

import math
from collections.abc import Sequence
from datetime import datetime

from nirapp.messages import render, tr
from nirapp.records.dataset import Dataset
from nirapp.records.rows import Result
from nirapp.records.targets import Target
from nirapp.records.times import time_text
from nirapp.records.verdicts import EXPLANATIONS, Verdict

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


def marked(text: str, simulated: bool) -> str:
    return in_brackets(text, tr("simulated")) if simulated else text


def property_text(name: str) -> str:
    return {"moisture": tr("Moisture"), "sugar": tr("Sugar")}.get(name, name)


def count_text(rows: Dataset) -> str:
    text = tr("{samples} samples from {spectra} spectra, at {wavelengths} wavelengths.")
    counts = {"spectra": len(rows), "wavelengths": rows.axis.size}
    return marked(text.format(samples=len(set(rows.samples)), **counts), rows.simulated)


def share_text(shown: int, total: int) -> str:
    return tr("{shown:,} of {total:,}").format(shown=shown, total=total)


def result_texts(result: Result) -> list[str]:
    """Return the value, its interval and the verdict. A rejected number would be believed."""
    verdict = verdict_text(result.verdict)
    if result.reason:
        verdict += f": {render(EXPLANATIONS[result.reason])}"
    if result.verdict == Verdict.REJECTED:
        return [ABSENT, ABSENT, verdict]
    number = with_error(result.predicted, result.upper - result.predicted)
    return [f"{number} {result.unit}".strip(), interval(result.lower, result.upper), verdict]


def results_texts(results: Sequence[Result]) -> list[str]:
    """Return the same for a fruit's several properties, with the most doubtful verdict."""
    if not results:
        return []
    values, intervals, verdicts = zip(*map(result_texts, results), strict=True)
    worst = max(range(len(results)), key=lambda n: list(Verdict).index(Verdict(results[n].verdict)))
    return ["; ".join(values), "; ".join(intervals), verdicts[worst]]


def limits_text(low: float | None, high: float | None) -> str:
    if low is None:
        return ABSENT if high is None else f"≤ {high:g}"
    return f"≥ {low:g}" if high is None else f"{low:g} – {high:g}"


def in_brackets(text: str, aside: str) -> str:
    return f"{text} ({aside})" if aside else text


def with_unit(target: Target) -> str:
    return in_brackets(property_text(target.property), target.unit)


def method_text(target: Target) -> str:
    return ", ".join(map(tr, filter(None, (target.method, target.basis)))) or tr("not stated")


def verdict_text(verdict: str) -> str:
    """Colour is never the only signal. A tick would be read as within specification."""
    texts = {
        Verdict.OK: tr("OK"),
        Verdict.CAUTION: "! " + tr("Caution"),
        Verdict.REJECTED: "✕ " + tr("Rejected"),
    }
    return texts[Verdict(verdict)]


def moment(time: datetime | str | None) -> str:
    """Return a time, or its ISO 8601 text, to the minute and as the clock there showed it."""
    return (time if isinstance(time, str) else time_text(time))[:16].replace("T", " ")


def split_text(method: str, folds_by: str, calibration: int, test: int, folds: int) -> str:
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
        "{calibration} for calibration and {test} for testing ({method}); {folds} folds of {units}"
    ).format(
        calibration=calibration,
        test=test,
        method=methods.get(method, method),
        folds=folds,
        units=methods.get(folds_by, folds_by),
    )


def quantity_text(quantity: str) -> str:
    return {
        "counts": tr("Counts"),
        "reflectance": tr("Reflectance"),
        "percent-reflectance": tr("Reflectance (%)"),
        "absorbance": tr("Absorbance"),
    }.get(quantity, tr("Signal"))


def outcome_text(passed: bool) -> str:
    return "✓ " + tr("Pass") if passed else "✕ " + tr("Fail")
