"""Reviewing a session in a terminal."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nirapp.cli.options import Command, whole_number
from nirapp.cli.terminal import print_rows


def _suggest_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("session", type=Path, metavar="SESSION.h5")
    add("--calibration", type=Path, metavar="CAL.h5", help="what is known already")
    add("--count", type=whole_number(1), default=20, metavar="N", help="default: 20")


def _suggest(options: Namespace) -> None:
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.review.browse import Review
    from nirapp.tasks.review.suggest import suggest

    lab = Lab()
    review = Review(lab.read(options.session), options.session)
    calibration = Calibration.load(options.calibration) if options.calibration else None
    fruit = review.facts.take(suggest(lab, review, options.count, calibration))
    print("sample,lot")
    print_rows(zip(fruit.samples, fruit.info.lot, strict=True))


COMMANDS = (
    Command("suggest", "list the fruit most worth an oven value", _suggest_options, _suggest),
)
