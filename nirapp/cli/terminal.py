"""Tables go to standard output; everything else goes to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import TYPE_CHECKING

from chemometrics.progress import Event, Progress, silent
from nirapp.formats.writing import Output, csv_chunks, csv_line
from nirapp.messages import Problem
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.request import ReadOptions
from nirapp.tasks.predict import require_stated

if TYPE_CHECKING:
    from nirapp.records.history import Library


def say(*messages: object) -> None:
    for message in messages:
        print(message, file=sys.stderr, flush=True)


def read_options(options: Namespace) -> ReadOptions:
    return ReadOptions(*(getattr(options, field.name) or "" for field in fields(ReadOptions)))


def print_table(output: Output) -> None:
    sys.stdout.writelines(csv_chunks(output))


def print_facts(facts: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(facts, ensure_ascii=False))
        return
    print("name,value")
    for name, value in facts.items():
        if value is not None:
            text = f"{value:.6g}" if isinstance(value, float) else str(value)
            print(csv_line([name, text.lower() if isinstance(value, bool) else text]))


@contextmanager
def progress_line(title: str) -> Iterator[Progress]:
    """Show a percentage that overwrites itself, but only to a person."""
    if not sys.stderr.isatty():
        yield silent
        return

    def show(event: Event) -> None:
        print(f"\r{title} {event.fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r" + " " * (len(title) + 5), end="\r", file=sys.stderr)


def remember(note: "Callable[[Library], object]") -> None:
    """The history is a convenience: failing to keep it must not fail the command."""
    from nirapp.records.history import Library
    from nirapp.tasks.workspace import default_home

    try:
        note(Library(default_home()))
    except Problem as problem:
        say(f"note: {problem}")


def start_reports() -> None:
    """Reports are in the window's language. Everything that the commands print stays English."""
    from nirapp.qt import start_qt

    start_qt(needs_display=False)
    from nirapp.language import use_language
    from nirapp.tasks.workspace import Workspace

    use_language(Workspace().preferences.language)


def stated_calibration(options: Namespace) -> Calibration:
    calibration = Calibration.load(options.calibration).stated_as(options.given)
    require_stated(calibration)
    return calibration


def deliver(output: Output | Dataset, options: Namespace) -> None:
    if options.output:
        from nirapp.tasks.load.exporting import save

        save(output, options.output, [options.data])
    else:
        print_table(Output.of_dataset(output) if isinstance(output, Dataset) else output)
