"""The dialog that starts a lot. Space alone confirms its suggestions."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QDialogButtonBox, QWidget

from nirapp.gui.dialogs import FormDialog
from nirapp.gui.widgets import choice, form, text_field
from nirapp.messages import tr
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.lab import Lab


class NewLot(NamedTuple):
    product: str
    name: str
    supplier: str


def ask_for_a_lot(
    parent: QWidget, lab: Lab, choices: Choices, last: str, start: Callable[[NewLot], None]
) -> None:
    from nirapp.tasks.lots.listing import known_suppliers
    from nirapp.tasks.lots.products import require_name
    from nirapp.tasks.lots.release import open_lot, unused_name

    products = [(one.name, one.name) for one in lab.register.products().values()]
    product = choice(products, choices.product)
    name, supplier = (
        text_field(unused_name(lab, last)),
        text_field(choices.supplier, tr("optional")),
    )
    suppliers = QCompleter(known_suppliers(lab), supplier)
    suppliers.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    supplier.setCompleter(suppliers)

    usual = (product.currentIndex(), supplier.text())
    is_taken_up = is_chosen = False

    def keep_choices() -> None:
        nonlocal is_chosen
        is_chosen = True

    def take_up(text: str) -> None:
        """An open lot brings its own product and supplier, in place of the last lot's."""
        nonlocal is_taken_up, usual
        if is_chosen:  # what was entered stays, and is asked about if it differs
            return
        if record := open_lot(lab, text):
            if not is_taken_up:
                usual = (product.currentIndex(), supplier.text())
            product.setCurrentIndex(product.findData(record.product))
            supplier.setText(record.supplier)
        elif is_taken_up:  # L1 was only on the way to L12
            product.setCurrentIndex(usual[0])
            supplier.setText(usual[1])
        is_taken_up = record is not None

    name.textChanged.connect(take_up)
    product.activated.connect(keep_choices)
    supplier.textEdited.connect(keep_choices)

    def submit() -> None:
        start(NewLot(product.currentData(), require_name(name.text()), supplier.text()))

    fields = form((tr("Product"), product), (tr("Lot"), name), (tr("Supplier"), supplier))
    dialog = FormDialog(parent, tr("Start a lot"), submit, fields)
    dialog.open()
    dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()
