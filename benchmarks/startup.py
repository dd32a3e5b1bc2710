"""How long the window, `--help` and one prediction take from a cold process."""

import os
import tempfile
from pathlib import Path

from benchmarks.common import command, compare, run_nirapp, seconds

BARE_WINDOW = """
import pyqtgraph
application = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.show()
application.processEvents()
"""
OUR_WINDOW = """
import os, pathlib
from nirapp.gui.application import dress
from nirapp.gui.window import MainWindow
from nirapp.reports.qt import start_qt
from nirapp.tasks.workspace import Workspace
start_qt(needs_display=False)
workspace = Workspace(pathlib.Path(os.environ["NIRAPP_HOME"]))
application, window = dress(workspace), MainWindow(workspace)
window.show()
window.show_page("review")
application.processEvents()
window.shut_down()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["NIRAPP_HOME"] = name
        fruit, one, model = (Path(name) / f"{stem}.h5" for stem in ("fruit", "one", "model"))
        run_nirapp("simulate", fruit)
        run_nirapp("simulate", one, "--fruit", 1, "--seed", 1)
        run_nirapp("calibrate", fruit, "--target", "moisture", "-o", model)
        for title, ours, peer, theirs in (
            ("The window", ("-c", OUR_WINDOW), "a bare pyqtgraph window", BARE_WINDOW),
            ("--help", ("-m", "nirapp", "--help"), "importing argparse", "import argparse"),
            ("predict", ("-m", "nirapp", "predict", model, one), "imports", "import numpy, h5py"),
        ):
            compare(title, seconds(command(*ours)), peer, seconds(command("-c", theirs)))


if __name__ == "__main__":
    main()
