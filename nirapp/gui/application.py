"""Running the window until it is closed."""

import gc
import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTimer, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from nirapp.assets import asset
from nirapp.gui.dialogs import tell
from nirapp.gui.jobs import EXPECTED, Mailbox
from nirapp.gui.theme import apply_theme
from nirapp.gui.window import MainWindow
from nirapp.language import is_chinese, use_language
from nirapp.messages import Templated
from nirapp.tasks.log import log_bug, start_log
from nirapp.tasks.workspace import Workspace

YOUNG_OBJECTS = 50_000  # between collections; more would make each a pause that shows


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


def apply_preferences(workspace: Workspace) -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    language = workspace.preferences.language
    if language == "system":  # Qt also knows the desktop's own setting
        language = QLocale.system().uiLanguages()[0]
    use_language(language)
    if is_chinese(language):  # for Qt's own buttons and dialogs
        translator = QTranslator(application)
        translator.load(
            "qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        application.installTranslator(translator)
    apply_theme(application, workspace.preferences.theme)
    application.setWindowIcon(QIcon(str(asset("icon.svg"))))
    return application


def run(workspace: Workspace, file: Path | None) -> None:
    application = apply_preferences(workspace)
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
    gc.set_threshold(YOUNG_OBJECTS)
    application.exec()
    window.shut_down()
