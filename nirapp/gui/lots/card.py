"""The lot at the bench, in large type: how many fruit, and the decision so far."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from nirapp.gui.lots.panel import TONES
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, Card, button, label, row, set_tone
from nirapp.messages import Templated, render, tr
from nirapp.reports.figures import lot_facts
from nirapp.reports.wording import limits_text, share_text, with_unit
from nirapp.tasks.bench.station import StationView
from nirapp.tasks.lots.standing import Standing

LINES_IN_VIEW = 5  # further properties scroll


class LotCard(Card):
    def __init__(
        self, start: Callable[[], None], close: Callable[[], None], show: Callable[[], None]
    ) -> None:
        super().__init__()
        self.name = label(scale=1.3, bold=True)
        self.count, self.decision = (
            label(scale=3, bold=True),
            label(scale=1.8, bold=True, wrap=True),
        )
        self.decision.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.table, self.note = TableView(), label(tone="caution", wrap=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.start, self.finish = (
            button(tr("Start a lot…"), start),
            button(tr("Close the lot"), close),
        )
        self.print = button(tr("Print the certificate"), show)
        self.add(
            self.name,
            row(self.count, (self.decision, 1)),
            (self.table, 1),
            self.note,
            row(self.start, self.finish, self.print, STRETCH),
        )

    def show_lot(self, view: StationView, found: Standing | Templated | None) -> None:
        closed, choices = view.closed, view.choices
        lot = closed.lot if closed else choices.lot
        self.name.setText(
            " · ".join(filter(None, (lot, choices.supplier))) if lot else tr("No lot is open.")
        )
        self.finish.setEnabled(isinstance(found, Standing) and found.may_be_closed)
        self.print.setEnabled(closed is not None)
        found = closed.standing if closed else found
        if not isinstance(found, Standing):
            self.count.clear()
            self.decision.clear()
            self.note.setText(render(found) if found else "")
            self.table.show_list([], [])
            return
        decision = render(found.decision)
        self.count.setText(share_text(found.count, found.planned))
        is_provisional = not closed and found.count < found.wanted and found.may_be_closed
        self.decision.setText(
            tr("So far: {decision}").format(decision=decision) if is_provisional else decision
        )
        set_tone(self.decision, TONES.get(found.decision, "caution"))
        # The bench's alarm has its own banner.
        holds = [hold for hold in found.holds if str(hold) != str(view.alarm)]
        self.note.setText("\n".join(map(render, holds)))
        rows = []
        for (calibration, limits), judgement in zip(found.criteria, found.judgements, strict=True):
            mean, interval, *_ = (text for _, text in lot_facts(judgement, ""))
            cells = (
                mean,
                interval,
                limits_text(limits.low, limits.high),
                render(judgement.decision),
            )
            rows.append([with_unit(calibration.target), *cells])
        headings = [tr("Property"), tr("Mean"), tr("95 % interval"), tr("Limits"), tr("Decision")]
        self.table.show_list(headings, rows)
        line_height = self.table.verticalHeader().defaultSectionSize()
        self.table.setMinimumHeight((min(len(rows), LINES_IN_VIEW) + 2) * line_height)
