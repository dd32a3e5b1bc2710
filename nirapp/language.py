"""The language of the window and of reports."""

import contextlib
import gettext
import json
import locale
import os
import sys

from nirapp.assets import asset
from nirapp.home import PREFERENCES_FILE, default_home
from nirapp.messages import set_translations

CHINESE = "zh_CN"


def system_language() -> str:
    """Return a name such as `zh_CN.UTF-8` or `en_GB`, or nothing."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):  # gettext's own order
        if language := os.environ.get(name):
            return language
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return locale.getlocale()[0] or ""


def is_chinese(preference: str) -> bool:
    """`preference` is `system` or the name of a language."""
    return (system_language() if preference == "system" else preference).startswith("zh")


def works_in_chinese() -> bool:
    """Return whether the system's language or the saved one is Chinese."""
    saved = ""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        saved = str(json.loads((default_home() / PREFERENCES_FILE).read_bytes())["language"])
    return is_chinese("system") or is_chinese(saved)


def use_language(preference: str) -> None:
    if is_chinese(preference):
        set_translations(gettext.translation("nirapp", asset("translations"), [CHINESE]))
    else:
        set_translations(None)
