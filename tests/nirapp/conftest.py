import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from nirapp.gui.theme import apply_theme
from nirapp.gui.window import MainWindow
from nirapp.tasks.workspace import Workspace
from tests.support.bench import Rig
from tests.support.lab import LabCommands


@pytest.fixture
def open_window(qtbot, qapp, private_home, tmp_path):
    windows = []

    def open_(home=private_home, real_time=True, **preferences):
        workspace = Workspace(home, tmp_path)
        workspace.prefer(**preferences)
        apply_theme(qapp, "light")
        window = MainWindow(workspace, real_time=real_time)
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
def settle(qtbot):
    return lambda page: qtbot.waitUntil(lambda: not page.worker.pending, timeout=20_000)


@pytest.fixture
def press(qtbot, settle):
    def press_space(page, times=1, standin=None):
        for _ in range(times):
            if standin:
                standin.show_for(page.state.step)
            qtbot.keyClick(QApplication.focusWidget() or page, Qt.Key.Key_Space)
            settle(page)

    return press_space


@pytest.fixture
def lab_commands(run, qapp, tmp_path, monkeypatch, calibration_file):
    """The command line in a folder of its own, in a lab with a product that the mock passes."""
    monkeypatch.chdir(tmp_path)
    return LabCommands(run, calibration_file)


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
