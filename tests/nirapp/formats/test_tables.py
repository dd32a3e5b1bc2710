import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nirapp.formats import limits
from nirapp.formats.numbers import plain_number
from nirapp.messages import InputError
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load

CLEAN = "sample,moisture,950,960.5,970\nA1,24.5,0.51,0.52,0.53\n红枣样品,25,0.61,0.62,-0.63\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return load(tmp_path / "table.csv", ReadOptions(**options))

    return read_text


def turned(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "\n".join(",".join(cells) for cells in zip(*rows, strict=True))


def assert_clean(dataset):
    assert list(dataset.samples) == ["A1", "红枣样品"]
    assert_allclose(dataset.axis, [950, 960.5, 970])
    assert_array_equal(dataset.values, [[0.51, 0.52, 0.53], [0.61, 0.62, -0.63]])
    assert list(dataset.numbers("moisture")) == [24.5, 25]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n\n,,,,\n"),
        "Jujube trial, March\nExported by:,lab\n\n" + CLEAN,
        CLEAN + "Total,49.5,1.12,1.14,-0.1\n",
        CLEAN.replace("\n红", "\nsample,moisture,950,960.5,970\n红"),
        CLEAN.replace("sample,moisture", "Sample_ID,MOISTURE"),
        CLEAN.replace("sample,", "样品编号,"),
        CLEAN.replace("sample,", ""),
        CLEAN.replace("sample,", "Sample Code,"),
        CLEAN.replace("\nA1", "\n,%,nm,nm,nm\nA1"),
        CLEAN + "Mean,1,1,1,1\nStd,1,1,1,1\nMax,1,1,1,1\n",
        turned(CLEAN.replace("sample", "Wavelength")).replace("\nmoist", "\nnm,Abs,Abs\nmoist"),
        CLEAN.replace("950,960.5,970", "950nm,X960.5,x.970"),
        CLEAN.replace("950,960.5,970", ",".join(str(1e7 / nm) for nm in (950, 960.5, 970))),
        CLEAN.replace("24.5", "24.5 %").replace("-0.63", "−0.63"),
        "sample,970,moisture,950,960.5\nA1,0.53,24.5,0.51,0.52\n红枣样品,-0.63,25,0.61,0.62\n",
        turned(CLEAN.replace("sample", "Wavelength (nm)")),
    ],
)
def test_tables_as_people_save_them(read, text):
    assert_clean(read(text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings(read, encoding):
    assert_clean(read(CLEAN, encoding))


@pytest.mark.parametrize("name", ["Jujubé séché", "Müller", "20 °C"])
def test_western_windows_text(read, name):
    assert read(CLEAN.replace("红枣样品", name), "cp1252").samples[1] == name


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rows"),
        (CLEAN + "sample,moisture,1950,1960,1970\n", "second heading"),
        ("nm,a,nm,b\n900,1,901,2\n910,1,911,2\n920,1,921,2\n", "more than one column of wave"),
        (",1001,1002,1005,1006\n900,1,2,3,4\n906,1,2,3,4\n912,1,2,3,4\n", "--samples-in"),
        (CLEAN.splitlines()[0], "no rows"),
        (CLEAN[:-8], "Line 3 .* cut short"),
        (CLEAN.replace("0.52", "0,52"), "Line 2 .* has 6 cells"),
        (CLEAN.replace("0.52", "high"), "Line 2 .* 'high' at wavelength 960.5"),
        (CLEAN.replace("970", "950.0"), "950 more than once"),
        ("sample,fat,fat,950,960\na,1,2,3,4\n", "more than one column"),
        ('sample,950,960\na,"1,234","2,345"\n', "--decimal"),
        ("Raman shift,a\n200,1\n210,2\n220,3\n", "Raman shift"),
        ("nm,510,720,930\n400,1,2,3\n450,1,2,3\n500,1,2,3\n", "--samples-in"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_an_option_settles_what_is_ambiguous(read):
    text = 'sample,950,960\na,"1,234","2,345"\n'
    assert read(text, decimal="comma").values[0, 0] == 1.234
    assert read(text, decimal="point").values[0, 0] == 1234


def test_rows_without_ids_are_numbered_and_never_taken_for_replicates(read):
    assert list(read("fat,950,960\n1,2,3\n1,4,5\n").samples) == ["1", "2"]
    assert len(read("sample,950,960\n,2,3\n,4,5\n").averaged()) == 2


def test_a_turned_table_keeps_its_reference_values(read):
    axis = 1e7 / np.arange(10_000, 4000, -100)
    dataset = read("sample,a,b\nfat,5,6\n" + "".join(f"{nm},1,2\n" for nm in axis))
    assert (dataset.values.shape, list(dataset.numbers("fat"))) == ((2, 60), [5, 6])


def test_sample_numbers_are_not_taken_for_wavelengths(read):
    dataset = read("sample,950,960,970\n" + "".join(f"{n},1,2,3\n" for n in range(900, 1200, 10)))
    assert dataset.values.shape == (30, 3)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits_are_enforced(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert float(plain_number(text)) == hundredths / 100


@given(st.text('ab19.,;\t"\n %-e\0', max_size=60))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("any") / "text.csv"
    for variant in (text, CLEAN[:35] + text, text + CLEAN):
        path.write_text(variant, encoding="utf-8")
        try:
            dataset = load(path)
        except InputError:
            continue
        assert dataset.values.shape == (len(dataset.samples), len(dataset.axis))


def test_a_formula_is_exported_as_text(run, read, tmp_path):
    read(CLEAN.replace("A1", "=1+1"))
    assert run("export", tmp_path / "table.csv").rows[0]["sample"] == "'=1+1"
