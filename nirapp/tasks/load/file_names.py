"""The fruit that the names of single-spectrum files speak of."""

import re
from collections import Counter

from nirapp.messages import Question, short_list

USUAL_POINTS, SURELY_POINTS, MAX_POINTS = 3, 5, 12  # the highest number in names like A12_3
_NUMBERED = re.compile(r"(.+)_(\d{1,2})")
_OCEANVIEW = re.compile(r"(.+?)(?:__\d+_)?_\d\d-\d\d-\d\d-\d{3}")  # a counter, and the time
_MODES = r"Reflection|Reflectance|Absorbance|Transmission|Subt\d*|View"


def _typed_name(stem: str, serial: str) -> str:
    """OceanView adds its mode or the serial number, a counter and the time to what was typed."""
    if not (match := _OCEANVIEW.fullmatch(stem)):
        return stem
    added = rf"{_MODES}|{re.escape(serial)}\d?" if serial else _MODES
    return re.sub(rf"(^|_)({added})$", "", match[1], flags=re.IGNORECASE) or stem


def _are_points(highest: int, sizes: list[int], names: list[str], answer: str) -> bool:
    is_regular = len(sizes) > 1 and len(set(sizes)) == 1
    # A12 is an id, but jujube_1 … jujube_5 alone may well be five fruit.
    has_id = bool(names) and any(map(str.isdigit, names[0].rpartition("_")[0]))
    is_lone = len(sizes) == 1 and sizes[0] > 1 and not (has_id and highest <= USUAL_POINTS)
    if (
        not answer
        and highest <= MAX_POINTS
        and (is_lone or (highest > SURELY_POINTS and not is_regular))
    ):
        raise Question(
            "numbered_files",
            "Files numbered like {names} may be the points of one sample, or separate samples.",
            choices=("points", "samples"),
            names=short_list(names, 3),
        )
    return answer == "points" if answer else highest <= MAX_POINTS


def fruit_names(stems: list[str], serials: list[str], answer: str = "") -> list[str]:
    """A12_1, A12_2 and A12_3 are points of A12; but run_1 … run_50 are fifty samples."""
    names = [_typed_name(stem, serial) for stem, serial in zip(stems, serials, strict=True)]
    saved = Counter(name for name, stem in zip(names, stems, strict=True) if name != stem)
    if saved and not _are_points(max(saved.values()), list(saved.values()), stems, answer):
        names = [stem if saved[name] > 1 else name for name, stem in zip(names, stems, strict=True)]
    # A name that was saved several times is a fruit's already, whatever it ends in.
    lone = (name for name in names if saved[name] < 2)
    numbered = {name: match for name in lone if (match := _NUMBERED.fullmatch(name))}
    sizes = Counter(match[1] for match in numbered.values())
    highest = max((int(match[2]) for match in numbered.values()), default=0)
    if not _are_points(highest, list(sizes.values()), list(numbered), answer):
        return names
    return [numbered[name][1] if name in numbered else name for name in names]
