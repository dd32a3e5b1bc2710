"""Ordinary files that are easy to read wrongly without noticing."""

import csv
import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import nirapp
from nirapp.formats import limits
from nirapp.messages import InputError, Question
from nirapp.records.columns import text_columns
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load
from nirapp.tasks.load.sheets import read_sheet
from nirapp.tasks.workspace import Workspace
from tests.support.commands import write_table

AXIS = np.arange(1000, 2000, 20)
SPECTRA = np.round(0.4 + 0.1 * np.sin(AXIS / 90) + np.arange(4)[:, None] / 50, 4)
W, V = "950,960,970", "0.5,0.6,0.7"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, codec="utf-8", **options):
    Path("t.csv").write_bytes(text.encode(codec))
    return load("t.csv", ReadOptions(**options))


def sheet(text, **options):
    Path("r.csv").write_text(text, "utf-8")
    return read_sheet(Path("r.csv"), ReadOptions(**options))


def lines(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def notes(dataset):
    return " ".join(map(str, dataset.notes))


def workbook(fill):
    with xlsxwriter.Workbook("t.xlsx") as book:
        fill(book, book.add_worksheet())
    return load("t.xlsx")


@pytest.mark.parametrize("vessel", ["dish", "Tin", "container", "铝盒", "tray weight", "cup (g)"])
def test_a_vessel_with_decimals_is_the_tare(vessel):
    found = sheet(f"sample,{vessel},wet weight,dry weight\nA,20.113,29.402,27.101\n")
    assert found.numbers("moisture") == pytest.approx([24.77], abs=0.005)


@pytest.mark.parametrize(
    ("heading", "cells"), [("Schale", "20.113,29.402,27.101"), ("dish", "20,30,27")]
)
def test_any_other_column_that_may_be_the_tare_is_asked_about(heading, cells):
    text = f"sample,{heading},wet,dry\nA,{cells}\n"
    with pytest.raises(Question, match=f"--tare {heading}|none"):
        sheet(text)
    tare, wet, dry = map(float, cells.split(","))
    for answer, empty in ((heading, tare), ("none", 0)):
        assert_allclose(
            sheet(text, tare=answer).numbers("moisture"), 100 * (wet - dry) / (wet - empty)
        )


def test_dish_numbers_and_sugar_are_no_tare():
    found = sheet("sample,dish,sugar,wet,dry\nA,1,4.5,10.0,7.5\nB,2,5.5,10.0,7.2\n")
    assert_allclose(found.numbers("moisture"), [25, 28])


@pytest.mark.parametrize("lot", ["若羌", "灰枣1", "阿克苏", "和田A"])
@pytest.mark.parametrize("chosen_by", ["system", "preference", "option"])
def test_chinese_excel(lot, chosen_by, monkeypatch):
    if chosen_by == "system":
        monkeypatch.setenv("LANGUAGE", "zh_CN")
    elif chosen_by == "preference":
        Workspace().prefer(language="zh_CN")
    encoding = "gbk" if chosen_by == "option" else ""
    found = read(f"sample,lot,{W}\nA,{lot},{V}\n", "gbk", encoding=encoding)
    assert found.info.lot[0] == lot
    assert lot in notes(found)


def test_a_guessed_encoding_shows_its_words_and_names_the_option():
    found = read(f"sample,lot,{W}\nA,若羌,{V}\n", "gbk")
    assert found.info.lot[0] in notes(found)
    assert "--encoding" in notes(found)
    with pytest.raises(InputError, match="not the name of an encoding"):
        read("a", encoding="klingon")


def test_numbered_files_of_one_name_are_asked_about():
    Path("d").mkdir()
    for number in range(1, 6):
        Path(f"d/jujube_{number}.txt").write_text(lines(*zip(AXIS, SPECTRA[0], strict=True)))
    with pytest.raises(Question, match="numbered-files"):
        load("d")
    assert len(set(load("d", ReadOptions(numbered_files="samples")).samples)) == 5


def test_one_id_on_two_dates_is_two_samples():
    times = ["2026-08-20 23:59", "2026-08-21 00:01", "2026-08-22 08:00", "2026-08-22 08:01"]
    found = read(f"sample,time,{W}\n" + "".join(f"1,{time},{V}\n" for time in times))
    assert list(found.samples) == ["1", "1", "1 (2)", "1 (2)"]


@pytest.mark.parametrize(
    ("heading", "quantity"),
    [
        ("Absorbance (AU)", "absorbance"),
        ("Reflectance", "reflectance"),
        ("%R", "percent-reflectance"),
        ("Intensity", "not stated"),
        ("Messwert", "not stated"),
    ],
)
def test_headed_pairs_are_named_after_their_files_and_a_readme_is_passed_over(heading, quantity):
    Path("d").mkdir()
    for name, spectrum in zip(["J1a", "J2a"], SPECTRA, strict=False):
        rows = zip(AXIS, spectrum, strict=True)
        Path(f"d/{name}.csv").write_text(lines(["Wavelength (nm)", heading], *rows))
    Path("d/readme.txt").write_text("Measured on the bench.\nLamp warmed up, 30 min.\n")
    found = load("d")
    assert (list(found.samples), found.quantity) == (["J1a", "J2a"], quantity)
    assert "readme.txt" in notes(found)
    Path("d/J3a.csv").write_text(Path("d/J1a.csv").read_text().replace("0.4", "O.4"))
    with pytest.raises(InputError, match="J3a"):
        load("d")


@pytest.mark.parametrize("separator", [",", "\t", "  ", ";"])
@pytest.mark.parametrize("heading", [["Wvl", "Reference", "Target", "Reflect. %"], ["data="]])
def test_any_preamble_above_a_wavelength_column(separator, heading):
    preamble = "name= x\ncoefficients: 1.5, 0.2, 0.03, 4, 5, 6\n7\nStart (nm):,900,,\n" * 40
    rows = zip(AXIS, [1000] * 50, 1000 * SPECTRA[0], 100 * SPECTRA[0], strict=True)
    found = read(preamble + lines(heading, *rows, separator=separator))
    assert (list(found.samples), found.quantity) == (["t"], "percent-reflectance")
    assert_allclose(found.values, 100 * SPECTRA[:1])


def test_jcamp_titles_and_concentrations():
    blocks = "".join(
        f"##TITLE= P{sample}_{point}\n##XUNITS= NM\n##YUNITS= ABSORBANCE\n##NPOINTS= 2\n"
        f"##CONCENTRATIONS= (NCU)\n(moisture,2{sample}.5,%)\n(<oil, crude>,3,N.A.)\n"
        "##XYPOINTS= (XY..XY)\n1000, 0.4\n1020, 0.5\n##END=\n"
        for sample in (1, 2)
        for point in (1, 2)
    )
    found = read(blocks).averaged()
    assert list(found.samples) == ["P1", "P2"]
    assert (list(found.numbers("moisture")), found.numbers("oil, crude")[0]) == ([21.5, 22.5], 3)


@pytest.mark.parametrize(
    ("first", "count"), [("8.6 8.7 8.7 8.6", 4), ("9 8 9 9", 4), ("1 1 2 2", 2), ("a b a a", 2)]
)
def test_an_unheaded_first_column_of_measurements_is_no_id(first, count):
    assert (
        len(read(f",{W}\n" + "".join(f"{cell},{V}\n" for cell in first.split())).averaged())
        == count
    )


def test_excels_errors_and_percentages_are_read_as_shown():
    def fill(book, page):
        page.write_column("A1", ["sample", "A", "B", "C"])
        page.write("B1", "Moisture (%)")
        page.write_column("B2", [0.245, 0.21], book.add_format({"num_format": "0.0%"}))
        page.write_formula("B4", "=1/0", None, "#DIV/0!")

    found = workbook(fill)
    assert_allclose(next(iter(found.references.values())).values, [24.5, 21, np.nan])
    assert "C '#DIV/0!'" in notes(found)


def test_small_moistures_headed_as_percent_are_asked_about():
    text = "sample,Moisture (%)\nA,0.12\nB,0.35\n"
    with pytest.raises(Question, match="--moisture-as"):
        sheet(text)
    assert list(sheet(text, moisture_as="percent").numbers("moisture")) == [0.12, 0.35]


@pytest.mark.parametrize("notes_", [('"soft', "b", "c"), ('"soft', '"hard', "c"), ("a", '"b', "c")])
@pytest.mark.parametrize("form", ["{0},{1},{2}\n", "{0},{2},{1}\n"])
def test_an_unclosed_quote_names_its_line(notes_, form):
    rows = "".join(form.format(n, note, V) for n, note in enumerate(notes_))
    line = 2 + [note[0] for note in notes_].index('"')
    with pytest.raises(InputError, match=f"Line {line} .* not closed"):
        read(form.format("sample", "notes", W) + rows)


def test_a_note_of_two_lines_is_kept():
    assert read(f'sample,notes,{W}\nA,"soft,\nbrown",{V}\n').info.notes[0] == "soft,\nbrown"


@pytest.mark.parametrize(
    ("text", "heading", "cell"),
    [
        ("sample;lot;950;960\nA;26.001;0,5;0,6\n", "lot", "26.001"),
        ("sample;Charge;950;960\nA;26.001;0,5;0,6\n", "Charge", "26.001"),
        (f"sample,quantity,{W}\nA,12,{V}\n", "quantity", "12"),
        (f"sample,Quantity,{W}\nA,2 boxes,{V}\n", "Quantity", "2 boxes"),
        ("sample\tcount\t950\t960\nA\t1,234\t1\t2\n", "count", "1,234"),
        (f"operator,sample,{W}\nLi,A,{V}\nMax,B,{V}\n", "operator", "Max"),
    ],
)
def test_users_cells_are_kept(text, heading, cell, run):
    assert read(text).column(heading)[-1] == cell
    assert run("import", "s.h5", "t.csv").status == 0
    for path in ("t.csv", "s.h5"):
        assert cell in run("export", path).rows[-1].values()


@pytest.mark.parametrize("second_row", [None, ["", 1, 2], ["", "rep 1", "rep 2"]])
def test_both_columns_under_a_merged_heading_are_used(second_row):
    def fill(book, page):
        page.write("A1", "sample")
        page.merge_range("B1:C1", "moisture")
        for number, row in enumerate(filter(None, [second_row, ["A", 20, 21], ["B", 25, 25.4]])):
            page.write_row(number + 1, 0, row)

    assert_allclose(workbook(fill).numbers("moisture"), [20.5, 25.2])


def test_an_unlike_column_without_a_heading_stays_apart():
    assert list(read("sample,moisture,\nA,20,61\nB,25,60\n").numbers("moisture")) == [20, 25]


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_detectors(order):
    axis = np.r_[AXIS[:25], AXIS[25:] - 50]
    found = read(
        lines(["wavelength", "A"], *list(zip(axis, [1] * 25 + [2] * 25, strict=True))[::order])
    )
    assert found.axis.size == 48
    assert list(found.values[0]) == sorted(found.values[0])
    assert "overlap" in notes(found)


@pytest.mark.parametrize(("heading", "is_first"), [(2023, True), (2023, False), (1500, True)])
def test_a_number_heading_off_the_axis_is_a_property(heading, is_first):
    def arranged(own, spectrum):
        return [own, *spectrum] if is_first else [*spectrum, own]

    rows = (["A", *arranged(9.5, spectrum)] for spectrum in SPECTRA)
    found = read(lines(["sample", *arranged(heading, AXIS)], *rows))
    assert_allclose(found.axis, AXIS)
    assert found.numbers(str(heading))[0] == 9.5


@pytest.mark.parametrize(
    "form", ["band{}", "spectrum_{}", "w{}", "R{}", "spc.{}", "波长{}", "{:.3E}", "m5_{}", "{} abs"]
)
def test_wavelength_headings_with_any_prefix(form):
    rows = [
        ["sample", "lot", *map(form.format, AXIS)],
        *([f"S{401 + n}", 7, *s] for n, s in enumerate(SPECTRA)),
    ]
    for table in (rows, zip(*rows, strict=True)):
        found = read(lines(*table))
        assert_allclose(found.axis, AXIS)
        assert_allclose(found.values, SPECTRA)


def test_numbered_names_above_a_wavelength_column_are_samples():
    names = [f"S{number}" for number in range(401, 430, 3)]
    found = read(lines(["wavelength", *names], *([nm, *[0.5] * 10] for nm in AXIS)))
    assert list(found.samples) == names


@pytest.mark.parametrize("heading", [[], [["wavelength", "A"]]])
def test_unlabelled_micrometres(heading):
    assert_allclose(read(lines(*heading, *zip(AXIS / 1000, SPECTRA[0], strict=True))).axis, AXIS)


@pytest.mark.parametrize("scale", [1, 30_000])
def test_a_matrix_without_headings(scale):
    found = read(lines(*([f"J{n}", *scale * s, 20 + n] for n, s in enumerate(SPECTRA))))
    assert (list(found.samples), found.axis_unit) == (["J0", "J1", "J2", "J3"], "index")
    assert_allclose(found.values, scale * SPECTRA)
    assert list(found.numbers("column 52")) == [20, 21, 22, 23]


def test_a_tall_matrix_without_headings_is_asked_about():
    with pytest.raises(Question, match="--samples-in"):
        read(lines(*SPECTRA.T))
    assert_allclose(read(lines(*SPECTRA.T), samples_in="columns").values, SPECTRA)


@pytest.mark.parametrize("turned", [False, True])
def test_matlab_variables(turned):
    ids = np.array(["a", "b", "c", "枣"], dtype=object)
    data = {"X": SPECTRA.T if turned else SPECTRA, "wl": AXIS, "moisture": np.arange(20.0, 24)}
    scipy.io.savemat("m.mat", {"data": data, "sample": ids, "other": 5}, do_compression=turned)
    found = load("m.mat")
    assert (list(found.samples), list(found.numbers("moisture"))) == (list(ids), [20, 21, 22, 23])
    assert_allclose(found.values, SPECTRA)
    assert_allclose(found.axis, AXIS)
    assert "Passed over: other" in notes(found)


def test_matlab_matrices_are_chosen_by_name_and_limited_in_size(monkeypatch):
    scipy.io.savemat("m.mat", {"Xcal": SPECTRA, "Xtest": SPECTRA[:2]}, do_compression=True)
    with pytest.raises(Question, match=r"--sheet Xcal\|Xtest"):
        load("m.mat")
    assert len(nirapp.read("m.mat", sheet="xtest")) == 2
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2000)
    with pytest.raises(InputError, match="unpacks"):
        load("m.mat")


