"""Reading and writing whole files, with errors that name the file and the cause."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from nirapp.messages import DiskError, InputError

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "unreadable",
            "{path} cannot be read: {cause}.",
            path=path,
            cause=error.strerror or error,
        ) from error


def read_start(path: Path, size: int) -> bytes:
    with reading(path), path.open("rb") as file:
        return file.read(size)


def is_hdf5(path: Path) -> bool:
    return read_start(path, len(HDF5_SIGNATURE)) == HDF5_SIGNATURE


def require_folder(path: Path) -> None:
    """Call before long work, so that a mistyped output path does not waste it."""
    if path.is_dir():
        raise InputError("is_folder", "{path} is a folder. Give a file name.", path=path)
    if not path.parent.is_dir():
        raise InputError("no_folder", "The folder {folder} does not exist.", folder=path.parent)


def _unwritable(path: Path, error: OSError) -> DiskError:
    return DiskError(
        "unwritable",
        "{path} could not be written: {cause}.",
        path=path,
        cause=error.strerror or error,
    )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from error


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Leave either the whole new file or the old one, whatever fails or is killed."""
    require_folder(path)
    path = path.resolve()  # write through a link, not over it
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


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
