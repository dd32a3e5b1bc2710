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
from nirapp.records.migrations import StoredFormat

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
            group.attrs[name] = (
                _encoded([str(value)]).reshape(()) if isinstance(value, str) else value
            )


def to_bytes(tree: Tree) -> bytes:
    """Built in memory, since the HDF5 library can crash when a disk fills under it."""
    import h5py

    buffer = io.BytesIO()
    with h5py.File(buffer, "w", libver=("v110", "v110")) as file:
        _write(file, tree)
    return buffer.getvalue()


def write_tree(path: Path, tree: Tree) -> None:
    write_atomically(path, [to_bytes(tree)])


def _attributes(group: "h5py.h5g.GroupID") -> Tree:
    from h5py import h5a

    tree = {}
    for index in range(h5a.get_num_attrs(group)):
        attribute = h5a.open(group, index=index)
        attribute.read(stored := np.empty(attribute.shape, attribute.dtype))
        value = stored.item()
        tree[attribute.name.decode()] = value.decode() if isinstance(value, bytes) else value
    return tree


class _Reader:
    """Uses h5py's low-level interface, since the usual one doubles the time of a prediction."""

    def __init__(self, path: Path) -> None:
        self._path, self._unpacked = path, 0

    def group(self, group: "h5py.h5g.GroupID", depth: int = 0) -> Tree:
        from h5py import h5g, h5l, h5o

        tree = _attributes(group)
        for raw_name in group:
            name = raw_name.decode()
            if depth > MAX_DEPTH or group.links.get_info(raw_name).type != h5l.TYPE_HARD:
                raise ValueError(f"{name} is a link")
            item = h5o.open(group, raw_name)
            is_group = isinstance(item, h5g.GroupID)
            tree[name] = self.group(item, depth + 1) if is_group else self.array(item, name)
        return tree

    def array(self, dataset: "h5py.h5d.DatasetID", name: str) -> NDArray[Any]:
        from h5py import h5d, h5s

        storage, shape, dtype = dataset.get_create_plist(), dataset.shape, dataset.dtype
        if storage.get_external_count() or storage.get_layout() == h5d.VIRTUAL:
            raise ValueError(f"{name} is kept in another file")
        self._unpacked += math.prod(shape) * dtype.itemsize
        require_unpacked_size(self._path, self._unpacked, MAX_UNPACKED_BYTES)
        values = np.empty(shape, dtype)
        if values.size:
            dataset.read(h5s.ALL, h5s.ALL, values)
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
def _opened(path: Path, content: bytes | None = None) -> Iterator["h5py.File"]:
    import h5py

    with interpreting(path):
        if content is None:
            file = h5py.File(path, "r", locking=False)
        else:
            file = h5py.File(h5py.h5f.open_file_image(content), "r")
        with file:
            yield file


def _kind(file: "h5py.File", path: Path) -> str:
    kind = _attributes(file["/"].id)["format"] if "format" in file.attrs else None
    if kind not in _KIND_NAMES:
        raise InputError(
            "foreign_hdf5", "{path} is an HDF5 file, but not one of nirapp's.", path=path
        )
    return str(kind)


def kind_of(path: Path) -> str | None:
    """Return SESSION, CALIBRATION, or None for a file that is not HDF5."""
    if not is_hdf5(path):
        return None
    with _opened(path) as file:
        return _kind(file, path)


def wrong_kind(path: Path, wanted: str) -> InputError:
    return InputError("wrong_kind", "{path} is not {kind}.", path=path, kind=_KIND_NAMES[wanted])


def read_tree(
    path: Path, kind: str, stored_format: StoredFormat[Tree], content: bytes | None = None
) -> Tree:
    """Return the file as it is stored, not yet upgraded. `content` is its bytes, if at hand."""
    if not is_hdf5(path):
        raise wrong_kind(path, kind)
    with _opened(path, content) as file:
        if _kind(file, path) != kind:
            raise wrong_kind(path, kind)
        stored_format.require_readable(file.attrs["format_version"], path)
        return _Reader(path).group(file["/"].id)


def read_datasets(path: Path, names: list[str]) -> list[NDArray[Any]]:
    with _opened(path) as file:
        return [_Reader(path).array(file[name].id, name) for name in names]
