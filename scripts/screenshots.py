"""Make the manual's pictures: `python scripts/screenshots.py [FOLDER THEME LANGUAGE]`."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from chemometrics.progress import silent
from nirapp.gui.application import apply_preferences
from nirapp.gui.jobs import JobBar
from nirapp.gui.lots.start import NewLot
from nirapp.gui.window import MainWindow
from nirapp.qt import start_qt
from nirapp.records.journal import read_session
from nirapp.records.rows import Standard
from nirapp.records.session_writer import create_session
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.demo import FRUIT, PRODUCT, SUPPLIER, demo_workspace
from nirapp.tasks.maintain.monitor import add_sessions
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.weighing import WetDish, put_in, weigh_dry
from nirapp.tasks.oven.worklist import find_dish, worklist

SIZE = (1366, 700)  # what a 1366 × 768 screen leaves a window


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not is_done() and time.monotonic() < deadline:
        pause(0.02)


def _with_a_stained_tile(path: Path) -> Path:
    session = read_session(path)
    dark, white = session[Standard]["values"][6:8]
    white -= (white - dark) * 0.08 * np.exp(-(((session.axis - 1450) / 150) ** 2))
    create_session(stained := Path("simulated-stain.h5"), session)
    return stained


class Tour:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self.window, self.folder = window, folder
        self.too_large: list[str] = []

    def shoot(self, name: str) -> None:
        pause(0.7)
        wait_until(lambda: not any(job.busy for job in self.window.findChildren(JobBar)))
        self.window.grab().save(str(self.folder / f"{name}.png"))
        if (size := self.window.size().toTuple()) != SIZE:
            self.too_large.append(f"{name} {size}")
            self.window.resize(*SIZE)

    def bench(self) -> None:
        page = self.window.bench
        wait_until(lambda: page.state)
        for number, supplier in enumerate(
            (SUPPLIER, "Simulated farm", SUPPLIER, SUPPLIER, SUPPLIER)
        ):
            if number:
                page.start_lot(NewLot(PRODUCT, f"L-270{number}", supplier))
            wait_until(lambda: not page.worker.pending)
            while page.view.choices.lot and len(page.measured) < 4 * FRUIT + 7:
                page.advance()
                wait_until(lambda: not page.worker.pending)
        self.shoot("bench")
        page.settings.unfolded.setChecked(True)
        self.shoot("bench-signal")

    def lots(self) -> None:
        page = self.window.show_page("lots")
        self.shoot("lots")
        page.setCurrentWidget(page.products)
        self.shoot("products")

    def wizard(self) -> None:
        page = self.window.show_page("calibrate")
        page.data.change(data=("simulated-fruit.h5",))
        for number, name in enumerate(
            ("data", "check", "split", "recipe", "train", "compare", "save")
        ):
            if number:
                page.forward()
            wait_until(lambda: page.is_ready)
            self.shoot(f"wizard-{name}")

    def review(self) -> None:
        page = self.window.show_page("review")
        page.open([Path("simulated-fruit.h5")])
        wait_until(lambda: page.views.components and page.distances is not None)
        page.table.selectRow(25)
        self.shoot("review")
        page.apply(Path("simulated-moisture.h5"))
        wait_until(lambda: page.applied)
        self.shoot("review-compare")
        page.open([_with_a_stained_tile(Path("simulated-fruit.h5"))])
        wait_until(lambda: not (page.job.busy or page.mapping.busy))
        page.views.tabs.setCurrentWidget(page.views.whites)
        self.shoot("review-tile")

    def oven(self) -> None:
        page, session = self.window.show_page("oven"), self.window.bench.view.session
        lab, who = self.window.workspace.lab, self.window.workspace.who
        assert session
        for dish in "123":
            put_in(lab, who, session, WetDish(dish, [dish], 20.1132, 29.4021, METHODS["105c"]))
        page.refresh()
        for dish, grams in (("1", "27.1032"), ("1", "27.1021"), ("2", "26.9310")):
            pending = find_dish(worklist(lab).pending, dish)
            weigh_dry(lab, who, pending, float(grams), page.collection.wanted, from_notebook=True)
        page.refresh()
        self.shoot("oven")

    def maintain(self) -> None:
        page = self.window.show_page("maintain")
        simulate(harvest := Path("simulated-harvest.h5"), 66, seed=4)
        for name, panel in (("validate", page.validate), ("adjust", page.adjust)):
            page.tabs.setCurrentWidget(panel)
            panel.choose([harvest])
            wait_until(lambda panel=panel: not panel.job.busy)  # type: ignore[misc]
            self.shoot(name)
        workspace = self.window.workspace
        add_sessions(workspace.lab, workspace.who, page.calibration, [harvest])
        page.tabs.setCurrentWidget(page.monitor)
        page.monitor.mark("lamp")
        self.shoot("monitor")


def main(folder: str = "docs/images", theme: str = "light", language: str = "en") -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NIRAPP_HOME"] = home
        start_qt(needs_display=False)
        workspace = demo_workspace(silent)
        workspace.prefer(theme=theme, language=language)
        apply_preferences(workspace)
        window = MainWindow(workspace)
        window.resize(*SIZE)
        window.show()
        Path(folder).mkdir(parents=True, exist_ok=True)
        tour, start = Tour(window, Path(folder).resolve()), Path.cwd()
        os.chdir(workspace.home)  # so that no picture shows a path
        tour.bench()
        tour.lots()
        tour.oven()
        tour.wizard()
        tour.review()
        tour.maintain()
        window.shut_down()
        os.chdir(start)
    if tour.too_large:
        sys.exit(f"These do not fit the screen: {', '.join(tour.too_large)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
