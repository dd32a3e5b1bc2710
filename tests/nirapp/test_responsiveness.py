"""Slow work stays off the window's thread, and nothing of it is lost."""

import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QMessageBox

from benchmarks.window import settle
from nirapp.gui import page_holder
from nirapp.gui.dialogs import FormDialog
from nirapp.gui.oven import page as oven_page
from nirapp.gui.window import PAGES
from nirapp.messages import InputError
from nirapp.reports import document, study_figures
from nirapp.reports.calibration import calibration_document
from nirapp.reports.calibration_plots import error_plots
from nirapp.reports.plot_view import PlotView
from nirapp.tasks.lots import release
from nirapp.tasks.oven import weighing
from nirapp.tasks.review.corrections import Corrections


@pytest.fixture
def threads_of(monkeypatch):
    """Returns a list that notes, at each call of a function, whether the window's thread ran it."""

    def watch(module, name):
        calls, function = [], getattr(module, name)

        def watched(*arguments):
            calls.append(threading.current_thread() is threading.main_thread())
            return function(*arguments)

        monkeypatch.setattr(module, name, watched)
        return calls

    return watch


def test_a_page_is_imported_on_another_thread_and_makes_no_canvas_yet(open_window, threads_of):
    window, on_window_thread = open_window(), threads_of(page_holder, "import_module")
    window.tabs.setCurrentIndex(PAGES.index("calibrate"))
    settle(window)
    views = window.tabs.currentWidget().findChildren(PlotView)
    assert on_window_thread == [False]
    assert len(views) > 10 and sum(view._canvas is not None for view in views) < 3


def test_the_window_gets_a_turn_between_a_reports_plots(
    open_window, calibration, tmp_path, monkeypatch, pdf_text
):
    window, happened, lay_out = open_window(), [], document.laid_out

    def noted(*arguments):
        happened.append("plot")
        QTimer.singleShot(0, lambda: happened.append("turn"))
        return lay_out(*arguments)

    monkeypatch.setattr(document, "laid_out", noted)
    path = tmp_path / "report.pdf"
    window.bench.saving.save_pdf(path, lambda: calibration_document(calibration, path))
    settle(window)
    assert happened[:6] == ["plot", "turn"] * 3
    assert "RMSECV" in pdf_text(path) and window.bench.banner.code == "saved"


def test_a_figure_is_drawn_on_the_windows_thread_and_compressed_off_it(
    open_window, calibration, tmp_path, threads_of
):
    drawing, compressing = (threads_of(study_figures, one) for one in ("plot_image", "png_bytes"))
    window, plot = open_window(), error_plots(calibration)[0]
    saving = window.bench.saving
    saving.run(
        lambda: study_figures.write_figure(tmp_path, "figure", plot, saving.on_window_thread),
        lambda _: None,
    )
    settle(window)
    assert (drawing, compressing) == ([True], [False])
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_quitting_waits_for_what_is_being_saved(open_window, calibration, tmp_path):
    window, paths = open_window(), [tmp_path / "first.pdf", tmp_path / "second.pdf"]
    for path in paths:
        window.bench.saving.save_pdf(path, lambda: calibration_document(calibration, paths[0]))
    assert not window.close()
    window.shut_down()
    assert all(path.read_bytes().startswith(b"%PDF") for path in paths)


def test_a_failure_to_save_is_told_on_whichever_page_is_showing(open_window):
    def fail():
        raise InputError("full", "The disk is full.")

    window = open_window()
    window.bench.saving.run(fail, lambda _: None)
    window.show_page("lots")
    settle(window)
    assert window.findChild(QMessageBox).text() == "The disk is full."


def test_a_lot_is_closed_on_another_thread(lab_commands, open_window, threads_of):
    lab_commands.measure("s.h5", "L1")
    window, on_window_thread = open_window(), threads_of(release, "close_lot")
    page = window.show_page("lots")
    settle(window)
    page.close_lot()
    settle(window)
    assert (on_window_thread, page.banner.code) == ([False], "closed")
    assert page.row["state"] == "closed"


def test_the_oven_is_listed_on_another_thread_but_never_used_out_of_date(
    lab_commands, run, open_window, threads_of
):
    lab_commands.measure("s.h5", "L1")
    run("oven", "s.h5", "--sample", 1, "--dish", 4, "--empty", 20, "--wet", 30)
    window, on_window_thread = open_window(), threads_of(oven_page, "worklist")
    page = window.show_page("oven")
    settle(window)
    assert (on_window_thread, page.table.rows.rowCount()) == ([False], 1)

    run("oven", "s.h5", "--sample", 2, "--dish", 5, "--empty", 20, "--wet", 30)
    page.weigh_wet("3")
    dialog = window.findChild(FormDialog)
    for field, text in zip(dialog.findChildren(QLineEdit), ("3", "5", "20", "30"), strict=True):
        field.setText(text)
    dialog.accept()  # before the new list has arrived
    assert "Dish 5 is still in the oven" in dialog.banner.text()


def test_weighings_and_corrections_are_written_on_another_thread(
    lab_commands, open_window, threads_of
):
    lab_commands.measure("s.h5", "L1")
    window = open_window()
    calls = [threads_of(weighing, "put_in"), threads_of(Corrections, "toggle_fruit")]

    def submit(*texts):
        (dialog,) = (one for one in window.findChildren(FormDialog) if one.isVisible())
        for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
            field.setText(text)
        dialog.accept()
        assert not dialog.isVisible(), dialog.banner.text()

    window.show_page("oven").weigh_wet("1", Path("s.h5"))
    submit("1", "5", "20", "30")
    review = window.show_page("review")
    review.open([Path("s.h5")])
    settle(window)
    review.table.selectRow(1)
    review.exclude()
    submit("bruised")
    settle(window)
    assert calls == [[False], [False]]
    assert review.review.included.tolist()[:3] == [True, False, True]
