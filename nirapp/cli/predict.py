"""Applying a calibration to files, or to a folder as it fills."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nirapp.cli.companions import watch_folder
from nirapp.cli.options import Command, add_reading, source
from nirapp.cli.terminal import deliver, say

SIMULATED = "These results are simulated."


def _predict_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--watch", action="store_true", help="keep predicting a folder's photographs")
    add("calibration", type=Path, metavar="CAL.h5")
    add("data", type=Path, metavar="DATA")
    add("-o", "--output", type=Path, metavar="FILE", help=".csv or .xlsx")
    add_reading(parser)


def _predict(options: Namespace) -> None:
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.apply import apply_calibration
    from nirapp.tasks.lab import Lab

    calibration = Calibration.load(options.calibration)
    if options.watch:
        say("Watching. Press Ctrl+C to stop.")
        if calibration.simulated:
            say(SIMULATED)
        watch_folder(calibration, options.data)
    predictions = apply_calibration(Lab(), calibration, source(options))
    say(*predictions.notes)
    if predictions.simulated:
        say(SIMULATED)
    deliver(predictions.output(), options.output)


COMMANDS = (Command("predict", "apply a calibration", _predict_options, _predict),)
