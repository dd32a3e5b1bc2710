"""The whole lab as one zip, and back."""

import contextlib
import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path, PurePosixPath
from typing import Any

import nirapp
from chemometrics.progress import Event, Progress, silent
from nirapp.formats.spectra import parsing
from nirapp.home import PREFERENCES_FILE, SESSIONS_FOLDER
from nirapp.messages import DiskError, InputError, Message, Problem
from nirapp.records import database, hdf5, index, migrations
from nirapp.records.files import make_folder, reading, replacing, unwritable
from nirapp.records.ids import new_id
from nirapp.records.journal import journal_path
from nirapp.records.register import Register, audit_line
from nirapp.records.times import now
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.keeping.settings import LOGO_FILE
from nirapp.tasks.lab import Lab
from nirapp.tasks.outputs import BACKUP_MANIFEST, require_safe_output
from nirapp.tasks.people import require_manager

OLD_AFTER_DAYS = 3
DAILY_NAME = "nirapp-backup-{day}.zip"
KEPT_DAILY = 14  # besides the first of each month
_LAST_BACKUP = "last backup"


def _lab_id(lab: Lab) -> str:
    if not lab.register.setting("id"):
        lab.register.set("id", new_id())
    return lab.register.setting("id")


def _is_own_backup(lab: Lab, path: Path) -> bool:
    with (
        contextlib.suppress(OSError, LookupError, ValueError, zipfile.BadZipFile),
        zipfile.ZipFile(path) as archive,
    ):
        return bool(json.loads(archive.read(BACKUP_MANIFEST))["lab"] == _lab_id(lab))
    return False


def _session_bytes(lab: Lab, path: Path) -> bytes:
    """The file is only ever replaced whole, but a journal beside it holds more."""
    if journal_path(path).exists():
        return hdf5.to_bytes(lab.read(path).to_tree())
    with reading(path):
        return path.read_bytes()


def _name_inside(place: str) -> str:
    if not Path(place).is_absolute():
        return place
    return f"{SESSIONS_FOLDER}/{hashlib.sha256(place.encode()).hexdigest()[:8]}/{Path(place).name}"


def _preferences(lab: Lab, moved: dict[str, str]) -> bytes:
    """Return them with the bench's session and calibration named as they will be restored."""
    stored = json.loads((lab.home / PREFERENCES_FILE).read_bytes())
    if stored.get("session"):
        stored["session"] = moved.get(lab.register.place_of(lab.home / stored["session"]), "")
    if stored.get("calibration") and (in_use := lab.register.setting("bench calibration")):
        stored["calibration"] = lab.history.path_of(in_use).relative_to(lab.home).as_posix()
    return json.dumps(stored, indent=1).encode()


def _contents(
    lab: Lab, scratch: Path, missing: list[Message], progress: Progress
) -> Iterator[tuple[str, bytes]]:
    """The records are copied first, so that whatever they name is in the backup too."""
    lab.register.copy_to(scratch)
    copy, moved = Register(scratch), {}
    places = copy.sessions()
    for number, place in enumerate(places):
        progress(Event("backup", number / len(places)))
        try:
            content = _session_bytes(lab, lab.home / place)
        except Problem as problem:
            missing.append(Message("not_backed_up", "Not in the backup: {cause}", cause=problem))
            continue
        moved[place] = _name_inside(place)
        yield moved[place], content
        if moved[place] != place:
            copy.move_session(place, moved[place])
    files = [
        *lab.home.glob("calibrations/*.h5"),
        *lab.home.glob("certificates/*.pdf"),
        *lab.home.glob(LOGO_FILE),
    ]
    files += [*lab.home.glob("*.h5"), *lab.home.glob(f"{SESSIONS_FOLDER}/*.h5")]
    for file in files:
        if (name := file.relative_to(lab.home).as_posix()) not in places:
            yield name, file.read_bytes()
    with contextlib.suppress(OSError, ValueError, AttributeError):  # the defaults will do
        yield PREFERENCES_FILE, _preferences(lab, moved)
    yield database.FILE_NAME, (scratch / database.FILE_NAME).read_bytes()


def _verified(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(BACKUP_MANIFEST))
    migrations.BACKUP.upgrade(manifest, manifest["format_version"], path)
    for name, digest in manifest["sha256"].items():
        if (
            PurePosixPath(name).is_absolute()
            or ".." in name.split("/")
            or "\\" in name
            or ":" in name[:2]
        ):
            raise ValueError(f"{name} lies outside the lab")
        found = hashlib.sha256()
        with archive.open(name) as file:
            while block := file.read(2**20):
                found.update(block)
        if found.hexdigest() != digest:
            raise ValueError(f"{name} was changed")
    return manifest


