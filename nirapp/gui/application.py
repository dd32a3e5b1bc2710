"""Running the window until it is closed."""

import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from nirapp.gui.dialogs import tell
from nirapp.gui.jobs import EXPECTED, Mailbox
from nirapp.gui.theme import apply_theme
from nirapp.gui.window import MainWindow
from nirapp.language import use_language
from nirapp.messages import Templated
from nirapp.qt import resource
from nirapp.tasks.log import log_bug, start_log
from nirapp.tasks.workspace import Workspace


def show_unexpected_errors(window: MainWindow) -> None:
    """Whatever nothing else caught, on any thread, is logged and shown."""
    start_log(window.workspace.home)
    mailbox = Mailbox(window)

    def show(message: Templated) -> None:
        if not window.findChildren(QMessageBox):  # an error in painting would pile them up
            tell(window, message)

    def report(error: BaseException) -> None:
        is_expected = isinstance(error, EXPECTED)
        mailbox.post(show, error if is_expected else log_bug(error, window.workspace.home))

    sys.excepthook = lambda kind, error, traceback: report(error)
    threading.excepthook = lambda failure: report(failure.exc_value or failure.exc_type())


def dress(workspace: Workspace) -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    use_language(workspace.preferences.language)
    apply_theme(application, workspace.preferences.theme)
    application.setWindowIcon(QIcon(resource("icon.svg")))
    return application


def run(workspace: Workspace, file: Path | None) -> None:
    application = dress(workspace)
    window = MainWindow(workspace)
    show_unexpected_errors(window)
    window.show()
    if file:
        window.open_path(file)
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: application.exit())
    # Python sees a signal only while it runs, so let it run now and then.
    heartbeat = QTimer(window, interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    application.exec()
    window.shut_down()
