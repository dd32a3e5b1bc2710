import numpy as np
import pytest
from numpy.testing import assert_allclose

from nirapp.records.journal import read_session
from nirapp.records.rows import Fruit, Point


@pytest.fixture
def write(tmp_path):
    (tmp_path / "in").mkdir()

    def write_file(name, content):
        if not isinstance(content, str):
            content = "".join(f"{900 + 10 * n}\t{content + n / 100}\n" for n in range(5))
        (tmp_path / "in" / name).write_text(content, encoding="utf-8")
        return tmp_path / "in" / name

    return write_file


@pytest.fixture
def session(tmp_path):
    return tmp_path / "session.h5"


def test_numbered_files_become_one_fruits_points(run, write, session):
    for name, level in (("A12_1", 0.1), ("A12_2", 0.2), ("A12_3", 0.6), ("A2_1", 0.5)):
        path = write(f"{name}.txt", level)
    sheet = write("oven.csv", "sample,moisture\na12,24.5\nA9,30\n")
    outcome = run("import", session, path.parent, "--references", sheet, "--given", "reflectance")
    assert "not in the sheet (1): A2." in outcome.err
    assert "no spectrum (1): A9." in outcome.err
    rows = run("export", session).rows
    assert [(row["sample"], row["moisture"]) for row in rows] == [("A2", ""), ("A12", "24.5")]
    assert float(rows[1]["900"]) == pytest.approx(0.3)
    assert list(read_session(session)[Point]["number"]) == [1, 1, 2, 3]


@pytest.mark.parametrize(("count", "samples"), [(3, None), (8, None), (30, 30)])
def test_a_long_run_of_numbers_is_not_one_fruit(run, write, count, samples):
    folder = [write(f"run_{number + 1}.txt", 0.3) for number in range(count)][-1].parent
    outcome = run("export", folder)
    assert len(outcome.rows) == samples if samples else "--numbered-files" in outcome.err


@pytest.mark.parametrize(
    "sheet",
    [
        "sample,moisture\n123,24.5\n1535788,30\n",
        "Sample ID;Moisture (%)\n0000123;24,5\n1535788.0;30\n",
        "样品编号,含水率\n123,24.5%\n1535788,30%\n",
        "编号,水分\n123,0.245\n1535788,0.3\n",
        "id,moisture\n123,0.245\n1535788,30%\n123,0.245\n",
        "Oven run\n\nID,Wet weight (g),Dry weight (g)\n123,10,7.55\n1535788,10,7\n",
        "样品,盒重,湿重,干重\n123,20,30,27.55\n1535788,20,30,27\n",
        "sample,wet (g),dry (mg)\n123,10,7550\n1535788,10,7000\n",
    ],
)
def test_reference_sheets_as_people_write_them(run, write, session, sheet):
    files = write("0000123.txt", 0.2), write("1535788_1.txt", 0.3)
    assert run("import", session, *files).status == 0
    for _ in range(2):  # a second time adds nothing
        assert run("import", session, "--references", write("oven.csv", sheet)).status == 0
    assert list(run("export", session).numbers("moisture")) == [24.5, 30]
    assert run("info", session, "--json").json["n_references"] == 2


def test_duplicates_and_changed_values_are_listed_and_not_used(run, write, session):
    files = write("a.txt", 0.2), write("b.txt", 0.3)
    sheet = write("oven.csv", "sample,moisture\na,24\na,26\nb,20\n")
    assert "more than once" in run("import", session, *files, "--references", sheet).err
    again = run("import", session, "--references", write("oven.csv", "sample,moisture\nb,22\n"))
    assert "another value, which was kept: b." in again.err
    assert [row["moisture"] for row in run("export", session).rows] == ["", "20"]


