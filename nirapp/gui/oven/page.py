"""The oven page: one list of pending dishes across sessions, and what the collection lacks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nirapp.gui.dialogs import FormDialog, ask_open_many, confirm
from nirapp.gui.oven.collection import Collection
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import (
    STRETCH,
    Banner,
    Card,
    NumberEdit,
    button,
    choice,
    column,
    form,
    label,
    row,
    text_field,
)
from nirapp.messages import InputError, Message, Problem, render, short_list, tr
from nirapp.reports.wording import ABSENT
from nirapp.tasks.bench.ledger import following
from nirapp.tasks.oven import weighing
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.worklist import Dish, Worklist, find_dish, worklist
from nirapp.tasks.workspace import Workspace

SHOWN_FINISHED = 30


class OvenPage(QWidget):
    history_changed = Signal()
    weighed = Signal(object)  # messages

    def __init__(self, workspace: Workspace, bench_session: Callable[[], Path | None]) -> None:
        super().__init__()
        self.workspace, self._bench_session = workspace, bench_session
        self._summaries: dict[Path, Worklist] = {}
        self._dishes: list[Dish] = []
        self._last_dish = ""
        self.table = TableView(tr("Nothing is in the oven. After scanning a fruit, weigh it wet."))
        self.table.selectionModel().selectionChanged.connect(self._pick)
        self.dish = text_field(length=40)
        self.dish.setMaximumWidth(90)
        self.dry = NumberEdit(tr("Dry weight"))
        self.dry.setMaximumWidth(120)
        self.dish.returnPressed.connect(self.dry.setFocus)
        self.dry.returnPressed.connect(self.record_dry)
        self.banner = Banner()
        self.rejected = TableView(tr("None."))
        self.rejected.activated.connect(lambda: self._weigh_rejected())
        self.collection = Collection(workspace)
        self._lay_out()

    def _lay_out(self) -> None:
        entry = row(
            label(tr("Dish")),
            self.dish,
            label(tr("Dry with dish (g)")),
            self.dry,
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
            button(tr("Clear finished sessions"), self._forget_finished),
            STRETCH,
        )
        send = button(tr("Weigh wet…"), self._weigh_rejected)
        side = column(
            (self.collection, 3),
            (Card(tr("Rejected fruit, worth an oven value"), (self.rejected, 1), send), 2),
        )
        worklist = Card(tr("Dishes"), entry, self.banner, (self.table, 1), actions)
        self.setLayout(row((worklist, 2), (side, 1)))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.dish.setFocus()

    def _sessions(self) -> list[Path]:
        current = [path.resolve()] if (path := self._bench_session()) else []
        return list(dict.fromkeys([*map(Path, self.workspace.preferences.oven_sessions), *current]))

    def refresh(self, only: Path | None = None) -> None:
        problems = []
        kept = {path: self._summaries.get(path) for path in self._sessions()}
        self._summaries = {}
        for path, summary in kept.items():
            try:
                if summary is None or only in (None, path):
                    summary = worklist(self.workspace.lab, path)
                self._summaries[path] = summary
            except Problem as problem:
                problems.append(problem)
        if only is None:
            self.banner.say(*problems)
        self._show()

    def _pending(self) -> list[Dish]:
        return [dish for summary in self._summaries.values() for dish in summary.pending]

    def _show(self) -> None:
        finished = [dish for summary in self._summaries.values() for dish in summary.finished]
        finished.sort(key=lambda dish: dish.weighings[-1].time, reverse=True)
        self._dishes = self._pending() + finished[:SHOWN_FINISHED]
        headings = [tr("Dish"), tr("Fruit"), tr("Session"), tr("Empty (g)"), tr("Wet (g)")]
        self.table.show_list(
            [*headings, tr("Dry (g)"), tr("State")], list(map(self._cells, self._dishes))
        )
        self._offered = [
            (p, id_) for p, summary in self._summaries.items() for id_ in summary.rejected
        ]
        self.rejected.show_list([tr("Id"), tr("Session")], [[i, p.name] for p, i in self._offered])
        self.collection.show_values(
            np.concatenate([[], *(summary.values for summary in self._summaries.values())])
        )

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
            dish.path.name,
            *(f"{dish.grams(kind)[0]:.4f}" for kind in ("dish", "wet")),
            ", ".join(f"{grams:.4f}" for grams in dish.grams("dry")[-2:]) or ABSENT,
            self._state(dish),
        ]

    def _pick(self) -> None:
        if self.table.current_row is not None:
            self.dish.setText(self._dishes[self.table.current_row].reference.dish)

    def _changed(self, path: Path) -> None:
        self.history_changed.emit()
        self._list([path])
        self.refresh(only=path)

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
            dish, grams = self._named_dish(self._pending()), self.dry.required()
            record = partial(weighing.weigh_dry, lab, who, dish, grams, self.collection.wanted)
            try:
                weighed = record()
            except weighing.TooSoon as question:
                if not confirm(self, question):
                    return
                weighed = record(from_notebook=True)
        except Problem as problem:
            self.refresh()
            self.banner.say(problem)
            return
        self._changed(dish.path)
        self._say(weighed, "good" if weighed.answer.code == "dried" else "")
        self.dry.clear()
        self.dish.clear()
        self.dish.setFocus()

    def take_back(self) -> None:
        try:
            dish = self._named_dish(self._dishes)
            question = Message(
                "take_back",
                "Take back the last weighing of dish {dish}? Its weights are {weights} g.",
                dish=dish.reference.dish,
                weights=", ".join(f"{one.grams:.4f}" for one in dish.weighings),
            )
            if not confirm(self, question):
                return
            weighed = weighing.take_back(self.workspace.lab, self.workspace.who, dish)
        except Problem as problem:
            self.refresh()
            self.banner.say(problem)
            return
        self._changed(dish.path)
        self._say(weighed, "good")

    def _weigh_rejected(self) -> None:
        if self._offered:
            path, sample = self._offered[self.rejected.current_row or 0]
            self.weigh_wet(sample, path)

    def weigh_wet(self, sample: str, path: Path | None = None) -> None:
        """Ask for a dish and its weights. The dialog opens over whichever page is showing."""
        if not self._summaries.keys() >= set(self._sessions()):
            self.refresh()
        tip = tr("Separate several ids by commas for fruit that share one dish.")
        samples = text_field(sample, tip=tip, length=5000)
        dish = text_field(following(self._last_dish), length=40)
        empty = NumberEdit(tr("Empty dish"))
        wet = NumberEdit(tr("Wet weight"))
        paths = [(p.name, str(p)) for p in reversed(self._summaries)]
        session = choice(paths, str(path or self._sessions()[-1]) if paths else None)
        methods = [(tr(method.name), key) for key, method in METHODS.items()]
        method = choice(methods, self.workspace.preferences.oven_method)
        procedure = label(tone="faint", wrap=True)

        def describe() -> None:
            procedure.setText(render(METHODS[method.currentData()].procedure))

        def record() -> None:
            if not paths:
                raise InputError("no_session", "Measure a fruit first, or add its session.")
            ids = [
                id_.strip() for id_ in samples.text().replace("，", ",").split(",") if id_.strip()
            ]
            chosen, name = Path(session.currentData()), dish.text().strip()
            entry = weighing.WetDish(
                name, ids, empty.required(), wet.required(), METHODS[method.currentData()]
            )
            workspace = self.workspace
            weighed = weighing.put_in(workspace.lab, workspace.who, chosen, entry, self._pending())
            self._changed(chosen)
            self._last_dish = name
            workspace.prefer(oven_method=method.currentData())
            self.weighed.emit([weighed.answer, *weighed.warnings])

        method.currentIndexChanged.connect(describe)
        describe()
        fields = form(
            (tr("Session"), session),
            (tr("Fruit"), samples),
            (tr("Dish"), dish),
            (tr("Empty dish (g)"), empty),
            (tr("Wet with dish (g)"), wet),
            (tr("Method"), method),
        )
        FormDialog(self.window(), tr("Weigh for the oven"), record, fields, procedure).open()
        (dish if sample else samples).setFocus()
        dish.selectAll()

    def _list(self, paths: list[Path]) -> None:
        names = [
            *self.workspace.preferences.oven_sessions,
            *(str(path.resolve()) for path in paths),
        ]
        self.workspace.prefer(oven_sessions=tuple(dict.fromkeys(names)))

    def _add_sessions(self) -> None:
        self._list(ask_open_many(self, tr("Add sessions"), self.workspace.folder))
        self.refresh()

    def _forget_finished(self) -> None:
        pending = [str(path) for path, summary in self._summaries.items() if summary.pending]
        self.workspace.prefer(oven_sessions=tuple(pending))
        self.refresh()
