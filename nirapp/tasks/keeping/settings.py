"""What a manager sets once for the whole lab."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nirapp.messages import InputError, Message
from nirapp.records.files import make_folder, read_start, write_atomically
from nirapp.records.register import audit_line
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.people import require_manager

LOGO_FILE = "logo"
MAX_LOGO_BYTES = 2_000_000
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


class LabSettings(NamedTuple):
    """What is not set is empty."""

    name: str = ""  # on certificates
    lims: str = ""  # the folder that closed lots are written to
    backups: str = ""  # the folder of the window's daily backups
    balance: str = ""  # a serial port, and perhaps its speed and frame: COM3,2400,7E1


def lab_settings(lab: Lab) -> LabSettings:
    return LabSettings(*map(lab.register.setting, LabSettings._fields))


def logo(lab: Lab) -> bytes:
    path = lab.home / LOGO_FILE
    return read_start(path, MAX_LOGO_BYTES) if path.exists() else b""


def _existing_folder(name: str) -> str:
    if name and not Path(name).is_dir():
        raise InputError("no_folder", "The folder {folder} does not exist.", folder=name)
    return name and str(Path(name).absolute())


def change_settings(
    lab: Lab, who: Actor, wanted: LabSettings, new_logo: Path | None = None
) -> None:
    from instrument.balance import serial_options

    require_manager(lab.register, who)
    old = lab_settings(lab)
    if wanted.balance:
        serial_options(wanted.balance)
    wanted = wanted._replace(
        lims=wanted.lims if wanted.lims == old.lims else _existing_folder(wanted.lims),
        backups=wanted.backups
        if wanted.backups == old.backups
        else _existing_folder(wanted.backups),
    )
    if new_logo:
        picture = read_start(new_logo, MAX_LOGO_BYTES + 1)
        if len(picture) > MAX_LOGO_BYTES or not picture.startswith(_PICTURES):
            raise InputError("bad_logo", "A logo must be a PNG or JPEG picture of at most 2 MB.")
        make_folder(lab.home)
        write_atomically(lab.home / LOGO_FILE, [picture])
        lab.register.note(audit_line(who.name, "setting", "logo", new=new_logo.name))
    for name, before, after in zip(LabSettings._fields, old, wanted, strict=True):
        if after != before:
            lab.register.set(name, after, audit_line(who.name, "setting", name, before, after))


def register_sessions(lab: Lab, paths: Sequence[Path]) -> list[Message]:
    """List sessions that were made elsewhere, or have been moved, so that their fruit count."""
    for path in paths:
        lab.read(path)
    sessions.enter(lab, list(paths))
    return sessions.refresh(lab)


def forget_session(lab: Lab, who: Actor, path: Path, why: str) -> None:
    """Take a session off the list, so that its fruit count no more. The file stays."""
    require_manager(lab.register, who)
    place = lab.register.place_of(path)
    if place not in lab.register.sessions():
        raise InputError("not_registered", "{path} is not one of this lab's sessions.", path=path)
    if not why.strip():
        raise InputError("no_reason", "Give a reason first. It is recorded with the change.")
    sessions.refresh(lab)
    lab.index.put(place, None)
    lab.register.forget_session(place, audit_line(who.name, "session forgotten", place, why=why))
