"""Commands that read and write data without fitting anything."""

from argparse import Namespace

from nirapp.cli.terminal import print_facts, print_table, progress_line, read_options, say
from nirapp.formats.writing import Output
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.tasks.describe import describe
from nirapp.tasks.export import exported, save
from nirapp.tasks.load import load
from nirapp.tasks.predict import predict

SIMULATED = Message("simulated_results", "These results are simulated.")


def _deliver(output: Output | Dataset, options: Namespace) -> None:
    if options.output:
        save(output, options.output, [options.data])
    else:
        print_table(Output.of_dataset(output) if isinstance(output, Dataset) else output)


def simulate_command(options: Namespace) -> None:
    from nirapp.tasks.simulate import simulate

    with progress_line("Simulating") as progress:
        simulate(options.session, options.fruit, options.seed, progress)
    say(f"Wrote {options.fruit} simulated fruit to {options.session}.")


def export_command(options: Namespace) -> None:
    dataset = exported(options.data, read_options(options), options.where, options.quantity)
    say(*dataset.notes)
    _deliver(dataset, options)


def predict_command(options: Namespace) -> None:
    calibration = Calibration.load(options.calibration)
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
