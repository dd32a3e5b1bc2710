"""What USB shows of Ocean's devices, whatever their driver. seabreeze skips a device silently."""

import errno
import sys
from typing import Any

from instrument.spectrometer import InstrumentError

OCEAN = 0x2457


def _devices(**wanted: int) -> list[Any] | None:
    """Returns None if USB cannot be looked at."""
    import libusb_package
    import usb.core

    try:
        return list(libusb_package.find(find_all=True, **wanted))
    except (usb.core.NoBackendError, OSError):
        return None


def _name(device: Any) -> str:
    return f"{device.idVendor:04x}:{device.idProduct:04x}"


def usb_lines() -> list[str]:
    """Return a line for each USB device. None is opened."""
    if (devices := _devices()) is None:
        return ["USB cannot be looked at here."]
    return [f"{_name(one)} on bus {one.bus}, address {one.address}" for one in devices]


def _claim_error(device: Any) -> int | None:
    import usb.util

    try:
        usb.util.claim_interface(device, 0)
    except NotImplementedError:  # how pyusb says that Windows has no driver for it
        return errno.ENOENT
    except OSError as error:
        return error.errno or errno.EIO
    finally:
        usb.util.dispose_resources(device)
    return None


def _why_not_usable(device: Any, backend: str) -> InstrumentError:
    error, name = _claim_error(device), _name(device)
    if error is None:
        return InstrumentError(
            "other_backend",
            "A spectrometer ({device}) is plugged in and free, but {backend} does not see it. "
            "Choose {other} under View ▸ Spectrometer driver, or with --backend. On Windows, "
            "'nirapp devices --register' lets cseabreeze see a NIRQuest.",
            device=name,
            backend=backend,
            other="pyseabreeze" if backend == "cseabreeze" else "cseabreeze",
        )
    # WinUSB serves one program at a time, and denies access to the next.
    if error == errno.EBUSY or (error == errno.EACCES and sys.platform == "win32"):
        return InstrumentError(
            "device_held",
            "A spectrometer ({device}) is plugged in, but another program has it. Close OceanView, "
            "or any other nirapp, and connect again.",
            device=name,
        )
    if error == errno.EACCES:
        return InstrumentError(
            "no_permission",
            "A spectrometer ({device}) is plugged in, but you may not use it. Install the udev "
            "rule, as the manual's page on the instrument says.",
            device=name,
        )
    return InstrumentError(
        "no_driver",
        "A spectrometer ({device}) is plugged in, but has no driver. Give it WinUSB in the Device "
        "Manager, as the manual's page on the instrument says. That needs no download.",
        device=name,
    )


def why_none_is_listed(backend: str) -> InstrumentError:
    if (devices := _devices(idVendor=OCEAN)) is None:
        return InstrumentError(
            "no_device",
            "No spectrometer was found. Check its power supply and USB cable, that you have "
            "permission to use USB devices, and that no other program (such as OceanView) has it.",
        )
    if devices:
        return _why_not_usable(devices[0], backend)
    return InstrumentError(
        "no_device",
        "No spectrometer was found: none is plugged in. Check its power supply and USB cable.",
    )
