"""Reading JCAMP-DX."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.axis import foreign_axis
from nirapp.formats.jcamp.numbers import read_ordinates, require_ordered
from nirapp.formats.limits import require_size
from nirapp.formats.numbers import plain_number
from nirapp.formats.spectra import machine_number, parsing, spectra_dataset
from nirapp.messages import Question
from nirapp.records.dataset import Dataset, same_axis
from nirapp.records.quantities import QUANTITY_HEADINGS, STATED, Quantity

ROLE = "role"  # the column that tells a sample's counts from its dark and reference
_OURS = "$NIRAPPCOLUMNS"
_UNITS = {
    "NANO": "nm",
    "NM": "nm",
    "1/CM": "cm-1",
    "CM-1": "cm-1",
    "CM^-1": "cm-1",
    "WAVENUM": "cm-1",
    "MICROM": "um",
}
_QUANTITIES = {
    "ABSORBANCE": Quantity.ABSORBANCE,
    "LOG(1/R)": Quantity.ABSORBANCE,
    "REFLECTANCE": Quantity.REFLECTANCE,
}

_CONCENTRATION = re.compile(r"\((<[^>]*>|[^,()]*),\s*([^()]*?)\s*,([^,()]*)\)")

Labels = dict[str, list[str]]


def is_jcamp(lines: Sequence[str]) -> bool:
    first = next((line for line in lines[:20] if line.partition("$$")[0].strip()), "")
    return bool(re.match(r"\s*##\s*(TITLE|JCAMP)", first, re.IGNORECASE))


def _blocks(lines: Sequence[str]) -> Iterator[Labels]:
    """Yield each block that holds data: its labels, each with the lines that follow it."""
    labels: Labels = {}
    current: list[str] = []
    for raw in lines:
        line = raw.partition("$$")[0].strip()
        if not line.startswith("##"):
            current.append(line)
            continue
        name, _, value = line[2:].partition("=")
        name = re.sub(r"[\s\-/_]", "", name).upper()
        if name == "END" and labels.keys() & {"XYDATA", "XYPOINTS"}:
            yield labels
        if name in ("TITLE", "END"):
            labels = {}
        current = labels.setdefault(name, [])
        current.append(value.strip())
    if labels.keys() & {"XYDATA", "XYPOINTS"}:
        raise ValueError("##END is missing")


@dataclass(frozen=True)
class _Block:
    labels: Labels

    def text(self, name: str) -> str:
        return self.labels.get(name, [""])[0]

    def number(self, name: str, default: str = "") -> float:
        if not (text := self.text(name) or default):
            raise ValueError(f"##{name} is missing")
        return machine_number(text)

    def _rows(self, name: str) -> list[str]:
        rows = self.labels[name][1:]
        # With decimal commas a row is `176,36, 32822,795`: a separating comma has a space.
        if "," in self.text("FIRSTX") + self.text("FIRSTY") + self.text("LASTX"):
            return [re.sub(r"(?<=\d),(?=\d)", ".", row) for row in rows]
        return rows

    def spectrum(self, source: str) -> tuple[Floats, Floats]:
        count = int(self.number("NPOINTS"))
        require_size(source, count, 1)
        if "XYDATA" in self.labels and "++" in self.text("XYDATA"):
            x = np.linspace(self.number("FIRSTX"), self.number("LASTX"), count)
            require_ordered(self._rows("XYDATA"), is_rising=x[-1] > x[0])
            y = np.array(read_ordinates(self._rows("XYDATA"), count))
        else:
            cells = re.findall(
                r"[^\s,;]+",
                " ".join(self._rows("XYPOINTS" if "XYPOINTS" in self.labels else "XYDATA")),
            )
            x, y = (
                np.array([cell.replace("?", "nan") for cell in cells], dtype=float).reshape(-1, 2).T
            )
            x = x * self.number("XFACTOR", "1")
        if len(y) != count:
            raise ValueError(f"it has {len(y)} of its {count} points")
        return x, y * self.number("YFACTOR", "1")

    def unit(self, source: str) -> str:
        stated = self.text("XUNITS").upper()
        kind = self.text("DATATYPE").upper()
        unit = next((unit for start, unit in _UNITS.items() if stated.startswith(start)), None)
        if "RAMAN" in kind + stated:
            raise foreign_axis(source, "Raman shift")
        if not unit:
            raise foreign_axis(source, f"{stated} ({kind})")
        return unit

    def _concentrations(self) -> dict[str, str]:
        """After `(NCU)`, each bracket holds a name, a value and a unit."""
        text = " ".join(self.labels.get("CONCENTRATIONS", ()))
        columns = {}
        for name, value, unit in _CONCENTRATION.findall(text):
            name, unit = name.strip(" <>"), unit.strip(" <>")
            has_unit = unit and unit.casefold() not in ("n.a.", "n/a", "na")
            columns[f"{name} ({unit})" if has_unit else name] = plain_number(value.strip()) or value
        return columns

    def facts(self) -> dict[str, str]:
        if _OURS in self.labels:
            return dict(parse_qsl("".join(self.labels[_OURS]), keep_blank_values=True))
        boxcar = re.search(r"BOXCAR:\s*(\d+)", " ".join(self.labels.get("DATAPROCESSING", ())))
        role = re.search(r"EXPORTED SPECTRA: (\w+) SPECTRUM", self.text("TITLE"))
        return self._concentrations() | {
            "title": "" if role else self.text("TITLE"),
            "time": self.text("LONGDATE"),
            "integration_ms": self.text(".ACQUISITIONTIME"),
            "scans": self.text(".AVERAGES"),
            "boxcar": boxcar[1] if boxcar else "",
            ROLE: role[1].lower().replace("processed", "sample") if role else "",
        }


def _ids_of(titles: list[str], facts: list[dict[str, str]]) -> list[str]:
    """P1_1, P1_2, P2_1 and P2_2 are the points of two samples, if each pair agrees."""
    numbered = [re.fullmatch(r"(.+)_\d{1,2}", title) for title in titles]
    stems = [match[1] for match in numbered if match]
    sizes = Counter(stems)
    if len(stems) < len(titles) or len(sizes) < 2 or len(set(sizes.values())) > 1:
        return titles
    described = {
        (stem, *(cell for name, cell in known.items() if name not in ("title", "time")))
        for stem, known in zip(stems, facts, strict=True)
    }
    return stems if len(described) == len(sizes) else titles


def read_jcamp(lines: Sequence[str], source: str, wanted: str = "") -> Dataset:
    """`wanted` is a block's number, from 1, for a file whose blocks are on different axes."""
    with parsing(source, "JCAMP-DX"):
        blocks = [_Block(labels) for labels in _blocks(lines)]
        numbers = [str(number + 1) for number in range(len(blocks))]
        if wanted in numbers:
            blocks = [blocks[numbers.index(wanted)]]
        if not blocks:
            raise ValueError("it holds no spectrum")
        units = {block.unit(source) for block in blocks}
        spectra = [b.spectrum(source) for b in blocks]
        kinds = {block.text("YUNITS").upper() for block in blocks}
        if (
            len(units) > 1
            or len(kinds) > 1
            or not all(same_axis(x, spectra[0][0]) for x, _ in spectra)
        ):
            raise Question(
                "sheet",
                "The {count} blocks of {source} differ in length, axis or quantity, so they are "
                "read one at a time.",
                choices=numbers,
                count=len(blocks),
                source=source,
            )
        facts = [block.facts() for block in blocks]
        quantity = _QUANTITIES.get(kinds.pop(), Quantity.UNSTATED)
        names = [known.pop("sample") for known in facts if "sample" in known]
        if names:
            heading = QUANTITY_HEADINGS[QUANTITY_HEADINGS[1] in facts[0]]
            stated, *_ = (known.pop(heading, "") for known in facts)
            quantity = Quantity(stated) if stated in STATED else Quantity.UNSTATED
        elif len(blocks) > 1 and facts[0].get(ROLE):
            quantity = Quantity.COUNTS  # whatever Ocean's label says
        elif len(blocks) > 1:
            titles = [known.get("title", "") for known in facts]
            if all(titles) and len(set(titles)) == len(titles):
                names = _ids_of(titles, facts)
        values = [y for _, y in spectra]
        return spectra_dataset(
            source, spectra[0][0], values, units.pop(), quantity=quantity, facts=facts, names=names
        )
