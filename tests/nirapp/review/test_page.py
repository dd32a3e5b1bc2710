import shutil

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QComboBox, QLineEdit
from sklearn.decomposition import PCA

from chemometrics import SNV
from nirapp.gui.dialogs import FormDialog
from nirapp.gui.load.preview import Preview
from nirapp.records.journal import read_session
from nirapp.records.rows import Edit, Fruit, Standard
from nirapp.records.session_writer import create_session
from nirapp.tasks.load import load
from tests.support.commands import write_table
from tests.support.spectra import mixtures


@pytest.fixture
def settle(qtbot):
    return lambda page: qtbot.waitUntil(
        lambda: not (page.job.busy or page.mapping.busy or page.views.analysing.busy),
        timeout=30_000,
    )


@pytest.fixture
def page(open_window, settle, fruit_copy):
    window = open_window(operator="Li")
    window.open_path(fruit_copy)
    settle(window.review)
    return window.review


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    assert box.currentData() == value
    box.activated.emit(box.currentIndex())


def submit(page, settle, *texts, choice=0):
    (dialog,) = (one for one in page.findChildren(FormDialog) if one.isVisible())
    for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
        field.setText(text)
    for box in dialog.findChildren(QComboBox):
        box.setCurrentIndex(choice)
    dialog.accept()
    settle(page)
    return dialog


def test_looking_at_everything_changes_nothing(
    page, settle, fruit_copy, calibration_file, calibration
):
    before, views = (fruit_copy.read_bytes(), set(fruit_copy.parent.iterdir())), page.views
    for _ in range(2):
        page.apply(calibration_file)
        settle(page)
    assert page.applied[1].results.predicted == pytest.approx(calibration.samples.predicted)
    assert "RMS 0.00" in views.pair.plot.title
    page.table.selectRow(3)
    for box, values in (
        (views.quantity, ["counts", "absorbance"]),
        (views.pretreatment, ["msc", "sg2+snv"]),
        (views.colour, ["Lot", "A: Verdict"]),
    ):
        for value in values:
            pick(box, value)
            for tab in range(views.tabs.count()):
                views.tabs.setCurrentIndex(tab)
    assert [series.label for series in views.points.plot.series][-3:] == [
        "Point 3",
        "Reference",
        "Dark",
    ]
    assert (fruit_copy.read_bytes(), set(fruit_copy.parent.iterdir())) == before


def test_sorting_filtering_and_links_both_ways(page):
    moisture, table, views = page.review.facts.numbers("moisture"), page.table, page.views
    table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    assert table.order[0] == moisture.argmax()
    page.filter.setText("moisture > 28")
    assert sorted(table.order) == list(np.flatnonzero(moisture > 28))
    page.filter.setText("LOT-03")
    assert len(table.order) == 22
    wanted = table.order[5]
    spectrum = page.review.spectra(np.array([wanted]))
    views.click_curve(spectrum.axis[100], spectrum.values[0, 100])
    assert list(table.selected) == [wanted]
    assert np.array_equal(views.overlay.overlays[0].yData[20:], spectrum.values[0, 20:])
    series = next(n for n, one in enumerate(views.scores.plot.series) if one.x.size)
    views.scores.point_clicked.emit(series, 0)
    assert views.components.scores[table.selected[0], 0] == views.scores.plot.series[series].x[0]


def test_corrections_are_logged_and_undone(page, settle, fruit_copy):
    original = load(fruit_copy)
    page.table.selectRow(0)
    page.correct_id()
    assert submit(page, settle, "sim-002", "L", "typo").banner.code == "label_taken"
    submit(page, settle, "A1", "sim-lot-01", "typo")
    page.correct_value()
    submit(page, settle, "19,5", "misread")
    page.exclude()
    submit(page, settle, "on a crack", choice=2)
    page.table.selectRow(1)
    page.exclude()
    submit(page, settle, "dropped")
    changed = load(fruit_copy)
    assert (changed.samples[0], changed.numbers("moisture")[0], len(changed)) == ("A1", 19.5, 656)
    for _ in range(4):
        page.undo()
        settle(page)
    restored, log = load(fruit_copy), read_session(fruit_copy)[Edit]
    assert np.array_equal(restored.samples, original.samples)
    assert np.array_equal(restored.column("moisture"), original.column("moisture"))
    assert (len(log), set(log["who"])) == (8, {"Li"})
    assert page.views.log.rows.cells(7)[2:] == ["sim-001", "Id", "sim-001", "A1", "typo"]


