import pytest

from tests.support.bench import Rig


@pytest.fixture
def make_rig(tmp_path):
    rigs = []

    def make(calibration=None, **options):
        rigs.append(Rig(tmp_path / f"session-{len(rigs)}.h5", calibration, **options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.writer.close()


@pytest.fixture
def rig(make_rig):
    return make_rig()
