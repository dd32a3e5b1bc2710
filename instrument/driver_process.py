"""The child process that holds the driver: JSON requests in, one JSON line per answer out."""

import base64
import contextlib
import dataclasses
import faulthandler
import json
import os
import queue
import signal
import threading
from collections.abc import Iterator
from typing import Any, TextIO

from instrument.ocean import OceanDevice, list_devices, load_driver
from instrument.spectrometer import Floats, InstrumentError
from instrument.usb_survey import usb_lines, why_none_is_listed


class _Driver:
    """Each method is a request, and yields its answers."""

    device: OceanDevice

    def list(self, backend: str) -> Iterator[object]:
        yield list_devices(backend)

    def load(self) -> Iterator[object]:
        yield load_driver()

    def explain(self, backend: str) -> Iterator[object]:
        raise why_none_is_listed(backend)

    def usb(self) -> Iterator[object]:
        yield usb_lines()

    def open(self, backend: str, serial: str | None) -> Iterator[object]:
        self.device = OceanDevice(backend, serial)
        info = self.device.info
        yield dataclasses.asdict(info) | {"wavelengths": info.wavelengths.tolist()}

    def set_integration_ms(self, milliseconds: int) -> Iterator[object]:
        self.device.set_integration_ms(milliseconds)
        yield None

    def scans(self, count: int) -> Iterator[object]:
        for _ in range(count):
            yield self.device.scan()

    def catch_up(self) -> Iterator[object]:
        """Once this scan has come, so has every earlier one. It may be garbled by them."""
        with contextlib.suppress(Exception):
            self.device.scan()
        yield None

    def take_queued(self) -> Iterator[object]:
        yield self.device.take_queued()

    def temperature(self) -> Iterator[object]:
        yield self.device.temperature()

    def close(self) -> Iterator[object]:
        self.device.close()
        yield None


def _listen(requests: "queue.SimpleQueue[dict[str, Any]]", pipe: TextIO) -> None:
    for line in pipe:
        requests.put(json.loads(line))
    os._exit(0)  # the parent is gone, perhaps while the main thread is stuck in a scan


def _send(answers: "queue.SimpleQueue[dict[str, object]]", pipe: TextIO) -> None:
    """Runs on its own thread, so that the next scan starts before the last is passed on."""
    while True:
        pipe.write(json.dumps(answers.get(), default=_as_text) + "\n")


def _as_text(scan: Floats) -> str:
    return base64.b64encode(scan.tobytes()).decode()


def _answer(driver: _Driver, request: dict[str, Any]) -> Iterator[dict[str, object]]:
    try:
        for value in getattr(driver, request["name"])(*request["arguments"]):
            yield {"value": value}
    except InstrumentError as error:
        yield {"code": error.code, "template": error.template, "values": error.values}
    except Exception as error:  # seabreeze and pyusb raise many types
        yield {"failure": str(error) or type(error).__name__}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    pipe = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # the C library prints its complaints
    # On Windows, loading a library can hang while another thread waits on standard input.
    incoming = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, incoming), daemon=True).start()
    answers: queue.SimpleQueue[dict[str, object]] = queue.SimpleQueue()
    threading.Thread(target=_send, args=(answers, pipe), daemon=True).start()
    driver = _Driver()
    with contextlib.suppress(ImportError):  # the request that needs it will say so
        load_driver()
    answers.put({"value": "ready"})
    while True:
        request = requests.get()
        # Some calls hang while holding the GIL. This watchdog needs none, so the process
        # ends even if its parent was killed.
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        for answer in _answer(driver, request):
            answers.put(answer)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve()
