import pytest

from nirapp.gui.theme import apply_theme
from nirapp.gui.window import MainWindow
from nirapp.tasks.workspace import Workspace
from tests.support.bench import Rig


@pytest.fixture
def open_window(qtbot, qapp, private_home, tmp_path):
    windows = []

    def open_(**preferences):
        workspace = Workspace(private_home, tmp_path)
        workspace.prefer(**preferences)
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


@pytest.fixture
def make_rig(tmp_path):
    rigs = []

    def make(calibration=None, **options):
        rigs.append(Rig(tmp_path / f"session-{len(rigs)}.h5", calibration, **options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.session.close()


@pytest.fixture
def rig(make_rig):
    return make_rig()
