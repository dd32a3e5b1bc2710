"""The last fruit's result, in large type."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from nirapp.gui.widgets import STRETCH, Card, button, label, set_tone
from nirapp.messages import clipped, render, tr
from nirapp.records.rows import Result
from nirapp.records.verdicts import EXPLANATIONS, Verdict
from nirapp.reports.wording import (
    ABSENT,
    interval,
    marked,
    property_text,
    result_texts,
    verdict_text,
    with_error,
)
from nirapp.tasks.bench.ledger import Measured
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.products import Criterion

TONES: dict[str, str] = {Verdict.OK: "faint", Verdict.CAUTION: "caution", Verdict.REJECTED: "bad"}


def _against(value: float, limits: Limits) -> str:
    low, high = limits.bounds
    if value > high:
        return "▲ " + tr("Above the limit of {limit:g}").format(limit=high)
    return "▼ " + tr("Below the limit of {limit:g}").format(limit=low) if value < low else ""


def _line(result: Result, limits: Limits) -> str:
    value, _, verdict = result_texts(result)
    remark = _against(result.predicted, limits) if result.verdict == Verdict.OK else verdict
    return f"{clipped(property_text(result.property), 20)} {value}  {remark}".strip()


class ResultCard(Card):
    def __init__(self, to_oven: Callable[[], None]) -> None:
        super().__init__()
        self.caption = label(tone="faint", wrap=True)
        self.interval = label(scale=1.15)
        self.value = label(scale=5, bold=True)
        self.verdict = label(scale=1.2, bold=True)
        self.limit = label(scale=1.5, bold=True, tone="bad", wrap=True)
        self.others = label(scale=1.3, bold=True, wrap=True)
        self.reason = label(wrap=True)
        self.oven = button(tr("Weigh for the oven…"), to_oven, tip="Ctrl+W")
        texts = (
            self.caption,
            self.value,
            self.interval,
            self.limit,
            self.others,
            self.verdict,
            self.reason,
        )
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add(STRETCH, *texts, STRETCH, self.oven)

    def show_fruit(
        self, measured: Measured | None, criteria: Sequence[Criterion], *, is_past: bool = False
    ) -> None:
        """`is_past` dims the number once the next fruit is under way."""
        lines = (self.interval, self.verdict, self.reason, self.limit, self.others)
        for line in lines:
            line.clear()
        self._write(measured, criteria, is_past)
        for line in lines:  # blank ones would take the room that messages need on a small screen
            line.setVisible(bool(line.text()))

    def _write(
        self, measured: Measured | None, criteria: Sequence[Criterion], is_past: bool
    ) -> None:
        self.value.setText(ABSENT)
        self.oven.setEnabled(measured is not None)
        set_tone(self.value, "faint" if is_past or not (measured and measured.result) else "")
        if measured is None:
            self.caption.setText(tr("The result appears here."))
            return
        fruit, result = measured.fruit, measured.result
        words = [tr("Previous fruit") if is_past else tr("Fruit"), clipped(fruit.sample, 60)]
        self.caption.setText(marked(" ".join(words), fruit.simulated))
        if result is None:
            self.verdict.setText("✓ " + tr("Stored"))
            set_tone(self.verdict, "good")
            self.reason.setText(tr("With a calibration loaded, its moisture shows here."))
            return
        limits = {one.calibration.id: one.limits for one in criteria}
        self.others.setText(
            "\n".join(
                _line(one, limits.get(one.calibration, Limits())) for one in measured.results[1:]
            )
        )
        # A tick or an OK under the number would be read as within specification.
        is_ok = result.verdict == Verdict.OK
        self.verdict.setText(tr("Valid reading") if is_ok else verdict_text(result.verdict))
        set_tone(self.verdict, TONES[result.verdict])
        if result.reason:
            self.reason.setText(render(EXPLANATIONS[result.reason]))
        if result.verdict != Verdict.REJECTED:  # a number in large type would be believed
            number = with_error(result.predicted, result.upper - result.predicted)
            self.value.setText(f"{number} {result.unit[:4]}".strip())
            self.limit.setText(_against(result.predicted, limits.get(result.calibration, Limits())))
            name = clipped(property_text(result.property), 20)
            self.interval.setText(
                tr("{name}, 95 % interval {interval}").format(
                    name=name, interval=interval(result.lower, result.upper)
                )
            )
