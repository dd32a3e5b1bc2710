"""The window's form of `--encoding`."""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox

from nirapp.gui.widgets import choice
from nirapp.messages import Templated, tr

ENCODINGS = ("gb18030", "big5", "shift_jis", "euc_kr", "cp1250", "cp1251", "cp1252", "cp1254")


def encoding_choice() -> QComboBox:
    return choice([(tr("automatic"), ""), *((name, name) for name in ENCODINGS)])


def is_about_encoding(messages: Iterable[Templated]) -> bool:
    return any(message.code in ("not_unicode", "not_text") for message in messages)
