"""The one thread that owns the station: it runs commands, and scans live between them."""

import contextlib
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from chemometrics.arrays import Floats
from instrument.spectrometer import InstrumentError, Interrupted, SettingsError
from nirapp.gui.jobs import EXPECTED, Mailbox, report_bug
from nirapp.messages import Problem, Templated
from nirapp.tasks.bench.station import Station, StationView
from nirapp.tasks.lots.standing import Standing

LONGEST_LIVE_MS = 1000  # a key press waits for the scan under way
SLOW_EVERY_S = 0.5  # temperature and the provisional estimate
ESTIMATE_SCANS = 32
READING_FRAME_S = 0.07

Outcome = TypeVar("Outcome")
Command = Callable[[Station], object]


@dataclass(frozen=True)
class Frame:
    counts: Floats
    reflectance: Floats | None
    temperature: float | None
    estimate: float | None


@dataclass(frozen=True)
class Report:
    """What a command returned or raised, and how things stand after it."""

    view: StationView
    outcome: object = None
    problem: Templated | None = None
    standing: Standing | Templated | None = None


class BenchWorker(QObject):
    reported = Signal(object)
    frame_ready = Signal()
    progressed = Signal(int, int)

    def __init__(self, station: Station, parent: QObject) -> None:
        super().__init__(parent)
        self.station, self.pending = station, 0
        self._commands: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        self._mailbox = Mailbox(self)
        self._frames: deque[Frame] = deque(maxlen=1)
        self._recent: deque[Floats] = deque(maxlen=ESTIMATE_SCANS)
        self._slow: tuple[float | None, float | None] = (None, None)
        self._slow_at = self._drawn_at = 0.0
        self._stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def submit(self, command: Command) -> None:
        self.pending += 1
        self._commands.put(command)

    def take_frame(self) -> Frame | None:
        """Only the newest frame is kept, so a slow screen never builds a backlog."""
        return self._frames.pop() if self._frames else None

    def on_scan(self, counts: Floats, done: int, total: int) -> None:
        # Drawing every scan would compete with the driver for the processor and slow the reading.
        if done < total and time.monotonic() - self._drawn_at > READING_FRAME_S:
            self._drawn_at = time.monotonic()
            self.progressed.emit(done, total)
            self._publish(counts)

    def on_window_thread(self, work: Callable[[], Outcome]) -> Outcome:
        """For a command to call. Plots can only be drawn on the window's thread."""
        future = self._mailbox.ask(work)
        while not self._stopping:
            with contextlib.suppress(TimeoutError):
                return future.result(timeout=0.05)
        raise Interrupted

    def stop(self) -> None:
        self._stopping = True
        self._commands.put(None)
        self._thread.join(0.15)  # an idle device is closed properly; a long exposure is cut short
        while self._thread.is_alive():
            if device := self.station.device:
                device.spectrometer.interrupt()
            self._thread.join(0.05)

    def _run(self) -> None:
        while not self._stopping:
            bench = self.station.bench if self.station.device else None
            is_live = bench is not None and bench.settings.integration_ms <= LONGEST_LIVE_MS
            try:
                command = self._commands.get(block=not is_live)
            except queue.Empty:
                if problem := self._guarded(self._live)[1]:
                    self._report(None, problem, answers=0)
                continue
            if command:
                self._recent.clear()
                self._slow = (self._slow[0], None)
                self._report(*self._guarded(command), answers=1)

    def _guarded(
        self, command: Callable[[Station], Outcome]
    ) -> tuple[Outcome | None, Templated | None]:
        try:
            return command(self.station), None
        except Interrupted:
            return None, None
        except EXPECTED as problem:
            if isinstance(problem, InstrumentError) and not isinstance(problem, SettingsError):
                self.station.disconnect(problem)
            return None, problem
        except Exception as error:
            self._mailbox.post(report_bug, error)
            self.station.disconnect()  # or the live view would repeat it many times a second
            return None, Problem("bench_stopped", "The bench stopped on an error. Reconnect.")

    def _report(self, outcome: object, problem: Templated | None, answers: int) -> None:
        standing, trouble = self._guarded(Station.standing)
        report = Report(self.station.view(), outcome, problem, trouble or standing)
        self._mailbox.post(self._deliver, report, answers)

    def _deliver(self, report: Report, answers: int) -> None:
        self.pending -= answers
        if not self._stopping:
            self.reported.emit(report)

    def _live(self, station: Station) -> None:
        bench = station.connected
        self._recent.append(bench.live_scan())
        if time.monotonic() - self._slow_at > SLOW_EVERY_S:
            self._slow_at = time.monotonic()
            self._slow = (bench.temperature(), bench.estimate(np.mean(self._recent, axis=0)))
        self._publish(self._recent[-1])

    def _publish(self, counts: Floats) -> None:
        self._frames.append(Frame(counts, self.station.connected.reflectance(counts), *self._slow))
        self.frame_ready.emit()
