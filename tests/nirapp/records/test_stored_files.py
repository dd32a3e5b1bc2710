import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from nirapp.messages import InputError
from nirapp.records import hdf5
from nirapp.records.calibration import Calibration
from nirapp.records.journal import read_session
from nirapp.tasks.bench.simulate import simulate


def test_a_calibration_comes_back_whole(calibration, tmp_path):
    renamed = replace(calibration, name="灰枣 <b>")
    renamed.save(tmp_path / "copy.h5")
    loaded = Calibration.load(tmp_path / "copy.h5")
    assert replace(loaded).checksum == renamed.checksum != calibration.checksum
    assert loaded.request == calibration.request
    assert_allclose(
        loaded.predictor.predict(loaded.samples.spectra), loaded.samples.predicted, rtol=1e-12
    )


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda file: file["predictor"].attrs.modify("half_width", 0.1), "damaged"),
        (lambda file: file["check/predicted"].write_direct(np.zeros(3)), "self_check_failed"),
        (lambda file: file.attrs.modify("format_version", 99), "newer_format"),
        (lambda file: file.pop("inputs"), "damaged"),
        (lambda file: file.update(extra=h5py.ExternalLink("other.h5", "/")), "damaged"),
        (
            lambda file: file.create_dataset("huge", (10**6, 10**6), "f8", chunks=True),
            "too_large_unpacked",
        ),
    ],
)
def test_an_altered_calibration_is_refused(calibration_file, tmp_path, change, code):
    path = tmp_path / "altered.h5"
    shutil.copy(calibration_file, path)
    with h5py.File(path, "r+") as file:
        change(file)
    with pytest.raises(InputError) as caught:
        Calibration.load(path)
    assert caught.value.code == code


def test_damage_anywhere_is_reported_or_harmless(calibration_file, tmp_path):
    simulate(tmp_path / "session.h5", 3, seed=0)
    rng, path = np.random.default_rng(0), tmp_path / "damaged.h5"
    for source, content in (
        (tmp_path / "session.h5", lambda path: hdf5.to_bytes(read_session(path).to_tree())),
        (calibration_file, lambda path: replace(Calibration.load(path)).file_bytes),
    ):
        whole, expected, refused = source.read_bytes(), content(source), 0
        for trial in range(40):
            data, position = bytearray(whole), int(rng.integers(8, len(whole)))
            data[position] ^= 0x55
            path.write_bytes(data[:position] if trial % 4 == 0 else data)
            try:
                assert content(path) == expected
            except InputError:
                refused += 1
        assert refused >= 20
