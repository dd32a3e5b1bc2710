"""What a lab can send, or read, when it needs help: versions, notices and a support file."""

import contextlib
import io
import platform
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import nirapp
from instrument.isolation import usb_devices
from instrument.spectrometer import InstrumentError
from instrument.winusb import registrations
from nirapp.assets import asset
from nirapp.tasks.lab import Lab
from nirapp.tasks.log import log_path
from nirapp.tasks.outputs import write_output

NOTICES_FILE = "third-party-notices.txt"
_NOT_BUNDLED = """\
This copy of nirapp was installed with pip, and each package beside it has its own licence.
Among them, Qt and PySide6 are under the GNU LGPL 3, and libusb is under the GNU LGPL 2.1.
"""


def _packages() -> list[str]:
    return sorted({f"{one.name} {one.version}" for one in metadata.distributions()}, key=str.lower)


def third_party_notices() -> str:
    """The installed program has them in full, as they were collected when it was built."""
    if (bundled := asset(NOTICES_FILE)).exists():
        return bundled.read_text("utf-8")
    return "\n".join([_NOT_BUNDLED, *_packages()])


def _usb() -> list[str]:
    try:
        lines = usb_devices() or ["No USB device is plugged in."]
    except InstrumentError as problem:
        lines = [str(problem)]
    return lines + [f"{key}: {driver} {guids}" for key, (driver, guids) in registrations().items()]


def write_support_file(lab: Lab, path: Path) -> None:
    """Pack the log, the versions and what USB shows. No session or record goes into it."""
    system = [f"nirapp {nirapp.__version__}", f"Python {sys.version}", platform.platform()]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("versions.txt", "\n".join([*system, *_packages()]))
        archive.writestr("usb.txt", "\n".join(_usb()))
        for log in sorted(lab.home.glob(f"{log_path(lab.home).name}*")):
            with contextlib.suppress(OSError):  # it may be rotated away meanwhile
                archive.writestr(log.name, log.read_bytes())
    write_output(path, content.getvalue())
