"""What a reference value is a value of, and the many ways in which a heading says so."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from nirapp.messages import InputError
from nirapp.records.cells import folded

MOISTURE = "moisture"
_MOISTURE_NAMES = re.compile(
    r"(oven |reference )?(moisture|water)( content| value)?|mc|含水率|含水量|水分(含量)?|feuchte"
)
_LIKE_MOISTURE = re.compile(r"\b(moisture|water content|h2o|mc|feuchte)\b|含水[率量]|水分")
_NO_LAB_VALUE = re.compile(r"activ|loss|predict|\b(nir|error|sd|limit|target)\b|活度|预测")
_BARE_WET_BASIS = re.compile(r"(.+?)[\s_,]+(%? ?(?:w\.?b\.?|wet basis))", re.IGNORECASE)
_WITH_UNIT = re.compile(r"(.+?)[\s_]*(?:[(\[]([^)\]]*)[)\]]|[/,]?\s*(%)|[/_ ](g|mg|pct|percent))")
_WET_PERCENT = re.compile(r"%?[ ,]*(w\.?b\.?|wet basis|湿基)?|g/100 ?g", re.IGNORECASE)
_DRY_BASIS = re.compile(r"\b(dry|d\.?w?\.?b|d\.?[mw])\b|干基|干重|干物质|trocken", re.IGNORECASE)
_DRY_HEADING = re.compile(r"\b(dry (basis|matter|weight)|d\.?w?\.?b|d\.?[mw])\b|干基|干重|干物质")
_UNIT = re.compile(r".*[%/°‰].*|[mkμ]?[gml]|cm|ppm|n|克", re.IGNORECASE)


def split_unit(heading: str) -> tuple[str, str]:
    """Return the name and the unit of a heading such as `Fat (%)`, `fat_pct` or `wet/g`."""
    text = unicodedata.normalize("NFKC", heading).strip()
    match = _WITH_UNIT.fullmatch(text)
    if not match:
        return text, ""
    unit = (match[2] or match[3] or match[4] or "").strip()
    return match[1], "%" if unit in ("pct", "percent") else unit


@lru_cache(maxsize=4096)
def property_and_unit(heading: str) -> tuple[str, str]:
    """Return what a heading means. Every spelling of moisture on a wet basis gives `moisture`."""
    name, unit = split_unit(heading)
    if not unit and (match := _BARE_WET_BASIS.fullmatch(name)):
        name, unit = match[1].rstrip(" %"), match[2]
    if _MOISTURE_NAMES.fullmatch(folded(name).rstrip(".")):
        if _WET_PERCENT.fullmatch(unit):
            return MOISTURE, "%" if unit else ""
        return heading, unit  # on a dry basis, or in g/kg, it is another property
    return (name, unit) if _UNIT.fullmatch(unit) else (heading, "")


@dataclass(frozen=True)
class Target:
    """A property, and how its values were determined. What is not stated is empty.

    Values of two targets are never pooled.
    """

    property: str
    unit: str = ""
    method: str = ""
    basis: str = ""

    def key(self) -> str:
        """Return the property as it is compared."""
        return folded(property_and_unit(self.property)[0])

    def way(self) -> str:
        return "; ".join(filter(None, (self.unit, self.method, self.basis))) or "method not stated"

    def procedure(self) -> str:
        """Return how it was determined. A heading such as `Moisture 105C` is part of that."""
        heading = self.property if self.may_be_moisture() and self.key() != MOISTURE else ""
        return "; ".join(filter(None, (heading, self.method, self.basis)))

    def may_be_moisture(self) -> bool:
        """Return whether it is moisture in percent, under whatever heading and on either basis."""
        name = folded(self.property)
        is_named_so = _LIKE_MOISTURE.search(name) and not _NO_LAB_VALUE.search(name)
        return bool(self.key() == MOISTURE or is_named_so) and ("%" in self.unit or not self.unit)

    def is_of_dry_matter(self) -> bool:
        """Like `is_dry_basis`, but a heading such as `Moisture (% d.b.)` may say so too."""
        says_so = self.may_be_moisture() and _DRY_HEADING.search(folded(self.property))
        return self.is_dry_basis() or bool(says_so)

    def is_dry_basis(self) -> bool:
        return "wet" not in folded(self.basis) and bool(_DRY_BASIS.search(folded(self.basis)))

    def shares_limits_with(self, other: "Target") -> bool:
        """Return whether a number means the same for both, whichever method determined it.

        Moisture is in percent, and any value is on a wet basis, unless it says otherwise.
        """
        usual = "%" if self.key() == MOISTURE else ""
        return (
            self.key() == other.key()
            and folded(self.unit or usual) == folded(other.unit or usual)
            and self.is_dry_basis() == other.is_dry_basis()
            and (not (self.basis and other.basis) or folded(self.basis) == folded(other.basis))
        )

    def conflict(self, other: "Target") -> tuple[str, str] | None:
        """Return the first unit, method or basis that both state, and differently."""
        pairs = ((self.unit, other.unit), (self.method, other.method), (self.basis, other.basis))
        for ours, theirs in pairs:
            if ours and theirs and ours.casefold() != theirs.casefold():
                return ours, theirs
        return None

    def accepts(self, other: "Target") -> bool:
        """Return whether the other's values can be compared with this one's."""
        return self.key() == other.key() and not self.conflict(other)

    def is_comparable(self, other: "Target") -> bool:
        """Like `accepts`, but any value is on a wet basis unless it says otherwise."""
        return self.accepts(other) and self.is_dry_basis() == other.is_dry_basis()

    def differs_only_in_procedure(self, other: "Target") -> bool:
        """Return whether the two are on one scale, and so may be one method in other words."""
        if self.is_of_dry_matter() != other.is_of_dry_matter():
            return False
        if self.key() != other.key():
            return self.may_be_moisture() and other.may_be_moisture()
        return Target(self.property, self.unit).accepts(other) and self.conflict(other) is not None

    def converted(self, value: float, other: "Target") -> float:
        """Return the other's moisture on this one's basis."""
        if self.is_of_dry_matter() == other.is_of_dry_matter():
            return value
        return 100 * value / (100 + value if other.is_of_dry_matter() else max(100 - value, 1e-9))

    def is_same_way(self, other: "Target") -> bool:
        """Return whether the two differ at most in spelling, or in leaving the unit unstated."""
        states_alike = (bool(self.method), bool(self.basis)) == (
            bool(other.method),
            bool(other.basis),
        )
        return self.accepts(other) and states_alike


def no_target() -> InputError:
    return InputError(
        "no_target",
        "These spectra have no reference values. Attach a sheet of them.",
        see="--references",
    )
