"""The bench window on the pretend USB device (Linux). `--minutes 60` also watches memory."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer, SignalInstance
from PySide6.QtTest import QTest

from benchmarks.common import command, compare
from nirapp.gui.window import MainWindow
from nirapp.qt import start_qt
from nirapp.records.calibration import Calibration
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.devices import MOCK
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.bench.station import Station
from nirapp.tasks.bench.steps import Details
from nirapp.tasks.lab import Lab
from nirapp.tasks.workspace import Workspace
from tests.support.standin import JUJUBE, StandIn

FRUIT = 16
BARE_LOOP = f"""
import time, seabreeze.spectrometers as sb
device = sb.Spectrometer.from_first_available()
device.integration_time_micros(18_000)
started = time.perf_counter()
for _ in range({FRUIT} * 3 * 34):
    device.intensities()
print((time.perf_counter() - started) / {FRUIT})
"""


def wait(seconds: float, stop: SignalInstance | None = None) -> None:
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    if stop:
        stop.connect(loop.quit)
    loop.exec()


def press(window: MainWindow, standin: StandIn) -> float:
    """Return the time from the key press until the window shows the outcome."""
    page = window.bench
    step = page.state.step if page.state else "dark"
    if step == "point":  # the bench would ask about fruit that read exactly alike
        standin.show(JUJUBE ** np.random.default_rng().uniform(0.8, 1.2))
    else:
        standin.show_for(step)
    wait(0.3 + time.time() % 0.018)  # the press falls anywhere in a live scan
    started = time.perf_counter()
    QTest.keyClick(page, Qt.Key.Key_Space)
    wait(20, page.worker.reported)
    assert not page.banner.code, page.banner.text()
    return time.perf_counter() - started


def watch_stalls(window: MainWindow) -> Callable[[], float]:
    ticks: list[float] = []
    timer = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()

    def longest() -> float:
        timer.stop()
        return max(later - earlier for earlier, later in pairwise(ticks))

    return longest


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def time_window(folder: Path, calibration: Path, minutes: int) -> None:
    standin = StandIn(StandIn.build(folder), folder)
    os.environ.update(standin.environment)
    standin.show_for("point")  # the stand-in takes longer over a lit scene
    bare = float(subprocess.check_output([sys.executable, "-c", BARE_LOOP]))
    start_qt(needs_display="DISPLAY" in os.environ)
    workspace = Workspace(folder, folder)
    workspace.prefer(calibration=str(calibration))
    window = MainWindow(workspace)
    window.show()
    for _ in range(3):  # connect, dark, reference
        press(window, standin)
    longest_stall = watch_stalls(window)
    ours = statistics.mean(sum(press(window, standin) for _ in range(3)) for _ in range(FRUIT))
    assert sum(entry.result is not None for entry in window.bench.measured) == FRUIT
    compare("Key presses to a stored result", ours, "bare seabreeze loop", bare)
    print(f"Longest stall of the window while scanning and saving: {1000 * longest_stall():.0f} ms")
    frames = window.bench.live.frames
    wait(10)
    drawn = (window.bench.live.frames - frames) / 10
    print(f"Live frames a second: {drawn:.1f}; bare loop's scans a second: {102 / bare:.1f}")
    for minute in range(0, minutes + 1 if minutes else 0, 10):
        wait(600 if minute else 0)
        print(
            f"Minute {minute}: {resident_mb():.1f} MB, {window.bench.live.frames} frames",
            flush=True,
        )
    window.shut_down()


def time_long_session(folder: Path, calibration: Path) -> None:
    """Scans take no time here, so that only the cost of gates, prediction and storage is left."""
    station, who = Station(Lab(folder / "long"), Choices(), real_time=False), Actor.named()
    station.use_calibration(who, calibration)
    station.connect(MOCK, lambda: folder / "long.h5")
    times: list[float] = []
    while len(times) < 10_050:
        if (lot := f"lot {len(times) // 50}") != station.choices.lot:
            station.choose_lot(lot)
        started = time.perf_counter()
        while not station.advance(who, Details(lot=lot)):
            pass
        station.standing()
        times.append(time.perf_counter() - started)
    station.close()
    compare(  # over enough fruit for the file to be written anew among them
        "Fruit 10,000", statistics.mean(times[9000:]), "fruit 100", statistics.mean(times[50:150])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=0)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["NIRAPP_HOME"] = name
        simulate(folder / "fruit.h5", 220, seed=0)
        options = ("--target", "moisture", "-o", folder / "model.h5")
        command("-m", "nirapp", "calibrate", folder / "fruit.h5", *options)()
        calibration = Calibration.load(folder / "model.h5")
        # The driver takes the pretend device for a real one, which refuses simulated calibrations.
        replace(calibration, simulated=False).save(folder / "model.h5")
        time_window(folder, folder / "model.h5", minutes)
        if not minutes:
            time_long_session(folder, folder / "model.h5")


if __name__ == "__main__":
    main()
