"""Reading and writing whole files, with errors that name the file and the cause."""

import contextlib
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from nirapp.messages import DiskError, InputError, Message

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp")
PAUSES_S = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

Outcome = TypeVar("Outcome")


def _is_held(error: OSError) -> bool:
    """Windows denies access to a file that another program has open."""
    on_windows = os.name == "nt" or hasattr(error, "winerror")
    return isinstance(error, PermissionError) and on_windows


def _held(path: Path | str) -> Message:
    return Message(
        "file_held",
        "another program, such as Excel or a virus scanner, has it open. Close {name} there, and "
        "try again",
        name=Path(path).name,
    )


def patiently(action: Callable[[], Outcome]) -> Outcome:
    """A virus scanner or an indexer holds a file for only a moment."""
    for pause in PAUSES_S:
        try:
            return action()
        except PermissionError as error:
            if not _is_held(error):
                raise
            time.sleep(pause)
    return action()


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "unreadable",
            "{path} cannot be read: {cause}.",
            path=path,
            cause=_held(path) if _is_held(error) and path.is_file() else error.strerror or error,
        ) from error


def read_start(path: Path, size: int) -> bytes:
    with reading(path), patiently(lambda: path.open("rb")) as file:
        return file.read(size)


def is_hdf5(path: Path) -> bool:
    return read_start(path, len(HDF5_SIGNATURE)) == HDF5_SIGNATURE


def require_folder(path: Path) -> None:
    """Call before long work, so that a mistyped output path does not waste it."""
    if path.is_dir():
        raise InputError("is_folder", "{path} is a folder. Give a file name.", path=path)
    if not path.parent.is_dir():
        raise InputError("no_folder", "The folder {folder} does not exist.", folder=path.parent)


def unwritable(path: Path | str, error: OSError) -> DiskError:
    is_held = _is_held(error) and Path(path).is_file()
    return DiskError(
        "unwritable",
        "{path} could not be written: {cause}.",
        path=path,
        cause=_held(path) if is_held else error.strerror or error,
    )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error


def require_writable(path: Path) -> None:
    """Replacing a file takes only its folder's permission, so its own must be looked at."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError("read_only", "{path} is read-only, so it is left as it is.", path=path)


def _is_running(process_id: int) -> bool:
    if os.name != "posix":  # Windows itself refuses to delete a file that is being written
        return False
    try:
        os.kill(process_id, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True


def clear_drafts(path: Path) -> None:
    """Remove what programs that were killed while writing this file have left beside it."""
    path = path.resolve()
    draft_name = re.compile(rf"\.{re.escape(path.name)}\.(\d+)\.part")
    with contextlib.suppress(OSError):
        for name in os.listdir(path.parent):  # noqa: PTH208  (several times faster)
            if (draft := draft_name.fullmatch(name)) and not _is_running(int(draft[1])):
                path.with_name(name).unlink()


def _sync(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file to write and read, which takes the place of `path` only if nothing is raised."""
    require_folder(path)
    require_writable(path)
    clear_drafts(path)
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("w+b") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: draft.replace(target))
        _sync(target.parent)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Leave either the whole new file or the old one, whatever fails or is killed."""
    try:
        is_device = str(path).casefold() == os.devnull or path.is_char_device() or path.is_fifo()
        with path.open("wb") if is_device else replacing(path) as file:
            file.writelines(chunks)
    except OSError as error:
        raise unwritable(path, error) from error


def require_unpacked_size(path: Path | str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            "too_large_unpacked",
            "{path} unpacks to more than the limit of {limit} MB.",
            path=path,
            limit=limit >> 20,
        )


def is_photograph(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES
