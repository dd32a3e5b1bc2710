"""Commands for the companion studies."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import Command, add_reading, source
from nirapp.cli.terminal import print_rows, print_table, say
from nirapp.messages import InputError

if TYPE_CHECKING:
    from nirapp.records.calibration import Calibration


def watch_folder(calibration: "Calibration", folder: Path) -> None:
    from nirapp.records.times import time_text
    from nirapp.tasks.companions.folder_watch import FolderWatch
    from nirapp.tasks.predict import COLUMNS, result_cells

    watch = FolderWatch(calibration, folder)
    print_rows([[*COLUMNS, "time"]])
    while True:
        for outcome in watch.poll():
            if isinstance(outcome, InputError):
                say(outcome)
            else:
                cells = result_cells(outcome.result(0), outcome.samples.samples[0])
                print_rows([[*cells, time_text(outcome.samples.info.time[0])]])
        time.sleep(1)


def _traits_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--grade",
        action="append",
        default=[],
        metavar="NAME=A:B:C:D",
        help="suitable from A to D, and best from B to C",
    )
    add_reading(parser)


def _traits(options: Namespace) -> None:
    from nirapp.tasks.companions.traits import trait_table

    rows = source(options).read()
    say(*rows.notes)
    print_table(trait_table(rows, options.grade))


COMMANDS = (Command("traits", "describe and grade each numeric column", _traits_options, _traits),)
