import ast
import gettext
import re
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QLabel

from chemometrics import make_recipe
from chemometrics.plots import Listing
from chemometrics.steps import STEPS
from nirapp import messages
from nirapp.gui.window import PAGES, MainWindow
from nirapp.language import is_chinese, use_language
from nirapp.messages import Message, render, tr
from nirapp.reports.calibration import calibration_document
from nirapp.tasks.workspace import Workspace
from scripts.translations import CATALOGUE, ROOT, read_catalogue, source_texts
from tests.support.spectra import mixtures


@pytest.fixture(scope="module")
def catalogue():
    return {message.id: message.string for message in read_catalogue() if message.id}


@pytest.fixture
def chinese():
    use_language("zh_CN")
    yield
    use_language("en")


def placeholders(text):
    return Counter(field[1:] for field in Formatter().parse(text) if field[1] is not None)


def options(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def mnemonics(text):
    return re.findall(r"&(\w)", text.upper())


def has_words(text):
    """Abbreviations, symbols and the names of recipe steps are the same in both languages."""
    return re.search(r"[A-Z][a-z]{2}|[a-z]{2} [a-z]{2}", text)


def test_the_catalogue_translates_every_source_text_and_no_other(catalogue):
    texts = {message.id for message in source_texts() if message.id}
    assert {text for text in texts if not catalogue.get(text)} == set()
    assert catalogue.keys() - texts == set()


def test_no_text_hides_in_an_f_string_where_babel_cannot_see_it():
    for path in (ROOT / "nirapp").rglob("*.py"):
        strings = [
            n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.JoinedStr)
        ]
        for call in (n for one in strings for n in ast.walk(one) if isinstance(n, ast.Call)):
            is_marked = ast.unparse(call.func) == "tr" and isinstance(call.args[0], ast.Constant)
            assert not is_marked, f"{path}:{call.lineno}"


@pytest.mark.parametrize("kept", [placeholders, options, mnemonics])
def test_translations_keep(catalogue, kept):
    assert [text for text, translated in catalogue.items() if kept(text) != kept(translated)] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert {text: compiled.gettext(text) for text in catalogue} == catalogue


@pytest.mark.usefixtures("chinese")
def test_the_window_and_a_report_ask_for_nothing_that_is_untranslated(
    qtbot, private_home, tmp_path, calibration, catalogue, monkeypatch
):
    """This does not rest on the extractor: it watches what the running program looks up."""
    asked, translate = set(), messages._translations.gettext
    monkeypatch.setattr(messages._translations, "gettext", lambda t: asked.add(t) or translate(t))
    window = MainWindow(Workspace(private_home, tmp_path))
    qtbot.addWidget(window)
    for name in PAGES:
        window.show_page(name)
    calibration_document(calibration, Path("moisture.h5"))
    shown = [
        one.text()
        for kind in (QLabel, QAbstractButton, QAction)
        for one in window.findChildren(kind)
    ]
    window.shut_down()
    assert len(asked) > 200
    untranslated = {text for text in asked - catalogue.keys() if text.isascii() and has_words(text)}
    assert untranslated == set()
    english = {text for text in shown if text.isascii() and has_words(text)}
    assert english == {"English", "Export..."}  # the second is in pyqtgraph's menu, which is off


@pytest.mark.parametrize("step", STEPS)
def test_what_each_step_draws_is_translated(catalogue, step):
    quick = {"ga-pls": "(generations=1)", "ga-elm": "(generations=1)", "si-pls": "(intervals=4)"}
    recipe = step + quick.get(step, "") + ("" if STEPS[step].role == "model" else "+pls")
    X, y = mixtures(24, 10)
    texts = [STEPS[step].summary]
    for item in make_recipe(recipe, axis=range(10)).fit(X, y).plots():
        if isinstance(item, Listing):
            texts += [item.title, *item.headings]
        else:
            texts += [item.title, item.x_label, item.y_label, *(one.label for one in item.series)]
    assert {text for text in texts if has_words(text)} <= catalogue.keys()


@pytest.mark.usefixtures("chinese")
def test_a_message_is_shown_in_the_chosen_language():
    message = Message("no_folder", "The folder {folder} does not exist.", folder="lots")
    assert render(message) == "文件夹 lots 不存在。"
    assert str(message) == "The folder lots does not exist."
    use_language("en")
    assert render(message) == str(message)


@pytest.mark.usefixtures("chinese")
def test_a_text_without_a_translation_stays_as_it_is():
    assert (tr("Not in the catalogue"), tr("")) == ("Not in the catalogue", "")


@pytest.mark.parametrize(("system", "expected"), [("zh_CN:en", True), ("en_GB.UTF-8", False)])
def test_the_system_decides_unless_a_language_was_chosen(monkeypatch, system, expected):
    monkeypatch.setenv("LANGUAGE", system)
    assert (is_chinese("system"), is_chinese("en"), is_chinese("zh_CN")) == (expected, False, True)
