"""Opening zip files within the limit on their unpacked size."""

import io
import zipfile

from nirapp.formats import limits
from nirapp.messages import InputError


def open_zip(data: bytes, source: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            "too_large_unpacked",
            "{path} unpacks to more than the limit of {limit} MB.",
            path=source,
            limit=limits.MAX_UNPACKED_BYTES >> 20,
        )
    return archive
