"""The files in a folder, and the fruit that their names speak of."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from nirapp.formats.reading import PHOTO_SUFFIXES
from nirapp.messages import InputError, Question, some
from nirapp.records import hdf5
from nirapp.records.files import reading
from nirapp.records.session_dataset import natural_key

SURELY_POINTS, MAX_POINTS = 5, 12  # the highest number in names like A12_3
_NOT_DATA = re.compile(r"^[.~]|\.(journal(-wal|-shm)?|pdf|svg|md|log|ini|db|docx?)$", re.IGNORECASE)


def _data_files(folder: Path, skipped: set[Path]) -> list[Path]:
    with reading(folder):
        files = [one for one in folder.iterdir() if one.is_file()]
    files = [one for one in files if not (_NOT_DATA.search(one.name) or one.resolve() in skipped)]
    files = [one for one in files if hdf5.kind_of(one) != hdf5.CALIBRATION]
    photos = {one for one in files if one.suffix.lower() in PHOTO_SUFFIXES}
    files = list(photos if len(photos) > len(files) / 2 else set(files) - photos)
    if not files:
        raise InputError("empty_folder", "The folder {path} holds no data files.", path=folder)
    return files


def expand(paths: Sequence[Path], skip: Sequence[Path] = ()) -> list[Path]:
    """Replace each folder, or name such as *.txt, by its files, with A2 before A10."""
    files, skipped = [], {path.resolve() for path in skip}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = _data_files(path, skipped)
        elif "*" in path.name and not path.exists():  # Windows' shells leave this to programs
            pattern = glob.escape(path.name).replace("[*]", "*")
            found = [one for one in path.parent.glob(pattern) if one.is_file()] or found
        files += sorted(found, key=lambda one: (natural_key(one.name), one.name))
    return list({path.resolve(): path for path in files}.values())


def fruit_names(stems: list[str], numbered_files: str) -> list[str]:
    """A12_1, A12_2 and A12_3 are points of A12; but run_1 … run_50 are fifty samples."""
    matches = [re.fullmatch(r"(.+)_(\d{1,2})", stem) for stem in stems]
    numbers = defaultdict(list)
    for match in filter(None, matches):
        numbers[match[1]].append(int(match[2]))
    highest = max(map(max, numbers.values()), default=0)
    is_regular = len(numbers) > 1 and len(set(map(len, numbers.values()))) == 1
    if not numbered_files and SURELY_POINTS < highest <= MAX_POINTS and not is_regular:
        raise Question(
            "numbered_files",
            "Files numbered like {names} may be the points of one fruit, or separate samples.",
            choices=("points", "samples"),
            names=some((match[0] for match in matches if match), 3),
        )
    if numbered_files == "samples" or (not numbered_files and highest > MAX_POINTS):
        return stems
    return [match[1] if match else stem for match, stem in zip(matches, stems, strict=True)]
