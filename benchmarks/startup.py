"""How long the window, `--help` and one prediction take from a cold process."""

import os
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.common import command, compare, compile_sources, first_release, seconds

ROUNDS = 15
# Both end as soon as their window is painted.
BARE_WINDOW = """
import os, pyqtgraph
application = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.show()
application.processEvents()
os._exit(0)
"""
OUR_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
from nirapp.cli.main import main
QApplication.exec = lambda application: (application.processEvents(), os._exit(0))
main([])
os._exit(1)
"""
TIMED = (
    ("The window", "a bare pyqtgraph window", BARE_WINDOW),
    ("--help", "importing argparse", "import argparse"),
    ("predict on a session", "importing numpy and h5py", "import numpy, h5py"),
    ("predict on a CSV", "importing numpy and h5py", "import numpy, h5py"),
)


def calls(folder: Path, release: Path | None) -> list[Callable[[], str]]:
    """Return what is timed, on files that this release wrote itself."""
    folder.mkdir()
    os.environ["NIRAPP_HOME"] = str(folder)
    fruit, one, model = (folder / f"{stem}.h5" for stem in ("fruit", "one", "model"))
    nirapp = partial(command, "-m", "nirapp", folder=release)
    nirapp("simulate", fruit)()
    nirapp("simulate", one, "--fruit", 1, "--seed", 1)()
    nirapp("export", one, "-o", table := one.with_suffix(".csv"))()
    nirapp("calibrate", fruit, "--target", "moisture", "-o", model)()
    window = command("-c", OUR_WINDOW, folder=release)
    return [
        window,
        nirapp("--help"),
        nirapp("predict", model, one),
        nirapp("predict", model, table),
    ]


def main() -> None:
    compile_sources()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = calls(folder / "now", None)
        earlier = calls(folder / "then", first_release(folder / "release"))
        os.environ["NIRAPP_HOME"] = name
        for (title, peer, script), now, then in zip(TIMED, ours, earlier, strict=True):
            runs = now, then, command("-c", script)
            rounds = [[seconds(run, 1) for run in runs] for _ in range(ROUNDS)]
            mine, released, other = map(statistics.median, zip(*rounds, strict=True))
            compare(title, mine, peer, other)
            compare(title, mine, "release 0.1.0", released)


if __name__ == "__main__":
    main()
