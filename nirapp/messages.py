"""Messages are data: a stable code, a literal template, and values. Faces format them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from gettext import NullTranslations


class Templated(Protocol):
    """A `Message`, or an error of any of the three packages."""

    @property
    def code(self) -> str: ...
    @property
    def template(self) -> str: ...
    @property
    def values(self) -> Mapping[str, object]: ...


class Message:
    """Something to tell the user. `str` gives it in English, and `render` in their language.

    The value `see` names a command-line option that helps. The window leaves it out.
    """

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        self.code, self.template, self.values = code, template, values

    def __str__(self) -> str:
        """Return the English text, as tables and files hold it."""
        text = self.template.format(**self.values)
        return f"{text} See {self.values['see']}." if "see" in self.values else text

    def __repr__(self) -> str:
        return f"<{self.code}: {self}>"


def word(text: str) -> Message:
    """Return one of our own words as a message's value, so that it is translated too."""
    return Message("word", text)


class Problem(Message, Exception):
    """Something the user can mend, as opposed to a bug."""


class InputError(Problem):
    """Bad input or usage. Its text names the cause, and `code` is stable between releases."""


class Question(InputError):
    """Input can be read in several ways. The code names the option that settles it."""

    def __init__(self, code: str, template: str, /, choices: Sequence[str], **values: object):
        super().__init__(code, template, **values)
        self.choices = choices

    def __str__(self) -> str:
        option = self.code.replace("_", "-")
        return f"{super().__str__()} Say which with --{option} {'|'.join(self.choices)}."


class DiskError(Problem):
    """A file could not be written."""


_translations: "NullTranslations | None" = None


def set_translations(translations: "NullTranslations | None") -> None:
    global _translations
    _translations = translations


def tr(text: str) -> str:
    """Return the text in the user's language. One that is no literal must be marked with `N_`."""
    return _translations.gettext(text) if _translations and text else text


def render(message: Templated) -> str:
    values = {
        name: render(value) if isinstance(value, Message) else value
        for name, value in message.values.items()
    }
    return tr(message.template).format(**values)


def clipped(text: str, length: int) -> str:
    return text[:length] + "…" if len(text) > length else text


def short_list(items: Iterable[object], limit: int = 8) -> str:
    """Return the first few items as a list for a sentence."""
    shown = [clipped(str(item), 60) for item in islice(items, limit + 1)]
    if len(shown) > limit:
        shown[limit] = "…"
    return ", ".join(shown) or "-"
