"""Long work on a thread, with its progress and outcome delivered on the GUI thread."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from chemometrics.errors import DataError
from chemometrics.progress import Event, Progress
from instrument.spectrometer import InstrumentError
from nirapp.gui.widgets import button, label, row, thin_progress_bar
from nirapp.messages import Problem, Templated, tr

EXPECTED = (Problem, DataError, InstrumentError)
REPORT_EVERY_S = 0.05

Outcome = TypeVar("Outcome")


class Cancelled(Exception):
    pass


class Mailbox(QObject):
    """Runs calls from any thread on the GUI thread."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()

    def post(self, call: Callable[..., object], *arguments: object) -> None:
        self._posted.emit(lambda: call(*arguments))

    def ask(self, call: Callable[[], Outcome]) -> Future[Outcome]:
        """Post a call whose outcome, or error, another thread wants back."""
        future: Future[Outcome] = Future()

        def answer() -> None:
            try:
                future.set_result(call())
            except Exception as error:
                future.set_exception(error)

        self.post(answer)
        return future


def waited_for(work: Callable[[], Outcome]) -> Outcome:
    """Run a short write on a thread. The window goes on painting, and keys wait their turn.

    So a weight that is typed ahead is neither lost nor checked against what was there before.
    """
    loop = QEventLoop()
    mailbox = Mailbox(loop)
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        future.add_done_callback(lambda _: mailbox.post(loop.quit))
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return future.result()


def report_bug(error: Exception) -> None:
    sys.excepthook(type(error), error, error.__traceback__)


class JobBar(QWidget):
    """Runs one job at a time, and shows its progress, time left and a Cancel while it does."""

    progressed = Signal(object)
    busy_changed = Signal(bool)

    def __init__(self, on_problem: Callable[[Templated], None]) -> None:
        super().__init__()
        self._on_problem, self._mailbox = on_problem, Mailbox(self)
        self._cancel: threading.Event | None = None
        self._threads: list[threading.Thread] = []
        self._title, self.time_left = label(), label(tone="faint")
        self._bar = thin_progress_bar()
        self.cancel_button = button(tr("Cancel"), self.cancel)
        layout = row(self._title, (self._bar, 1), self.time_left, self.cancel_button)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

    @property
    def busy(self) -> bool:
        return self._cancel is not None

    def start(
        self,
        title: str,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object],
        *,
        cancellable: bool = True,
    ) -> None:
        """A job that is still running is cancelled, and its outcome is dropped.

        One without a title runs unseen, so that it moves nothing under the user's eyes.
        """
        if self._cancel:
            self._cancel.set()
        self._cancel = cancel = threading.Event()
        self._started = time.monotonic()
        self._title.setText(title)
        self.time_left.clear()
        self._bar.setRange(0, 0)
        self.cancel_button.setVisible(cancellable)
        self.setVisible(bool(title))
        self.busy_changed.emit(True)
        thread = threading.Thread(target=self._run, args=(work, done, cancel), daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def _run(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        cancel: threading.Event,
    ) -> None:
        reported = {True: 0.0, False: 0.0}  # events with a curve must not be crowded out

        def progress(event: Event) -> None:
            if cancel.is_set():
                raise Cancelled
            if time.monotonic() - reported[bool(event.curve)] > REPORT_EVERY_S:
                reported[bool(event.curve)] = time.monotonic()
                self._mailbox.post(self._show, cancel, event)

        try:
            self._mailbox.post(self._finish, cancel, done, work(progress))
        except Cancelled:
            pass
        except EXPECTED as problem:
            self._mailbox.post(self._finish, cancel, self._on_problem, problem)
        except Exception as error:
            self._mailbox.post(self._finish, cancel, report_bug, error)

    def _show(self, job: threading.Event, event: Event) -> None:
        if job is self._cancel:
            self._bar.setRange(0, 1000)
            self._bar.setValue(round(1000 * event.fraction))
            if event.fraction > 0.03:
                seconds = (time.monotonic() - self._started) * (1 / event.fraction - 1)
                self.time_left.setText(
                    tr("About {seconds:.0f} s left").format(seconds=seconds + 0.5)
                )
            self.progressed.emit(event)

    def _finish(self, job: threading.Event, handle: Callable[[Any], object], outcome: Any) -> None:
        if job is self._cancel:
            self.cancel()
            handle(outcome)

    def cancel(self) -> None:
        if self._cancel:
            self._cancel.set()
            self._cancel = None
            self.hide()
            self.busy_changed.emit(False)

    def stop(self) -> None:
        """Cancel, and wait for the threads, so that nothing is being written when the app ends."""
        self.cancel()
        for thread in self._threads:
            thread.join()
