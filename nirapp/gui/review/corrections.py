"""The dialogs that correct a fruit. Each gives the rows to append to the session."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import FormDialog
from nirapp.gui.widgets import NumberEdit, choice, form, text_field
from nirapp.messages import some, tr
from nirapp.records.rows import Fruit, Point, ReferenceValue, Row
from nirapp.records.session import Session
from nirapp.tasks.review import corrections as editing

Store = Callable[[Sequence[Row]], None]


def _open(
    parent: QWidget,
    title: str,
    rows: Callable[[str], Sequence[Row]],
    store: Store,
    *fields: tuple[str, QWidget],
) -> None:
    why = text_field(length=300)
    FormDialog(
        parent, title, lambda: store(rows(why.text().strip())), form(*fields, (tr("Reason"), why))
    ).open()


def correct_id(parent: QWidget, session: Session, fruit: Fruit, who: str, store: Store) -> None:
    sample, lot = text_field(fruit.sample), text_field(fruit.lot)

    def rows(why: str) -> list[Row]:
        return editing.relabel(session, fruit, sample.text().strip(), lot.text().strip(), who, why)

    _open(parent, tr("Correct the id"), rows, store, (tr("Id"), sample), (tr("Lot"), lot))


def correct_value(parent: QWidget, session: Session, fruit: Fruit, who: str, store: Store) -> None:
    own = editing.determinations(session, fruit)
    values = session[ReferenceValue]
    ways = dict.fromkeys(
        zip(*(values[name] for name in ("property", "unit", "method", "basis")), strict=True)
    )
    fresh = [
        ReferenceValue(property=p, unit=u, method=m, basis=b)
        for p, u, m, b in ways or [("moisture", "%", "", "")]
    ]
    names = [f"{one.property} {one.value:g} {one.unit} {one.dish}" for one in own]
    names += [
        tr("New: {name}").format(name=some(filter(None, (one.property, one.method))))
        for one in fresh
    ]
    which = choice(zip(names, range(len(names)), strict=True))
    value = NumberEdit(tr("Value"), placeholder=tr("blank withdraws it"))

    def rows(why: str) -> list[Row]:
        number = which.currentData()
        if value.value() is None and number < len(own):
            return editing.withdraw_value(own[number], who, why)
        return editing.set_value(
            fruit, [*own, *fresh][number], value.required(), who, why, is_new=number >= len(own)
        )

    _open(
        parent,
        tr("Correct a reference value"),
        rows,
        store,
        (fruit.sample.replace("&", "&&"), which),
        (tr("Value"), value),
    )


def exclude(
    parent: QWidget,
    session: Session,
    fruit: Sequence[Fruit],
    points: Sequence[Point],
    who: str,
    store: Store,
) -> None:
    def name(text: str, excluded: bool) -> str:
        return (tr("Include {what} again") if excluded else tr("Exclude {what}")).format(what=text)

    names = [name(some((one.sample for one in fruit), 4), all(one.excluded for one in fruit))]
    names += [name(tr("Point {number}").format(number=p.number), bool(p.excluded)) for p in points]
    which = choice(zip(names, range(len(names)), strict=True))

    def rows(why: str) -> list[Row]:
        number = which.currentData()
        return editing.toggle(session, [points[number - 1]] if number else fruit, who, why)

    _open(parent, tr("Exclude or include"), rows, store, (tr("What"), which))
