"""The real window, without a display, for benchmarks to work."""

import time
from pathlib import Path

from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from nirapp.gui.application import apply_preferences
from nirapp.gui.jobs import JobBar
from nirapp.gui.window import MainWindow
from nirapp.qt import start_qt
from nirapp.tasks.workspace import Workspace


def open_window(home: Path) -> MainWindow:
    start_qt(needs_display=False)
    workspace = Workspace(home, home)
    apply_preferences(workspace)
    window = MainWindow(workspace)
    window.show()
    settle(window)
    return window


def settle(window: MainWindow) -> None:
    """Wait until no work is under way and its outcome is painted."""
    QApplication.processEvents()
    jobs = window.findChildren(JobBar)
    while window.bench.worker.pending or any(job.busy for job in jobs if isValid(job)):
        time.sleep(0.01)
        QApplication.processEvents()
    window.repaint()