def test_dropped_files_are_previewed_asked_about_and_saved(
    open_window, qtbot, settle, tmp_path, monkeypatch
):
    (tmp_path / "t.csv").write_text('sample,950,960\na,"1,234","2,345"\n')
    (tmp_path / "oven.csv").write_text("sample,moisture\nA,24\n")
    window, data = open_window(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "t.csv")])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    page = window.review
    preview = page.findChild(Preview)
    qtbot.waitUntil(lambda: preview.findChild(FormDialog) is not None)
    submit(preview, lambda _: qtbot.waitUntil(lambda: preview.dataset is not None), choice=1)
    assert page.review is None
    preview.accept()
    settle(page)
    monkeypatch.setattr("nirapp.gui.review.page.ask_save", lambda *_: tmp_path / "new.h5")
    page.save_as()
    settle(page)
    page.import_sheet(tmp_path / "oven.csv")
    sheet = page.findChildren(Preview)[-1]
    qtbot.waitUntil(lambda: sheet.dataset is not None)
    sheet.accept()
    settle(page)
    saved = load(tmp_path / "new.h5")
    assert (saved.values[0, 0], saved.numbers("moisture")[0]) == (1.234, 24)


def test_several_sessions_merge_export_and_get_suggestions(
    page, settle, run, fruit_copy, tmp_path, monkeypatch
):
    run("measure", tmp_path / "more.h5", "--device", "mock", "--fruit", 25)
    page.open([fruit_copy, tmp_path / "more.h5", shutil.copy(fruit_copy, tmp_path / "copy.h5")])
    settle(page)
    assert len(page.review.session[Fruit]) == 245
    page.suggest()
    settle(page)
    assert len(page.table.selected) == 20
    assert page.table.selected.min() >= 220
    page.filter.setText("lot-02")
    for spectra in (True, False):
        path = tmp_path / f"{spectra}.xlsx"
        monkeypatch.setattr("nirapp.gui.review.page.ask_save", lambda *_, path=path: path)
        page.export(spectra=spectra)
        settle(page)
        assert load(path).values.shape == (22, 256 * spectra)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("lot=sim-lot-02; id<sim-030", 7),
        ("Moisture (%) >= 0 lot = SIM-LOT-02", 22),
        ("sim-00 lot=sim-lot-01", 9),
        ("fat>3", 0),
    ],
)
def test_tests_in_the_filter_combine(page, text, count):
    page.filter.setText(text)
    assert len(page.table.order) == count


def test_a_filter_keeps_each_colour(page):
    def colours():
        return {s.colour: s.label for s in page.views.overlay.plot.series}

    before = colours()
    page.filter.setText("moisture>26")
    assert colours() == before


def test_a_stained_tile_is_named_and_its_lot_stands_out(open_window, settle, fruit_file, tmp_path):
    session = read_session(fruit_file)
    standards = session[Standard]
    dark, white = standards["values"][6:8]
    white[:] = dark + 0.9 * (white - dark)
    create_session(tmp_path / "stained.h5", session)
    page = open_window().show_page("review")
    page.open([tmp_path / "stained.h5"])
    settle(page)
    page.views.tabs.setCurrentWidget(page.views.whites)
    worst = page.views.whites.plot.series[1]
    assert worst.label.startswith("sim-lot-04")
    assert worst.y == pytest.approx(-10, abs=0.3)
    page.views.tabs.setCurrentWidget(page.views.lots)
    lots = page.views.lots.rows
    fourth = dict(zip(lots.headings, lots.cells(3), strict=True))
    assert float(fourth["Reference level (%)"]) == pytest.approx(-10, abs=0.1)
    assert fourth["Moisture (%)"] == f"{page.review.facts.numbers('moisture')[66:88].mean():.2f}"


def test_an_import_is_logged_and_is_what_undo_reverses(page, settle, qtbot, fruit_copy, tmp_path):
    page.table.selectRow(0)
    page.correct_id()
    submit(page, settle, "A1", "sim-lot-01", "typo")
    (tmp_path / "acid.csv").write_text("sample,acid\nA1,6\n")
    page.import_sheet(tmp_path / "acid.csv")
    sheet = page.findChild(Preview)
    qtbot.waitUntil(lambda: sheet.dataset is not None)
    sheet.accept()
    settle(page)
    assert any("acid.csv" in page.views.log.rows.cells(line)[5] for line in range(2))
    page.undo()
    settle(page)
    assert (load(fruit_copy).has("acid"), load(fruit_copy).samples[0]) == (False, "A1")


def test_a_slipped_moisture_is_refused_and_a_blank_withdraws(page, settle, fruit_copy):
    page.table.selectRow(0)
    page.correct_value()
    assert submit(page, settle, "245", "slip").banner.code == "typed_moisture"
    submit(page, settle, "", "spilt")
    assert np.isnan(load(fruit_copy).numbers("moisture")[0])


def test_coming_back_shows_what_was_added_meanwhile(page, settle, run, fruit_copy):
    page.window().show_page("bench")
    run("measure", fruit_copy, "--device", "mock")
    page.window().show_page("review")
    settle(page)
    assert len(page.table.order) == 221


