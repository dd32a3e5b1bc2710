"""An open lot is taken up again as what it is, and the bench knows what others have changed."""

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

from benchmarks.window import settle
from nirapp.gui.dialogs import FormDialog
from nirapp.tasks import people
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab


@pytest.fixture
def lab(lab_commands, run, calibration_file):
    run("product", "Dry", "--calibration", calibration_file, "--limit", "moisture=:18")
    lab_commands.measure("s.h5", "L5", "--supplier", "North", product="Dry", fruit=4)
    lab_commands.measure("s.h5", "L4", "--supplier", "South", fruit=1)
    return lab_commands


def test_the_name_of_an_open_lot_brings_its_product_and_supplier(lab, open_window):
    window = open_window(device="mock", product="A", lot="L4", supplier="South")
    settle(window)
    window.bench.ask_for_a_lot()
    dialog = window.bench.findChild(FormDialog)
    product, (name, supplier) = dialog.findChild(QComboBox), dialog.findChildren(QLineEdit)
    for text, expected in (("l5", ("Dry", "North")), ("L55", ("A", "South")), ("L5", None)):
        name.setText(text)
        assert expected in (None, (product.currentText(), supplier.text()))
    dialog.accept()
    settle(window)
    choices = window.bench.view.choices
    assert (choices.lot, choices.product, choices.supplier) == ("L5", "Dry", "North")


def test_a_correction_names_both_and_shows_on_the_certificate(lab, run, pdf_text):
    asked = lab.measure("s.h5", "L5", "--supplier", "South", fruit=1).err
    assert "'Dry' from 'North', but you have given the product 'A' from 'South'" in asked
    lab.measure("s.h5", "L5", "--same-lot", fruit=1)
    assert run("audit").rows[-1]["what"] == "lot corrected"
    lab.close("L5", "-o", "L5.pdf")
    assert "started as the product 'Dry'" in pdf_text("L5.pdf")
    assert run("dispute", "l5", "-o", "L5.zip").status == 0
    assert run("info", "L5.zip").status == 0


def test_another_supplier_needs_a_manager(lab):
    people.set_manager(Lab().register, Actor.named(), "Wu", "1234")
    refused = lab.measure("s.h5", "L4", "--supplier", "East", "--same-lot", fruit=1)
    assert "needs a manager" in refused.err


def test_the_bench_takes_up_a_revision_with_its_next_fruit(lab, open_window, press):
    window = open_window(device="mock", product="A", lot="L4", supplier="South")
    settle(window)
    lab.limit(19)
    press(window.bench, 5)
    assert window.bench.measured
    assert window.bench.view.criteria[0].limits.high == 19
