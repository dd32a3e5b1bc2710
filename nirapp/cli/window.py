"""The commands that open the window."""

from argparse import Namespace

from nirapp.cli.options import Command, no_options
from nirapp.cli.terminal import progress_line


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


COMMANDS = (
    Command(
        "demo", "open the window with a simulated spectrometer and calibration", no_options, _demo
    ),
)
