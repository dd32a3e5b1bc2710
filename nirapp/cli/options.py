"""What a command is, and the options that several share.

The modules of this package import nothing heavy until a command runs, so that `--help` is instant.
"""

import argparse
import os
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nirapp.records.request import ReadOptions
    from nirapp.tasks.actor import Actor
    from nirapp.tasks.load import Source

CONVERTIBLE = ("reflectance", "percent-reflectance", "absorbance")
QUANTITIES = (*CONVERTIBLE, "counts")


class Command(NamedTuple):
    name: str
    summary: str
    add_options: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], bool | None]  # False ends with the status of a failed check


def no_options(parser: ArgumentParser) -> None:
    pass


def whole_number(low: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of {low} or more")
        return int(text)

    return parse


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one flat JSON object")


def add_operator(parser: ArgumentParser) -> None:
    parser.add_argument("--operator", default="", metavar="WHO", help="default: your login name")


def actor(options: Namespace) -> "Actor":
    from nirapp.tasks.actor import Actor

    return Actor.named(options.operator)._replace(pin=os.environ.get("NIRAPP_PIN", ""))


def _day(text: str) -> str:
    from datetime import date

    try:
        return date.fromisoformat(text).isoformat() if text else ""
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date like 2026-08-20") from None


def add_since(parser: ArgumentParser) -> None:
    parser.add_argument("--since", type=_day, default="", metavar="DATE", help="like 2026-08-20")


def add_calibration_given(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--given",
        choices=CONVERTIBLE,
        default="",
        help="what the calibration's spectra were, if unstated",
    )


class _Once(Action):
    """By default the last of several would silently replace the rest."""

    def __call__(
        self, parser: ArgumentParser, options: Namespace, value: object, flag: str | None = None
    ) -> None:
        if getattr(options, self.dest):
            parser.error(f"{flag} takes one sheet. Import several into a session, one at a time.")
        setattr(options, self.dest, value)


def add_sheet(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--references",
        type=Path,
        action=_Once,
        metavar="SHEET",
        help="reference values, joined on sample id",
    )


def add_reading(parser: ArgumentParser, *, where: bool = True) -> None:
    add = parser.add_argument_group("reading data").add_argument
    if where:
        add("--where", action="append", default=[], metavar="COLUMN=VALUE", help="keep these rows")
    add("--given", choices=QUANTITIES, default="", help="what spectra are that do not say")
    add("--samples-in", choices=("rows", "columns"), default="", help="if a table is unclear")
    add("--axis-unit", choices=("nm", "cm-1"), default="", help="if a table is unclear")
    add("--decimal", choices=("point", "comma"), default="", help="if a table is unclear")
    add("--dates", choices=("dmy", "mdy"), default="", help="if no day is above 12")
    add("--moisture-as", choices=("percent", "fraction"), default="", help="in a reference sheet")
    add("--numbered-files", choices=("points", "samples"), default="", help="A_1, A_2 …")
    add("--sheet", default="", metavar="NAME", help="of a workbook, or a MATLAB matrix")
    add("--encoding", default="", metavar="NAME", help="of text that is not Unicode: gb18030 …")
    add("--tare", default="", metavar="COLUMN", help="a sheet's dish weights, or none")
    add(
        "--replicates",
        choices=("average", "separate"),
        default="",
        help="rows that only look like replicates",
    )


def read_options(options: Namespace) -> "ReadOptions":
    from dataclasses import fields

    from nirapp.records.request import ReadOptions

    return ReadOptions(
        **{field.name: getattr(options, field.name) for field in fields(ReadOptions)}
    )


def source(options: Namespace, sheet: Path | None = None) -> "Source":
    from nirapp.tasks.load import Source

    return Source([options.data], sheet, read_options(options), options.where)
