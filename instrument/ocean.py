"""Ocean spectrometers through seabreeze. The library can crash or hang: see `isolation`."""

import math
import struct
from typing import Any

import numpy as np

from instrument.spectrometer import DeviceInfo, Floats, InstrumentError
from instrument.usb_survey import why_none_is_listed

PLAUSIBLE_NM = (100.0, 5000.0)
MAX_POLYNOMIAL_TERMS = 8
PLAUSIBLE_LINEARITY = (0.5, 1.5)
COOLER_SLOT = 17
PACKET_BYTES = 512


def _list(backend: str) -> list[Any]:
    import seabreeze

    if backend == "pyseabreeze":
        import libusb_package
        from seabreeze.pyseabreeze.transport import IPv4Transport

        libusb_package.get_libusb1_backend()  # pyusb then keeps to this library

        # Left alone, every listing sends a multicast to look for network spectrometers.
        IPv4Transport.list_devices = classmethod(lambda *_, **__: iter(()))
    seabreeze.use(backend)
    from seabreeze.spectrometers import list_devices

    return list(list_devices())


def list_devices(backend: str) -> list[tuple[str, str]]:
    """Return (model, serial) of each idle spectrometer. Listing resets their USB ports."""
    return [(device.model, device.serial_number) for device in _list(backend)]


def load_driver() -> str:
    """Load cseabreeze without looking for any device, and return its version."""
    import seabreeze.cseabreeze

    return str(seabreeze.__version__)


def _choose(backend: str, serial: str | None) -> Any:
    devices = _list(backend)
    serials = ", ".join(device.serial_number for device in devices)
    if not devices:
        raise why_none_is_listed(backend)
    if serial is None and len(devices) > 1:
        raise InstrumentError(
            "several_devices",
            "Several spectrometers are connected ({serials}). Choose one by its serial number.",
            serials=serials,
        )
    for device in devices:
        if serial is None or device.serial_number.casefold() == serial.casefold():
            return device
    raise InstrumentError(
        "unknown_serial",
        "No spectrometer has the serial number {serial}. Connected: {serials}.",
        serial=serial,
        serials=serials,
    )


def is_plausible_nonlinearity(coefficients: tuple[float, ...], max_counts: float) -> bool:
    """A blank memory slot reads as zero, and dividing by that would ruin every spectrum."""
    if not 0 < len(coefficients) <= MAX_POLYNOMIAL_TERMS:
        return False
    with np.errstate(all="ignore"):
        linearity = np.polyval(coefficients[::-1], np.linspace(0, max_counts, 257))
    low, high = PLAUSIBLE_LINEARITY
    return bool(np.all((linearity > low) & (linearity < high)))


class OceanDevice:
    """An open device. It only ever reads the cooler and the device's memory."""

    def __init__(self, backend: str, serial: str | None) -> None:
        device = _choose(backend, serial)
        from seabreeze.spectrometers import Spectrometer

        self._device = Spectrometer(device)
        self._cooler = self._device.f.thermo_electric
        self.info = self._describe(backend)
        self._device.trigger_mode(0)

    def _describe(self, backend: str) -> DeviceInfo:
        device = self._device
        wavelengths = np.asarray(device.wavelengths(), dtype=float)
        low, high = PLAUSIBLE_NM
        if not (np.all(np.diff(wavelengths) > 0) and low < wavelengths[0] < wavelengths[-1] < high):
            raise InstrumentError(
                "bad_wavelengths",
                "The wavelength calibration stored in {serial} is blank or damaged. "
                "Have it restored from the instrument's calibration sheet.",
                serial=device.serial_number,
            )
        feature = device.f.nonlinearity_coefficients
        stored = tuple(map(float, feature.get_nonlinearity_coefficients())) if feature else ()
        usable = is_plausible_nonlinearity(stored, device.max_intensity)
        shortest_us, longest_us = device.integration_time_micros_limits
        return DeviceInfo(
            model=device.model,
            serial=device.serial_number,
            backend=backend,
            wavelengths=wavelengths,
            max_counts=float(device.max_intensity),
            min_integration_ms=max(1, math.ceil(shortest_us / 1000)),
            max_integration_ms=int(longest_us - 1) // 1000,  # pyseabreeze refuses the maximum
            nonlinearity=stored if usable else (),
            nonlinearity_refused=feature is not None and not usable,
            # Only cseabreeze sends the stored set point to the cooler.
            cooler_set_point=self._set_point() if backend == "cseabreeze" else None,
        )

    def _set_point(self) -> float | None:
        if self._cooler is None or self._device.f.eeprom is None:
            return None
        slot = self._device.f.eeprom.eeprom_read_slot(COOLER_SLOT)
        switched_on, tenths = struct.unpack_from("<Bxh", slot.ljust(4, b"\0"))
        return tenths / 10 if switched_on == 1 else None

    def set_integration_ms(self, milliseconds: int) -> None:
        self._device.integration_time_micros(milliseconds * 1000)

    def scan(self) -> Floats:
        return np.asarray(self._device.intensities(), dtype=float)

    def take_queued(self) -> bool:
        """Read from where scans arrive without asking for one. With none there, it may block."""
        try:
            return bool(
                self._device.f.raw_usb_bus_access.raw_usb_read("secondary_in", PACKET_BYTES)
            )
        except Exception:  # a timeout, or a model that sends its scans another way
            return False

    def temperature(self) -> float | None:
        if self._cooler is None:
            return None
        return float(self._cooler.read_temperature_degrees_celsius())

    def close(self) -> None:
        self._device.close()
