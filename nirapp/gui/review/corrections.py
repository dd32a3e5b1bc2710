"""The dialogs that correct a fruit."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import FormDialog
from nirapp.gui.jobs import waited_for
from nirapp.gui.widgets import NumberEdit, choice, form, label, text_field
from nirapp.messages import short_list, tr
from nirapp.records.rows import Fruit, Point
from nirapp.records.session import Session
from nirapp.tasks.lab import Stored
from nirapp.tasks.review.corrections import Corrections, determinations, known_targets

Write = Callable[[], Stored]  # with all that it needs from the dialog


class CorrectionDialogs:
    """Each dialog makes its correction on OK, and then gives what was stored to `done`."""

    def __init__(
        self, parent: QWidget, corrections: Corrections, done: Callable[[Stored], None]
    ) -> None:
        self._parent, self._corrections, self._done = parent, corrections, done

    def _open(
        self, title: str, store: Callable[[str], Write], *fields: tuple[str, QWidget]
    ) -> None:
        why = text_field(length=300)
        layout = form(*fields, (tr("Reason"), why))

        def submit() -> None:
            self._done(waited_for(store(why.text().strip())))

        FormDialog(self._parent, title, submit, layout).open()

    def correct_id(self, fruit: Fruit) -> None:
        sample, lot = text_field(fruit.sample), text_field(fruit.lot)

        def store(why: str) -> Write:
            return partial(
                self._corrections.relabel, fruit.id, sample.text().strip(), lot.text().strip(), why
            )

        self._open(tr("Correct the id"), store, (tr("Id"), sample), (tr("Lot"), lot))

    def correct_lot(self, fruit: Sequence[Fruit]) -> None:
        lots = {one.lot for one in fruit}
        lot = text_field(lots.pop() if len(lots) == 1 else "")
        which = label(f"{len(fruit)}: {short_list((one.sample for one in fruit), 6)}", wrap=True)

        def store(why: str) -> Write:
            return partial(
                self._corrections.move_to_lot, [one.id for one in fruit], lot.text().strip(), why
            )

        self._open(tr("Correct the lot"), store, (tr("Samples"), which), (tr("Lot"), lot))

    def correct_value(self, session: Session, fruit: Fruit) -> None:
        own, targets = determinations(session, fruit), known_targets(session)
        names = [f"{one.property} {one.value:g} {one.unit} {one.dish}" for one in own]
        names += [
            tr("New: {name}").format(name=short_list(filter(None, (one.property, one.method))))
            for one in targets
        ]
        which = choice((name, number) for number, name in enumerate(names))
        value = NumberEdit(tr("Value"), placeholder=tr("blank withdraws it"))

        def store(why: str) -> Write:
            number = which.currentData()
            if number < len(own):
                return partial(self._corrections.change_value, own[number].id, value.value(), why)
            return partial(
                self._corrections.add_value,
                fruit.id,
                targets[number - len(own)],
                value.required(),
                why,
            )

        fields = (fruit.sample.replace("&", "&&"), which), (tr("Value"), value)
        self._open(tr("Correct a reference value"), store, *fields)

    def exclude(self, fruit: Sequence[Fruit], points: Sequence[Point]) -> None:
        def name(text: str, excluded: bool) -> str:
            template = tr("Include {what} again") if excluded else tr("Exclude {what}")
            return template.format(what=text)

        samples = short_list((one.sample for one in fruit), 4)
        choices = [(name(samples, all(one.excluded for one in fruit)), "")]
        for point in points:
            text = tr("Point {number}").format(number=point.number)
            choices.append((name(text, bool(point.excluded)), point.id))
        which = choice(choices)

        def store(why: str) -> Write:
            if point_id := which.currentData():
                return partial(self._corrections.toggle_point, point_id, why)
            return partial(self._corrections.toggle_fruit, [one.id for one in fruit], why)

        self._open(tr("Exclude or include"), store, (tr("What"), which))
