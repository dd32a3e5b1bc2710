"""The oven worklist in a terminal."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import Command, actor, add_operator
from nirapp.cli.terminal import print_rows, say
from nirapp.messages import InputError

if TYPE_CHECKING:
    from nirapp.tasks.lab import Lab


def _oven_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sessions", type=Path, nargs="+", metavar="SESSION.h5")
    add("--dish", default="", help="the dish to record a weight for")
    add("--sample", action="append", default=[], metavar="ID", help="repeat for a group of fruit")
    add("--empty", type=float, metavar="G", help="the empty dish; 0 if the balance was tared")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--wet", type=float, metavar="G", help="dish and wet fruit")
    action.add_argument("--dry", type=float, metavar="G", help="dish and dried fruit")
    action.add_argument("--take-back", action="store_true", help="withdraw the last weighing")
    add("--notebook", action="store_true", help="this dry weight was taken earlier and noted down")
    add("--method", choices=("105c", "vacuum-70c"), default="105c", help="default: %(default)s")
    add_operator(parser)


def _record(lab: "Lab", options: Namespace) -> None:
    from nirapp.tasks.oven import weighing
    from nirapp.tasks.oven.coverage import WantedRange
    from nirapp.tasks.oven.methods import METHODS
    from nirapp.tasks.oven.worklist import find_dish, worklist
    from nirapp.tasks.workspace import Workspace

    lists, who = [worklist(lab, path) for path in options.sessions], actor(options)
    pending = [dish for one in lists for dish in one.pending]
    if options.wet is not None:
        if options.empty is None or not options.sample:
            raise InputError("oven_usage", "A wet weight needs --sample, --dish and --empty.")
        method = METHODS[options.method]
        dish = weighing.WetDish(options.dish, options.sample, options.empty, options.wet, method)
        path = weighing.session_with(lab, options.sessions, options.sample)
        weighed = weighing.put_in(lab, who, path, dish, pending)
        say(weighed.answer, method.procedure, *weighed.warnings)
    elif options.dry is not None:
        wanted = WantedRange.of(Workspace().preferences)
        weighed = weighing.weigh_dry(
            lab,
            who,
            find_dish(pending, options.dish),
            options.dry,
            wanted,
            from_notebook=options.notebook,
        )
        say(weighed.answer, *weighed.warnings)
    elif options.take_back:
        finished = [dish for one in lists for dish in one.finished]
        weighed = weighing.take_back(lab, who, find_dish(finished + pending, options.dish))
        say(weighed.answer, *weighed.warnings)
    else:
        raise InputError("oven_no_weight", "Give a weight with --wet or --dry.")


def _oven(options: Namespace) -> None:
    from nirapp.records.cells import number_text
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.oven.worklist import dishes

    lab = Lab()
    weights = (options.wet, options.dry)
    if options.dish or options.sample or options.take_back or weights != (None, None):
        _record(lab, options)
    pending = [dish for path in options.sessions for dish in dishes(lab.read(path), path)]
    print("session,dish,samples,empty,wet,dry,method")
    for dish in pending:
        grams = (" ".join(map(number_text, dish.grams(kind))) for kind in ("dish", "wet", "dry"))
        cells = [dish.path.name, dish.reference.dish, " ".join(dish.samples), *grams]
        print_rows([[*cells, dish.reference.method]])


COMMANDS = (
    Command("oven", "list the dishes in the oven, or record a weight", _oven_options, _oven),
)
