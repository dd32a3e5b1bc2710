"""Keeping labels apart, and in order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from chemometrics.arrays import Texts
from nirapp.records.cells import texts


def unique_labels(labels: Iterable[str]) -> Texts:
    """Different fruit must never be taken for replicates, whatever they were called."""
    given = list(labels)
    taken, seen, unique = set(given), Counter[str](), []
    for label in given:
        seen[label] += 1
        name = label
        if seen[label] > 1:
            while (name := f"{label} ({seen[label]})") in taken:
                seen[label] += 1
        unique.append(name)
    return texts(unique)


def natural_key(text: str) -> list[str]:
    """Sorts A2 before A10."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.casefold())
    ]


def original_label(label: str) -> str:
    """Undo `unique_labels`."""
    return re.sub(r" \(\d+\)$", "", label)


def name_key(name: str) -> str:
    """Return the name of a lot, product or person as it is compared."""
    # A Chinese keyboard types full-width letters, and widening can bring back capitals.
    folded = unicodedata.normalize("NFKC", name.casefold()).casefold()
    return " ".join(folded.split())


def following(label: str) -> str:
    """Count up, keeping the padding: A009 is followed by A010."""
    match = re.fullmatch(r"(.*?)(\d{1,18})(\D*)", label)
    if not match:
        return f"{label}-2" if label else "1"
    return f"{match[1]}{int(match[2]) + 1:0{len(match[2])}}{match[3]}"
