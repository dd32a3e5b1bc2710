"""A folder whose files are parsed together gives what they give one by one."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from chemometrics.progress import silent
from nirapp.formats.instruments import ocean_folder
from nirapp.messages import InputError
from nirapp.tasks.load import load

FILE = """Data from x.txt Node

Date: Thu Feb 15 13:38:{second:02} EST 2018
Spectrometer: NQ25
Integration Time (sec): 1.800000E-2
Scans to average: 32
XAxis mode: Wavelengths
Number of Pixels in Spectrum: 3
>>>>>Begin Spectral Data<<<<<
900.5\t{value}
910\t4.25E1
920\t43
"""
CHANGES = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace(".", ","),
    lambda text: text + ">>>>>End Spectral Data<<<<<\n",
    lambda text: text + text,
    lambda text: text.replace("920\t43\n", ""),
    lambda text: text.replace("920\t", "921\t"),
    lambda text: text.replace("910\t", "\n910\t"),
    lambda text: text.replace("4.25E1", "0.4").replace("\t43", "\t0.4"),
    lambda text: text.replace("Wavelengths", "Pixels"),
    lambda text: text.replace("Scans to average: 32\n", ""),
    lambda text: text.replace("Feb 15", "Feb 16"),
    lambda text: text.replace("x.txt", "枣.txt"),
    lambda text: "sample,moisture\nA1,25\n",
    lambda text: "Remember to clean the tile.",
]


def write(folder, changes):
    for number, change in enumerate(changes):
        text = change(FILE.format(second=number, value=40.5 + number))
        (folder / f"A{number // 2 + 1}_{number % 2 + 1}.txt").write_bytes(text.encode())


def outcome(folder):
    try:
        rows = load(folder)
    except InputError as error:
        return str(error)
    info = rows.info
    columns = (rows.samples, rows.values, rows.axis, info.time, info.instrument, info.scans)
    return [str(one.tolist()) for one in columns], rows.source, list(map(str, rows.notes))


@seed(19)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(CHANGES[:4] * 5 + CHANGES), min_size=2, max_size=7))
def test_together_is_as_one_by_one(changes):
    with TemporaryDirectory() as name, mock.patch.object(ocean_folder, "FILES_AT_ONCE", 3):
        write(Path(name), changes)
        together = outcome(Path(name))
        with mock.patch.object(ocean_folder, "read_together", return_value=None):
            assert together == outcome(Path(name))


def test_plain_files_are_parsed_together(tmp_path):
    write(tmp_path, CHANGES[:4])
    taken, rows = ocean_folder.read_together(sorted(tmp_path.iterdir()), silent)
    assert len(taken) == 4
    assert rows.values[:, 0].tolist() == [40.5, 41.5, 42.5, 43.5]
