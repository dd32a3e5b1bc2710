"""The Products tab, and the dialog that defines one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nirapp.gui.dialogs import FormDialog, confirm
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import (
    STRETCH,
    Banner,
    NumberEdit,
    button,
    choice,
    column,
    form,
    label,
    row,
    spin,
    text_field,
)
from nirapp.messages import InputError, Message, tr
from nirapp.records.register import Product, Specification
from nirapp.reports.wording import in_brackets, limits_text, moment, property_text
from nirapp.tasks.lots.decision import MIN_FRUIT, Limits, doubtful_limits, require_plausible
from nirapp.tasks.lots.products import (
    MAX_FRUIT,
    MAX_POINTS,
    USUAL_POINTS,
    define_product,
    require_unused_name,
)
from nirapp.tasks.versions import versions
from nirapp.tasks.workspace import Workspace

SUGGESTED_FRUIT = 10
PROPERTY_ROWS = 3


def _specification_text(one: Specification) -> str:
    name = in_brackets(property_text(one.property), one.unit)
    return f"{name} {limits_text(one.low, one.high)}"


class _PropertyRow:
    def __init__(self, names: list[tuple[str, str]], known: Specification | None) -> None:
        self.calibration = choice([("", ""), *names], known.calibration if known else "")
        self.calibration.setMinimumWidth(340)
        self.low = NumberEdit(tr("Lower limit"), known.low if known else None)
        self.high = NumberEdit(tr("Upper limit"), known.high if known else None)


class ProductsPanel(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._products = workspace, list[Product]()
        self.table = TableView(
            tr("A product names the calibrations and limits that its lots are judged by.")
        )
        self.banner = Banner()
        self.revise = button(
            tr("Revise…"), lambda: self.edit(self._products[self.table.current_row or 0])
        )
        actions = row(button(tr("New product…"), lambda: self.edit(None)), self.revise, STRETCH)
        self.setLayout(column(actions, self.banner, (self.table, 1)))

    def refresh(self) -> None:
        self._products = list(self._workspace.lab.register.products().values())
        rows = []
        for one in self._products:
            limits = map(_specification_text, one.specifications)
            rows.append(
                [one.name, *map(str, (one.version, one.points, one.fruit)), "; ".join(limits)]
            )
        headings = [
            tr("Product"),
            tr("Version"),
            tr("Points a fruit"),
            tr("Fruit a lot"),
            tr("Limits"),
        ]
        self.table.show_list(headings, rows)
        self.revise.setEnabled(bool(rows))

    def edit(self, product: Product | None) -> None:
        lab, who = self._workspace.lab, as_manager(self, self._workspace)
        names = [
            (f"{one.name} ({one.property}, {moment(one.created)})", one.id) for one in versions(lab)
        ]
        known = product.specifications if product else ()
        properties = [
            _PropertyRow(names, one)
            for one in (*known, *[None] * max(1, PROPERTY_ROWS - len(known)))
        ]
        grid = QGridLayout()
        for place, heading in enumerate((tr("Calibration"), tr("Lower limit"), tr("Upper limit"))):
            grid.addWidget(label(heading), 0, place)
        for line, one in enumerate(properties, start=1):
            for place, field in enumerate((one.calibration, one.low, one.high)):
                grid.addWidget(field, line, place)
        name, why = text_field(product.name if product else ""), text_field(length=500)
        name.setReadOnly(product is not None)
        points = spin(1, MAX_POINTS, product.points if product else USUAL_POINTS)
        fruit = spin(MIN_FRUIT, MAX_FRUIT, product.fruit if product else SUGGESTED_FRUIT)

        def store() -> None:
            chosen = [
                (lab.history.calibration(id_), one)
                for one in properties
                if (id_ := one.calibration.currentData())
            ]
            if not chosen:
                raise InputError("no_calibration", "A product needs at least one calibration.")
            if not product:
                require_unused_name(lab, name.text())
            limits = {
                model.target.property: Limits(one.low.value(), one.high.value())
                for model, one in chosen
            }
            calibrations = [model for model, _ in chosen]
            for model in calibrations:
                own = limits[model.target.property]
                require_plausible(own, model)
                for doubt in doubtful_limits(own, model):
                    if not confirm(self, Message("keep_limit", "{doubt} Keep it?", doubt=doubt)):
                        raise InputError(doubt.code, doubt.template, **doubt.values)
            define_product(
                lab,
                who,
                name.text(),
                calibrations,
                limits,
                points=points.value(),
                fruit=fruit.value(),
                why=why.text(),
            )
            self.refresh()
            self.changed.emit()

        sampling = form(
            (tr("Points a fruit"), points), (tr("Fruit a lot"), fruit), (tr("Reason"), why)
        )
        FormDialog(self, tr("Product"), store, form((tr("Name"), name)), grid, sampling).open()
