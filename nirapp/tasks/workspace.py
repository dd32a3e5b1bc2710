"""What the window remembers between runs, and the session that it has open."""

import contextlib
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from pathlib import Path

import platformdirs

from nirapp.messages import DiskError
from nirapp.records.files import make_folder, write_atomically
from nirapp.records.history import Library
from nirapp.records.journal import SessionWriter, read_session
from nirapp.records.rows import login_name
from nirapp.records.session import Session

MAX_RECENT = 10


@dataclass
class Preferences:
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
    session: str = ""
    calibration: str = ""
    calibration_given: str = ""
    oven_method: str = "105c"
    oven_sessions: list[str] = field(default_factory=list)
    wanted_low: float = 18.0
    wanted_high: float = 32.0
    recent: list[str] = field(default_factory=list)
    theme: str = "system"
    language: str = "system"


def default_home() -> Path:
    return Path(os.environ.get("NIRAPP_HOME") or platformdirs.user_data_path("nirapp", False))


class Workspace:
    """`home` holds the preferences and the log; `folder` is where new sessions go."""

    def __init__(self, home: Path | None = None, folder: Path | None = None) -> None:
        self.home = home or default_home()
        self.folder = folder or platformdirs.user_documents_path() / "nirapp"
        self.library = Library(self.home)
        self.writer: SessionWriter | None = None  # the bench's
        self.preferences = Preferences()
        self._file = self.home / "preferences.json"
        # Preferences are a convenience: damaged ones must not keep the window shut.
        with contextlib.suppress(OSError, ValueError, TypeError):
            stored = json.loads(self._file.read_bytes())
            for known in fields(Preferences):
                default = getattr(self.preferences, known.name)
                kind = float if default is None else type(default)
                if known.name in stored and isinstance(stored[known.name], kind):
                    setattr(self.preferences, known.name, stored[known.name])

    def save(self) -> None:
        try:
            make_folder(self.home)
            write_atomically(self._file, [json.dumps(asdict(self.preferences), indent=1).encode()])
        except DiskError as error:
            logging.getLogger(__name__).warning("%s", error)

    def remember(self, path: Path) -> None:
        name, recent = str(path.resolve()), self.preferences.recent
        self.preferences.recent = [name, *(other for other in recent if other != name)][:MAX_RECENT]
        self.save()

    def new_session_path(self) -> Path:
        make_folder(self.folder)
        return self.folder / f"session-{datetime.now():%Y-%m-%d-%H%M%S}.h5"

    def _writer_of(self, path: Path) -> SessionWriter | None:
        writer = self.writer
        return writer if writer and writer.path.resolve() == path.resolve() else None

    @property
    def who(self) -> str:
        return self.preferences.operator or login_name()

    def read(self, path: Path) -> Session:
        writer = self._writer_of(path)
        return writer.snapshot() if writer else read_session(path)

    @contextlib.contextmanager
    def writing(self, path: Path) -> Iterator[SessionWriter]:
        """Give the bench's writer if it has this session, or else open one for the moment."""
        if writer := self._writer_of(path):
            yield writer
        else:
            with SessionWriter(path) as writer:
                yield writer
