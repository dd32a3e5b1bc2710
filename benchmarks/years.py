"""The Lots, Oven and Monitor pages and `nirapp lots`, after one week's work and after five years'.

One simulated day is worked through the real tasks, and then repeated under new ids and dates.
"""

import os
import statistics
import sys
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

import nirapp
from benchmarks.common import command, compare, compile_sources, run_nirapp, seconds
from nirapp.records.calibration import Calibration
from nirapp.records.register import Happening, LotEvent, audit_line
from nirapp.records.session import Session
from nirapp.records.table import Table
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.bench.station import Station
from nirapp.tasks.bench.steps import Details
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.products import define_product
from nirapp.tasks.maintain import monitor
from nirapp.tasks.oven import weighing
from nirapp.tasks.oven.coverage import WantedRange
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.worklist import find_dish, worklist

WHO = Actor("benchmark")
LOTS_A_DAY, FRUIT_A_LOT, DISHES_A_DAY = 10, 10, 2
DAYS = {"one week": 6, "five years": 1500}
PAGES = ("lots", "oven", "maintain")
KEYED = ("id", "fruit", "reference", "dark", "white", "lot")


def new_lab(home: Path, calibration: Calibration) -> Lab:
    define_product(lab := Lab(home), WHO, "A", [calibration], {"moisture": Limits(high=40)})
    return lab


def one_day(lab: Lab) -> tuple[Session, list[LotEvent]]:
    station, path = Station(lab, Choices(), real_time=False, seed=1), lab.home / "day.h5"
    station.connect("mock", lambda: path)
    names = [f"L{number}-" for number in range(LOTS_A_DAY)]
    for name in names:
        station.start_lot(WHO, "A", name, f"Supplier {name}")
        for _ in range(FRUIT_A_LOT):
            while not station.advance(WHO, Details(lot=name)):
                pass
        station.close_lot(WHO, lambda: lambda _: b"%PDF-")
    for number, measured in enumerate(station.view().measured[::50][:DISHES_A_DAY]):
        dish = weighing.WetDish(str(number), [measured.fruit.sample], 0, 10, METHODS["vacuum-70c"])
        weighing.put_in(lab, WHO, path, dish)
        dry = 10 - measured.results[0].predicted / 10 + 0.02 * (-1) ** number
        weighing.weigh_dry(
            lab, WHO, find_dish(worklist(lab).pending, dish.name), dry, WantedRange(18, 32)
        )
    station.close()
    return lab.read(path), [one for name in names if (one := lab.register.lot(name).certificate)]


def repeat(lab: Lab, day: Session, closings: list[LotEvent], ago: int) -> None:
    def earlier(time: str) -> str:
        return (datetime.fromisoformat(time) - timedelta(ago)).isoformat()

    tables = []
    for table in day.tables.values():
        columns = {n: c + str(ago) if n in KEYED else c for n, c in table.columns.items()}
        columns["time"] = np.array(list(map(earlier, table["time"])), dtype=object)
        tables.append(Table(table.row_type, columns))
    lab.create(lab.home / f"day-{ago}.h5", Session.empty(day.axis).extended(*tables))
    for closing in closings:
        lot, time = closing.lot + str(ago), earlier(closing.time)
        details = closing.details | {"first": time, "last": time}
        for event in (
            LotEvent(lot, Happening.STARTED, None, time, WHO.name, details),
            LotEvent(lot, Happening.CLOSED, f"{closing.number}{ago}", time, WHO.name, details),
        ):
            lab.register.add_lot_event(
                lab.register.lot(lot), event, audit_line("", event.kind, lot)
            )


def time_pages(home: str) -> None:
    """Runs in a fresh process, and prints the seconds until each page is first painted full."""
    from benchmarks.window import open_window, settle

    window = open_window(Path(home))

    def show(name: str) -> None:
        page = window.show_page(name)
        if name == "maintain":
            page.tabs.setCurrentWidget(page.monitor)
        settle(window)

    print(*(seconds(lambda name=name: show(name), 1) for name in PAGES))  # type: ignore[misc]
    assert window.lots.table.rows.rowCount() and window.maintain.monitor.chart.points
    window.shut_down()


def measure(home: Path) -> dict[str, float]:
    os.environ["NIRAPP_HOME"] = str(home)
    run_nirapp("lots")  # the index catches up, as it does after each lot in a real lab
    runs = [command("-m", "benchmarks.years", home)().split() for _ in range(5)]
    times = {
        f"The {page} page": statistics.median(float(run[place]) for run in runs)
        for place, page in enumerate(PAGES)
    }
    return times | {"nirapp lots": seconds(lambda: run_nirapp("lots"), 9)}


def main() -> None:
    compile_sources()
    with tempfile.TemporaryDirectory() as name:
        simulate(fruit := Path(name, "fruit.h5"), 220, seed=0)
        calibration = nirapp.calibrate(fruit, "moisture", recipe="snv+pls")
        calibration = replace(calibration, target=Target("moisture", "%"))
        day, closings = one_day(new_lab(Path(name, "day"), calibration))
        for title, days in DAYS.items():
            lab = new_lab(Path(name, title), calibration)
            for ago in range(days, 0, -1):
                repeat(lab, day, closings, ago)
            chart = monitor.chart_of(lab, calibration)
            monitor.acknowledge(lab, WHO, chart, "benchmark")
            print(f"{title}: {days} sessions, {days * len(closings)} closed lots", flush=True)
        week, years = (measure(Path(name, title)) for title in DAYS)
        for what, taken in years.items():
            compare(f"{what}, five years", taken, "one week", week[what])


if __name__ == "__main__":
    time_pages(sys.argv[1]) if sys.argv[1:] else main()
