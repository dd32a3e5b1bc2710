"""The entry point: runs a command, and turns what goes wrong into a sentence and a status."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

import nirapp
from nirapp.cli import (
    bench,
    calibrate,
    companions,
    info,
    keeping,
    load,
    lots,
    maintain,
    oven,
    predict,
    review,
    window,
)

YOUNG_OBJECTS = 300_000
DONE, FAILED, BAD_INPUT, FAULT, BUG, INTERRUPTED = 0, 1, 2, 3, 4, 130
GROUPS = {
    "at the bench": (window, bench, oven),
    "lots": (lots,),
    "calibrating": (calibrate, predict, maintain, companions),
    "data": (load, review, info),
    "keeping the lab": (keeping,),
}
COMMANDS = {
    command.name: command
    for modules in GROUPS.values()
    for module in modules
    for command in module.COMMANDS
}
STATUSES = """exit status: 0 done, 1 a check failed or a lot did not pass, 2 bad input,
3 instrument or disk fault, 4 a bug"""


def _overview() -> str:
    lines = ["Near-infrared spectroscopy at the bench. With no command, opens the window."]
    for title, modules in GROUPS.items():
        commands = (command for module in modules for command in module.COMMANDS)
        lines += ["", f"{title}:", *(f"  {one.name:14}{one.summary}" for one in commands)]
    return "\n".join(lines)


def build_parser(wanted: str) -> argparse.ArgumentParser:
    """If `wanted` is a command, the others are left out: building them takes time."""
    parser = argparse.ArgumentParser(
        prog="nirapp",
        usage="nirapp [FILE]\n       nirapp COMMAND ...",
        description=_overview(),
        epilog=STATUSES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"nirapp {nirapp.__version__}")
    subparsers = parser.add_subparsers(
        metavar="COMMAND", prog="nirapp", required=True, help="one of the above"
    )
    for command in [COMMANDS[wanted]] if wanted in COMMANDS else COMMANDS.values():
        subparser = subparsers.add_parser(
            command.name,
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if command.name == wanted:
            subparser.set_defaults(run=command.run)
            command.add_options(subparser)
    return parser


def _parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments:
        return argparse.Namespace(run=window.open_window, file=None)
    first = Path(arguments[0])
    if len(arguments) == 1 and arguments[0] not in COMMANDS and (first.suffix or first.exists()):
        return argparse.Namespace(run=window.open_window, file=first)
    return build_parser(arguments[0]).parse_args(arguments)


def _status(error: Exception) -> int:
    from chemometrics.errors import DataError
    from instrument.spectrometer import InstrumentError, SettingsError
    from nirapp.messages import InputError, Problem

    if isinstance(error, InputError | DataError | SettingsError):
        return BAD_INPUT
    return FAULT if isinstance(error, Problem | InstrumentError | OSError | MemoryError) else BUG


def _run(options: argparse.Namespace) -> bool | None:
    """What needs a manager is refused before anything is done, so it can be run again."""
    run: Callable[[argparse.Namespace], bool | None] = options.run
    try:
        return run(options)
    except Exception as error:
        if getattr(error, "code", "") != "needs_manager" or not (sys.stdin and sys.stdin.isatty()):
            raise
        import getpass

        if not options.operator:
            print("Manager: ", end="", file=sys.stderr, flush=True)
            options.operator = sys.stdin.readline().strip()
        os.environ["NIRAPP_PIN"] = getpass.getpass(f"PIN of {options.operator}: ")
    return run(options)


def main(arguments: list[str] | None = None) -> int:
    # The collector would spend a tenth of a short command on objects that imports made.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    try:
        passed = _run(options)
        if sys.stdout:
            sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nnirapp: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as in `nirapp export … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except Exception as error:
        status, text = _status(error), str(error) or "out of memory"
        if status == BUG:
            from nirapp.home import default_home
            from nirapp.tasks.log import log_bug, start_log

            start_log(default_home())
            text = str(log_bug(error, default_home()))
        print(f"nirapp: {text}", file=sys.stderr)
        return status
    return FAILED if passed is False else DONE
