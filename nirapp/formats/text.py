"""Bytes to lines of text."""

import re

from nirapp.formats.limits import require_size
from nirapp.messages import InputError, Message, short_list

UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
CHINESE, WESTERN = "gb18030", "cp1252"
_FOREIGN_WORD = re.compile(r"\w{0,12}[^\x00-\x7f]{1,12}\w{0,12}")


def encoding_of(data: bytes) -> str:
    """A table of numbers has too few words to tell GB18030 from Windows-1252 by."""
    if data.isascii():  # loading chardet would double the time of a prediction
        return "utf-8"
    import chardet

    from nirapp.language import works_in_chinese

    others = [CHINESE] if works_in_chinese() else [CHINESE, WESTERN]
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=UNICODE + others, no_match_encoding=others[-1]
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, source: str, chosen: str = "") -> tuple[str, tuple[Message, ...]]:
    """Return the text and, if it is not Unicode, a note that shows how its words were read."""
    encoding = chosen or encoding_of(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(
            "unknown_encoding",
            "'{encoding}' is not the name of an encoding, as gb18030, big5 and cp1252 are.",
            encoding=encoding,
        ) from None
    except UnicodeError:
        raise InputError(
            "not_text",
            "{source} is not text in {encoding}, nor a kind of file that nirapp reads. If it is "
            "text, name its encoding with --encoding.",
            source=source,
            encoding=encoding,
        ) from None
    if encoding.casefold().startswith("utf") or text.isascii():
        return text, ()
    lines = [line for line in text.split("\n") if not line.isascii()]
    note = Message(
        "not_unicode",
        "{source} is not Unicode, and was read as {encoding}: {words}. If those words are wrong, "
        "name its encoding with --encoding.",
        source=source,
        encoding=encoding,
        words=short_list(dict.fromkeys(_FOREIGN_WORD.findall(" ".join(lines[:20]))), 4),
    )
    return text, (note,)


def split_lines(text: str, source: str) -> list[str]:
    """Unlike `str.splitlines`, leave form feeds and the like inside their cell."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_size(source, text.count("\n"), 1)
    return text.split("\n")
