"""What an oven sheet says of its weights, basis and lots is believed."""

import pytest

from nirapp.messages import InputError, Question
from nirapp.records.request import ReadOptions
from nirapp.records.targets import Target
from nirapp.tasks.load.sheets import read_sheet


def sheet(tmp_path, *lines, **options):
    (path := tmp_path / "oven.csv").write_text("\n".join(lines), encoding="utf-8")
    return read_sheet(path, ReadOptions(**options))


@pytest.mark.parametrize(
    ("headings", "weights"),
    [
        ("tare,wet (net),dry (net)", "2.1,10,7.5"),
        ("Tare (g),Wet (without tin),Dry (with tin)", "2.1,10,9.6"),
        ("tare,Net wet weight,Net dry weight (g)", "2.1,10,7.5"),
        ("tare (g),wet weight (net; mg),gross dry weight (g)", "2.1,10000,9.6"),
        ("tin,wet + tin,dry + tin", "2.1,12.1,9.6"),
        ("Tare (g),Wet (sample only),Dry (with dish)", "2.1,10,9.6"),
        ("tare,Wet (tared),Dry (less tare)", "2.1,10,7.5"),
        ("Dish (g),Dish + wet (g),Dish + dry (g)", "2.1,12.1,9.6"),
        ("Fresh sample weight,Dry sample weight", "10,7.5"),
        ("盒重,烘干前盒+样重,烘干后盒+样重", "2.1,12.1,9.6"),
        ("盒重,湿重（净）,干重（含盒）", "2.1,10,9.6"),
        ("net wet weight,net dry weight", "10,7.5"),
    ],
)
def test_the_dish_is_taken_off_only_where_it_is_in(tmp_path, headings, weights):
    found = sheet(tmp_path, f"sample,{headings}", f"A,{weights}", f"B,{weights}")
    assert found.numbers("moisture").tolist() == pytest.approx([25, 25])


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (("sample,wet with dish,dry with dish", "A,12.1,9.6"), "no_tare"),
        (("sample,tare,wet (net),dry", "A,2.1,10,9.6"), "dish_unclear"),
        (("sample,tare,wet,dry with dish", "A,2.1,10,9.6"), "dish_unclear"),
        (("sample,tare,wet (dish zeroed),dry (dish zeroed)", "A,2.1,10,7.5"), "dish_unclear"),
    ],
)
def test_what_stays_open_is_refused(tmp_path, lines, code):
    with pytest.raises(InputError) as refusal:
        sheet(tmp_path, *lines)
    assert refusal.value.code == code


def test_weights_that_are_missing_or_disagree_are_named(tmp_path):
    lines = ("A,20,30,27.5,25.0", "B,20,30,27.5,33.3", "C,,30,27.5,")
    notes = sheet(tmp_path, "sample,tare,wet,dry,moisture", *lines).notes
    named = {note.code: note.values.get("samples") for note in notes}
    assert (named["weights_differ"], named["weights_lacking"]) == ("B", "C")


@pytest.mark.parametrize("unit", ["% d.b.", "(% db)", "% (dry basis)"])
def test_a_dry_basis_in_a_row_of_units_makes_another_property(tmp_path, unit):
    (target,) = sheet(tmp_path, "sample,moisture", f",{unit}", "A,33.3", "B,30.1").references
    assert target.key() != "moisture"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("K..L...", "KKKLLLL"),
        ("KL.....", "KL....."),
        (".K..L..", ".K..L.."),
        ("K..K..L", "K..K..L"),
    ],
)
def test_a_lot_that_is_named_once_has_the_rows_below(tmp_path, written, read):
    lines = [f"S{row},{lot.strip('.')},2{row}" for row, lot in enumerate(written)]
    lots = sheet(tmp_path, "sample,lot,moisture", *lines).info.lot
    assert "".join(lot or "." for lot in lots) == read


@pytest.mark.parametrize(
    "lines",
    [
        ("sample,moisture,unit", "A,33.3,% d.b.", "B,30.1,% d.b."),
        ("Moisture on a dry basis,,", "sample,moisture,lot", "A,33.3,K", "B,30.1,K", "C,31,K"),
    ],
)
def test_a_dry_basis_may_be_said_in_a_column_of_units_or_a_title(tmp_path, lines):
    (target,) = sheet(tmp_path, *lines).references
    assert target.is_dry_basis()
    assert not Target("moisture").is_comparable(target)
    assert not target.is_comparable(Target("moisture", "%"))


def test_a_tare_above_the_table_is_asked_about(tmp_path):
    lines = ("Tin weight (g):,2.00,,", "sample,lot,wet,dry", *[f"{n},K,12,9.5" for n in "ABC"])
    with pytest.raises(Question) as asked:
        sheet(tmp_path, *lines)
    assert asked.value.choices == ("2.00", "none")
    assert sheet(tmp_path, *lines, tare="2.00").numbers("moisture").tolist() == [25] * 3


def test_dishes_of_two_whole_weights_are_asked_about(tmp_path):
    with pytest.raises(Question):
        sheet(tmp_path, "sample,dish,wet,dry", *[f"S{n},{2 + n % 2},12.1,9.5" for n in range(20)])


def test_a_title_may_give_the_basis_of_another_property(tmp_path):
    rows = [f"{name},12.{number},9.{number}" for number, name in enumerate("ABC")]
    found = sheet(tmp_path, "Protein on a dry basis,,", "sample,moisture,protein", *rows)
    assert not any(target.is_dry_basis() for target in found.references)
