"""Weights from a balance: over a serial port, or as a line that it has typed.

The forms are those in the manuals of Mettler Toledo (MT-SICS), A&D, Sartorius and Radwag. No real
balance has been tried.
"""

import re
import time
from typing import Any

from instrument.spectrometer import InstrumentError, SettingsError

WAIT_S = 15.0
SEND_STABLE_WEIGHT = b"S\r\n"  # MT-SICS, A&D and Radwag all take it; others need their Print key
_GRAMS = {"g": 1.0, "mg": 0.001, "kg": 1000.0}
_LINE = re.compile(
    r"(?P<before>[A-Za-z?^#, ]*?)(?P<sign>[-+]?) *(?P<number>\d+(?:[.,]\d*)?|[.,]\d+) *"
    r"(?P<unit>[A-Za-z%]*)(?P<after>[A-Za-z? ]*)"
)
# Any other mark says that it is not a weight yet.
_STABLE_MARKS = {"S", "ST", "N", "NT", "NET", "G", "GS"}
_PORT = re.compile(r"([^,]+)(?:, *(\d{3,6})(?:, *([78])([NEO])([12]))?)?", re.IGNORECASE)


def stable_grams(line: str, *, needs_unit: bool = False) -> float:
    """Return the weight in a line such as `S S  20.200 g`, `ST,+0020.200  g` or `20.2`.

    Raises `SettingsError` for anything but a stable weight. Some balances leave out the unit while
    the weight is unsteady, so a line from a port `needs_unit`.
    """
    match = _LINE.fullmatch(line.strip().replace("[", "").replace("]", ""))
    marks = re.findall(r"[^\s,]+", f"{match['before']} {match['after']}") if match else []
    unit = match["unit"].lower() if match else ""
    is_bare = not (unit or marks or needs_unit or (match and match["sign"] == "+"))
    if not (match and (unit in _GRAMS or is_bare) and set(marks) <= _STABLE_MARKS):
        raise SettingsError(
            "no_stable_weight", "'{line}' is not a stable weight in grams.", line=line.strip()[:40]
        )
    number = float(match["sign"] + match["number"].replace(",", "."))
    return round(number * _GRAMS.get(unit, 1.0), 9)


def serial_options(port: str) -> dict[str, Any]:
    """Return pyserial's options for `COM3`, or `COM3,2400,7E1`. The default is 9600,8N1."""
    if not (match := _PORT.fullmatch(port.strip())):
        raise SettingsError(
            "bad_port", "Name the balance's port as COM3 or /dev/ttyUSB0, or as COM3,2400,7E1."
        )
    return {
        "port": match[1].strip(),
        "baudrate": int(match[2] or 9600),
        "bytesize": int(match[3] or 8),
        "parity": (match[4] or "N").upper(),
        "stopbits": int(match[5] or 1),
    }


def read_balance(port: str, wait_s: float = WAIT_S) -> float:
    """Ask for a weight, and return the first stable one that arrives."""
    import serial

    deadline, pending, last = time.monotonic() + wait_s, b"", ""
    try:
        with serial.Serial(**serial_options(port), timeout=0.1, write_timeout=2) as balance:
            # A balance that prints all the time may be in the middle of a line.
            is_mid_line = bool(balance.read(1))
            balance.write(SEND_STABLE_WEIGHT)
            while time.monotonic() < deadline:
                *lines, pending = re.split(
                    rb"[\r\n]+", pending[-200:] + balance.read(balance.in_waiting or 1)
                )
                for line in lines:
                    if is_mid_line:
                        is_mid_line = False
                        continue
                    last = line.decode("ascii", "replace").strip() or last
                    try:
                        return stable_grams(line.decode("ascii", "replace"), needs_unit=True)
                    except SettingsError:
                        continue
    except (OSError, ValueError) as error:
        raise InstrumentError(
            "balance_unavailable",
            "The balance on {port} cannot be read ({detail}).",
            port=port,
            detail=error,
        ) from error
    raise InstrumentError(
        "no_weight",
        "The balance sent no stable weight (its last line: '{line}'). Let it settle, or press its "
        "Print key; check the port's speed if nothing comes.",
        line=last[:40],
    )
