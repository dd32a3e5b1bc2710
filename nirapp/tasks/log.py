"""The rotating log of unexpected errors."""

import contextlib
import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from nirapp.messages import DiskError, Message
from nirapp.records.files import make_folder

MAX_BYTES = 1_000_000
BACKUPS = 3


def log_path(home: Path) -> Path:
    return home / "nirapp.log"


def start_log(home: Path) -> None:
    logger = logging.getLogger("nirapp")
    for old in list(logger.handlers):
        logger.removeHandler(old)
        old.close()
    with contextlib.suppress(OSError, DiskError):  # without it, errors go to standard error
        make_folder(home)
        handler = RotatingFileHandler(log_path(home), "a", MAX_BYTES, BACKUPS, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger.addHandler(handler)


def log_bug(error: BaseException, home: Path) -> Message:
    """Log the error with its traceback, and return what to tell the user."""
    logging.getLogger("nirapp").error("Unexpected error", exc_info=error)
    described = f"{type(error).__name__}: {error}"
    return Message(
        "bug",
        "An unexpected error occurred ({error}). What was stored is safe. Details are in {log}.",
        error=described,
        log=log_path(home),
    )
