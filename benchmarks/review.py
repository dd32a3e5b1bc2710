"""Opening, browsing and importing large sessions (Linux)."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas
from PySide6.QtWidgets import QApplication

from benchmarks.common import command, compare, compile_sources, run_nirapp, seconds
from nirapp.records.session import Session
from nirapp.records.session_writer import create_session
from nirapp.records.table import Table
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.load import load

PLAIN_H5PY = """
import sys, time, h5py
def read(name, item):
    if isinstance(item, h5py.Dataset):
        kept.append(item.asstr()[:] if item.dtype.kind == "S" else item[:])
kept, started = [], time.perf_counter()
with h5py.File(sys.argv[1]) as file:
    file.visititems(read)
print(time.perf_counter() - started)
"""


def browse(path: str) -> None:
    """Runs in a fresh process, and prints the seconds of each stage."""
    from benchmarks.window import open_window

    window = open_window(Path(path).parent)
    page = window.show_page("review")
    QApplication.processEvents()
    started = time.perf_counter()
    window.open_path(Path(path))
    while not page.review:
        QApplication.processEvents()
        time.sleep(0.002)
    window.repaint()
    shown, at = time.perf_counter() - started, time.time()
    while page.mapping.busy:
        QApplication.processEvents()
        time.sleep(0.01)
    rows = iter(range(0, 9000, 300))
    selecting = seconds(
        lambda: (page.table.selectRow(next(rows)), QApplication.processEvents()), 20
    )
    box = page.views.overlay.item.vb
    zooming = seconds(lambda: (box.scaleBy((0.95, 0.95)), QApplication.processEvents()), 20)
    print(shown, at, selecting, zooming)
    window.shut_down()


def write_repeated(source: Session, times: int, path: Path) -> None:
    """Simulating 100,000 fruit takes minutes, so the same ones are repeated under new ids."""
    keyed = ("id", "fruit", "reference", "dark", "white", "sample", "lot")
    tables = [
        Table(
            table.row_type,
            {n: c + str(copy) if n in keyed else c for n, c in table.columns.items()},
        )
        for copy in range(times)
        for table in source.tables.values()
    ]
    create_session(path, Session.empty(source.axis).extended(*tables))


def main() -> None:
    compile_sources()
    source = simulated_session(10_000, seed=0)
    with tempfile.TemporaryDirectory() as name:
        for count in (10_000, 100_000):
            session = Path(name) / f"{count}.h5"
            table = Path(name) / f"{count}.csv"
            write_repeated(source, count // 10_000, session)
            plain = min(float(command("-c", PLAIN_H5PY, session)()) for _ in range(3))
            launched = time.time()
            shown, at, selecting, zooming = map(
                float, command("-m", "benchmarks.review", session)().split()
            )
            print(f"{count:,} fruit; start-up {at - launched - shown:.2f} s")
            compare("  on screen after start-up", shown, "plain h5py", plain)
            print(f"  selecting {1000 * selecting:.0f} ms, zooming {1000 * zooming:.0f} ms")
            run_nirapp("export", session, "-o", table)
            theirs = seconds(partial(pandas.read_csv, table), 3)
            compare(
                "  reading its CSV", seconds(partial(load, table), 3), "pandas.read_csv", theirs
            )
            elapsed, memory = run_nirapp("import", Path(name) / f"new-{count}.h5", table)
            whole = seconds(
                command("-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", table), 1
            )
            compare(
                f"  nirapp import ({memory:.2f} GB)", elapsed, "a process running read_csv", whole
            )


if __name__ == "__main__":
    browse(sys.argv[1]) if sys.argv[1:] else main()
