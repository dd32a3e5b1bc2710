"""Letting cseabreeze see a spectrometer that has Windows' own WinUSB driver.

It lists only devices that are registered under Ocean's interface GUID. Ocean's driver package
registers that; the WinUSB that comes with Windows registers none.
"""

import contextlib
import sys

from instrument.spectrometer import InstrumentError, SettingsError
from instrument.usb_survey import OCEAN

INTERFACE_GUID = "{DBBAD306-1786-4f2e-A8AB-340D45F0653F}"
USB_DEVICES = r"SYSTEM\CurrentControlSet\Enum\USB"
GUIDS = "DeviceInterfaceGUIDs"

if sys.platform == "win32":
    import winreg

    def _children(path: str) -> list[str]:
        with (
            contextlib.suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key,
        ):
            count = winreg.QueryInfoKey(key)[0]
            return [rf"{path}\{winreg.EnumKey(key, number)}" for number in range(count)]
        return []

    def _value(path: str, name: str) -> list[str]:
        with (
            contextlib.suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key,
        ):
            value = winreg.QueryValueEx(key, name)[0]
            return [value] if isinstance(value, str) else list(value)
        return []

    def registrations() -> dict[str, tuple[str, list[str]]]:
        """Return the driver and GUIDs of each Ocean device that this PC has had, by its key."""
        models = (one for one in _children(USB_DEVICES) if f"VID_{OCEAN:04X}" in one.upper())
        return {
            path: ("".join(_value(path, "Service")), _value(rf"{path}\Device Parameters", GUIDS))
            for model in models
            for path in _children(model)
        }

    def _register(path: str, guids: list[str]) -> None:
        place = winreg.HKEY_LOCAL_MACHINE, rf"{path}\Device Parameters"
        with winreg.CreateKeyEx(*place, access=winreg.KEY_SET_VALUE) as key:
            winreg.SetValueEx(key, GUIDS, 0, winreg.REG_MULTI_SZ, guids)

else:

    def registrations() -> dict[str, tuple[str, list[str]]]:
        return {}

    def _register(path: str, guids: list[str]) -> None:
        raise NotImplementedError


def register_for_cseabreeze() -> int:
    """Add Ocean's GUID to each of its devices that has WinUSB, and return how many have it."""
    found = {
        path: guids
        for path, (driver, guids) in registrations().items()
        if driver.casefold() == "winusb"
    }
    if not found:
        raise SettingsError(
            "nothing_to_register",
            "No spectrometer has Windows' WinUSB driver. Choose that in the Device Manager first.",
        )
    try:
        for path, guids in found.items():
            if INTERFACE_GUID.casefold() not in map(str.casefold, guids):
                _register(path, [*guids, INTERFACE_GUID])
    except PermissionError:
        raise InstrumentError(
            "needs_administrator", "This needs a command prompt that was run as administrator."
        ) from None
    return len(found)
