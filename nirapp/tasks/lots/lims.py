"""Sending each closed lot, once, to a folder that a LIMS or ERP watches.

Its two files are first written under hidden names, and that is recorded. Renaming then delivers
each. After a kill, a file that is still hidden is renamed, and one that is gone was delivered.
"""

import json
from pathlib import Path

from nirapp.messages import Message, Problem
from nirapp.records.files import unwritable, write_atomically
from nirapp.records.register import Parcel
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.rows import COLUMNS, certified_rows, csv_lines

SUFFIXES = (".csv", ".json")


def _hidden(folder: str, name: str) -> Path:
    return Path(folder, f".{name}.waiting")


def _stage(lab: Lab, number: str, folder: str) -> Parcel:
    event = lab.register.certificate(number)
    assert event
    rows = certified_rows(event)
    table = ",".join(COLUMNS) + "\n" + csv_lines(rows)
    # The table keeps the columns of `lots`, which a LIMS may read by position.
    objects = [row | {"supersedes": event.details.get("supersedes")} for row in rows]
    contents = (
        table.encode("ascii" if table.isascii() else "utf-8-sig"),
        json.dumps(objects, ensure_ascii=False, indent=1).encode(),
    )
    for suffix, content in zip(SUFFIXES, contents, strict=True):
        write_atomically(_hidden(folder, number + suffix), [content])
    lab.register.mark_staged(parcel := Parcel(number, folder))
    return parcel


def _deliver(parcel: Parcel) -> None:
    try:
        waiting = set(Path(parcel.staged_in).iterdir())  # a folder that is away must not look empty
        for name in (parcel.number + suffix for suffix in SUFFIXES):
            if (hidden := _hidden(parcel.staged_in, name)) in waiting:
                hidden.replace(hidden.with_name(name))
    except OSError as error:
        raise unwritable(parcel.staged_in, error) from error


def send_waiting(lab: Lab) -> list[Message]:
    """Send what has not been. Returns a note if any lot must wait."""
    folder = lab.register.setting("lims")
    if not (folder and lab.register.outbox()):
        return []
    from filelock import FileLock

    try:
        with FileLock(lab.home / ".lims.lock", timeout=30):
            for parcel in lab.register.outbox():
                _deliver(parcel if parcel.staged_in else _stage(lab, parcel.number, folder))
                lab.register.mark_sent(parcel.number)
    except (Problem, OSError) as problem:
        note = Message(
            "lims_waiting",
            "Lots that wait for the LIMS folder, and are sent later: {count}. {cause}",
            count=len(lab.register.outbox()),
            cause=problem,
        )
        return [note]
    return []