def test_asd():
    header = bytearray(b"as7" + bytes(481))
    struct.pack_into("<ffB", header, 191, 1000, 20, 2)
    struct.pack_into("<H", header, 204, 50)
    white = np.linspace(1000, 2000, 50)
    content = header + (white * SPECTRA[0]).tobytes() + b"\xff\xff" + bytes(18) + white.tobytes()
    Path("a.asd").write_bytes(content)
    assert_allclose(load("a.asd").values, SPECTRA[:1])
    assert_allclose(load("a.asd").axis, AXIS)
    Path("a.asd").write_bytes(content[:-8])
    with pytest.raises(InputError, match="cut short"):
        load("a.asd")


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a.NIR", b"\1\0", "FOSS"),
        ("a.spa", b"Spectral Data File", "OMNIC"),
        ("a.mat", b"MATLAB 7.3 MAT-file", "-v7"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(name, start, words):
    Path(name).write_bytes(start + bytes(600))
    with pytest.raises(InputError, match=words):
        load(name)


def test_the_public_files_of_other_programs(shared):
    with (shared / "formats_more/expected.csv").open(encoding="utf-8") as file:
        expected = [row for row in csv.DictReader(file) if row["file"][-3:] not in ("NIR", "spa")]
    for row in expected:
        name = "m5spec" if "eigenvector" in row["file"] else ""
        found = nirapp.read(shared / "formats_more" / row["file"], sheet=name)
        overlap = 17 if row["file"].endswith(".sig") else 0
        assert found.values.shape == (int(row["n_spectra"]), int(row["n_points"]) - overlap)
        ends = [float(row[key]) for key in ("x_first", "x_last", "y_first", "y_last")]
        assert_allclose([*found.axis[[0, -1]], *found.values[0, [0, -1]]], ends, rtol=1e-6)


def test_an_opus_file_that_is_cut_short(shared):
    Path("cut.001").write_bytes((shared / "formats/opus/MMP_2107_Test1.001").read_bytes()[:172_000])
    with pytest.raises(InputError, match="cut short"):
        load("cut.001")


@pytest.mark.parametrize("cell", ["IV65536", "CZZ30000"])
def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_filled(cell):
    with pytest.raises(InputError, match="nearly empty"):
        workbook(lambda _, page: (page.write("A1", "sample"), page.write(cell, " ")))


def test_a_stray_cell_in_ods():
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    row = f"<table:table-row>{cell}</table:table-row>"
    far = '<table:table-row table:number-rows-repeated="65000"/><table:table-row>'
    far += f'<table:table-cell table:number-columns-repeated="255"/>{cell}</table:table-row>'
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("content.xml", f"<table:table>{row}{far}</table:table>")
    with pytest.raises(InputError, match="nearly empty"):
        load("t.ods")


def test_a_long_table_past_the_limit_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr("nirapp.formats.reading.LONG_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_CELLS", 200)
    monkeypatch.setattr("nirapp.formats.reading.decode", None)
    with pytest.raises(InputError, match="5 rows and 50 columns"):
        read(lines(AXIS, *SPECTRA))


@pytest.mark.parametrize(("shift", "is_same"), [(0.3, True), (0.5, False)])
def test_axes_are_the_same_within_a_fiftieth_of_a_pixel(shift, is_same):
    for name, axis in (("a.csv", AXIS), ("b.csv", AXIS + shift)):
        write_table(name, axis, SPECTRA[:1], sample=[name])
    for action in (lambda: nirapp.read(["a.csv", "b.csv"]), lambda: load("b.csv").on_axis(AXIS)):
        if is_same:
            action()
        else:
            with pytest.raises(InputError, match="wavelength ax"):
                action()


HEADINGS = ["lot", "operator", "moisture", "fat (%)", "notes", "remark", "", "quantity", "temp"]
HEADINGS += ["date", "dish", "count", "group"]
CELLS = ["21.5", "22", "7", "007", "26.001", "1,234", "<0.1", "#DIV/0!", "Max", "若羌", 'a "b"']
CELLS += ["2026-08-20", "soft; brown", "12%", "x"]


@given(
    headings=st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=4, unique=True),
    cells=st.lists(st.sampled_from(CELLS), min_size=12, max_size=12),
    separator=st.sampled_from(",;\t"),
    title=st.sampled_from([[], [["Harvest report"]]]),
    is_turned=st.booleans(),
)
def test_every_cell_is_used_kept_or_named(
    tmp_path_factory, headings, cells, separator, title, is_turned
):
    own = np.reshape(cells, (3, 4))[:, : len(headings)]
    table = [["sample", *headings, *AXIS], *([f"S{n}", *own[n], *SPECTRA[n]] for n in range(3))]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(
        [*title, *(zip(*table, strict=True) if is_turned else table)]
    )
    (path := tmp_path_factory.mktemp("table") / "t.csv").write_text(text.getvalue(), "utf-8")
    try:
        found = load(path)
    except InputError:
        return
    assert_allclose(found.values, SPECTRA[:3])
    assert all(row[0] in notes(found) for row in title)
    for row, written in enumerate(own):
        kept = {column[row] for column in text_columns(found).values()}
        kept |= {column.written[row] for column in found.references.values()}
        for cell in written:
            assert {cell, cell.replace(",", ""), cell.lstrip("0")} & kept or cell in notes(found)