def back_up(lab: Lab, who: Actor, path: Path, progress: Progress = silent) -> list[Message]:
    """Write the backup, read it back, and return what could not be put into it."""
    if not _is_own_backup(lab, path):
        require_safe_output(path)
    sessions.refresh(lab)
    missing: list[Message] = []
    digests, lab_id = {}, _lab_id(lab)
    with tempfile.TemporaryDirectory() as scratch, replacing(path) as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in _contents(lab, Path(scratch), missing, progress):
                archive.writestr(name, content)
                digests[name] = hashlib.sha256(content).hexdigest()
            manifest = {
                "format": "nirapp backup",
                "format_version": migrations.BACKUP.version,
                "software": nirapp.__version__,
                "lab": lab_id,
                "time": now(),
                "sha256": digests,
            }
            archive.writestr(BACKUP_MANIFEST, json.dumps(manifest, indent=1))
        try:
            with zipfile.ZipFile(file) as written:
                _verified(written, path)
        except (ValueError, zipfile.BadZipFile) as error:
            raise unwritable(path, OSError(str(error))) from error
    lab.register.set(_LAST_BACKUP, now(), audit_line(who.name, "backup", str(path)))
    return missing


def _move_in(unpacked: Path, names: list[str], home: Path) -> None:
    """The records go last, so that an interrupted restore leaves a lab that is still empty."""
    for name in names:
        target = home / name
        if (
            name.endswith((".h5", ".pdf"))
            and target.exists()
            and target.read_bytes() != (unpacked / name).read_bytes()
        ):
            raise _not_empty(home)
    (home / index.FILE_NAME).unlink(missing_ok=True)
    for name in sorted(names, key=lambda name: name == database.FILE_NAME):
        make_folder((home / name).parent)
        (unpacked / name).replace(home / name)


def _not_empty(home: Path) -> InputError:
    return InputError(
        "lab_not_empty",
        "The lab in {home} holds records, and a backup never replaces those. Restore it into an "
        "empty folder, named by NIRAPP_HOME.",
        home=home,
    )


def restore(lab: Lab, who: Actor, path: Path) -> Message:
    """Fill an empty lab from a backup. If the backup has managers, one of them must do it."""
    if lab.register.holds_anything():
        raise _not_empty(lab.home)
    make_folder(lab.home)
    with (
        reading(path),
        path.open("rb") as file,
        tempfile.TemporaryDirectory(dir=lab.home) as scratch,
    ):
        with parsing(path.name, "a backup"):
            archive = zipfile.ZipFile(file)
            if sum(one.file_size for one in archive.infolist()) > shutil.disk_usage(lab.home).free:
                raise DiskError(
                    "no_room", "The disk of {home} has too little room for it.", home=lab.home
                )
            manifest = _verified(archive, path)
            archive.extractall(scratch, manifest["sha256"])
        restored = Register(Path(scratch))
        require_manager(restored, who)
        restored.note(audit_line(who.name, "restore", str(path), new=manifest["time"]))
        try:
            _move_in(Path(scratch), list(manifest["sha256"]), lab.home)
        except OSError as error:
            raise unwritable(lab.home, error) from error
    return Message(
        "restored",
        "The lab is restored as it was at {time}. Sessions: {count}.",
        time=manifest["time"][:16].replace("T", " "),
        count=len(lab.register.sessions()),
    )


def _thin_out(lab: Lab, folder: Path) -> None:
    own = [
        one for one in sorted(folder.glob(DAILY_NAME.format(day="*"))) if _is_own_backup(lab, one)
    ]
    months = {one.stem[:-3]: one for one in reversed(own)}
    for old in own[:-KEPT_DAILY]:
        if old not in months.values():
            with contextlib.suppress(OSError):
                old.unlink()


def _has_real_products(lab: Lab) -> bool:
    used = (one.specifications[0].calibration for one in lab.register.products().values())
    return not all(lab.history.calibration(one).simulated for one in used)


def daily_backup(lab: Lab, who: Actor, progress: Progress = silent) -> list[Message]:
    """Make today's, if the chosen folder has none. Returns what the operator should know."""
    folder, notes = lab.register.setting("backups"), []
    path = Path(folder, DAILY_NAME.format(day=date.today()))
    try:
        if folder and not path.exists():
            notes += back_up(lab, who, path, progress)
            _thin_out(lab, Path(folder))
    except Problem as problem:
        notes.append(Message("backup_failed", "Today's backup failed. {cause}", cause=problem))
    last = lab.register.setting(_LAST_BACKUP)[:10]
    if last and last < str(date.today() - timedelta(OLD_AFTER_DAYS)):
        notes.append(Message("backup_old", "The last backup is from {day}.", day=last))
    elif not last and _has_real_products(lab):
        notes.append(
            Message("no_backup", "This lab has no backup. Choose a folder under Lab ▸ Settings.")
        )
    return notes
