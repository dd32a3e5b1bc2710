import pytest

from nirapp.gui.theme import apply_theme
from nirapp.gui.window import MainWindow
from nirapp.tasks.workspace import Workspace


@pytest.fixture
def open_window(qtbot, qapp, private_home, tmp_path):
    windows = []

    def open_(**preferences):
        workspace = Workspace(private_home, tmp_path)
        vars(workspace.preferences).update(preferences)
        apply_theme(qapp, "light")
        window = MainWindow(workspace)
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(lambda: not window.bench.worker.pending, timeout=20_000)
        return window

    yield open_
    for window in windows:
        window.shut_down()
        window.hide()
        window.deleteLater()
