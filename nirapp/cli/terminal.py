"""Tables go to standard output; everything else goes to standard error."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chemometrics.progress import Event, Progress
    from nirapp.formats.writing import Output
    from nirapp.records.dataset import Dataset


def say(*messages: object) -> None:
    for message in messages:
        print(message, file=sys.stderr, flush=True)


def print_rows(rows: Iterable[Sequence[str]]) -> None:
    from nirapp.formats.writing import csv_line

    for row in rows:
        print(csv_line(row), flush=True)


def print_table(output: "Output") -> None:
    from nirapp.formats.writing import csv_chunks

    sys.stdout.writelines(csv_chunks(output))


def _fact_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def print_facts(facts: Mapping[str, object], as_json: bool) -> None:
    import json

    from nirapp.formats.writing import flat

    known = flat(dict(facts))
    if as_json:
        print(json.dumps(known, ensure_ascii=False))
    else:
        print("name,value")
        print_rows([name, _fact_text(value)] for name, value in known.items() if value is not None)


@contextmanager
def progress_line(title: str) -> Iterator["Progress"]:
    """Show a percentage that overwrites itself, but only to a person."""
    from chemometrics.progress import silent

    if not sys.stderr.isatty():
        yield silent
        return

    def show(event: "Event") -> None:
        print(f"\r{title} {event.fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r" + " " * (len(title) + 5), end="\r", file=sys.stderr)


def start_reports() -> None:
    """Reports are in the window's language. Everything that the commands print stays English."""
    from nirapp.language import use_language
    from nirapp.qt import start_qt
    from nirapp.tasks.workspace import Workspace

    start_qt(needs_display=False)
    use_language(Workspace().preferences.language)


def deliver(content: "Output | Dataset", path: Path | None) -> None:
    """Save the table, or without a path print it."""
    from nirapp.formats.writing import Output

    if path:
        from nirapp.tasks.load.exporting import save

        save(content, path)
    else:
        print_table(content if isinstance(content, Output) else Output.of_dataset(content))
