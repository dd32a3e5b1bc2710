"""Writing what is not a record: tables, reports and pictures. One check guards them all."""

import contextlib
import re
from collections.abc import Iterable
from pathlib import Path

from nirapp.messages import InputError
from nirapp.records.files import (
    HDF5_SIGNATURE,
    make_folder,
    read_start,
    require_folder,
    require_writable,
    write_atomically,
)

DISPUTE_MANIFEST, BACKUP_MANIFEST = "manifest.json", "backup.json"
_RECORD_SIGNATURES = (HDF5_SIGNATURE, b"SQLite format 3")
_RECORD_NAMES = re.compile(
    r"\.h5\.journal(-\w+)?$|^(preferences\.json|(history|index)\.sqlite)$", re.IGNORECASE
)

# Every file that this program has read data from. The window's dialogs cannot know them all.
_inputs: set[tuple[Path, Path]] = set()  # each with the folder that it was named from


def protect(files: Iterable[Path]) -> None:
    """Keep these files from being replaced by any output of this program."""
    here = Path.cwd()
    _inputs.update((here, file) for file in files)


def forget_inputs() -> None:
    _inputs.clear()


def _members(path: Path) -> list[str]:
    import zipfile  # slow to import, and most commands replace nothing

    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.namelist()
    return []


def is_dispute_file(path: Path) -> bool:
    return DISPUTE_MANIFEST in _members(path)


def _is_record(path: Path) -> bool:
    is_kept = (
        path.resolve().parent.name == "certificates"
        and path.resolve().parent.with_name("history.sqlite").exists()
    )
    is_archive = bool({DISPUTE_MANIFEST, BACKUP_MANIFEST}.intersection(_members(path)))
    return is_kept or is_archive or read_start(path, 16).startswith(_RECORD_SIGNATURES)


def _is_input(path: Path) -> bool:
    inputs = [folder / file for folder, file in list(_inputs)]
    return any(one.exists() and path.samefile(one) for one in inputs)


def require_safe_output(path: Path) -> None:
    """Raise `InputError` if writing to `path` would destroy a record or an input.

    Call it before long work too, so that a slip in the name does not waste that.
    """
    require_folder(path)
    if _RECORD_NAMES.search(path.name) or (path.is_file() and _is_record(path)):
        raise InputError(
            "would_overwrite_data",
            "{path} holds measurements, a calibration or another record, so it is not "
            "overwritten. Choose another name.",
            path=path,
        )
    if path.is_file() and _is_input(path):
        raise InputError(
            "would_overwrite_input",
            "{path} holds measurements or values that were read for this work, so it is not "
            "overwritten. Choose another name.",
            path=path,
        )
    require_writable(path)


def write_output(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write the whole file or nothing."""
    require_safe_output(path)
    write_atomically(path, [content] if isinstance(content, bytes) else content)


def output_folder(path: Path) -> None:
    """Make a folder for outputs, unless it is there."""
    if path.exists() and not path.is_dir():
        raise InputError("not_a_folder", "{path} is a file, and a folder is needed.", path=path)
    make_folder(path)
