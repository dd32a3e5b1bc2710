"""The Lots page: the register, the products and the audit trail."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from chemometrics.progress import Progress
from nirapp.gui.dialogs import FormDialog, ask_save, file_name, saved_as
from nirapp.gui.jobs import JobBar
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.lots.actions import certificate_drawing, print_certificate
from nirapp.gui.lots.detail import LotDetail, contents_of
from nirapp.gui.lots.products import ProductsPanel
from nirapp.gui.saving import SavingBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import (
    STRETCH,
    Answer,
    Banner,
    button,
    choice,
    column,
    fill,
    form,
    label,
    row,
    text_field,
)
from nirapp.messages import Message, render, tr
from nirapp.reports.wording import ABSENT, interval, limits_text, moment, property_text, with_error
from nirapp.tasks.lots import issuing, listing, release
from nirapp.tasks.lots.decision import DECISIONS
from nirapp.tasks.lots.listing import Listed, LotFilter
from nirapp.tasks.lots.rows import Row
from nirapp.tasks.workspace import Workspace

SHOWN_LOTS, SHOWN_CHANGES = 200, 1000


class _Found(NamedTuple):
    lots: list[Listed]
    suppliers: list[str]
    notes: list[Message]


def _cells(row: Row) -> list[str]:
    has_interval = row["lower"] is not None
    return [
        row["lot"],
        row["product"],
        row["supplier"],
        moment(row["last"]),
        str(row["n"]),
        property_text(row["property"]),
        with_error(row["mean"], (row["upper"] - row["lower"]) / 2) if has_interval else ABSENT,
        interval(row["lower"], row["upper"]) if has_interval else ABSENT,
        limits_text(row["low"], row["high"]),
        render(DECISIONS[row["decision"]]),
        tr("Closed") if row["state"] == "closed" else tr("Still open"),
        row["certificate"],
    ]


class LotsPage(QTabWidget):
    history_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self._rows = workspace, list[Row]()
        self.banner, self.detail = Banner(), LotDetail()
        self.job, self.opening = JobBar(self.banner.say), JobBar(self.banner.say)
        self.saving = SavingBar(self.banner)
        self.search = text_field(hint=tr("Any part of a lot, supplier or certificate"))
        self.product, self.supplier = choice(), choice()
        periods = {
            tr("Any date"): -1,
            tr("Today"): 0,
            tr("The last 7 days"): 6,
            tr("The last 31 days"): 30,
            tr("The last year"): 365,
        }
        self.period = choice(periods.items())
        self.decision = choice(
            [(tr("Any decision"), ""), *((render(one), code) for code, one in DECISIONS.items())]
        )
        self.table, self.shown = (
            TableView(tr("Lots that are measured at the bench are listed here.")),
            label(tone="faint"),
        )
        self.search.textChanged.connect(self.refresh)
        for box in (self.product, self.supplier, self.period, self.decision):
            box.activated.connect(self.refresh)
        self.table.selectionModel().selectionChanged.connect(self._select)
        self.products, self.audit = ProductsPanel(workspace), TableView()
        self.products.changed.connect(self.history_changed)
        self._lay_out()
        self.saving.busy_changed.connect(self._offer_actions)
        self.currentChanged.connect(self.refresh)

    def _lay_out(self) -> None:
        def action(text: str, act: Callable[[], Answer]) -> QWidget:
            return button(text, partial(self.banner.attempt, act))

        self._for_open = [button(tr("Close the lot"), self.close_lot)]
        self._for_closed = [button(tr("Reopen…"), self.reopen)]
        self._for_certified = [
            action(
                tr("Print the certificate"),
                lambda: print_certificate(self.workspace.lab, self.row["certificate"]),
            ),
            action(tr("Save the certificate…"), self.save_certificate),
            action(tr("Dispute file…"), self.save_dispute_file),
        ]
        filters = row(
            (self.search, 2),
            *((box, 1) for box in (self.period, self.product, self.supplier, self.decision)),
        )
        actions = row(*self._for_open, *self._for_closed, *self._for_certified, STRETCH, self.shown)
        lots = QWidget()
        lots.setLayout(
            column(
                filters,
                self.banner,
                (self.table, 3),
                actions,
                (self.detail, 3),
                self.job,
                self.saving,
                self.opening,
            )
        )
        self.addTab(lots, tr("Register"))
        self.addTab(self.products, tr("Products"))
        self.addTab(self.audit, tr("Audit trail"))
        self._select()

    @property
    def row(self) -> Row:
        return self._rows[self.table.current_row or 0]

    def showEvent(self, event: QShowEvent) -> None:
        self.banner.say()
        self.refresh()

    def _wanted(self) -> LotFilter:
        days = self.period.currentData()
        return LotFilter(
            product=self.product.currentData() or "",
            supplier=self.supplier.currentData() or "",
            since="" if days < 0 else str(date.today() - timedelta(days)),
            decision=self.decision.currentData(),
            search=self.search.text(),
        )

    def refresh(self) -> None:
        lab, wanted = self.workspace.lab, self._wanted()

        def find(_: Progress) -> _Found:
            notes = listing.refresh_lots(lab)
            return _Found(
                listing.last_lots(lab, wanted, SHOWN_LOTS), listing.known_suppliers(lab), notes
            )

        if self.currentWidget() is self.products:
            self.products.banner.attempt(self.products.refresh)
        elif self.currentWidget() is self.audit:
            self.job.start(
                tr("Working…"),
                lambda _: listing.audit_trail(lab, limit=SHOWN_CHANGES),
                self._show_audit,
            )
        else:
            self.job.start(tr("Working…"), find, self._show)

    def _show_audit(self, changes: list[listing.Change]) -> None:
        headings = [
            tr("Time"),
            tr("Who"),
            tr("What"),
            tr("Subject"),
            tr("Before"),
            tr("After"),
            tr("Reason"),
        ]
        self.audit.show_list(
            headings,
            [[moment(one.time), one.who, tr(one.what), *one[3:]] for one in reversed(changes)],
        )

    def _show(self, found: _Found) -> None:
        selected = (
            (self.row["lot"], self.row["property"]) if self.table.current_row is not None else None
        )
        products = [one.name for one in self.workspace.lab.register.products().values()]
        for box, anything, names in (
            (self.product, tr("Any product"), products),
            (self.supplier, tr("Any supplier"), found.suppliers),
        ):
            fill(box, [(anything, ""), *((name, name) for name in names)], box.currentData())
        self._rows = rows = [row for lot in found.lots for row in lot.rows]
        headings = [
            tr("Lot"),
            tr("Product"),
            tr("Supplier"),
            tr("Measured"),
            tr("Fruit"),
            tr("Property"),
            tr("Mean"),
        ]
        headings += [
            tr("95 % interval"),
            tr("Limits"),
            tr("Decision"),
            tr("State"),
            tr("Certificate"),
        ]
        self.table.show_rows(headings, len(rows), lambda line: _cells(rows[line]))
        text = tr("The last {count} lots are shown. Search for earlier ones.")
        self.shown.setText(text.format(count=SHOWN_LOTS) if len(found.lots) == SHOWN_LOTS else "")
        if found.notes:
            self.banner.say(*found.notes[:3], tone="caution")
        keys = [(row["lot"], row["property"]) for row in rows]
        self.table.selectRow(keys.index(selected) if selected in keys else 0)
        if not rows:
            self._select()

    def _offer_actions(self) -> None:
        row = self.row if self.table.current_row is not None else None
        for buttons, applies in (
            (self._for_open, row and row["state"] == "open" and row["product"]),
            (self._for_closed, row and row["state"] == "closed"),
            (self._for_certified, row and row["certificate"]),
        ):
            for one in buttons:
                one.setEnabled(bool(applies) and not self.saving.busy)

    def _select(self) -> None:
        row = self.row if self.table.current_row is not None else None
        self.detail.setVisible(row is not None)
        self._offer_actions()
        if row:
            lab = self.workspace.lab
            self.opening.start(
                "", lambda _: contents_of(lab, row), partial(self.detail.show_lot, row)
            )
            self.opening.hide()

    def _changed(self) -> None:
        self.refresh()
        self.history_changed.emit()

    def close_lot(self) -> None:
        lab, who, lot = self.workspace.lab, self.workspace.who, self.row["lot"]
        draw = partial(certificate_drawing, self.saving.on_window_thread)

        def show(closing: release.Closing) -> None:
            tone = "" if closing.number else "caution"
            self.banner.say(closing.summary, *closing.notes, tone=tone)

        self.saving.run(lambda: release.close_lot(lab, who, lot, draw), show)
        # Even a refusal may come of a change that the register does not show yet.
        self.saving.run(lambda: None, lambda _: self._changed())

    def reopen(self) -> None:
        lot, who, why = self.row["lot"], as_manager(self, self.workspace), text_field(length=500)

        def store() -> None:
            self.banner.say(release.reopen_lot(self.workspace.lab, who, lot, why.text()))
            self._changed()

        FormDialog(
            self, tr("Reopen the lot"), store, label(lot, bold=True), form((tr("Reason"), why))
        ).open()

    def _save(self, title: str, suffix: str, write: Callable[..., None]) -> None:
        name = f"{file_name(self.row['lot'])}-{self.row['certificate']}{suffix}"
        if path := ask_save(self, title, self.workspace.in_folder(name)):
            self.saving.run(partial(write, path), lambda _: saved_as(path))

    def save_certificate(self) -> None:
        write = partial(issuing.reprint, self.workspace.lab, self.row["certificate"])
        self._save(tr("Save the certificate"), ".pdf", write)

    def save_dispute_file(self) -> None:
        write = partial(
            issuing.write_dispute_file, self.workspace.lab, self.row["lot"], self.row["property"]
        )
        self._save(tr("Save the dispute file"), ".zip", write)
