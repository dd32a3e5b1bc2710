"""An Ocean spectrometer in a child process, with a deadline on every request."""

import base64
import contextlib
import json
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from instrument.spectrometer import DeviceInfo, Floats, InstrumentError, Interrupted

BACKENDS = ("cseabreeze", "pyseabreeze")
# A frozen program has no `-m`; its entry point looks for these words and serves.
CHILD_ARGUMENTS = ["-P", "-m", "instrument.driver_process"]
START_DEADLINE_S = 120.0  # a busy PC, or a virus scanner, can hold up a new process for long
OPEN_DEADLINE_S = 10.0
REPLY_DEADLINE_S = 3.0
CLOSE_DEADLINE_S = 1.0
QUEUED_DEADLINE_S = 0.5
MAX_QUEUED_PACKETS = 64


def _program() -> str:
    """The frozen window has no standard streams, so the command line beside it serves."""
    own = Path(sys.executable)
    return str(own.with_stem("nirapp") if getattr(sys, "frozen", False) else own)


class _Child:
    """The driver's process. Any failure ends it, since the driver's state is then unknown."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [_program(), *CHILD_ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._interrupted = False
        self._unread, self._is_ready = 0, False
        # Pipes have no timeouts on Windows, so a thread feeds a queue that does.
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def busy(self) -> bool:
        return self._unread > 0

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines:
            for line in lines:
                self._answers.put(line)
        self._answers.put(b"")

    def stream(self, name: str, *arguments: object, seconds: float, count: int) -> Iterator[Any]:
        """Send a request and yield its `count` answers, allowing `seconds` for each."""
        if not self._is_ready:  # the request's own clock starts only then
            self._unread, self._is_ready = 1, True
            self._receive(START_DEADLINE_S)
        while self._unread:  # left by a caller that stopped early
            self._receive(seconds)
        request = {"name": name, "arguments": arguments, "seconds": seconds * count + 1}
        with contextlib.suppress(OSError, ValueError):  # a dead child is reported on receiving
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
        self._unread = count
        for _ in range(count):
            yield self._receive(seconds)

    def ask(self, name: str, *arguments: object, seconds: float) -> Any:
        return next(self.stream(name, *arguments, seconds=seconds, count=1))

    def _receive(self, seconds: float) -> Any:
        try:
            line = self._answers.get(timeout=seconds)
        except queue.Empty:
            self.end()
            raise InstrumentError(
                "no_answer",
                "The spectrometer did not answer within {seconds:.0f} s. "
                "Unplug it, plug it in again, and reconnect.",
                seconds=seconds,
            ) from None
        answer = json.loads(line) if line.endswith(b"\n") else {}
        if "value" in answer:
            self._unread -= 1
            return answer["value"]
        self.end()
        raise self._failure(answer)

    def _failure(self, answer: dict[str, Any]) -> Exception:
        if self._interrupted:
            return Interrupted()
        if "code" in answer:
            return InstrumentError(answer["code"], answer["template"], **answer["values"])
        if "failure" in answer:
            return InstrumentError(
                "disconnected",
                "The connection to the spectrometer failed ({detail}). "
                "Check its USB cable and power supply, then reconnect.",
                detail=answer["failure"],
            )
        return InstrumentError(
            "driver_crashed",
            "The spectrometer's driver stopped unexpectedly. "
            "Unplug the spectrometer, plug it in again, and reconnect.",
        )

    def interrupt(self) -> None:
        self._interrupted = True
        self._process.kill()

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join()
        with contextlib.suppress(OSError):
            self._requests.close()
        self._answers = queue.SimpleQueue()
        self._answers.put(b"")  # a later request fails at once


def _ask_once(name: str, *arguments: object) -> Any:
    child = _Child()
    try:
        return child.ask(name, *arguments, seconds=OPEN_DEADLINE_S)
    finally:
        child.end()


def list_devices(backend: str = BACKENDS[0]) -> list[tuple[str, str]]:
    """Return (model, serial) of each spectrometer. Do not call this while one is open."""
    return [tuple(device) for device in _ask_once("list", backend)]


def why_no_device(backend: str) -> InstrumentError:
    """Return why none is listed. Do not call this while one is open."""
    try:
        _ask_once("explain", backend)
    except InstrumentError as reason:
        return reason
    raise AssertionError("the driver always gives a reason")


def driver_version() -> str:
    """Start the driver's process and load the driver, without looking for any device."""
    return str(_ask_once("load"))


def usb_devices() -> list[str]:
    return list(_ask_once("usb"))


def _clear_queue(backend: str, serial: str | None) -> None:
    """Take away any scan that a killed driver had asked for.

    seabreeze resets a device only on Linux. Elsewhere such a scan would be the answer to the next
    request, and every later scan would be one late, or shifted. Reading an empty queue never
    returns, so this takes a process of its own.
    """
    child = _Child()
    try:
        facts = child.ask("open", backend, serial, seconds=OPEN_DEADLINE_S)
        child.ask("set_integration_ms", facts["min_integration_ms"], seconds=REPLY_DEADLINE_S)
        child.ask("catch_up", seconds=OPEN_DEADLINE_S)
        with contextlib.suppress(InstrumentError):
            for _ in range(MAX_QUEUED_PACKETS):
                if not child.ask("take_queued", seconds=QUEUED_DEADLINE_S):
                    break
    finally:
        child.end()


class IsolatedSpectrometer:
    """The spectrometer with this serial number, or else the only one connected."""

    def __init__(self, serial: str | None = None, backend: str = BACKENDS[0]) -> None:
        self._child = _Child()  # it starts up meanwhile
        try:
            _clear_queue(backend, serial)
        except BaseException:
            self._child.end()
            raise
        facts = self._child.ask("open", backend, serial, seconds=OPEN_DEADLINE_S)
        facts["wavelengths"] = np.array(facts["wavelengths"])
        facts["nonlinearity"] = tuple(facts["nonlinearity"])
        self.info = DeviceInfo(**facts)
        self.set_integration_ms(self.info.min_integration_ms)

    def set_integration_ms(self, milliseconds: int) -> None:
        self._child.ask("set_integration_ms", milliseconds, seconds=REPLY_DEADLINE_S)
        self._exposure_s = milliseconds / 1000

    def scans(self, count: int) -> Iterator[Floats]:
        # A free-running detector may first finish the exposure it had begun.
        seconds = REPLY_DEADLINE_S + 2 * self._exposure_s
        for text in self._child.stream("scans", count, seconds=seconds, count=count):
            yield np.frombuffer(base64.b64decode(text))

    def temperature(self) -> float | None:
        return cast(float | None, self._child.ask("temperature", seconds=REPLY_DEADLINE_S))

    def interrupt(self) -> None:
        self._child.interrupt()

    def close(self) -> None:
        if not self._child.busy:
            with contextlib.suppress(InstrumentError, Interrupted):
                self._child.ask("close", seconds=CLOSE_DEADLINE_S)
        self._child.end()
