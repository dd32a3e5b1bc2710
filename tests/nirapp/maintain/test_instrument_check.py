import numpy as np
import pytest

from instrument.mock import Orchard
from nirapp.tasks.maintain.instrument_check import InstrumentCheck
from nirapp.tasks.maintain.monitor import mark_change
from tests.support.bench import WHO


@pytest.fixture
def check(rig):
    def run_check(shift_nm=0.0):
        routine = InstrumentCheck(rig.lab, WHO, rig.bench.device, rig.bench.settings)
        nm = rig.mock.info.wavelengths
        sample = Orchard(0).pick().reflectance(nm - shift_nm, np.random.default_rng(0))
        for scene in (0.0, 1.0, sample):
            rig.mock.show(scene)
            checkup = routine.advance()
        return {finding.name: finding for finding in checkup.findings}

    assert all(finding.passed for finding in run_check().values())
    return run_check


def failed(findings):
    return {name for name, finding in findings.items() if not finding.passed}


def test_a_sound_instrument_keeps_passing(check):
    assert [failed(check()) for _ in range(5)] == [set()] * 5


def test_a_shift_is_measured(check):
    findings = check(shift_nm=2.5)
    assert failed(findings) == {"shift"}
    assert findings["shift"].value == pytest.approx(2.5, abs=0.2)


def test_a_dim_lamp_fails_until_its_change_is_marked(check, rig, calibration):
    rig.mock.faults.lamp_level = 0.8
    assert failed(check()) == {"lamp"}
    mark_change(rig.lab, WHO, calibration, "lamp")
    assert not failed(check())


def test_a_dead_pixel(check, rig):
    rig.mock._white_rate[100] = 0
    assert failed(check()) == {"dead_pixels"}


def test_noise_and_drift(check, rig, monkeypatch):
    monkeypatch.setattr("instrument.mock.detector.READ_NOISE_COUNTS", 120.0)
    scans = rig.mock.scans

    def fading(count):
        rig.mock.faults.lamp_level -= 0.0005
        return scans(count)

    rig.mock.scans = fading
    assert failed(check()) == {"noise", "drift"}
