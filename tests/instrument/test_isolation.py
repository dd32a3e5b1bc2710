"""The real cseabreeze driver, in its child process, against the pretend USB device."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import seabreeze
from numpy.testing import assert_allclose

from instrument import isolation, winusb
from instrument.acquisition import Acquirer, Settings
from instrument.isolation import IsolatedSpectrometer, list_devices, why_no_device
from instrument.spectrometer import InstrumentError, Interrupted
from tests.support.standin import WHITE, driver_processes

QUICK = Settings(2, 4)


@pytest.fixture
def device(standin, monkeypatch):
    with closing(IsolatedSpectrometer()) as spectrometer:
        yield spectrometer
    assert not driver_processes()


def fault_of(call):
    with pytest.raises(InstrumentError) as caught:
        call()
    return caught.value.code


def test_it_is_listed_and_read(standin):
    assert list_devices() == [("NIRQUEST256", "NQ25A0001")]
    with closing(IsolatedSpectrometer("nq25a0001")) as device:
        standin.show(1.0)
        assert_allclose(Acquirer(device).read(Settings(5, 8)).counts, 1500 + 5 * WHITE, atol=10)
        assert device.temperature() == device.info.cooler_set_point == -20
        assert not device.info.simulated
    assert {"0a 00 00", "02 05 00 00 00"} <= set(standin.commands())
    assert not any(command.startswith("06") for command in standin.commands())  # no EEPROM write


def test_no_device_names_the_likely_causes(standin):
    standin.show(0, "unplug")
    with pytest.raises(InstrumentError, match=r"power.*cable"):
        IsolatedSpectrometer()
    assert not driver_processes()


def test_another_serial_number_is_not_taken_instead(standin):
    assert fault_of(lambda: IsolatedSpectrometer("NQ999")) == "unknown_serial"


@pytest.mark.parametrize(
    ("mode", "code"),
    [("unplug", "disconnected"), ("hang", "no_answer"), ("short", "short_transfer")],
)
def test_a_fault_gives_a_message_and_reconnecting_works(standin, device, monkeypatch, mode, code):
    acquirer = Acquirer(device)
    acquirer.read(QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(isolation, "REPLY_DEADLINE_S", 0.5 if mode == "hang" else 3)
        standin.show(1.0, mode)
        assert fault_of(lambda: acquirer.read(QUICK)) == code
    device.close()
    assert not driver_processes()
    standin.show(0.0)
    with closing(IsolatedSpectrometer()) as again:
        assert Acquirer(again).read(QUICK).counts.mean() == pytest.approx(1500, abs=3)


def test_listing_opening_and_the_temperature_have_deadlines(standin, device, monkeypatch):
    monkeypatch.setattr(isolation, "REPLY_DEADLINE_S", 0.3)
    monkeypatch.setattr(isolation, "OPEN_DEADLINE_S", 1)
    standin.show(0, "mute")
    for request in (device.temperature, list_devices, IsolatedSpectrometer):
        assert fault_of(request) == "no_answer"


def test_a_driver_crash_is_a_message(device):
    os.kill(driver_processes()[0], signal.SIGSEGV)
    assert fault_of(lambda: Acquirer(device).read(QUICK)) == "driver_crashed"


def test_a_driver_that_aborts_on_opening_is_a_message(standin, monkeypatch):
    monkeypatch.setenv("NIRQ_SLOT14", "-5")
    assert fault_of(IsolatedSpectrometer) == "driver_crashed"


def test_blank_wavelengths_refuse_the_device(standin, monkeypatch):
    for slot in range(1, 5):
        monkeypatch.setenv(f"NIRQ_SLOT{slot}", "")
    assert fault_of(IsolatedSpectrometer) == "bad_wavelengths"


def test_the_stored_polynomial_is_read(standin, monkeypatch):
    monkeypatch.setenv("NIRQ_SLOT6", "0.9")
    monkeypatch.setenv("NIRQ_SLOT7", "1e-6")
    with closing(IsolatedSpectrometer()) as device:
        assert_allclose(device.info.nonlinearity[:2], [0.9, 1e-6])


def test_a_dark_straight_after_a_reference_reads_dark_with_late_scans(standin, monkeypatch):
    monkeypatch.setenv("NIRQ_STALE", "2")
    with closing(IsolatedSpectrometer()) as device:
        acquirer = Acquirer(device)
        standin.show(1.0)
        assert acquirer.read(QUICK).counts.max() > 6000
        standin.show(0.0)
        assert_allclose(acquirer.read(QUICK).counts, 1500, atol=15)


def test_a_scaled_detector_still_shows_saturation(standin, monkeypatch):
    monkeypatch.setenv("NIRQ_SATURATION", "60000")
    standin.show(0, "saturate")
    with closing(IsolatedSpectrometer()) as device:
        assert Acquirer(device).read(QUICK).peak >= device.info.saturation_counts


def test_a_very_long_exposure_can_be_interrupted(device):
    timer = threading.Timer(0.2, device.interrupt)
    timer.start()
    with pytest.raises(Interrupted):
        Acquirer(device).read(Settings(1_000_000))
    timer.join()


@pytest.mark.parametrize("request_", ["list(device.scans(1))", "device.temperature()"])
def test_killing_the_app_leaves_no_stuck_driver(standin, request_):
    script = (
        "from instrument.isolation import IsolatedSpectrometer\n"
        f"device = IsolatedSpectrometer(); print(flush=True); input(); {request_}"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], bufsize=0, **pipes) as app:
        app.stdout.readline()
        standin.show(0, "mute")
        seen = len(standin.commands())
        app.stdin.write(b"\n")
        while len(standin.commands()) == seen:
            time.sleep(0.02)
        (driver,) = driver_processes(app.pid)
        app.kill()

    def is_running():
        try:
            return bool(Path(f"/proc/{driver}/cmdline").read_bytes())
        except OSError:
            return False

    for _ in range(200):
        time.sleep(0.05 * is_running())
    assert not is_running()


@pytest.mark.parametrize("unread_bytes", [513, 313, 1])
def test_a_scan_that_a_killed_driver_left_is_never_read(
    standin, monkeypatch, tmp_path, unread_bytes
):
    queue = tmp_path / "queue"
    monkeypatch.setenv("NIRQ_QUEUE", str(queue))
    with closing(IsolatedSpectrometer()) as killed, monkeypatch.context() as patch:
        patch.setattr(isolation, "REPLY_DEADLINE_S", 0.3)
        standin.show(1.0, "hang")
        assert fault_of(lambda: list(killed.scans(1))) == "no_answer"
    assert queue.stat().st_size == 513
    queue.write_bytes(queue.read_bytes()[-unread_bytes:])
    standin.show(0.0)
    with closing(IsolatedSpectrometer()) as device:
        for share in (0.0, 1.0, 0.5):
            standin.show(share)
            assert_allclose(next(device.scans(1)), 1500 + share * WHITE, atol=20)


def test_a_slow_start_does_not_count_against_the_deadline(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(2)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(isolation, "OPEN_DEADLINE_S", 1.5)
    assert isolation.driver_version() == importlib.metadata.version("seabreeze")


@pytest.mark.skipif("WINEPREFIX" not in os.environ, reason="it writes to the registry")
def test_a_device_with_plain_winusb_is_registered_for_cseabreeze(run):
    import winreg

    root, place = winreg.HKEY_LOCAL_MACHINE, rf"{winusb.USB_DEVICES}\VID_2457&PID_1028\1"
    assert "Device Manager" in run("devices", "--register").err
    with winreg.CreateKey(root, place) as key:
        winreg.SetValueEx(key, "Service", 0, winreg.REG_SZ, "WINUSB")
    try:
        assert [run("devices", "--register").status for _ in range(2)] == [0, 0]
        assert winusb.registrations() == {place: ("WINUSB", [winusb.INTERFACE_GUID])}
    finally:
        for made in (rf"{place}\Device Parameters", place):
            winreg.DeleteKey(root, made)
    library = next(Path(seabreeze.__file__).parent.glob("cseabreeze/*.pyd"))
    assert uuid.UUID(winusb.INTERFACE_GUID).bytes_le in library.read_bytes()


class TestPyseabreeze:
    @pytest.fixture(params=[256, 512])
    def mode(self, request, tmp_path, monkeypatch):
        mode = tmp_path / "mode"
        mode.write_text("ok")
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "support" / "fake_usb"))
        monkeypatch.setenv("FAKE_USB_PIXELS", str(request.param))
        monkeypatch.setenv("FAKE_USB_MODE", str(mode))
        yield mode
        assert not (tmp_path / "socket-attempted").exists()

    def test_it_lists_and_reads_without_the_network(self, mode):
        pixels = int(os.environ["FAKE_USB_PIXELS"])
        assert list_devices("pyseabreeze") == [(f"NIRQUEST{pixels}", "NQFAKE01")]
        with closing(IsolatedSpectrometer(backend="pyseabreeze")) as device:
            assert_allclose(
                Acquirer(device).read(Settings()).counts, np.full(pixels, 19500), atol=9
            )
            assert device.temperature() == (-15 if pixels == 512 else None)

    @pytest.mark.parametrize(
        ("state", "code"),
        [
            ("absent", "no_device"),
            ("no driver", "no_driver"),
            ("held", "device_held"),
            ("forbidden", "device_held" if sys.platform == "win32" else "no_permission"),
            ("ok", "other_backend"),
        ],
    )
    def test_what_usb_shows_tells_why_cseabreeze_finds_nothing(self, mode, state, code):
        mode.write_text(state)
        assert why_no_device("cseabreeze").code == code

    @pytest.mark.parametrize("fault", ["unplug", "short"])
    def test_a_fault_is_a_message(self, mode, fault):
        with closing(IsolatedSpectrometer(backend="pyseabreeze")) as device:
            mode.write_text(fault)
            assert fault_of(lambda: Acquirer(device).read(QUICK)) == "disconnected"