@pytest.mark.parametrize(
    ("name", "content", "option", "words"),
    [
        ("a.txt", 0.5, [], "already has a"),
        ("c.txt", "800\t1\n810\t2\n820\t3\n830\t4\n", [], "another wavelength axis"),
        ("c.txt", 0.5, ["--given", "absorbance"], "cannot be turned"),
        ("c.txt", 45, ["--given", "reflectance"], "percent-reflectance"),
        ("oven.csv", "sample,moisture\na,0.245\nb,30\n", ["--references"], "--moisture-as"),
        ("oven.csv", "sample,moisture\na,245\n", ["--references"], "between 0 and 100"),
        ("oven.csv", "sample,wet,dry\na,7,10\n", ["--references"], "above the wet"),
        ("oven.csv", "sample,moisture\nx,24\n", ["--references"], "No id in"),
        ("oven.csv", "fat,moisture\n1,24\n2,25\n", ["--references"], "no column of sample ids"),
    ],
)
def test_a_failed_import_changes_nothing(run, write, session, name, content, option, words):
    run("import", session, write("a.txt", 0.2), write("b.txt", 0.3))
    before, path = session.read_bytes(), write(name, content)
    outcome = run(
        "import", session, *([*option, path] if option == ["--references"] else [path, *option])
    )
    assert (outcome.status, session.read_bytes()) == (2, before)
    assert words in outcome.err


def test_one_percent_file_among_fractions_is_never_guessed(run, write, session):
    outcome = run("import", session, write("a.txt", 0.4), write("b.txt", 45), write("c.txt", 0.5))
    assert "b.txt is on another scale" in outcome.err
    assert not session.exists()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jdx"])
def test_what_we_export_we_import_unchanged(run, tmp_path, session, suffix):
    run("simulate", tmp_path / "first.h5", "--fruit", 130)
    run("export", tmp_path / "first.h5", "-o", tmp_path / f"out{suffix}")
    assert run("import", session, tmp_path / f"out{suffix}").status == 0
    for before, after in zip(
        *(run("export", path).rows for path in (tmp_path / "first.h5", session)), strict=True
    ):
        assert list(before) == list(after)
        bands = [name for name in before if name[0].isdigit()]
        assert_allclose(
            *(np.array([row.pop(n) or "nan" for n in bands], float) for row in (before, after)),
            rtol=1e-15,
        )
        assert before == after


def test_merging_keeps_every_fruit_once_and_apart(run, tmp_path, session):
    paths = [tmp_path / "monday.h5", tmp_path / "tuesday.h5"]
    for path in paths:
        run("measure", path, "--device", "mock", "--fruit", 2)
    assert run("merge", *paths, paths[0], "-o", session).status == 0
    assert list(read_session(session)[Fruit]["sample"]) == ["1", "2", "1 (2)", "2 (2)"]
    assert run("export", session).rows[3]["869.19"] == run("export", paths[1]).rows[1]["869.19"]
    assert run("merge", *paths, "-o", paths[0]).status == 2


def test_suggestions_favour_what_is_new(run, write, session):
    rng, place = np.random.default_rng(0), np.linspace(0, 1, 30)
    lines = ["sample,fat," + ",".join(str(1000 + 10 * n) for n in range(30))]
    for number in range(80):
        spectrum = np.sin(3 * place) + rng.normal() * place**2 + (number >= 70) * np.cos(9 * place)
        lines.append(f"{number},{number if number < 40 else ''}," + ",".join(map(str, spectrum)))
    run("import", session, write("all.csv", "\n".join(lines)))
    suggested = run("suggest", session, "--count", 5).numbers("sample")
    assert suggested[0] >= 70
    assert min(suggested) >= 40


@pytest.mark.parametrize(
    ("sheet", "answer"),
    [
        ("Fruit No.,dish (g),wet (g),dry (g)\na,20.1,30.1,27.6\n", "25"),
        ("sample,tare,wet weight,dry weight,dry weight 2\na,20,30,28,27.5\n", "weights besides"),
        ("sample,beaker (g),wet (g),dry (g)\na,20,30,27.5\n", "weights besides"),
    ],
)
def test_no_weight_is_passed_over(run, write, session, sheet, answer):
    outcome = run("import", session, write("a.txt", 0.2), "--references", write("oven.csv", sheet))
    assert answer in (outcome.err if outcome.status else run("export", session).rows[0]["moisture"])