def test_an_export_never_replaces_the_file_that_is_open(
    open_window, qtbot, settle, tmp_path, monkeypatch
):
    (source := tmp_path / "t.csv").write_text(content := "sample,950,960\na,0.1,0.2\n")
    page = open_window().show_page("review")
    page.open([source])
    preview = page.findChild(Preview)
    qtbot.waitUntil(lambda: preview.dataset is not None)
    preview.accept()
    settle(page)
    monkeypatch.setattr("nirapp.gui.review.page.ask_save", lambda *_: source)
    page.export(spectra=False)
    settle(page)
    assert (page.banner.code, source.read_text()) == ("would_overwrite_input", content)


def test_the_sort_stays_with_its_column_when_another_appears(page, settle):
    page.table.horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    before = list(page.table.order)
    page.table.selectRow(5)
    page.exclude()
    submit(page, settle, "dropped")
    assert (page.table.columns[1].name, list(page.table.order)) == ("Excluded", before)


def test_a_lots_error_is_over_the_fruit_that_have_both_values(
    page, settle, calibration_file, calibration
):
    page.table.selectRow(0)
    page.correct_value()
    submit(page, settle, "", "spilt")
    page.apply(calibration_file)
    settle(page)
    page.views.tabs.setCurrentWidget(page.views.lots)
    first = dict(zip(page.views.lots.rows.headings, page.views.lots.rows.cells(0), strict=True))
    errors = (calibration.samples.predicted - calibration.samples.reference)[1:22]
    assert first["Lab checks"] == "21"
    assert float(first["Predicted − reference (%)"]) == pytest.approx(errors.mean(), abs=0.006)


def test_the_lot_of_several_rows_is_corrected_at_once(page, settle, fruit_copy):
    page.table.select(np.array([0, 1, 5, 30]))
    page.correct_id()
    submit(page, settle, "L9", "wrong crate")
    assert list(np.flatnonzero(load(fruit_copy).averaged().info.lot == "L9")) == [0, 1, 5, 30]
    page.undo()
    settle(page)
    assert "L9" not in load(fruit_copy).info.lot


def choose(box, text):
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


@pytest.fixture
def table_page(page, settle, qtbot, tmp_path):
    X, y = mixtures(30, 20)
    columns = {"Country": ["Sweden", "Italy", "Italy"] * 10, "Year": [2014, 2015] * 15}
    columns |= {"instrument": ["a"] * 6 + ["b"] * 24, "fat": y}
    page.open([write_table(tmp_path / "wheat.csv", range(1000, 1200, 10), X, **columns)])
    preview = page.findChild(Preview)
    qtbot.waitUntil(lambda: preview.dataset is not None)
    preview.accept()
    settle(page)
    return page


def test_every_imported_column_is_shown_filtered_and_coloured_by(table_page):
    page = table_page
    for test, count in (
        ("Country=Sweden", 10),
        ("year=2015 country=italy", 10),
        ("instrument=a", 6),
    ):
        page.filter.setText(test)
        assert page.table.rows.rowCount() == count
    page.filter.clear()
    for name, labels in (("Country", ["Sweden", "Italy"]), ("Year", ["2014", "2015"])):
        choose(page.views.colour, name)
        assert [one.label for one in page.views.overlay.plot.series if one.x.size] == labels


def test_the_components_are_those_of_the_pretreated_spectra(table_page, settle):
    views = table_page.views
    choose(views.pretreatment, "snv")
    settle(table_page)
    views.across.setValue(3)
    spectra = SNV().fit_transform(mixtures(30, 20)[0])
    pca, found = PCA(10).fit(spectra), views.components
    assert abs(found.scores) == pytest.approx(abs(pca.transform(spectra)))
    assert views.scores.plot.x_label == f"Component 3 ({pca.explained_variance_ratio_[2]:.1%})"
    used = PCA(found.used).fit(spectra)
    left = spectra - used.inverse_transform(used.transform(spectra))
    assert found.q == pytest.approx(np.sum(left**2, axis=1))
    assert found.t2 == pytest.approx(used.transform(spectra) ** 2 @ (1 / used.explained_variance_))
    choose(views.kind, "Loadings")
    assert abs(views.scores.plot.series[0].y) == pytest.approx(abs(pca.components_[2]))
    for kind, label in (("Explained variance", "%"), ("T² against Q", "Q")):
        choose(views.kind, kind)
        assert views.scores.plot.y_label == label


def test_dragging_selects(table_page, qtbot):
    view, scores = table_page.views.scores, table_page.views.components.scores
    qtbot.wait(50)
    (_, right), (low, high) = view.item.vb.viewRange()
    corners = (QPointF(0, 0.98 * high), QPointF(right / 2, 0), QPointF(0.99 * right, 0.98 * low))
    start, middle, end = (
        view.canvas.mapFromScene(view.item.vb.mapViewToScene(one)) for one in corners
    )
    qtbot.mousePress(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for place in (middle, end):
        qtbot.wait(30)
        qtbot.mouseMove(view.canvas.viewport(), place)
    qtbot.mouseRelease(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=end)
    assert set(table_page.table.selected) == set(np.flatnonzero(scores[:, 0] > 0))
