"""Nested dicts to and from HDF5: dicts are groups, arrays datasets, and the rest attributes."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nirapp.messages import InputError, Message
from nirapp.records.files import is_hdf5, require_unpacked_size, write_atomically

if TYPE_CHECKING:  # each use imports it, so that the window appears without waiting for it
    import h5py

Tree = dict[str, Any]

SESSION, CALIBRATION = "nirapp session", "nirapp calibration"
_KIND_NAMES = {
    SESSION: Message("session", "a session"),
    CALIBRATION: Message("calibration", "a calibration"),
}
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_DEPTH = 20
CHUNK_BYTES = 2**20


def _encoded(texts: list[str]) -> NDArray[np.bytes_]:
    """Fixed-length strings, unlike variable-length ones, are covered by HDF5's checksums."""
    import h5py

    is_ascii = "".join(texts).isascii()
    raw = np.array(texts if is_ascii else [t.encode(errors="replace") for t in texts], np.bytes_)
    return raw.astype(h5py.string_dtype(length=raw.itemsize))


def _write(group: "h5py.Group", tree: Tree) -> None:
    for name, value in tree.items():
        if isinstance(value, dict):
            _write(group.create_group(name), value)
        elif isinstance(value, np.ndarray):
            is_text = value.dtype == object
            data = _encoded(value.tolist()) if is_text else value
            options = {}
            if data.size:
                rows = min(len(data), max(1, CHUNK_BYTES // data[:1].nbytes))
                options = {
                    "chunks": (rows, *data.shape[1:]),
                    "fletcher32": True,
                    "compression": 1 if is_text else None,
                }
            group.create_dataset(name, data=data, **options)
        else:
            group.attrs[name] = _encoded([value]).reshape(()) if isinstance(value, str) else value


def to_bytes(tree: Tree) -> bytes:
    """Built in memory, since the HDF5 library can crash when a disk fills under it."""
    import h5py

    buffer = io.BytesIO()
    with h5py.File(buffer, "w", libver=("v110", "v110")) as file:
        _write(file, tree)
    return buffer.getvalue()


def write_tree(path: Path, tree: Tree) -> None:
    write_atomically(path, [to_bytes(tree)])


def _attributes(group: "h5py.Group") -> Tree:
    plain = {name: np.asarray(value).item() for name, value in group.attrs.items()}
    return {name: v.decode() if isinstance(v, bytes) else v for name, v in plain.items()}


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path, self._unpacked = path, 0

    def group(self, group: "h5py.Group", depth: int = 0) -> Tree:
        import h5py

        tree = _attributes(group)
        for name in group:
            if depth > MAX_DEPTH or not isinstance(group.get(name, getlink=True), h5py.HardLink):
                raise ValueError(f"{name} is a link")
            item = group[name]
            is_group = isinstance(item, h5py.Group)
            tree[name] = self.group(item, depth + 1) if is_group else self._array(item)
        return tree

    def _array(self, dataset: "h5py.Dataset") -> NDArray[Any]:
        if dataset.external or dataset.is_virtual:
            raise ValueError(f"{dataset.name} is kept in another file")
        self._unpacked += math.prod(dataset.shape) * dataset.dtype.itemsize
        require_unpacked_size(self._path, self._unpacked, MAX_UNPACKED_BYTES)
        values: NDArray[Any] = dataset[()]
        if values.dtype.kind in "SO":
            return np.array([text.decode() for text in values.tolist()], dtype=object)
        return values


@contextmanager
def interpreting(path: Path) -> Iterator[None]:
    """Report whatever goes wrong in making sense of one of our files as damage to it."""
    try:
        yield
    except (OSError, RuntimeError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            "damaged",
            "{path} is damaged or incomplete ({detail}). Restore it from a copy.",
            path=path,
            detail=error,
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator["h5py.File"]:
    import h5py

    with interpreting(path), h5py.File(path, "r", locking=False) as file:
        yield file


def kind_of(path: Path) -> str | None:
    """Return SESSION, CALIBRATION, or None for a file that is not HDF5."""
    if not is_hdf5(path):
        return None
    with _opened(path) as file:
        kind = _attributes(file)["format"] if "format" in file.attrs else None
    if kind not in _KIND_NAMES:
        raise InputError(
            "foreign_hdf5", "{path} is an HDF5 file, but not one of nirapp's.", path=path
        )
    return str(kind)


def newer_format(path: Path, found: int) -> InputError:
    return InputError(
        "newer_format",
        "{path} was written by a newer nirapp (format {found}). Update nirapp to open it.",
        path=path,
        found=found,
    )


def read_tree(path: Path, kind: str, version: int) -> Tree:
    if kind_of(path) != kind:
        raise InputError("wrong_kind", "{path} is not {kind}.", path=path, kind=_KIND_NAMES[kind])
    with _opened(path) as file:
        if file.attrs["format_version"] > version:
            raise newer_format(path, file.attrs["format_version"])
        return _Reader(path).group(file)
