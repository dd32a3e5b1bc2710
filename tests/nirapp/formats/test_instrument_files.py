import csv
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nirapp.formats import limits
from nirapp.formats.jcamp.numbers import read_ordinates
from nirapp.formats.reading import read_file
from nirapp.messages import InputError
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load

OCEANVIEW = """Data from A1.txt Node

Date: Thu Feb 15 13:38:32 EST 2018
Spectrometer: NQ25
Integration Time (sec): 1.800000E-2
Scans to average: 32
Boxcar width: 3
XAxis mode: Wavelengths
Number of Pixels in Spectrum: 3
>>>>>Begin Spectral Data<<<<<
900.5\t41.5
910\t4.25E1
920\t43
"""
JCAMP = """##TITLE= t
##XUNITS= NANOMETERS
##YUNITS= ABSORBANCE
##FIRSTX= 1001
##LASTX= 1013
##NPOINTS= 13
##XYDATA= (X++(Y..Y)) $$ a comment
1A0JS2 $$ another
13B2
##END=
"""


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="file.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name)

    return read_content


def test_every_shared_file_gives_its_expected_values(shared):
    folder = shared / "formats"
    answers = {"compound.jdx": {"sheet": "1"}, "Honey2021.csv": {"axis_unit": "cm-1"}}
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        path = folder / row["file"]
        if "Raman" in row["x_unit"]:
            with pytest.raises(InputError, match="Raman"):
                load(path)
            continue
        dataset = read_file(path, ReadOptions(**answers.get(path.name, {})))
        count = 1 if path.name == "compound.jdx" else int(row["n_spectra"])
        assert dataset.values.shape == (count, int(row["n_points"])), path.name
        axis = 1e7 / dataset.axis if row["x_unit"] == "cm-1" else dataset.axis
        for end in ("first", "last"):
            (place,) = np.flatnonzero(np.isclose(axis, float(row[f"x_{end}"]), rtol=1e-6, atol=0))
            assert dataset.values[0, place] == pytest.approx(float(row[f"y_{end}"]), rel=1e-6)
        for ours, theirs in (
            ("integration_ms", "integration_time_ms"),
            ("scans", "scans_averaged"),
            ("boxcar", "boxcar"),
        ):
            assert dataset.extra.get(ours, [""])[0] == row[theirs], path.name


def test_oceans_jcamp_counts_become_reflectance(shared):
    path = shared / "formats/ocean_jcamp/OceanOptics_comma.jdx"
    sample, dark, white = read_file(path, ReadOptions()).values
    dataset, lit = load(path), white > dark
    assert dataset.quantity == "percent-reflectance"
    assert_allclose(dataset.values[0, lit], 100 * (sample - dark)[lit] / (white - dark)[lit])
    assert np.isnan(dataset.values[0, ~lit]).all()


