"""Work that writes: it runs off the window's thread, and is never cancelled or dropped."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QThread
from PySide6.QtWidgets import QApplication

from nirapp.gui.dialogs import saved_as, tell
from nirapp.gui.jobs import JobBar, Mailbox
from nirapp.gui.widgets import Answer, Banner
from nirapp.messages import Message, Templated, tr
from nirapp.tasks.outputs import write_output

if TYPE_CHECKING:
    from nirapp.reports.document import Document

STILL_SAVING = Message("still_saving", "A file is still being written. Try again in a moment.")
Outcome = TypeVar("Outcome")


class SavingBar(JobBar):
    """Runs what it is given in turn, and shows each answer or problem in `banner`."""

    def __init__(self, banner: Banner) -> None:
        super().__init__(self._refuse)
        self._banner, self._window_thread = banner, Mailbox(self)
        self._waiting: deque[tuple[Callable[[], Any], Callable[[Any], Answer]]] = deque()
        self.busy_changed.connect(self._start_next)

    def run(self, work: Callable[[], Outcome], done: Callable[[Outcome], Answer]) -> None:
        """`done` runs on the window's thread, unless `work` raised a problem."""
        self._waiting.append((work, done))
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self.busy:
            work, done = self._waiting.popleft()
            self.start(
                tr("Working…"), lambda _: work(), partial(self._answer, done), cancellable=False
            )

    def _answer(self, done: Callable[[Any], Answer], outcome: object) -> None:
        if answer := done(outcome):
            self._banner.attempt(lambda: answer)

    def _refuse(self, problem: Templated) -> None:
        self._banner.say(problem)
        if not self._banner.isVisible():  # the user has gone on to another page
            tell(QApplication.activeWindow() or self.window(), problem)

    def on_window_thread(self, work: Callable[[], Outcome]) -> Outcome:
        """For the running work to call. Plots can only be drawn on the window's thread."""
        return self._window_thread.ask(work).result()

    def pdf_bytes(self, document: "Document") -> bytes:
        """For the running work to call."""
        return document.pdf_bytes(self.on_window_thread)

    def save_pdf(self, path: Path, compose: Callable[[], "Document"]) -> None:
        self.run(lambda: write_output(path, self.pdf_bytes(compose())), lambda _: saved_as(path))

    def stop(self) -> None:
        """Finish everything. The event loop has ended, so the work's calls are served here."""
        while self.busy:
            for mailbox in self.findChildren(Mailbox):
                QCoreApplication.sendPostedEvents(mailbox, QEvent.Type.MetaCall)
            QThread.msleep(2)
        super().stop()
