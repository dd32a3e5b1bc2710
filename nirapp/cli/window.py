"""The commands that open the window."""

import io
import sys
from argparse import Namespace

from nirapp.cli.options import Command, no_options
from nirapp.cli.terminal import progress_line

ERROR_ICON = 0x10


def open_window(options: Namespace) -> None:
    from nirapp.qt import start_qt
    from nirapp.tasks.workspace import Workspace

    if options.file:
        from nirapp.tasks.info import kind_of_file

        kind_of_file(options.file)  # a mistyped name is reported here, and opens no window
    start_qt(needs_display=True)
    from nirapp.gui.application import run

    run(Workspace(), options.file)


def _demo(options: Namespace) -> None:
    from nirapp.qt import start_qt

    start_qt(needs_display=True)
    from nirapp.gui.application import run
    from nirapp.tasks.demo import demo_workspace

    with progress_line("Building a calibration from simulated fruit") as progress:
        workspace = demo_workspace(progress)
    run(workspace, None)


def main() -> int:
    """The program without a console. What would be printed of a failure is shown in a box."""
    from nirapp.cli.main import main as run

    sys.stdout = sys.stderr = printed = io.StringIO()
    if (status := run()) and sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, printed.getvalue()[-2000:], "nirapp", ERROR_ICON)
    elif status and sys.__stderr__:
        sys.__stderr__.write(printed.getvalue())
    return status


COMMANDS = (
    Command(
        "demo", "open the window with a simulated spectrometer and calibration", no_options, _demo
    ),
)