def test_damaged_shared_files_give_a_message_or_their_own_values(shared, read):
    rng = np.random.default_rng(0)
    for path in sorted((shared / "formats").glob("*/*")):
        whole = path.read_bytes()
        for size in rng.integers(1, min(len(whole), 60_000), 3):
            damaged = bytearray(whole[:size] if size % 2 else whole)
            damaged[size // 2] ^= 0xFF * (not size % 2)
            try:
                dataset = read(bytes(damaged))
            except InputError as error:
                assert "file.txt" in str(error)
            else:
                assert dataset.values.shape == (len(dataset), dataset.axis.size)


@pytest.mark.parametrize(
    "text",
    [
        OCEANVIEW,
        OCEANVIEW.replace("\n", "\r\n"),
        OCEANVIEW.replace(".8", ",8").replace(".5", ",5").replace(".25E", ",25E"),
        OCEANVIEW.replace("(sec): 1.800000E-2", "(usec): 18000 (NQ25)") + ">>>>>End<<<<<\n1\t2\n",
        "".join(
            line.replace("\t", ",") + "," * ("\t" not in line) + "\n"
            for line in OCEANVIEW.splitlines()
        ),
    ],
)
def test_ocean_text_with_its_settings(read, text):
    dataset = read(text)
    assert_array_equal(dataset.values, [[41.5, 42.5, 43]])
    facts = [
        dataset.column(name)[0] for name in ("instrument", "integration_ms", "scans", "boxcar")
    ]
    assert facts == ["NQ25", "18", "32", "3"]


def test_an_oceanview_time_series(read):
    head = OCEANVIEW.partition("900.5")[0]
    dataset = read(
        head + "\t\t900\t910\t920\n11:22:12.161\t1469002932161\t1\t2\t3\n"
        "11:22:13\t1469002933000\t4\t5\t6\n"
    )
    assert_array_equal(dataset.values, [[1, 2, 3], [4, 5, 6]])
    assert list(dataset.samples) == ["file 1", "file 2"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (OCEANVIEW.removesuffix("920\t43\n"), "cut short"),
        (OCEANVIEW.replace("Wavelengths", "Raman Shifts"), "Raman"),
        (OCEANVIEW.replace("Wavelengths", "Pixels"), "pixels"),
        (JCAMP.replace("##END=", ""), "END is missing"),
        (JCAMP.replace("S2", "S1"), "check value"),
        (JCAMP.replace("S2", "s99999999999"), "more values"),
        (JCAMP.replace("= 13", "= 99999999999"), "limits"),
        (JCAMP.replace("NANOMETERS", "HZ"), "no wavelength"),
        (JCAMP.replace("##XUNITS", "##DATA TYPE= RAMAN SPECTRUM\n##XUNITS"), "Raman"),
        (b"\x00\x4d" + bytes(300), "old SPC header"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a kind of file"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_jcamp_two_digit_repeats_and_comments(read):
    dataset = read(JCAMP)
    assert list(dataset.values[0]) == list(range(10, 23))
    assert dataset.quantity == "absorbance"


def packed(number, positive, negative):
    digits = str(abs(number))
    return (positive if number >= 0 else "?" + negative)[int(digits[0])] + digits[1:]


@given(st.lists(st.integers(-3000, 3000), min_size=2, max_size=40), st.integers(2, 9))
def test_jcamp_differences_round_trip(values, width):
    lines = []
    for start in range(0, len(values) - 1, width - 1):
        row = values[start : start + width]
        steps = "".join(packed(step, "%JKLMNOPQR", "jklmnopqr") for step in np.diff(row))
        lines.append(f"{start}{packed(row[0], '@ABCDEFGHI', 'abcdefghi')}{steps}")
    assert read_ordinates(lines, len(values)) == values


def test_jcamp_plain_rows_may_have_exponents():
    assert read_ordinates(["1 1.5E+01 -2e-1+3", "4,?,7"], 5) == pytest.approx(
        [15, -0.2, 3, np.nan, 7], nan_ok=True
    )


def test_procspec_and_the_limit_on_unpacking(read, monkeypatch):
    def doubles(tag, values):
        return f"<{tag}>{''.join(f'<double>{value}</double>' for value in values)}</{tag}>"

    xml = "<p><user>Jos\xe9\x01</user><integrationTime>18000</integrationTime>"
    xml += "<processedPixels reference='x'/>"
    xml += doubles("pixelValues", [9, 9]) + doubles("channelWavelengths", [900, 910])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(
            "ps_1.xml", (xml + doubles("processedPixels", [1, 2]) + "</p>").encode("latin-1")
        )
    dataset = read(buffer.getvalue())
    assert (list(dataset.values[0]), dataset.column("integration_ms")[0]) == ([1, 2], "18")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        read(buffer.getvalue())


def test_a_falling_two_column_file_is_the_rising_one(read):
    rising, falling = (
        read(text) for text in ("900,1\n910,2\n920,3\n930,4\n", "930,4\n920,3\n910,2\n900,1\n")
    )
    assert_array_equal(rising.values, [[1, 2, 3, 4]])
    assert_array_equal(falling.values, rising.values)
