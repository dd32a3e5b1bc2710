"""Saying what a file holds."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nirapp.cli.options import Command, add_json, add_reading, read_options
from nirapp.cli.terminal import print_facts


def _info_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_json(parser)
    add_reading(parser, where=False)


def _info(options: Namespace) -> bool:
    from nirapp.tasks.info import describe

    facts = describe(options.file, read_options(options))
    print_facts(facts, options.json)
    return bool(facts.get("reproduced", True))


COMMANDS = (Command("info", "say what a file holds, and verify it", _info_options, _info),)
