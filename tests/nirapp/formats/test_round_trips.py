import zipfile

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from nirapp.formats.tables.delimited import read_grid
from nirapp.formats.tables.layout import clean
from nirapp.formats.tables.long_tables import read_long_table
from nirapp.formats.tables.samples import read_table
from nirapp.messages import InputError
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load
from nirapp.tasks.load.exporting import save

names = st.text("aZ09 =+-@'\",;$#\t\n枣é", min_size=1, max_size=8).filter(lambda s: s == clean(s))
numbers = st.floats(-1e6, 1e6, allow_subnormal=False) | st.just(np.nan)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jdx"])
@settings(max_examples=30)
@given(
    st.lists(names, min_size=3, max_size=3, unique=True), arrays(float, (3, 4), elements=numbers)
)
def test_what_is_exported_reads_back(tmp_path_factory, suffix, ids, values):
    path = tmp_path_factory.mktemp("round") / f"trip{suffix}"
    axis, lots = np.array([900.123456789, 950, 1000.5, 2500]), texts(["007", "=A1", "灰枣"])
    save(Dataset.from_arrays(values, axis, quantity="absorbance", sample=ids, lot=lots), path)
    dataset = load(path)
    assert (list(dataset.samples), dataset.quantity) == (ids, "absorbance")
    assert_array_equal(dataset.column("lot"), lots)
    assert_array_equal(dataset.axis, axis)
    assert_allclose(dataset.values, values, rtol=1e-15 if suffix == ".xlsx" else 0)


def test_excel_gets_text_as_text_and_utf_8_with_its_mark(tmp_path):
    dataset = Dataset(texts(["=1+1", "灰枣"]), np.eye(2), np.array([900.0, 950]))
    for suffix in (".csv", ".xlsx"):
        save(dataset, tmp_path / f"out{suffix}")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("change", "is_quick"),
    [
        (lambda text: text, True),
        (lambda text: text.replace(",", ";").replace(".", ","), True),
        (lambda text: text.replace("L1", '"L,""1"'), True),
        (lambda text: text.replace("900,910,920,930", "930,920,910,900"), True),
        (lambda text: text.replace("900,910,920,930", "920,900,910,930"), False),
        (lambda text: text.replace("s150,L1,150.5", "s150,L1,true"), False),
        (lambda text: text.replace("s150,L1,150.5", "s150,L1,"), False),
        (lambda text: text.replace("s150,L1,150.5,2,3,4", "sample,lot,900,910,920,930"), False),
        (lambda text: text + "Total,,1,2,3,4", False),
        (lambda text: "Title\n" + text, False),
    ],
)
def test_the_quick_reader_agrees_with_the_careful_one_or_steps_aside(tmp_path, change, is_quick):
    text = "sample,lot,900,910,920,930\n" + "".join(f"s{n},L1,{n}.5,2,3,4\n" for n in range(200))
    lines = change(text).split("\n")
    (tmp_path / "t").write_text(change(text))
    quick = read_long_table(tmp_path / "t", ReadOptions())
    assert (quick is not None) == is_quick
    if quick:
        careful = read_table(read_grid(lines, "t"), ReadOptions())
        for part in ("values", "axis", "samples"):
            assert_array_equal(getattr(quick, part), getattr(careful, part))
        assert_array_equal(quick.column("lot"), careful.column("lot"))


def test_a_long_table_comes_back_to_the_last_bit(tmp_path):
    values = np.random.default_rng(0).lognormal(0, 5, (300, 50))
    save(
        Dataset(texts(map(str, range(300))), values, 900.0 + 2 * np.arange(50)), tmp_path / "t.csv"
    )
    assert_array_equal(read_long_table(tmp_path / "t.csv", ReadOptions()).values, values)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, start=2):
                sheet.write_row(number, 1, row)
    return path


def test_a_workbooks_only_sheet_of_spectra_is_found_and_two_are_asked_about(tmp_path):
    spectra = [["Sample", 900, 950], [7, 0.1, 0.2]]
    path = workbook(
        tmp_path / "a.xlsx", cover=[["Trial"]], oven=[["id", "fat"], [7, 1]], nir=spectra
    )
    assert (list(load(path).samples), list(load(path).values[0])) == (["7"], [0.1, 0.2])
    workbook(path, monday=spectra, tuesday=spectra)
    with pytest.raises(InputError, match=r"--sheet monday\|tuesday"):
        load(path)
    assert len(load(path, ReadOptions(sheet="Tuesday"))) == 1


def test_formulas_without_a_result_are_named(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx", oven=[["sample", "moisture"], ["=ROW()", 24], ["=ROW()", 25]]
    )
    with pytest.raises(InputError, match="B4, B5 have no saved result"):
        load(path)


def test_one_far_cell_cannot_exhaust_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1000000", 1)
    with pytest.raises(InputError, match="limits"):
        load(tmp_path / "a.xlsx")


def test_an_id_merged_down_its_replicates_holds_for_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["sample", 900, 950], ["", 1, 2], ["", 3, 4]]):
            sheet.write_row(number, 0, row[: 1 - bool(number)])
            sheet.write_row(number, 1, row[1:])
        sheet.merge_range("A2:A3", "a")
    assert list(load(tmp_path / "a.xlsx").samples) == ["a", "a"]
