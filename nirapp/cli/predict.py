"""Applying a calibration to files, or to a folder as it fills."""

import time
from argparse import Namespace

from nirapp.cli.terminal import deliver, read_options, say
from nirapp.formats.writing import csv_line
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.tasks.load import load
from nirapp.tasks.predict import COLUMNS, predict, result_cells

SIMULATED = Message("simulated_results", "These results are simulated.")


def _watch(calibration: Calibration, options: Namespace) -> None:
    from nirapp.tasks.companions.folder_watch import FolderWatch

    watch = FolderWatch(calibration, options.data)
    say("Watching. Press Ctrl+C to stop.", *[SIMULATED] * calibration.simulated)
    print(csv_line([*COLUMNS, "time"]), flush=True)
    while True:
        for outcome in watch.poll():
            if isinstance(outcome, InputError):
                say(outcome)
            else:
                cells = result_cells(outcome.result(0), outcome.samples.samples[0])
                print(csv_line([*cells, outcome.samples.column("time")[0]]), flush=True)
        time.sleep(1)


def predict_command(options: Namespace) -> None:
    calibration = Calibration.load(options.calibration)
    if options.watch:
        _watch(calibration, options)
    dataset = load(options.data, read_options(options), options.where, boxcar=calibration.boxcar)
    predictions = predict(calibration, dataset)
    say(*predictions.samples.notes)
    if calibration.simulated or dataset.simulated:
        say(SIMULATED)
    deliver(predictions.output(), options)
