import hashlib
import shlex
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtGui import QImage

from instrument.mock import MockSpectrometer
from nirapp.gui.calibrate.compare import SampleDialog
from nirapp.gui.calibrate.study import StudyDialog
from nirapp.gui.plots import save_plot
from nirapp.records.calibration import Calibration, Role
from nirapp.tasks.bench.devices import Device
from nirapp.tasks.calibrate.study import run_study
from tests.support.commands import write_table
from tests.support.spectra import mixtures

QUICK = "snv+spa+ga-elm(generations=3)"


class Driver:
    def __init__(self, window, qtbot, path):
        self.window, self.qtbot, self.path = window, qtbot, path
        self.page = window.show_page("calibrate")

    def settle(self):
        self.qtbot.waitUntil(
            lambda: not (self.page.job.busy or self.page.save.saving.busy), timeout=120_000
        )

    def pick(self, box, value):
        self.settle()
        box.setCurrentIndex(box.findData(value))
        assert box.currentData() == value
        box.activated.emit(box.currentIndex())
        self.settle()

    def type(self, field, text):
        field.setText(text)
        field.editingFinished.emit()
        self.settle()

    def reach(self, step):
        self.settle()
        while self.page.step is not step:
            assert self.page.is_ready, self.page.step.banner.text()
            self.page.next.click()
            self.settle()

    def finish(self):
        self.reach(self.page.save)
        self.page.next.click()
        self.settle()
        self.qtbot.waitUntil(lambda: not self.window.bench.worker.pending)
        return Calibration.load(self.path)

    def measure(self, before_each=lambda step: None):
        bench = self.window.bench
        while not bench.measured:
            before_each(bench.state.step)
            bench.advance()
            self.qtbot.waitUntil(lambda: not bench.worker.pending, timeout=20_000)
            assert not bench.banner.code, bench.banner.text()
        return bench.measured[0].result


