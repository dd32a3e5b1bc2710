"""The commands that open the window."""

from argparse import Namespace

from nirapp.cli.terminal import progress_line
from nirapp.qt import start_qt
from nirapp.records.files import read_start
from nirapp.tasks.workspace import Workspace


def open_command(options: Namespace) -> None:
    if options.file and not options.file.is_dir():
        read_start(options.file, 1)
    start_qt(needs_display=True)
    from nirapp.gui.application import run

    run(Workspace(), options.file)


def demo_command(options: Namespace) -> None:
    start_qt(needs_display=True)
    from nirapp.gui.application import run
    from nirapp.tasks.demo import demo_workspace

    with progress_line("Building a calibration from simulated fruit") as progress:
        workspace = demo_workspace(progress)
    run(workspace, None)
