"""A table's cells as they are kept, and the table once its headings are known."""

import re
import unicodedata
from dataclasses import dataclass, replace

from nirapp.messages import Message, clipped, short_list
from nirapp.records.cells import folded

# In order of preference.
ID_HEADINGS = (
    "sample", "sample id", "sampleid", "sample name", "sample no", "sample number", "samples",
    "样品编号", "样本编号", "样品号", "样本号", "样品名称", "样品", "样本", "fruit", "fruit id",
    "specimen", "id", "编号", "name", "名称", "probe", "muestra", "échantillon",
)  # fmt: skip
_OTHER_ID = re.compile(
    r"(sample|fruit|specimen|lab|jujube) ?(code|no|nr|number|id|label|name)|.{1,4}编号"
)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\ufeff\u200b]")


def clean(cell: str) -> str:
    """Return text as it is kept: trimmed, composed, and without the guard that exports add."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _CONTROLS.sub("", cell))
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(tuple("=+-@")) else cell


def id_rank(heading: str) -> int | None:
    name = folded(re.sub(r"[.\-#]", " ", heading))
    if name in ID_HEADINGS:
        return ID_HEADINGS.index(name)
    return len(ID_HEADINGS) if _OTHER_ID.fullmatch(name) else None


MAX_READ = 10  # rows and cells around a table, in which a basis or a tare may be stated


class PassedOver(Message):
    """A note of rows that are not used, with more of their text than it shows."""

    def __init__(self, note: Message, text: str) -> None:
        super().__init__(note.code, note.template, **note.values)
        self.text = text


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """A table with one sample a row. `lines` locate its rows, or its columns if it was turned."""

    headings: list[str]
    rows: list[list[str]]
    lines: list[int]
    source: str
    turned: bool = False
    is_bare: bool = False  # the file had no headings, so they were made up
    notes: tuple[Message, ...] = ()

    def line_of(self, row: int, column: int) -> int:
        return self.lines[column if self.turned else row]

    def passing_over(self, rows: list[list[str]]) -> "Layout":
        """Return the layout with a note that names these rows, which are not used."""
        if not rows:
            return self
        starts = (" ".join(filter(None, map(clean, row[:4]))) or "…" for row in rows)
        note = Message(
            "passed_over",
            "In {source}, what is not part of the table was passed over ({count}): {rows}.",
            source=self.source,
            count=len(rows),
            rows=short_list((f"'{clipped(start, 30)}'" for start in starts), 4),
        )
        text = " ".join(clean(cell) for row in rows[:MAX_READ] for cell in row[:MAX_READ])
        return replace(self, notes=(*self.notes, PassedOver(note, text)))


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())
