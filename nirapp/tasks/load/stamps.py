"""Noticing that a file has changed since it was read."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path

from nirapp.records.journal import journal_path


def stamp(paths: Sequence[Path]) -> tuple[object, ...]:
    """Return what changes when any of these files or folders does, a session's journal included."""
    files = [*paths, *(journal_path(path, "-wal") for path in paths if path.is_file())]
    files += [one for path in paths for depth in ("*", "*/*") for one in path.glob(depth)]
    for path in paths:
        if "*" in path.name:
            files += path.parent.glob(re.sub(r"\*+", "*", path.name.replace("[", "[[]")))
    stats = []
    for file in files:
        with contextlib.suppress(OSError):
            status = file.stat()
            stats.append((file, status.st_mtime_ns, status.st_size))
    return tuple(stats)
