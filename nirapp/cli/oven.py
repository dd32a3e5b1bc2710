"""The oven worklist in a terminal."""

from argparse import Namespace

from nirapp.cli.terminal import remember, say
from nirapp.formats.writing import csv_line
from nirapp.messages import InputError
from nirapp.records.dataset import number_text
from nirapp.records.journal import SessionWriter, read_session
from nirapp.tasks.control_chart import watch
from nirapp.tasks.oven import worklist as oven


def _dishes(options: Namespace, *, finished: bool = False) -> list[oven.Dish]:
    return [
        dish
        for path in options.sessions
        for dish in oven.dishes(read_session(path), path, finished=finished)
    ]


def _record(options: Namespace) -> None:
    if options.wet is not None:
        if options.empty is None or not options.sample:
            raise InputError("oven_usage", "A wet weight needs --sample, --dish and --empty.")
        method, grams = oven.METHODS[options.method], (options.empty, options.wet)
        with SessionWriter(options.sessions[0]) as writer:
            pending = _dishes(options)
            oven.put_in(
                writer, options.sample, options.dish, grams, method, options.operator, pending
            )
        say(method.procedure)
    elif options.dry is not None or options.take_back:
        done = _dishes(options, finished=True) if options.take_back else []
        dish = oven.find_dish(done + _dishes(options), options.dish)
        with SessionWriter(dish.path) as writer:
            if options.take_back:
                say(oven.take_back(writer, dish, options.operator))
            else:
                say(oven.weigh_dry(writer, dish, options.dry, options.operator))
            remember(lambda library: watch(library, writer.snapshot()))
    elif options.dish or options.sample:
        raise InputError("oven_no_weight", "Give a weight with --wet or --dry.")


def oven_command(options: Namespace) -> None:
    _record(options)
    print("session,dish,samples,empty,wet,dry,method")
    for dish in _dishes(options):
        weights = (" ".join(map(number_text, dish.grams(kind))) for kind in ("dish", "wet", "dry"))
        cells = [dish.path.name, dish.reference.dish, " ".join(dish.samples), *weights]
        print(csv_line([*cells, dish.reference.method]))
