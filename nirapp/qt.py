"""Starting Qt so that a missing display or library gives advice, not an abort."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from nirapp.messages import InputError, Message

APT_PACKAGES = (
    "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon-x11-0 libx11-xcb1 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 "
    "libxcb-shape0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 fonts-dejavu-core"
)
IN_A_TERMINAL = Message(
    "in_a_terminal", "Without a window, try: nirapp measure session.h5 --device mock"
)


def _missing_library(error: Exception) -> InputError:
    if sys.platform != "linux":
        return InputError(
            "qt_library",
            "Qt could not be loaded ({detail}). It needs 64-bit Windows 10 version 1809 or later, "
            "or a current macOS. If this computer has that, install nirapp again.",
            detail=error,
        )
    return InputError(
        "qt_library",
        "Qt lacks a system library ({detail}). On Debian or Ubuntu, run: sudo apt-get install "
        "{packages}. {advice}",
        detail=error,
        packages=APT_PACKAGES,
        advice=IN_A_TERMINAL,
    )


def _no_display() -> InputError:
    return InputError(
        "no_display",
        "No display can be reached, so the window cannot open. Run this on a desktop or with "
        "ssh -X, and check DISPLAY and QT_QPA_PLATFORM. {advice}",
        advice=IN_A_TERMINAL,
    )


def _why_no_platform(plugins: Path) -> InputError:
    if sys.platform != "linux":
        return _missing_library(OSError(f"no platform plugin in {plugins}"))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return _missing_library(error)
    return _no_display()


def start_qt(*, needs_display: bool) -> None:
    """Create the application object, unless there is one. Reports need no display."""
    try:
        from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _missing_library(error) from error
    if QApplication.instance():
        return
    arguments = ["nirapp"]
    if sys.platform == "linux":
        if not needs_display:
            arguments += ["-platform", "offscreen"]
        elif not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            raise _no_display()

    def stop_if_fatal(kind: QtMsgType, context: Any, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print(f"nirapp: {_why_no_platform(plugins)}", file=sys.stderr, flush=True)
            os._exit(2)

    previous = qInstallMessageHandler(stop_if_fatal)
    application = QApplication(arguments)
    qInstallMessageHandler(previous)
    application.setApplicationName("nirapp")
    application.setStyle("Fusion")
