"""Bring the Chinese catalogue up to date with the source, and compile it.

Translate what is empty in `nirapp.po`, with any gettext editor, then run this again.
"""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources/translations/zh_CN/LC_MESSAGES/nirapp.po"
# Each of these takes a code, and then a template.
TEMPLATED = (
    *("Message", "Problem", "InputError", "Question", "DiskError", "Refused", "TooSoon"),
    *("NeedsManager", "NameInUse"),
    *("UnusableSamples", "NeedsOvenValues", "DataError", "InstrumentError", "SettingsError"),
)
KEYWORDS = {"tr": None, "N_": None, "audit_line": (2,)} | dict.fromkeys(TEMPLATED, (2,))
SOURCES = [("cli/**", "ignore"), ("**.py", "python")]  # the command line speaks English alone


def source_texts() -> Catalog:
    template = Catalog()
    for package in ("nirapp", "instrument", "chemometrics"):
        for _, _, text, _, _ in extract_from_dir(ROOT / package, SOURCES, keywords=KEYWORDS):
            template.add(text)
    return template


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file)


def main() -> None:
    catalogue = read_catalogue()
    catalogue.update(source_texts(), no_fuzzy_matching=True, update_creation_date=False)
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=100, sort_output=True, ignore_obsolete=True)
    with CATALOGUE.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)
    for message in catalogue:
        if not message.string:
            print(f"To translate: {message.id!r}")


if __name__ == "__main__":
    main()
