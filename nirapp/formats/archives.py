"""Opening zip files within the limit on their unpacked size."""

import io
import zipfile

from nirapp.formats import limits
from nirapp.records.files import require_unpacked_size


def open_zip(data: bytes, source: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    require_unpacked_size(source, size, limits.MAX_UNPACKED_BYTES)
    return archive
