import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instrument.balance import read_balance, serial_options, stable_grams
from instrument.spectrometer import InstrumentError, SettingsError

STABLE = ["S S     {} g", "ST,+{:0>8}  g", "+ {:>8} g  ", "N     + {:>8} g  ", "{} g", "{}"]


@given(st.integers(0, 999_999), st.sampled_from(STABLE), st.sampled_from(".,"))
def test_a_stable_weight_is_read_in_each_form(milligrams, form, mark):
    number = f"{milligrams // 1000}{mark}{milligrams % 1000:03}"
    assert stable_grams(form.format(number)) == milligrams / 1000


@pytest.mark.parametrize(
    "line",
    [
        *("S D     20.200 g", "US,+0020.200  g", "OL,+9999999E+19", "S I", "S +", "ES", ""),
        *("+   20.200    ", "20.200 g ?", "SI ?     20.200 g", "20.200 oz", "20.2 20.3 g"),
        "T     +   20.200 g",
    ],
)
def test_anything_else_is_no_weight(line):
    with pytest.raises(SettingsError):
        stable_grams(line)


def test_units_and_ports():
    assert (stable_grams("20200 mg"), stable_grams("0.0202 kg")) == (20.2, 20.2)
    assert list(serial_options("COM3, 2400, 7e1").values()) == ["COM3", 2400, 7, "E", 1]


@pytest.fixture
def balance():
    """Return a port whose other end answers the first request with these bytes."""
    if not hasattr(os, "openpty"):
        pytest.skip("there are no pseudo-terminals here")
    ours, theirs = os.openpty()
    asked = []

    def answering(reply):
        def answer():
            asked.append(os.read(ours, 10))
            os.write(ours, reply)

        threading.Thread(target=answer, daemon=True).start()
        return os.ttyname(theirs), asked

    yield answering
    os.close(theirs)
    os.close(ours)


@pytest.mark.parametrize(
    "reply",
    [
        b"S S     20.200 g\r\n",
        b"US,+0020.150  g\r\nUS,+0020.190  g\r\nST,+0020.200  g\r\n",
        b"S A\r\nS        20.200 g  \r\n",
        b"+   20.150    \r\n\xff\xfe\r\n+   20.200 g  \r\n",
    ],
)
def test_the_first_stable_weight_on_a_port_counts(balance, reply):
    port, asked = balance(reply)
    assert (read_balance(port), asked) == (20.2, [b"S\r\n"])


def test_a_balance_that_never_settles_gives_no_weight(balance):
    port, _ = balance(b"S D     20.200 g\r\n")
    with pytest.raises(InstrumentError, match=r"S D +20\.200 g"):
        read_balance(port, wait_s=0.5)


def test_a_port_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InstrumentError, match="ttyUSB9"):
        read_balance(str(tmp_path / "ttyUSB9"))
