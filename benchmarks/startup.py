"""How long the window, `--help` and one prediction take from a cold process."""

import os
import statistics
import tempfile
from pathlib import Path

from benchmarks.common import command, compare, compile_sources, run_nirapp, seconds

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


def main() -> None:
    compile_sources()
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"NIRAPP_HOME": name, "QT_QPA_PLATFORM": "offscreen"}
        fruit, one, model = (Path(name) / f"{stem}.h5" for stem in ("fruit", "one", "model"))
        run_nirapp("simulate", fruit)
        run_nirapp("simulate", one, "--fruit", 1, "--seed", 1)
        run_nirapp("export", one, "-o", table := one.with_suffix(".csv"))
        run_nirapp("calibrate", fruit, "--target", "moisture", "-o", model)
        predict, imports = ("-m", "nirapp", "predict", model), "import numpy, h5py"
        for title, ours, peer, theirs in (
            ("The window", ("-c", OUR_WINDOW), "a bare pyqtgraph window", BARE_WINDOW),
            ("--help", ("-m", "nirapp", "--help"), "importing argparse", "import argparse"),
            ("predict on a session", (*predict, one), imports, imports),
            ("predict on a CSV", (*predict, table), imports, imports),
        ):
            pair = command(*ours), command("-c", theirs)
            rounds = [[seconds(run, 1) for run in pair] for _ in range(ROUNDS)]
            mine, other = map(statistics.median, zip(*rounds, strict=True))
            compare(title, mine, peer, other)


if __name__ == "__main__":
    main()