def test_moisture_in_a_table_of_spectra_gets_the_same_checks(run, write):
    table = "sample,Moisture (%),900,910\na,0.245,1,2\nb,{},2,3\n"
    assert list(run("export", write("t.csv", table.format("30%"))).numbers("Moisture (%)")) == [
        24.5,
        30,
    ]
    assert "--moisture-as" in run("export", write("t.csv", table.format("30"))).err


def test_sessions_are_merged_whole_and_never_doubled(run, tmp_path, session):
    run("simulate", first := tmp_path / "first.h5", "--fruit", 3)
    assert "nirapp merge" in run("import", session, first).err
    run("export", first, "-o", tmp_path / "first.csv")
    run("import", session, tmp_path / "first.csv")
    assert "imported copy" in run("merge", first, session, "-o", tmp_path / "both.h5").err


def test_a_wildcard_that_the_shell_left_alone_is_expanded(run, write, session):
    folder = [write(name, 0.3) for name in ("b[1].txt", "a.txt", "c.csv")][-1].parent
    assert run("import", session, folder / "*.txt").status == 0
    assert [row["sample"] for row in run("export", session).rows] == ["a", "b[1]"]
    assert "*.jdx cannot be read" in run("import", session, folder / "*.jdx").err


@pytest.mark.parametrize(
    ("pattern", "samples"),
    [
        ("J{fruit}_Reflection__{n}__09-00-{n:02}-907", 5),
        ("J{fruit}_{point}_Absorbance_09-00-{n:02}-907", 5),
        ("J{fruit}__{point}__09-00-{n:02}-907", 5),
        ("J_{fruit}_Reflection__{n}__09-00-{n:02}-907", 5),
        ("jujube_Reflection__{n}__09-00-{n:02}-907", 15),
        ("Reflection__{n}__09-00-{n:02}-907", 15),
    ],
)
def test_oceanviews_own_file_names(run, write, pattern, samples):
    for n in range(15):
        path = write(pattern.format(fruit=n // 3, point=n % 3 + 1, n=n) + ".txt", 0.3)
    names = [row["sample"] for row in run("export", path.parent).rows]
    assert len(names) == samples
    assert samples == 15 or [name.replace("_", "") for name in names] == [f"J{n}" for n in range(5)]


@pytest.mark.parametrize("beside", [None, "oven.csv", "c.txt"])
def test_a_folder_without_spectra_gives_those_of_its_folders(run, write, tmp_path, beside):
    for day, name in (("mon", "a"), ("tue", "b")):
        (tmp_path / "in" / day).mkdir()
        write(f"{day}/{name}.txt", 0.3)
    if beside:
        write(beside, "sample,moisture\na,24\n" if beside == "oven.csv" else 0.3)
    names = [row["sample"] for row in run("export", tmp_path / "in").rows]
    assert names == (["c"] if beside == "c.txt" else ["a", "b"])


@pytest.mark.parametrize(
    ("sheet", "values", "said"),
    [
        ("sample,lot,moisture\n1,L4,28\n", ["", "28"], "added: 1"),
        ("sample,lot,moisture\n1,l2,24\n1,L4,28\n", ["24", "28"], "added: 2"),
        ("sample,moisture\n1,24\n1 (2),28\n", ["24", "28"], "added: 2"),
        ("sample,moisture\n1,28\n", [None, None], "Add a column of lots"),
        ("sample,lot,moisture\n1 (2),L2,28\n", [None, None], "in another lot"),
    ],
)
def test_after_a_merge_a_value_never_lands_on_its_twin(run, write, session, sheet, values, said):
    parts = [session.with_name(f"{lot}.h5") for lot in ("L2", "L4")]
    for part in parts:
        run("measure", part, "--device", "mock", "--lot", part.stem)
    assert "1 (2)" in run("merge", *parts, "-o", session).err
    assert said in run("import", session, "--references", write("oven.csv", sheet)).err
    assert [row.get("moisture") for row in run("export", session).rows] == values


def test_zeros_after_a_letter_do_not_matter_but_those_after_a_point_do(run, write, session):
    files = write("J041.txt", 0.2), write("K1.05.txt", 0.3)
    run("import", session, *files, "--references", write("s.csv", "id,mc\nj41,24\nK1.5,30\n"))
    assert [row["moisture"] for row in run("export", session).rows] == ["24", ""]
