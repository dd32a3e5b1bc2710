"""Moisture from a sheet's wet, dry and tare weights."""

import re
import unicodedata

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import cell_numbers, folded
from nirapp.records.dataset import Dataset
from nirapp.records.sample_info import info_field
from nirapp.records.targets import MOISTURE, property_and_unit, split_unit

WET, DRY, DISH = "wet weight", "dry weight", "dish weight"
NO_TARE = "none"
MAX_KINDS_OF_DISH = 3
_WEIGHT = r"( sample)?( (weight|wt|mass))?"
_VESSELS = r"dish|tin|pan|container|crucible|cup|tray|boat|can|vessel|铝?盒|称量[瓶皿]|皿|坩埚"
WEIGHTS = {
    WET: rf"(wet|fresh|initial){_WEIGHT}|([湿鲜]|烘干?前)(样品?)?(质量|重量?)",
    DRY: rf"(dry|dried|final){_WEIGHT}|(干|烘干?后)(样品?)?(质量|重量?)",
    DISH: rf"(empty |空)?({_VESSELS})( (weight|wt|mass)|质量|重量?)|tare( weight)?|"
    rf"empty( ({_VESSELS}|weight))?|皮重",
}
_THE_DISH = rf"(the )?({_VESSELS}|tare)"
_NET = (
    rf"\b(net|tared|(sample|fruit|flesh) only)\b|净|去皮|不含{_THE_DISH}"
    rf"|\b(without|excl(uding|\.)?|less|minus|w/o|no) {_THE_DISH}\b"
)
_GROSS = (
    rf"\b(gross|(with|incl(uding|\.)?|plus|in) {_THE_DISH})\b|毛|(\+ ?|含){_THE_DISH}"
    rf"|{_THE_DISH} ?\+"
)
_STATED_TARE = (
    rf"(?<![a-z])({_VESSELS}|tare|皮重)s?(?![a-z])\D{{0,20}}(?P<grams>\d+[.,]\d+|\d+ ?g\b)"
)
_WEIGHTY = re.compile(r"weigh|mass|\b(wt|dry|wet|tare)\b|重|质量", re.IGNORECASE)
_NOT_WEIGHTS = re.compile(
    r"sugar|brix|protein|fat|oil|ash|starch|acid|\b(ph|aw|no|nr|number|id|replicate|day|year)\b"
    r"|#|[糖酸号]|蛋白|脂肪"
)
_GRAMS = {"g": 1.0, "克": 1.0, "mg": 0.001, "kg": 1000.0}


def _plain(heading: str) -> str:
    return folded(unicodedata.normalize("NFKC", heading))


def _is_net(heading: str) -> bool | None:
    """Return whether it says that the dish is not in the weight; None if it says neither."""
    if re.search(_NET, _plain(heading)):
        return True
    return False if re.search(_GROSS, _plain(heading)) else None


def meaning(heading: str) -> str:
    """Return which weight, property or information a heading stands for."""
    name, unit = split_unit(heading)
    plain = folded(name).rstrip(".")
    if _is_net(heading) is not None:
        bare = folded(split_unit(re.sub(rf"{_NET}|{_GROSS}|[(\[,].*", "", _plain(heading)))[0])
        plain = bare if re.fullmatch(f"{WEIGHTS[WET]}|{WEIGHTS[DRY]}", bare) else plain
    if re.fullmatch(_VESSELS, plain) and unit.casefold() in _GRAMS:
        return DISH
    for weight, pattern in WEIGHTS.items():
        if re.fullmatch(pattern, plain):
            return weight
    return "lot" if info_field(heading) == "lot" else property_and_unit(heading)[0]


def _grams(table: Dataset, heading: str) -> Floats:
    words = re.findall(r"[a-z]+|克", _plain(heading))
    return table.numbers(heading) * next((_GRAMS[one] for one in words if one in _GRAMS), 1.0)


def _without_dish(table: Dataset, heading: str, tare: str | None) -> Floats:
    if _is_net(heading) is False and not tare:
        raise InputError(
            "no_tare",
            "In {source}, {heading} includes the dish, but no column has the empty dish's weight. "
            "Head that column 'tare'.",
            source=table.source,
            heading=heading,
        )
    grams = _grams(table, heading)
    return grams - _grams(table, tare) if tare and not _is_net(heading) else grams