@pytest.fixture
def start(open_window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("nirapp.gui.calibrate.save.ask_save", lambda *_: tmp_path / "made.h5")

    def start_with(*paths, **preferences):
        driver = Driver(open_window(**preferences), qtbot, tmp_path / "made.h5")
        driver.page.data.add(list(paths))
        driver.settle()
        return driver

    return start_with


@pytest.fixture
def small(tmp_path):
    X, y = mixtures(40, 30)
    y[4] += 9
    ids = [f"<i>s{number}</i>" for number in range(40)]
    return write_table(tmp_path / "small.csv", 1000 + 10 * np.arange(30), X, sample=ids, fat=y)


def test_next_alone_gives_a_calibration_that_works_at_the_bench(start, fruit_file, pdf_text):
    driver = start(fruit_file, device="mock")
    calibration = driver.finish()
    assert calibration.facts.compared == ("snv+spa+ga-elm", "snv+pls", "auto")
    assert driver.measure().calibration == calibration.id
    report = pdf_text(driver.path.with_suffix(".pdf"))
    for words in (
        "Simulated data",
        "18 ms, 32 scans",
        "whole lots",
        "Valid range",
        "RMSEP",
        "Seed",
    ):
        assert words in report
    assert hashlib.sha256(fruit_file.read_bytes()).hexdigest() in report
    assert "Sensitivity" in report and "Water bands" in report


@pytest.mark.parametrize(
    ("name", "target", "quantity"),
    [
        ("perten_wheat", "moisture", "absorbance"),
        ("cassava_roots", "dry_matter", "absorbance"),
        ("sugarcane_micronir1700", "total_sugar", "absorbance"),
    ],
)
def test_real_data_from_first_page_to_the_bench(
    start, shared, qtbot, monkeypatch, name, target, quantity
):
    driver = start(shared / "data" / name / "data.csv", boxcar=0, scans=2)
    driver.pick(driver.page.data.target, target)
    driver.pick(driver.page.data.given, quantity)
    driver.reach(driver.page.recipe)
    driver.type(driver.page.recipe.text, QUICK)
    calibration = driver.finish()
    row = np.flatnonzero(calibration.samples.role == Role.TEST)[0]
    axis, spectrum = calibration.inputs.axis, 10 ** -calibration.samples.spectra[row]
    # A noiseless instrument on this data's axis, looking at a test sample.
    replay, scene = MockSpectrometer(real_time=True, pixels=len(axis)), [0.0]
    replay.info = replace(replay.info, wavelengths=axis, simulated=False)
    replay._expose = lambda count: (
        1500 + 40_000 * scene[0] + np.random.default_rng().normal(0, 1e-6, (count, len(axis)))
    )
    monkeypatch.setattr("nirapp.tasks.bench.station.open_device", lambda *_, **__: Device(replay))
    driver.window.bench.toggle_connection()
    qtbot.waitUntil(lambda: driver.window.bench.state is not None)
    result = driver.measure(
        lambda step: scene.insert(0, {"dark": 0, "reference": 1}.get(step, spectrum))
    )
    assert result.predicted == pytest.approx(calibration.samples.predicted[row], abs=1e-3)


def test_the_command_line_rebuilds_the_same_calibration(
    start, small, run, tmp_path, monkeypatch, pdf_text
):
    driver = start(small)
    page = driver.page
    assert page.data.banner.code == "few_samples"
    driver.reach(page.check)
    page.check.exclude.click()
    assert page.check.banner.code == "no_reason"
    page.check.reason.setText("it's a <b>typo</b>")
    page.check.exclude.click()
    driver.reach(page.split)
    driver.pick(page.split.method, "random")
    page.split.seed.setValue(7)
    driver.reach(page.recipe)
    driver.type(page.recipe.text, QUICK)
    page.recipe.region.setRegion((1020, 1270))
    driver.settle()
    assert page.draft.recipes[0] == f"crop(low=1020,high=1270)+{QUICK}"
    driver.reach(page.compare)
    page.compare.table.selectRow(0)
    driver.reach(page.save)
    page.save.name.setText("-灰枣 'A'")
    page.save.use.setChecked(False)
    made = driver.finish()
    (tmp_path / "again").mkdir()
    monkeypatch.chdir(tmp_path / "again")
    assert run(*shlex.split(page.save.command.toPlainText())[1:]).status == 0
    again = Calibration.load(tmp_path / "again" / "made.h5")
    assert again.request == made.request
    assert_array_equal(again.samples.predicted, made.samples.predicted)
    report = pdf_text(tmp_path / "made.pdf")
    assert "<i>s4</i>" in report
    assert "it's a <b>typo</b>" in report


def test_back_keeps_entries_and_a_change_marks_later_pages_stale(start, small):
    driver = start(small)
    page = driver.page
    driver.reach(page.recipe)
    driver.type(page.recipe.text, "msc+pls")
    driver.reach(page.compare)
    page.compare.show_sample(1, 0)
    assert "<i>s" in page.findChild(SampleDialog).text.text()
    page.go(2)
    driver.settle()
    assert "stale" not in page.contents.item(5).text()
    page.split.seed.setValue(3)
    driver.settle()
    assert "stale" in page.contents.item(5).text()
    driver.reach(page.recipe)
    assert (page.recipe.text.text(), page.recipe.boxes["pretreatment"].currentData()) == (
        "msc+pls",
        "msc",
    )


def test_training_draws_live_and_cancel_ends_it(start, small, qtbot):
    driver = start(small)
    page = driver.page
    driver.reach(page.recipe)
    driver.type(page.recipe.text, "ga-elm(generations=100000)")
    before = threading.active_count()
    page.next.click()
    qtbot.waitUntil(lambda: len(page.train.plot.plot.series[0].x) > 3, timeout=20_000)
    page.job.cancel_button.click()
    assert (page.train.banner.code, page.is_ready) == ("cancelled", False)
    qtbot.waitUntil(lambda: threading.active_count() <= before, timeout=20_000)


def test_a_sheet_is_attached_and_unmatched_ids_are_named(start, tmp_path):
    X, y = mixtures(30, 20)
    spectra = write_table(tmp_path / "spectra.csv", range(1000, 1200, 10), X, sample=range(30))
    sheet = write_table(tmp_path / "oven.csv", [], [[]] * 30, 样品编号=range(1, 31), 含水率=y / 100)
    driver = start(spectra)
    assert driver.page.data.banner.code == "no_target"
    driver.page.data.change(references=str(sheet))
    driver.settle()
    assert driver.page.draft.prepared().reference == pytest.approx(y[:-1])
    assert "not in the sheet (1): 0." in driver.page.data.banner.text()
    assert "no spectrum (1): 30." in driver.page.data.banner.text()


def test_a_plot_exports_as_png_svg_and_csv(start, small, tmp_path):
    plot = start(small).page.data.spectra
    for suffix in (".png", ".svg", ".csv"):
        save_plot(plot, tmp_path / f"plot{suffix}")
    assert QImage(str(tmp_path / "plot.png")).width() == 1800
    assert "Wavelength (nm)" in (tmp_path / "plot.svg").read_text()
    assert len((tmp_path / "plot.csv").read_text().splitlines()) == 1 + 40 * 30


def test_named_columns_go_through_the_same_wizard_to_a_form(start, run, tmp_path):
    run("simulate", tmp_path / "cane.csv", "--kind", "cane")
    driver = start(tmp_path / "cane.csv")
    driver.pick(driver.page.data.target, "pol")
    driver.type(driver.page.data.predictors, "brix, cake_weight")
    assert driver.finish().facts.compared == ("cane-pol", "ols")
    form = driver.window.maintain.readings
    form.fields["brix"].setText("18")
    form.fields["cake_weight"].setText("150")
    form.typed.click()
    assert form.results[0][2].predicted == pytest.approx(0.86 * 18 - 1.5, abs=0.3)


def test_photographs_go_through_it_to_a_drying_curve(start, run, tmp_path, qtbot):
    run("simulate", tmp_path / "leaves.csv", "--kind", "leaves")
    driver = start(tmp_path / "leaves.csv")
    assert driver.page.data.mask_view.overlays
    driver.reach(driver.page.recipe)
    driver.type(driver.page.recipe.text, "clusters+ols")
    driver.finish()
    panel = driver.window.maintain.readings
    panel.timer.setInterval(20)
    panel.watch([tmp_path / "leaves-photos"])
    qtbot.waitUntil(lambda: len(panel.results) == 72, timeout=30_000)
    # The files were written together, so their times say nothing.
    assert list(panel.curve.plot.series[0].x) == list(range(1, 73))
    panel.watch([])


def test_a_corrected_file_is_read_again(start, small):
    driver = start(small)
    driver.reach(driver.page.check)
    small.write_text("".join(small.read_text().splitlines(keepends=True)[:-3]))
    driver.reach(driver.page.split)
    assert driver.page.outdated.code == "outdated"
    driver.page.go(0)
    driver.settle()
    assert driver.page.data.summary.text().startswith("37 samples")


def test_closing_asks_only_about_what_is_begun_and_not_saved(start, small, monkeypatch):
    monkeypatch.setattr("nirapp.gui.calibrate.page.confirm", lambda *_: False)
    driver = start(small)
    page = driver.page
    page.draft = replace(page.draft, recipes=("pls",))
    assert page.may_close()
    driver.reach(page.save)
    assert not page.may_close()
    page.save.use.setChecked(False)
    driver.finish()
    assert page.may_close()
    page.go(2)
    driver.pick(page.split.method, "random")
    driver.reach(page.compare)
    assert not page.may_close()
    assert "✓" not in page.contents.item(6).text()


def test_a_sample_is_excluded_from_the_residuals_and_both_runs_stand_side_by_side(start, small):
    driver = start(small)
    page, compare = driver.page, driver.page.compare
    page.draft = replace(page.draft, recipes=("pls",)).changed(test="none")
    driver.reach(compare)
    titles = [compare.why.which.itemText(n) for n in range(compare.why.which.count())]
    assert titles == ["Sensitivity", "PLS components", "PLS loadings", "Variable importance (VIP)"]
    assert "Water bands" not in compare.why.plot.header.text()
    compare.residuals.point_clicked.emit(0, int(abs(compare.residuals.plot.series[0].y).argmax()))
    dialog = page.findChild(SampleDialog)
    dialog.accept()
    assert dialog.banner.code == "no_reason"
    dialog.reason.setText("mistyped")
    dialog.accept()
    driver.settle()
    second, first = (compare.table.rows.cells(line) for line in range(2))
    assert (second[:3], first[:3]) == (["2", "39", "1"], ["1", "40", "0"])
    assert float(second[4]) < float(first[4]) / 2
    assert second[-2] == str(compare.chosen.facts.components)
    page.save.use.setChecked(False)
    assert driver.finish().request.exclusions == (("<i>s4</i>", "mistyped"),)


def test_several_properties_are_built_in_one_pass(start, fruit_file, tmp_path):
    driver = start(fruit_file)
    page = driver.page
    page.data.others.menu().actions()[0].trigger()
    driver.settle()
    page.draft = replace(page.draft, recipes=("snv+pls",))
    driver.reach(page.compare)
    driver.pick(page.compare.target, "sugar")
    assert page.compare.chosen.target.property == "sugar"
    driver.reach(page.save)
    page.save.use.setChecked(False)
    page.next.click()
    driver.settle()
    for name in ("moisture", "sugar"):
        assert Calibration.load(tmp_path / f"made-{name}.h5").target.property == name
        assert (tmp_path / f"made-{name}.pdf").exists()
    assert page.may_close()


def test_folds_and_the_test_share_are_chosen_and_survive_a_restart(start, small):
    driver = start(small)
    page = driver.page
    driver.type(page.data.unit, "g/l")
    driver.reach(page.split)
    page.split.share.setValue(40)
    for folds, count in (("loo", 24), ("5", 5)):
        driver.pick(page.split.folds, folds)
        assert (
            f"24 for calibration and 16 for testing (SPXY); {count} folds"
            in page.split.summary.text()
        )
    page.split.fold_count.setValue(8)
    driver.reach(page.recipe)
    driver.type(page.recipe.ranges, "1000-1100, 1200-1290")
    assert page.draft.recipes[0].startswith("crop(ranges=1000-1100/1200-1290)+")
    again = start()
    assert (again.page.draft.request, again.page.draft.recipes) == (
        page.draft.request,
        page.draft.recipes,
    )
    assert again.page.data.unit.text() == "g/l"
    again.reach(again.page.split)
    assert (again.page.split.fold_count.value(), again.page.split.share.value()) == (8, 40)


def test_what_was_said_of_a_file_goes_with_it(start, small, fruit_file):
    driver = start(small)
    data = driver.page.data
    driver.type(data.unit, "g/l")
    driver.pick(data.given, "absorbance")
    data.add([fruit_file])
    driver.settle()
    data.files.selectRow(0)
    data._remove()
    driver.settle()
    assert (data.unit.text(), data.given.currentData()) == ("", "reflectance")
    assert data.histogram.plot.x_label == "Moisture (%)"


def test_the_check_says_that_it_is_working(start, small):
    driver = start(small)
    check = driver.page.check
    driver.reach(check)
    check.reason.setText("mistyped")
    check.exclude.click()
    assert (check.table.rows.rowCount(), check.table.empty, check.plot.plot) == (
        0,
        "Working…",
        None,
    )


def test_the_study_runs_from_the_window(start, tmp_path, qtbot, monkeypatch):
    X, y = mixtures(24, 6)
    driver = start(write_table(tmp_path / "six.csv", range(1000, 1060, 10), X, fat=y))
    monkeypatch.setattr("nirapp.gui.calibrate.study.run_study", partial(run_study, generations=0))
    monkeypatch.setattr("nirapp.gui.calibrate.study.ask_save", lambda *_: tmp_path / "study.pdf")
    monkeypatch.setattr("nirapp.gui.calibrate.study.ask_folder", lambda *_: [tmp_path])
    driver.reach(driver.page.recipe)
    driver.page.recipe.study.click()
    dialog = driver.page.findChild(StudyDialog)
    dialog.form.setCurrentIndex(1)
    dialog.run()
    qtbot.waitUntil(lambda: dialog.study is not None, timeout=120_000)
    assert (dialog.study.is_published, dialog.table.rows.rowCount()) == (True, 22)
    dialog.save_report()
    dialog.save_figures()
    qtbot.waitUntil(lambda: not dialog.saving.busy, timeout=60_000)
    assert (tmp_path / "study.pdf").exists() and len(list(tmp_path.glob("*.svg"))) == 13
