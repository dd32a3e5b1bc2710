"""The language of the window and of reports."""

from functools import cache, partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from nirapp.messages import set_translator
from nirapp.qt import resource

CONTEXT = "nirapp"


@cache
def _chinese() -> tuple[QTranslator, QTranslator]:
    """Return our texts, and Qt's own for its buttons and dialogs."""
    ours, qts = QTranslator(), QTranslator()
    ours.load(resource("translations/zh_CN.qm"))
    qts.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return ours, qts


def use_language(language: str) -> None:
    """`language` is `en`, `zh_CN` or `system`."""
    if language == "system":
        language = QLocale.system().uiLanguages()[0]
    if not language.startswith("zh"):
        set_translator(str)
        return
    ours, qts = _chinese()
    QCoreApplication.installTranslator(qts)
    lookup = partial(ours.translate, CONTEXT)
    set_translator(lambda text: lookup(text) or text)