def _could_be_tare(table: Dataset, heading: str, dry: Floats) -> bool:
    """Whole numbers beside weights with decimals are the dishes' numbers, unless few differ."""
    if info_field(heading) or split_unit(heading)[1] or _NOT_WEIGHTS.search(folded(heading)):
        return False
    values = cell_numbers(table.extra[heading])
    is_known = ~np.isnan(values + dry)
    values, dry = values[is_known], dry[is_known]
    if not values.size or np.mean((values > 0) & (values < dry)) <= 0.5:
        return False
    are_few = len(set(values.tolist())) <= min(MAX_KINDS_OF_DISH, (len(values) + 6) // 8)
    return are_few or _has_decimals(table, heading) or not np.any(dry % 1)


def _has_decimals(table: Dataset, heading: str) -> bool:
    return any("." in cell for cell in table.extra[heading].tolist())


def tare_heading(table: Dataset, headings: dict[str, str], answer: str) -> str | None:
    """Return the column of the dishes' weights, if any. `headings` gives each meaning's heading."""
    if answer.casefold() == NO_TARE:
        return None
    if answer:
        return str(table.key(answer))
    if DISH in headings:
        return headings[DISH]
    if _is_net(headings[WET]) and _is_net(headings[DRY]):
        return None
    dry = _grams(table, headings[DRY])
    others = [one for name, one in headings.items() if name not in (*WEIGHTS, MOISTURE)]
    possible = [heading for heading in others if _could_be_tare(table, heading, dry)]
    if not possible:
        return None
    first, *rest = possible
    if not rest and re.fullmatch(_VESSELS, folded(first)) and _has_decimals(table, first):
        return first
    raise Question(
        "tare",
        "In {source}, {headings} may be the weight of the empty dish, which changes the moisture.",
        choices=(*possible, NO_TARE),
        source=table.source,
        headings=short_list(possible),
    )


def require_no_tare_in(text: str, source: str, headings: dict[str, str]) -> None:
    """Ask about a weight of the dishes that is written once, above or below the table."""
    if (stated := re.search(_STATED_TARE, _plain(text))) and with_dish(headings):
        raise Question(
            "tare",
            "In {source}, '{text}' may give the weight of the empty dishes, which changes the "
            "moisture.",
            choices=(stated["grams"].rstrip(" g"), NO_TARE),
            source=source,
            text=stated[0],
        )


def unread_weights(table: Dataset) -> list[Message]:
    headings = [one for one in table.extra if _WEIGHTY.search(_plain(one))]
    note = Message(
        "weights_unread",
        "In {source}, no moisture is computed from {headings}. For that, head the columns 'tare', "
        "'wet weight' and 'dry weight'.",
        source=table.source,
        headings=short_list(headings),
    )
    return [note] if len(headings) > 1 else []


def _require_plain(source: str, wet: str, dry: str) -> None:
    """Many labs tare the dish for the wet weight, and weigh it with the dry sample."""
    unsaid = [heading for heading in (wet, dry) if _is_net(heading) is None]
    hints = rf"\b({_VESSELS}|tar\w+|only|alone)\b"
    if len(unsaid) == 1 or any(re.search(hints, _plain(heading)) for heading in unsaid):
        raise InputError(
            "dish_unclear",
            "In {source}, it is not clear whether the dish is included in {headings}. Add (net) "
            "or (with dish) to each such heading.",
            source=source,
            headings=short_list(unsaid),
        )


def with_dish(headings: dict[str, str]) -> list[str]:
    """Return the headings of the weights that the tare is subtracted from."""
    return [headings[name] for name in (WET, DRY) if not _is_net(headings[name])]


def moisture_from(table: Dataset, headings: dict[str, str], tare: str | None) -> Floats:
    # A later weighing that went unrecognised would give a wrong moisture.
    if others := [
        heading
        for name, heading in headings.items()
        if name not in WEIGHTS
        and heading != tare
        and (split_unit(heading)[1].casefold() in _GRAMS or _WEIGHTY.search(name))
    ]:
        raise InputError(
            "unknown_weights",
            "{source} has weights besides wet, dry and tare ({headings}), so its moisture is not "
            "computed. "
            "Head the dish's weight 'tare' and the last weighing 'dry weight', and remove the "
            "rest.",
            source=table.source,
            headings=short_list(others),
        )
    if tare:
        _require_plain(table.source, headings[WET], headings[DRY])
    wet, dry = (_without_dish(table, headings[name], tare) for name in (WET, DRY))
    if (impossible := (dry > wet) | (dry <= 0)).any():
        raise InputError(
            "impossible_weights",
            "In {source}, the dry weight of {samples} is above the wet one or not above the "
            "dish's.",
            source=table.source,
            samples=short_list(table.samples[impossible]),
        )
    return np.round(100 * (wet - dry) / wet, 10)
