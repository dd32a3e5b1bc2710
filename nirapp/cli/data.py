"""Commands that read and write data without fitting anything."""

import time
from argparse import Namespace

from nirapp.cli.terminal import print_facts, print_table, progress_line, read_options, say
from nirapp.formats.writing import Output, csv_line
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.tasks.describe import describe
from nirapp.tasks.export import exported, save
from nirapp.tasks.load import load
from nirapp.tasks.predict import COLUMNS, predict, result_cells

SIMULATED = Message("simulated_results", "These results are simulated.")


def _deliver(output: Output | Dataset, options: Namespace) -> None:
    if options.output:
        save(output, options.output, [options.data])
    else:
        print_table(Output.of_dataset(output) if isinstance(output, Dataset) else output)


def simulate_command(options: Namespace) -> None:
    from nirapp.tasks.simulate import simulate

    if options.kind != "jujube":
        from nirapp.tasks.simulate_studies import simulate_study

        simulate_study(options.kind, options.session, options.seed)
        say(f"Wrote simulated data to {options.session}.")
        return
    with progress_line("Simulating") as progress:
        simulate(options.session, options.fruit, options.seed, progress)
    say(f"Wrote {options.fruit} simulated fruit to {options.session}.")


def export_command(options: Namespace) -> None:
    dataset = exported(options.data, read_options(options), options.where, options.quantity)
    say(*dataset.notes)
    _deliver(dataset, options)


def _watch(calibration: Calibration, options: Namespace) -> None:
    from nirapp.tasks.watching import FolderWatch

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


def traits_command(options: Namespace) -> None:
    from nirapp.tasks.traits import trait_table

    print_table(
        trait_table(load(options.data, read_options(options), options.where), options.grade)
    )


def predict_command(options: Namespace) -> None:
    calibration = Calibration.load(options.calibration)
    if options.watch:
        _watch(calibration, options)
    dataset = load(options.data, read_options(options), options.where, boxcar=calibration.boxcar)
    predictions = predict(calibration, dataset)
    say(*predictions.samples.notes)
    if calibration.simulated or dataset.simulated:
        say(SIMULATED)
    _deliver(predictions.output(), options)


def info_command(options: Namespace) -> bool:
    facts = describe(options.file, read_options(options))
    print_facts(facts, options.json)
    return bool(facts.get("reproduced", True))
