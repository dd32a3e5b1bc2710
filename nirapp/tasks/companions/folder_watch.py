"""Watching a folder that a camera writes to."""

from pathlib import Path

from nirapp.formats.photographs import read_photographs
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.files import is_photograph, reading
from nirapp.tasks.predict import Predictions, predict


class FolderWatch:
    def __init__(self, calibration: Calibration, folder: Path) -> None:
        self._calibration, self._folder = calibration, folder
        self._seen: dict[Path, tuple[int, int]] = {}
        self._done: set[tuple[Path, tuple[int, int]]] = set()

    def poll(self) -> list[Predictions | InputError]:
        """Predict each photograph that has not changed since the last poll, oldest first."""
        with reading(self._folder):
            stats = {path: path.stat() for path in self._folder.iterdir() if is_photograph(path)}
        earlier = self._seen
        self._seen = {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}
        outcomes: list[Predictions | InputError] = []
        for path, state in sorted(self._seen.items(), key=lambda item: (item[1][0], item[0])):
            if earlier.get(path) == state and (path, state) not in self._done:
                self._done.add((path, state))
                try:
                    outcomes.append(predict(self._calibration, read_photographs([path])))
                except InputError as problem:  # one bad frame must not end a 140-hour cure
                    outcomes.append(problem)
        return outcomes
