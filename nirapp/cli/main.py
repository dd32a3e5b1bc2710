"""The entry point: runs a command, and turns what goes wrong into a sentence and a status."""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from nirapp.cli.parser import COMMANDS, build_parser

YOUNG_OBJECTS = 50_000
DONE, FAILED, BAD_INPUT, FAULT, BUG, INTERRUPTED = 0, 1, 2, 3, 4, 130


def _parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments:
        return argparse.Namespace(command="open", file=None)
    first = Path(arguments[0])
    if len(arguments) == 1 and arguments[0] not in COMMANDS and (first.suffix or first.exists()):
        return argparse.Namespace(command="open", file=first)
    return build_parser(arguments[0]).parse_args(arguments)


def _status(error: Exception) -> int:
    from chemometrics.errors import DataError
    from instrument.spectrometer import InstrumentError, SettingsError
    from nirapp.messages import InputError, Problem

    if isinstance(error, InputError | DataError | SettingsError):
        return BAD_INPUT
    return FAULT if isinstance(error, Problem | InstrumentError | OSError | MemoryError) else BUG


def main(arguments: list[str] | None = None) -> int:
    # The collector would spend a tenth of a short command on objects that imports made.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    module = COMMANDS[options.command][0] if options.command in COMMANDS else "window"
    try:
        command = getattr(import_module(f"nirapp.cli.{module}"), f"{options.command}_command")
        passed = command(options)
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
            from nirapp.tasks.log import log_bug, start_log
            from nirapp.tasks.workspace import default_home

            start_log(default_home())
            text = str(log_bug(error, default_home()))
        print(f"nirapp: {text}", file=sys.stderr)
        return status
    return FAILED if passed is False else DONE
