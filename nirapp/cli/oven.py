"""The oven worklist in a terminal."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import Command, actor, add_operator
from nirapp.cli.terminal import print_rows, say
from nirapp.messages import InputError

if TYPE_CHECKING:
    from nirapp.records.dishes import Dish
    from nirapp.tasks.lab import Lab


def _oven_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sessions", type=Path, nargs="*", metavar="SESSION.h5", help="default: all of the lab's")
    add("--dish", default="", help="the dish to record a weight for")
    add("--sample", action="append", default=[], metavar="ID", help="repeat for a group of fruit")
    add("--empty", metavar="G", help="the empty dish; 0 if the balance was tared")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--wet", metavar="G", help="dish and wet fruit")
    action.add_argument("--dry", metavar="G", help="dish and dried fruit")
    action.add_argument("--take-back", action="store_true", help="withdraw the last weighing")
    add("--notebook", action="store_true", help="this dry weight was taken earlier and noted down")
    add("--method", choices=("105c", "vacuum-70c"), default="105c", help="default: %(default)s")
    add_operator(parser)
    parser.epilog = (
        "A weight is a number, a balance's line such as '20.200 g', or the word balance."
    )


def _grams(lab: "Lab", text: str) -> float:
    from instrument.balance import read_balance, stable_grams

    if text != "balance":
        return stable_grams(text)
    if not (port := lab.register.setting("balance")):
        raise InputError("no_balance", "Name the balance's port first: nirapp lab --balance PORT.")
    return read_balance(port)


def _dishes(lab: "Lab", paths: list[Path], *, finished: bool = False) -> "list[Dish]":
    from nirapp.records.dishes import dishes
    from nirapp.tasks.oven.worklist import worklist

    if paths:
        return [one for path in paths for one in dishes(lab.read(path), path, finished=finished)]
    return worklist(lab).finished[::-1] if finished else worklist(lab).pending


def _record(lab: "Lab", options: Namespace) -> None:
    from nirapp.tasks.oven import weighing
    from nirapp.tasks.oven.coverage import WantedRange
    from nirapp.tasks.oven.methods import METHODS
    from nirapp.tasks.oven.worklist import find_dish
    from nirapp.tasks.workspace import Workspace

    pending, who = _dishes(lab, options.sessions), actor(options)
    if options.wet is not None:
        if options.empty is None or not (options.sample and options.sessions):
            raise InputError(
                "oven_usage", "A wet weight needs its session, --sample, --dish and --empty."
            )
        method = METHODS[options.method]
        dish = weighing.WetDish(
            options.dish,
            options.sample,
            _grams(lab, options.empty),
            _grams(lab, options.wet),
            method,
        )
        path = weighing.session_with(lab, options.sessions, options.sample)
        weighed = weighing.put_in(lab, who, path, dish, pending)
        say(weighed.answer, method.procedure, *weighed.warnings)
    elif options.dry is not None:
        wanted = WantedRange.of(Workspace().preferences)
        weighed = weighing.weigh_dry(
            lab,
            who,
            find_dish(pending, options.dish),
            _grams(lab, options.dry),
            wanted,
            from_notebook=options.notebook,
        )
        say(weighed.answer, *weighed.warnings)
    elif options.take_back:
        finished = _dishes(lab, options.sessions, finished=True)
        weighed = weighing.take_back(lab, who, find_dish(finished + pending, options.dish))
        say(weighed.answer, *weighed.warnings)
    else:
        raise InputError("oven_no_weight", "Give a weight with --wet or --dry.")


def _oven(options: Namespace) -> None:
    from nirapp.records.cells import number_text
    from nirapp.records.times import time_text
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.oven.worklist import time_due

    lab = Lab()
    weights = (options.wet, options.dry)
    if options.dish or options.sample or options.take_back or weights != (None, None):
        _record(lab, options)
    pending = _dishes(lab, options.sessions)
    print("session,dish,samples,empty,wet,dry,method,lot,time_in,time_due,reading")
    for dish in pending:
        grams = (" ".join(map(number_text, dish.grams(kind))) for kind in ("dish", "wet", "dry"))
        cells = [dish.path.name, dish.reference.dish, " ".join(dish.samples), *grams]
        times = (dish.reference.time, time_text(time_due(dish)))
        reading = number_text(round(dish.reading, 4))
        print_rows([[*cells, dish.reference.method, " ".join(dish.lots), *times, reading]])


COMMANDS = (
    Command("oven", "list the dishes in the oven, or record a weight", _oven_options, _oven),
)
