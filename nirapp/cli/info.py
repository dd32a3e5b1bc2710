"""Commands that read and write data without fitting anything."""

from argparse import Namespace

from nirapp.cli.terminal import deliver, print_facts, print_table, progress_line, read_options, say
from nirapp.tasks.info import describe
from nirapp.tasks.load import load
from nirapp.tasks.load.exporting import exported


def simulate_command(options: Namespace) -> None:
    from nirapp.tasks.bench.simulate import simulate

    if options.kind != "jujube":
        from nirapp.tasks.companions.simulate import simulate_study

        simulate_study(options.kind, options.session, options.seed)
        say(f"Wrote simulated data to {options.session}.")
        return
    with progress_line("Simulating") as progress:
        simulate(options.session, options.fruit, options.seed, progress)
    say(f"Wrote {options.fruit} simulated fruit to {options.session}.")


def export_command(options: Namespace) -> None:
    dataset = exported(options.data, read_options(options), options.where, options.quantity)
    say(*dataset.notes)
    deliver(dataset, options)


def traits_command(options: Namespace) -> None:
    from nirapp.tasks.companions.traits import trait_table

    print_table(
        trait_table(load(options.data, read_options(options), options.where), options.grade)
    )


def info_command(options: Namespace) -> bool:
    facts = describe(options.file, read_options(options))
    print_facts(facts, options.json)
    return bool(facts.get("reproduced", True))
