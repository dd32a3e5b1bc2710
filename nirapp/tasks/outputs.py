"""Writing what is not a record: tables, reports and pictures."""

from collections.abc import Iterable
from pathlib import Path

from nirapp.messages import InputError
from nirapp.records.files import is_hdf5, require_folder, write_atomically


def require_safe_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise `InputError` if writing to `path` would destroy a record or one of the `inputs`.

    Call it before long work too, so that a slip in the name does not waste that.
    """
    require_folder(path)
    if not path.is_file():
        return
    if is_hdf5(path) or any(one.exists() and path.samefile(one) for one in inputs):
        raise InputError(
            "would_overwrite_data",
            "{path} holds measurements or a calibration, so it is not overwritten. "
            "Choose another name.",
            path=path,
        )


def write_output(path: Path, content: bytes | Iterable[bytes], inputs: Iterable[Path] = ()) -> None:
    """Write the whole file or nothing. `inputs` are the files that it was made from."""
    require_safe_output(path, inputs)
    write_atomically(path, [content] if isinstance(content, bytes) else content)
