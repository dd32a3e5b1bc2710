import re
from collections import Counter
from string import Formatter

import pytest
from PySide6.QtCore import QCoreApplication, QTranslator

from nirapp.language import CONTEXT, _chinese, use_language
from nirapp.messages import Message, render, tr
from scripts.translations import CATALOGUE, read_catalogue, source_texts


@pytest.fixture(scope="module")
def catalogue():
    return read_catalogue()


@pytest.fixture
def chinese(qapp):
    use_language("zh_CN")
    yield
    use_language("en")
    for translator in _chinese():
        QCoreApplication.removeTranslator(translator)


def placeholders(text):
    return Counter(field[1:] for field in Formatter().parse(text) if field[1] is not None)


def options(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def mnemonics(text):
    return re.findall(r"&(\w)", text.upper())


def test_the_catalogue_translates_every_source_text_and_no_other(catalogue):
    texts = set(source_texts())
    assert {text for text in texts if not catalogue.get(text)} == set()
    assert catalogue.keys() - texts == set()


@pytest.mark.parametrize("kept", [placeholders, options, mnemonics])
def test_translations_keep(catalogue, kept):
    assert [text for text, translated in catalogue.items() if kept(text) != kept(translated)] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    translator = QTranslator()
    assert translator.load(str(CATALOGUE.with_suffix(".qm")))
    assert {text: translator.translate(CONTEXT, text) for text in catalogue} == catalogue


@pytest.mark.usefixtures("chinese")
def test_a_message_is_shown_in_the_chosen_language():
    message = Message("no_folder", "The folder {folder} does not exist.", folder="lots")
    assert render(message) == "文件夹 lots 不存在。"
    assert str(message) == "The folder lots does not exist."
    use_language("en")
    assert render(message) == str(message)


@pytest.mark.usefixtures("chinese")
def test_a_text_without_a_translation_stays_as_it_is():
    assert tr("Not in the catalogue") == "Not in the catalogue"
