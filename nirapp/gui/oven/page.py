"""The oven page: one list of pending dishes across sessions, and what the collection lacks."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import FormDialog, ask_open_many, confirm
from nirapp.gui.jobs import JobBar, waited_for
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.oven.collection import Collection
from nirapp.gui.oven.weight_field import WeightEdit
from nirapp.gui.saving import SavingBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import (
    STRETCH,
    Banner,
    Card,
    button,
    choice,
    column,
    fill,
    form,
    label,
    row,
    text_field,
)
from nirapp.messages import InputError, Message, Problem, Templated, render, short_list, tr
from nirapp.records.dishes import Dish
from nirapp.records.labels import following
from nirapp.reports.wording import ABSENT, moment
from nirapp.tasks.keeping.settings import register_sessions
from nirapp.tasks.oven import weighing
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.worklist import Worklist, find_dish, time_due, worklist
from nirapp.tasks.workspace import Workspace


class OvenPage(QWidget):
    history_changed = Signal()
    weighed = Signal(object)  # messages
    listed = Signal()

    def __init__(self, workspace: Workspace, bench_session: Callable[[], Path | None]) -> None:
        super().__init__()
        self.workspace, self._bench_session = workspace, bench_session
        self._list = Worklist([], [], [], np.empty(0), [])
        self._added: list[Path] = []
        self._dishes: list[Dish] = []
        self._last_dish, self._is_current = "", False
        self.table = TableView(tr("Nothing is in the oven. After scanning a fruit, weigh it wet."))
        self.table.selectionModel().selectionChanged.connect(self._pick)
        self.dish = text_field(length=40)
        self.dish.setMaximumWidth(90)
        self.dry = WeightEdit(tr("Dry weight"))
        self.dry.setFixedWidth(140)
        self.dish.returnPressed.connect(self.dry.setFocus)
        self.dish.returnPressed.connect(self.dry.selectAll)
        self.dry.returnPressed.connect(self.record_dry)
        self.banner = Banner()
        self.job, self.adding = JobBar(self.banner.say), SavingBar(self.banner)
        self.rejected = TableView(tr("None."))
        self.rejected.activated.connect(lambda: self._weigh_rejected())
        self.collection = Collection(workspace)
        self._lay_out()

    def _lay_out(self) -> None:
        entry = row(
            label(tr("Dish")),
            self.dish,
            label(tr("Dry with dish (g)")),
            self.dry.with_balance(self._balance, self.banner.say),
            button(tr("Record"), self.record_dry, primary=True),
            button(
                tr("Take back"),
                self.take_back,
                tip=tr("Withdraw this dish's last weighing"),
            ),
            STRETCH,
        )
        actions = row(
            button(tr("Weigh wet…"), lambda: self.weigh_wet("")),
            button(tr("Add sessions…"), self._add_sessions),
            button(tr("Start a new collection"), self._start_collection),
            STRETCH,
            self.job,
            self.adding,
        )
        send = button(tr("Weigh wet…"), self._weigh_rejected)
        side = column(
            (self.collection, 3),
            (Card(tr("Rejected fruit, worth an oven value"), (self.rejected, 1), send), 2),
        )
        worklist = Card(tr("Dishes"), entry, self.banner, (self.table, 1), actions)
        self.setLayout(row((worklist, 5), (side, 2)))

    def showEvent(self, event: QShowEvent) -> None:
        self.banner.say()
        self.refresh()
        self.dish.setFocus()

    def _reader(self) -> Callable[[], Worklist]:
        return partial(worklist, self.workspace.lab, self.workspace.preferences.collection_since)

    def refresh(self) -> None:
        read, self._is_current = self._reader(), False
        self.job.start(tr("Working…"), lambda _: read(), self._show, cancellable=False)

    def _show(self, found: Worklist) -> None:
        self._list, self._is_current = found, True
        if not self.banner.code:  # the answer to a weighing matters more
            self.banner.say(*found.notes[:3], tone="caution")
        self._dishes = dishes = found.pending + found.finished
        headings = [tr("Dish"), tr("Fruit"), tr("Lot"), tr("In at"), tr("Due at"), tr("NIR (%)")]
        headings += [tr("Empty (g)"), tr("Wet (g)"), tr("Dry (g)"), tr("State")]
        self.table.show_rows(headings, len(dishes), lambda line: self._cells(dishes[line]))
        self.rejected.show_list(
            [tr("Id"), tr("Session")], [[one, path.name] for path, one in found.rejected]
        )
        self.collection.show_values(found.values)
        self.dry.fetch.setVisible(bool(self._balance()))
        self.listed.emit()

    def _catch_up(self) -> None:
        """A weight must never be checked against an old list, so one that is typed ahead waits."""
        if not self._is_current:
            self.job.cancel()
            self._show(waited_for(self._reader()))

    def _balance(self) -> str:
        return self.workspace.lab.register.setting("balance")

    def _pending(self) -> list[Dish]:
        return self._list.pending

    def _state(self, dish: Dish) -> str:
        value = dish.reference.value
        if not dish.is_used:
            return "✕ " + tr("Its fruit was undone or excluded")
        if np.isnan(value):
            return (
                tr("Dry again and weigh") if dish.grams("dry") else tr("Waiting for a dry weight")
            )
        text = tr("{value:.2f} % moisture").format(value=value)
        return (
            f"! {text}, " + tr("check the weights")
            if self.collection.wanted.is_far_from(value)
            else f"✓ {text}"
        )

    def _cells(self, dish: Dish) -> list[str]:
        return [
            dish.reference.dish,
            short_list(dish.samples, 4),
            short_list(dish.lots, 2),
            moment(dish.reference.time)[5:],
            moment(time_due(dish))[5:] or ABSENT,
            ABSENT if np.isnan(dish.reading) else f"{dish.reading:.1f}",
            *(f"{dish.grams(kind)[0]:.4f}" for kind in ("dish", "wet")),
            ", ".join(f"{grams:.4f}" for grams in dish.grams("dry")[-2:]) or ABSENT,
            self._state(dish),
        ]

    def _pick(self) -> None:
        if self.table.current_row is not None:
            self.dish.setText(self._dishes[self.table.current_row].reference.dish)

    def _changed(self) -> None:
        self.history_changed.emit()
        self.refresh()

    def _say(self, weighed: weighing.Weighed, tone: str) -> None:
        self.banner.say(
            weighed.answer, *weighed.warnings, tone="caution" if weighed.warnings else tone
        )

    def _named_dish(self, among: list[Dish]) -> Dish:
        """Two sessions may each have a dish of one number, and then the selected one is meant."""
        line, name = self.table.current_row, self.dish.text()
        if line is not None and line < len(among) and among[line].reference.dish == name:
            return among[line]
        return find_dish(among[::-1], name)

    def record_dry(self) -> None:
        lab, who = self.workspace.lab, self.workspace.who
        try:
            self._catch_up()
            dish, grams = self._named_dish(self._pending()), self.dry.required()
            record = partial(weighing.weigh_dry, lab, who, dish, grams, self.collection.wanted)
            try:
                weighed = waited_for(record)
            except weighing.TooSoon as question:
                if not confirm(self, question):
                    return
                weighed = waited_for(partial(record, from_notebook=True))
        except Problem as problem:
            self.refresh()
            self.banner.say(problem)
            self.dry.selectAll()  # the next weight must not be appended to it
            return
        self._changed()
        self._say(weighed, "good" if weighed.answer.code == "dried" else "")
        self.dry.clear()
        self.dish.clear()
        self.dish.setFocus()

    def take_back(self) -> None:
        try:
            self._catch_up()
            dish = self._named_dish(self._dishes)
            question = Message(
                "take_back",
                "Take back the last weighing of dish {dish}? Its weights are {weights} g.",
                dish=dish.reference.dish,
                weights=", ".join(f"{one.grams:.4f}" for one in dish.weighings),
            )
            if not confirm(self, question):
                return
            is_pending = np.isnan(dish.reference.value)
            who = self.workspace.who if is_pending else as_manager(self, self.workspace)
            weighed = waited_for(partial(weighing.take_back, self.workspace.lab, who, dish))
        except Problem as problem:
            self.refresh()
            self.banner.say(problem)
            return
        self._changed()
        self._say(weighed, "good")

    def _weigh_rejected(self) -> None:
        if self._list.rejected:
            path, sample = self._list.rejected[self.rejected.current_row or 0]
            self.weigh_wet(sample, path)

    def _session_choices(self, first: Path | None) -> list[tuple[str, str]]:
        earlier = [dish.path for dish in self._pending()]
        paths = (first, self._bench_session(), *self._added[::-1], *earlier)
        known = dict.fromkeys(path.resolve() for path in paths if path)
        return [(path.name, str(path)) for path in known]

    def weigh_wet(self, sample: str, path: Path | None = None) -> None:
        """Ask for a dish and its weights. The dialog opens over whichever page is showing."""
        self.banner.say()
        self.refresh()
        tip = tr("Separate several ids by commas for fruit that share one dish.")
        samples = text_field(sample, tip=tip, length=5000)
        dish = text_field(following(self._last_dish), length=40)
        empty = WeightEdit(tr("Empty dish"))
        wet = WeightEdit(tr("Wet weight"))
        session = choice()
        methods = [(tr(method.name), key) for key, method in METHODS.items()]
        method = choice(methods, self.workspace.preferences.oven_method)
        procedure = label(tone="faint", wrap=True)

        def list_sessions() -> None:
            fill(session, self._session_choices(path), session.currentData())

        def describe() -> None:
            procedure.setText(render(METHODS[method.currentData()].procedure))

        def record() -> None:
            self._catch_up()
            if not session.count():
                raise InputError("no_session", "Measure a fruit first, or add its session.")
            ids = [
                id_.strip() for id_ in samples.text().replace("，", ",").split(",") if id_.strip()
            ]
            chosen, name = Path(session.currentData()), dish.text().strip()
            entry = weighing.WetDish(
                name, ids, empty.required(), wet.required(), METHODS[method.currentData()]
            )
            workspace = self.workspace
            lab, who, pending = workspace.lab, workspace.who, self._pending()
            weighed = waited_for(partial(weighing.put_in, lab, who, chosen, entry, pending))
            self._changed()
            self._last_dish = name
            workspace.prefer(oven_method=method.currentData())
            self.weighed.emit([weighed.answer, *weighed.warnings])

        def refuse(problem: Templated) -> None:
            dialog.banner.say(problem)

        method.currentIndexChanged.connect(describe)
        describe()
        fields = form(
            (tr("Session"), session),
            (tr("Fruit"), samples),
            (tr("Dish"), dish),
            (tr("Empty dish (g)"), empty.with_balance(self._balance, refuse)),
            (tr("Wet with dish (g)"), wet.with_balance(self._balance, refuse)),
            (tr("Method"), method),
        )
        dialog = FormDialog(self.window(), tr("Weigh for the oven"), record, fields, procedure)
        list_sessions()
        listing = self.listed.connect(list_sessions)
        dialog.finished.connect(lambda: QObject.disconnect(listing))
        dialog.open()
        (dish if sample else samples).setFocus()
        dish.selectAll()

    def _add_sessions(self) -> None:
        paths = ask_open_many(self, tr("Add sessions"), self.workspace.folder)
        self._added += paths
        lab = self.workspace.lab

        def added(notes: list[Message]) -> list[Message]:
            self.refresh()
            return notes

        self.adding.run(lambda: register_sessions(lab, paths), added)

    def _start_collection(self) -> None:
        self.workspace.prefer(collection_since=time.time())
        self.refresh()
