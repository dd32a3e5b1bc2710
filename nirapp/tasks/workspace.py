"""What the window remembers between runs."""

import json
import logging
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from nirapp.home import PREFERENCES_FILE, SESSIONS_FOLDER, documents_folder
from nirapp.messages import DiskError, InputError, Message
from nirapp.records import migrations
from nirapp.records.files import make_folder, write_atomically
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab

MAX_RECENT = 10


@dataclass(frozen=True)
class Preferences:
    """Field names are part of the file format."""

    device: str = ""
    backend: str = "cseabreeze"
    integration_ms: int = 18
    scans: int = 32
    boxcar: int = 3
    points: int = 3
    max_age_minutes: int = 30
    operator: str = ""
    lot: str = ""
    variety: str = ""
    limit_low: float | None = None
    limit_high: float | None = None
    limit_property: str = ""  # that those limits are for
    product: str = ""
    supplier: str = ""
    session: str = ""
    calibration: str = ""
    calibration_given: str = ""
    oven_method: str = "105c"
    oven_sessions: tuple[str, ...] = ()  # of format 1; the lab now lists its sessions itself
    collection_since: float = 0.0  # seconds; earlier oven values are not in the histogram
    wanted_low: float = 18.0
    wanted_high: float = 32.0
    recent: tuple[str, ...] = ()
    wizard: str = ""  # its entries
    theme: str = "system"
    language: str = "system"


def _read_preferences(path: Path) -> Preferences:
    """A field that is missing, or of the wrong type, takes its default."""
    stored = json.loads(path.read_bytes())
    migrations.PREFERENCES.upgrade(stored, stored.get("format_version", 1), path)
    known = {}
    for field in fields(Preferences):
        value = stored.get(field.name)
        value = tuple(value) if isinstance(value, list) else value
        if isinstance(value, float if field.default is None else type(field.default)):
            known[field.name] = value
    return Preferences(**known)  # type: ignore[arg-type]


class Workspace:
    """A lab with its preferences, for one thread. `folder` is where dialogs start."""

    def __init__(self, home: Path | None = None, folder: Path | None = None) -> None:
        self.lab = Lab(home)
        self.home = self.lab.home
        self.folder = folder or documents_folder()
        self.preferences = Preferences()
        self.problem: Message | None = None  # why the preferences are not read, or not kept
        self._file = self.home / PREFERENCES_FILE
        self._may_save = True
        self.read_preferences()

    def read_preferences(self) -> None:
        try:
            self.preferences = _read_preferences(self._file)
        except FileNotFoundError:
            pass
        except InputError as problem:  # a newer release wrote them, and will want them back
            self.problem, self._may_save = problem, False
        except (OSError, ValueError, TypeError, AttributeError) as error:
            self.problem = Message(
                "preferences_damaged",
                "The preferences in {path} cannot be read ({detail}), so the defaults are used.",
                path=self._file,
                detail=error,
            )

    @property
    def who(self) -> Actor:
        return Actor.named(self.preferences.operator)

    def prefer(self, **changes: Any) -> None:
        """Change preferences, and keep them for the next run. A failure is left in `problem`."""
        changed = replace(self.preferences, **changes)
        if changed == self.preferences:
            return
        self.preferences = changed
        if not self._may_save:
            return
        stored = {"format_version": migrations.PREFERENCES.version} | asdict(changed)
        try:
            make_folder(self.home)
            write_atomically(self._file, [json.dumps(stored, indent=1).encode()])
        except DiskError as problem:
            logging.getLogger(__name__).warning("%s", problem)
            self.problem = problem

    def take_problem(self) -> Message | None:
        problem, self.problem = self.problem, None
        return problem

    def remember(self, path: Path) -> None:
        recent = dict.fromkeys([str(path.resolve()), *self.preferences.recent])
        self.prefer(recent=tuple(recent)[:MAX_RECENT])

    def in_folder(self, name: str) -> Path:
        """Return a path in the folder for new files, which is made if need be."""
        make_folder(self.folder)
        return self.folder / name

    def new_session_path(self) -> Path:
        make_folder(folder := self.home / SESSIONS_FOLDER)
        return folder / f"session-{datetime.now():%Y-%m-%d-%H%M%S}.h5"
