import re

import numpy as np
import pytest
from PySide6.QtGui import QAction, QColor, QPalette
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabWidget, QWidget

from benchmarks.window import settle
from chemometrics.plots import Plot, Series
from nirapp.gui.load.preview import Preview
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.theme import apply_theme
from nirapp.gui.window import PAGES
from nirapp.language import use_language
from nirapp.messages import Message
from nirapp.reports.colours import DARK, LIGHT
from nirapp.reports.control_chart import chart_document
from nirapp.reports.maintenance import adjustment_document, validation_document
from nirapp.reports.plot_view import PlotView
from scripts.screenshots import SIZE
from scripts.translations import source_texts
from tests.support.commands import write_table


def contrast(*colours):
    """The ratio that the Web Content Accessibility Guidelines define."""
    shares = np.array([QColor(colour).getRgbF()[:3] for colour in colours])
    light = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(light @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("theme", "colours"), [("light", LIGHT), ("dark", DARK)])
def test_the_active_tab_stands_out_and_disabled_text_can_be_read(open_window, qapp, theme, colours):
    bar = open_window().tabs.tabBar()
    apply_theme(qapp, theme)
    image = bar.grab().toImage()
    undersides = [
        image.pixelColor(tab.center().x(), tab.bottom() - 1).name()
        for tab in map(bar.tabRect, range(bar.count()))
    ]
    assert [one == colours.accent for one in undersides] == [page == "bench" for page in PAGES]
    disabled = qapp.palette().color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.ButtonText)
    assert min(contrast(disabled, ground) for ground in (colours.window, colours.paper)) > 4.5


def test_a_table_shares_out_its_width(qtbot):
    qtbot.addWidget(table := TableView())
    table.show_list(["Id", "Result", "Verdict"], [["1", "25.1", "OK"]])
    table.show()
    for width in (900, 450):
        table.resize(width, 200)
        assert all(width / 4 < table.columnWidth(number) < width / 2 for number in range(3))


def test_lines_keep_their_weight_on_a_dense_screen(qtbot, monkeypatch):
    monkeypatch.setattr(PlotView, "devicePixelRatioF", lambda _: 2.0)
    qtbot.addWidget(view := PlotView())
    view.show_plot(Plot("", "", "", (Series("guide", np.arange(2.0), np.zeros(2)),)))
    assert view.item.items[0].opts["pen"].widthF() == 2


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_page_fits_a_small_screen_with_messages_showing(
    open_window, press, calibration_file, request, language
):
    use_language(language)
    request.addfinalizer(lambda: use_language("en"))
    window = open_window(device="mock", calibration=str(calibration_file), points=1)
    press(window.bench, 4)
    assert window.bench.measured
    window.office.timer.stop()  # its round would clear the banner
    for banner in (window.office.banner, window.bench.alarm, window.bench.banner):
        banner.say(*[Message("saved", "Saved as {path}.", path="lot.pdf")] * 3)
    for name in PAGES:
        window.show_page(name)
        settle(window)
        window.resize(*SIZE)
        assert window.size().toTuple() == SIZE, name


def test_the_daily_round_moves_nothing(open_window):
    window, heights = open_window(), []
    settle(window)
    before = window.office.sizeHint().height()
    window.office.job.busy_changed.connect(
        lambda _: heights.append(window.office.sizeHint().height())
    )
    window.office.make_round()
    settle(window)
    assert heights == [before, before]


def test_each_empty_plot_says_what_will_fill_it(open_window):
    window = open_window()
    for name in PAGES:
        window.show_page(name)
        settle(window)
    empty = [view for view in window.findChildren(ExportablePlot) if not view.plot]
    assert len(empty) > 20
    assert [view for view in empty if view.placeholder.isHidden() or not view.empty] == []


def test_no_message_says_mend_or_uses_oven_as_a_verb():
    odd = re.compile(r"\bmend|\bto oven\b|\boven (these|more)\b", re.IGNORECASE)
    assert [message.id for message in source_texts() if odd.search(message.id)] == []


def texts_on(page):
    for widget in page.findChildren(QWidget):
        yield widget.toolTip()
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, TableView):
            yield from (widget.empty, *widget.rows.headings)
        elif isinstance(widget, PlotView):
            yield from (widget.tip, widget.plot.x_label if widget.plot else "")
    yield from (action.text() for action in page.findChildren(QAction))


def test_a_corn_protein_calibration_speaks_of_neither_fruit_nor_oven(
    open_window, tmp_path, monkeypatch, pdf_text
):
    random, axis = np.random.default_rng(0), np.linspace(1100, 2500, 80)
    protein, starch = random.uniform(7, 10, 90), random.uniform(60, 66, 90)
    bands = np.exp(-(((axis - np.array([[2180], [1580]])) / 90) ** 2))
    spectra = 0.4 + np.c_[protein, starch / 4] @ bands / 50 + random.normal(0, 1e-3, (90, 80))
    ids = np.array([f"corn-{number}" for number in range(90)])
    old, new = (
        write_table(tmp_path / name, axis, spectra[rows], sample=ids[rows], protein=protein[rows])
        for name, rows in (("old.csv", slice(60)), ("new.csv", slice(60, None)))
    )
    monkeypatch.setattr("nirapp.gui.calibrate.save.ask_save", lambda *_: tmp_path / "protein.h5")
    window, texts = open_window(), []

    wizard = window.show_page("calibrate")
    wizard.data.change(data=(str(old),), target="protein")
    settle(window)
    wizard.data.edited.emit(wizard.draft.with_recipe("snv+pls", []))
    wizard.save.use.setChecked(False)
    for _ in wizard.steps:
        settle(window)
        texts += texts_on(wizard)
        wizard.forward()
    settle(window)
    texts.append(pdf_text(tmp_path / "protein.pdf"))

    review = window.show_page("review")
    review.open([new])
    settle(window)
    review.findChild(Preview).accept()
    settle(window)
    review.apply(tmp_path / "protein.h5")
    maintain = window.show_page("maintain")
    maintain.validate.choose([new])
    maintain.adjust.choose([new])
    for page in (review, maintain):
        tabs = page.findChild(QTabWidget)
        for index in range(tabs.count()):
            settle(window)
            tabs.setCurrentIndex(index)
            texts += texts_on(page)
    assert review.applied
    for report in (
        validation_document(maintain.validate.validation),
        adjustment_document(maintain.adjust.adjustment, maintain.calibration),
        chart_document(maintain.monitor.chart),
    ):
        (tmp_path / "report.pdf").write_bytes(report.pdf_bytes())
        texts.append(pdf_text(tmp_path / "report.pdf"))
    lines = "\n".join(texts).splitlines()
    assert {line for line in lines if re.search(r"(?i)\b(fruit|oven)\b", line)} == set()
