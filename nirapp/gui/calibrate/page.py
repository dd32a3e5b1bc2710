"""The wizard's frame: its steps, Back and Next, and the work between them."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from chemometrics.progress import Event
from nirapp.gui.calibrate.check import CheckStep
from nirapp.gui.calibrate.compare import CompareStep
from nirapp.gui.calibrate.data import DataStep
from nirapp.gui.calibrate.recipe import RecipeStep
from nirapp.gui.calibrate.save import SaveStep
from nirapp.gui.calibrate.split import SplitStep
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.calibrate.train import TrainStep
from nirapp.gui.dialogs import confirm
from nirapp.gui.jobs import JobBar
from nirapp.gui.plots import mark_simulated
from nirapp.gui.widgets import STRETCH, Banner, button, column, label, row
from nirapp.messages import Message, Templated, tr
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.workspace import Workspace

OUTDATED = Message(
    "outdated", "A file has changed since it was read. Go back to Data to read it again."
)


class WizardPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.draft = workspace, Draft.from_text(workspace.preferences.wizard)
        self.index, self.is_ready = 0, False
        self._reached = 0
        self.data = DataStep(workspace)
        self.check = CheckStep()
        self.split = SplitStep()
        self.recipe = RecipeStep(workspace)
        self.train = TrainStep()
        self.compare = CompareStep()
        self.save = SaveStep(workspace, self.compare)
        self.use_wanted = self.save.use_wanted
        self.steps: list[WizardStep] = [
            self.data,
            self.check,
            self.split,
            self.recipe,
            self.train,
            self.compare,
            self.save,
        ]
        self.contents, self._stack = QListWidget(), QStackedWidget()
        self.contents.setFixedWidth(150)
        self.contents.setSpacing(5)
        for step in self.steps:
            self.contents.addItem(step.title)
            self._stack.addWidget(step)
            step.edited.connect(self._edit)
        self.contents.itemClicked.connect(lambda item: self._jump(self.contents.row(item)))
        self.contents.itemActivated.connect(lambda item: self._jump(self.contents.row(item)))
        self.heading = label(scale=1.4, bold=True)
        self.purpose = label(tone="faint", wrap=True)
        self.outdated = Banner()
        self.job = JobBar(self._refuse)
        self.job.progressed.connect(self._follow)
        self.job.cancel_button.clicked.connect(self._cancelled)
        self.save.saving.busy_changed.connect(self._show_state)
        self.back = button(tr("&Back"), lambda: self.go(self.index - 1))
        self.next = button("", self.forward, primary=True)
        bottom = row((self.job, 3), STRETCH, self.back, self.next)
        body = column(row(self.heading, (self.purpose, 1)), self.outdated, (self._stack, 1), bottom)
        self.setLayout(row(self.contents, (body, 1)))
        self.go(0)

    @property
    def step(self) -> WizardStep:
        return self.steps[self.index]

    def go(self, index: int) -> None:
        self.setFocus()  # confirms whatever was being typed
        self.index, self._reached = index, max(index, self._reached)
        self._stack.setCurrentIndex(index)
        self.heading.setText(self.step.title)
        self.purpose.setText(self.step.purpose)
        self._refresh()

    def _jump(self, index: int) -> None:
        """Any earlier page can be opened; later ones are reached through Next."""
        if index < self.index:
            self.go(index)
        self._show_state()

    def forward(self) -> None:
        has_changed = self.step is self.data and self.draft.is_outdated()
        if has_changed or not self.is_ready:
            self._refresh()
        elif self.step is self.save:
            self.save.banner.attempt(self.save.save)
            self._show_state()
        else:
            self.go(self.index + 1)

    def _edit(self, draft: Draft) -> None:
        self.draft = draft
        self._refresh()

    def _refresh(self) -> None:
        step, self.is_ready = self.step, False
        if step is self.data:  # a file may have been corrected since it was read
            self.draft = self.draft.as_on_disk()
        step.draft = self.draft
        self._workspace.prefer(wizard=self.draft.to_text())
        step.banner.say()
        self.outdated.say()
        step.begin()
        # The last result on these pages belongs to a draft that has gone.
        step.setEnabled(step not in (self.check, self.compare, self.save))
        self.job.start(tr("Working…"), partial(step.compute, self.draft), self._present)
        self._show_state()

    def _present(self, result: Any) -> None:
        self.is_ready = True
        self.step.setEnabled(True)
        mark_simulated(self, self.draft.rows().simulated)
        self.step.present(result)
        is_outdated = self.step is not self.data and self.draft.is_outdated()
        self.outdated.say(OUTDATED if is_outdated else None, tone="caution")
        self._show_state()
        if self.is_ready and self.focusWidget() is self:
            self.next.setFocus()

    def _refuse(self, problem: Templated) -> None:
        self.step.refuse(problem)
        self._show_state()

    def _follow(self, event: Event) -> None:
        if self.step is self.train:
            self.train.follow(event)

    def _cancelled(self) -> None:
        self.step.banner.say(Message("cancelled", "Cancelled. Nothing that you entered is lost."))
        self._show_state()

    def may_close(self) -> bool:
        question = Message(
            "quit_unsaved", "The calibration that you trained is not saved. Quit anyway?"
        )
        is_trained = self._reached >= self.steps.index(self.train)
        return not is_trained or self.save.has_saved(self.draft) or confirm(self, question)

    def _show_state(self) -> None:
        for number, step in enumerate(self.steps):
            is_stale = step.stage and not self.draft.is_fresh(step.stage)
            mark = ""
            if number != self.index and number <= self._reached:
                mark = " (" + tr("stale") + ")" if is_stale else " ✓"
            if step is self.save and not self.save.has_saved(self.draft):
                mark = ""
            self.contents.item(number).setText(f"{number + 1}  {step.title}{mark}")
        self.contents.setCurrentRow(self.index)
        is_saving = self.save.saving.busy
        self.contents.setEnabled(not is_saving)
        self.back.setEnabled(self.index > 0 and not is_saving)
        self.next.setEnabled(not (self.job.busy or is_saving) and bool(self.draft.request.data))
        forward = tr("&Save…") if self.step is self.save else tr("&Next")
        is_stuck = self.next.isEnabled() and not (self.is_ready or self.step is self.data)
        self.next.setText(tr("Try agai&n") if is_stuck else forward)
