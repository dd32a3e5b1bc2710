"""The lot under way: its limits, mean, histogram and decision."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import STRETCH, Banner, NumberEdit, button, column, label, row, set_tone
from nirapp.messages import Templated, clipped, render, tr
from nirapp.records.calibration import Calibration
from nirapp.records.cells import number_text
from nirapp.reports.figures import lot_facts, lot_plot
from nirapp.tasks.lots import decision as lots

TONES = {lots.PASS: "good", lots.FAIL: "bad", lots.CONTRADICTED: "bad", lots.UNJUDGED: "faint"}


class LotPanel(QWidget):
    limits_changed = Signal(object)
    titled = Signal(str)  # the lot and its decision

    def __init__(self, limits: lots.Limits, certify: Callable[..., None]) -> None:
        super().__init__()
        self.banner = Banner()
        self._are_limits_sound = True
        self._lot = ""
        self.low = NumberEdit(tr("Lower limit"), limits.low, tr("lower"))
        self.high = NumberEdit(tr("Upper limit"), limits.high, tr("upper"))
        for field in (self.low, self.high):
            field.setMaximumWidth(64)
            field.editingFinished.connect(self._limits_edited)
        self.decision = label(scale=1.2, bold=True, wrap=True)
        self.facts = label(wrap=True)
        self.histogram = ExportablePlot(tr("This lot has no fruit yet."))
        self.certificate = button(tr("Certificate…"), certify)
        tip = tr("One archive from which another installation reproduces every number")
        self.dispute = button(tr("Dispute file…"), lambda: certify(dispute=True), tip=tip)
        entry = row(label(tr("Limits")), self.low, self.high, STRETCH)
        words = column(
            entry,
            self.banner,
            self.decision,
            self.facts,
            STRETCH,
            row(self.certificate, self.dispute),
        )
        self.setLayout(row((words, 1), (self.histogram, 1)))

    def _limits_edited(self) -> None:
        self._are_limits_sound = self.banner.attempt(self._set_limits)
        if not self._are_limits_sound:  # a decision by the limits before would mislead
            self.show_judgement(self._lot, None, None)

    def show_limits(self, limits: lots.Limits) -> None:
        """Show those that apply, unless others are being typed."""
        if self._are_limits_sound and not (self.low.hasFocus() or self.high.hasFocus()):
            for field, limit in ((self.low, limits.low), (self.high, limits.high)):
                field.setText("" if limit is None else number_text(limit))

    def limits(self) -> lots.Limits:
        return lots.Limits(self.low.value(), self.high.value())

    def _set_limits(self) -> None:
        self.limits_changed.emit(self.limits())

    def show_judgement(
        self,
        lot: str,
        judgement: lots.Judgement | Templated | None,
        calibration: Calibration | None,
    ) -> None:
        self._lot = lot
        if not self._are_limits_sound:
            judgement = None
        is_known = isinstance(judgement, lots.Judgement) and calibration is not None
        self.histogram.setVisible(is_known)
        self.certificate.setEnabled(is_known)
        self.dispute.setEnabled(is_known)
        title = " ".join([tr("Lot"), clipped(lot, 20)]).strip()
        if not (isinstance(judgement, lots.Judgement) and calibration):
            self.titled.emit(title)
            self.decision.clear()
            hint = tr("A lot's mean needs a calibration and a session.")
            hint = hint if self._are_limits_sound else ""
            self.facts.setText(
                hint
                if judgement is None or isinstance(judgement, lots.Judgement)
                else render(judgement)
            )
            return
        decision = render(judgement.decision)
        self.titled.emit(f"{title}: {decision}" if judgement.limits else title)
        self.decision.setText(decision)
        set_tone(self.decision, TONES.get(judgement.decision, "caution"))
        lines = [
            f"{name}: {value}" for name, value in lot_facts(judgement, calibration.target.unit)
        ]
        if judgement.limits and len(judgement.values) < lots.MIN_FRUIT:
            lines.append(
                tr("A decision needs {count} accepted fruit.").format(count=lots.MIN_FRUIT)
            )
        if not judgement.shared.is_known:
            lines.append(tr("Shared error unknown: the whole error is allowed for."))
        self.facts.setText("\n".join(lines))
        self.facts.setToolTip(render(judgement.interval_note))
        self.histogram.plot = lot_plot(judgement, calibration.target)
        if self.isVisible():
            self.histogram.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.histogram.redraw()
