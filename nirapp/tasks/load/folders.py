"""The data files in folders."""

import codecs
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from nirapp.messages import InputError
from nirapp.records import hdf5
from nirapp.records.files import is_hdf5, is_photograph, read_start, reading
from nirapp.records.labels import natural_key

_NOT_DATA = re.compile(r"^[.~]|\.(journal(-\w+)?|pdf|svg|md|log|ini|db|docx?)$", re.IGNORECASE)
NOTE_BYTES, MAX_PROSE_PAIRS = 64_000, 10
_RESULTS_HEADING = b"sample,predicted,lower,upper,verdict,reason"
_TWO_NUMBERS = re.compile(rb'\d"?[\t ,;|]+"?[-+]?\d')


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with reading(folder), os.scandir(folder) as entries:
        inside = [one for one in entries if not _NOT_DATA.search(one.name)]
    return sorted(inside, key=lambda one: (natural_key(one.name), one.name))


def _listed(folder: Path) -> list[Path]:
    return [folder / one.name for one in _entries(folder)]


def _is_calibration(folder: Path, name: str) -> bool:
    """Opening each of thousands of text files would take as long as reading them."""
    return not name.endswith(".txt") and hdf5.kind_of(folder / name) == hdf5.CALIBRATION


def _data_files(folder: Path, skip: Sequence[Path]) -> list[Path]:
    skipped = {path.resolve() for path in skip}
    skipped_names = {path.name.casefold() for path in skipped}

    def is_skipped(entry: os.DirEntry[str]) -> bool:
        """Resolving each of thousands of names is slow."""
        may_be = entry.name.casefold() in skipped_names or entry.is_symlink()
        return may_be and (folder / entry.name).resolve() in skipped

    names = [one.name for one in _entries(folder) if one.is_file() and not is_skipped(one)]
    files = [folder / name for name in names if not _is_calibration(folder, name)]
    photographs = set(filter(is_photograph, files))
    if not photographs:
        return files
    are_photographs = len(photographs) > len(files) / 2
    return [one for one in files if (one in photographs) == are_photographs]


def files_below(folder: Path, skip: Sequence[Path] = ()) -> list[Path]:
    """Return the files of the folder's own folders."""
    return [one for inner in _listed(folder) if inner.is_dir() for one in _data_files(inner, skip)]


def expand(paths: Sequence[Path], skip: Sequence[Path] = ()) -> list[Path]:
    """Replace each folder, or name such as *.txt, by its files, with A2 before A10."""
    files = []
    for path in paths:
        if path.is_dir():
            found = _data_files(path, skip) or files_below(path, skip)
            if not found:
                raise InputError(
                    "empty_folder", "The folder {path} holds no data files.", path=path
                )
            files += found
        elif "*" in path.name and not path.exists():  # Windows' shells leave this to programs
            pattern = path.name.replace("[", "[[]")
            files += [one for one in _listed(path.parent) if fnmatch(one.name, pattern)] or [path]
        else:
            files.append(path)
    if len(paths) == 1:
        return files
    return list({path.resolve(): path for path in files}.values())


def sessions_among(files: Sequence[Path]) -> list[Path]:
    return [path for path in files if is_hdf5(path)]


def is_results_table(path: Path) -> bool:
    """Return whether `predict` wrote it, so that writing it again loses nothing."""
    return read_start(path, 100).removeprefix(codecs.BOM_UTF8).startswith(_RESULTS_HEADING)


def is_prose(path: Path) -> bool:
    """Return whether a file is somebody's note, and not spectra that cannot be read."""
    start = read_start(path, NOTE_BYTES)
    if any(mark in start for mark in (b"\0\0\0", b">>>>>", b"##TITLE")):
        return False
    return len(_TWO_NUMBERS.findall(start.replace(b"\0", b""))) < MAX_PROSE_PAIRS
