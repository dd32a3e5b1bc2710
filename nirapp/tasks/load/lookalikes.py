"""Samples with different ids that look like replicates, which would flatter any test."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Texts
from nirapp.messages import Message, Question, short_list
from nirapp.records.cells import blanks, texts
from nirapp.records.dataset import Dataset
from nirapp.records.targets import Target

AVERAGE = "average"
BY_CHANCE = 0.2  # neighbours with equal values are worth a word once they are this share of all
_LAST_PART = r"(?:[-_. /#]+(?:rep|scan|r)?[-_ ]?(?:\d{1,3}|[a-z])| ?\(\d+\)|(?<=\d)(?:r\d|[a-z]))"
USUAL_POINTS = 3
_POINT = re.compile(r"(.+)[-_. ][1-3]")
_STEMS = (
    re.compile(rf"(.+?){_LAST_PART}{{2}}", re.IGNORECASE),
    re.compile(rf"(.+?){_LAST_PART}", re.IGNORECASE),
    re.compile(r"[^-_. ]+[-_. ](.+)"),
    re.compile(r"(.+)[-_. ][^-_. ]+"),
)


def _by_stem(ids: Texts, reference: Floats) -> Texts:
    """Return the stem of each id whose whole family has one reference value."""
    stems = blanks(len(ids))
    for pattern in _STEMS:
        families = defaultdict(list)
        for row, label in enumerate(ids.tolist()):
            match = pattern.fullmatch(label)
            families[match[1] if match else label].append(row)
        for stem, rows in families.items():
            if len(rows) > 1 and not np.ptp(reference[rows]) and not any(stems[rows]):
                stems[rows] = stem
    return stems


def lookalikes(ids: Texts, reference: Floats, lots: Texts) -> Texts:
    """Return a label that the samples of each such set have in common; nothing for the rest."""
    labels = _by_stem(ids, reference)
    is_free = labels == ""
    are_alike = (reference[1:] == reference[:-1]) & (lots[1:] == lots[:-1])
    for row in np.flatnonzero(are_alike & is_free[1:] & is_free[:-1]):
        labels[row] = labels[row + 1] = labels[row] or ids[row]
    return labels


def are_common(labels: Texts) -> bool:
    return bool(np.sum(labels != "") > BY_CHANCE * len(labels))


def lookalikes_note(ids: Texts, labels: Texts) -> list[Message]:
    is_tied = labels != ""
    if not are_common(labels):
        return []
    first = labels[is_tied][0]
    note = Message(
        "lookalikes",
        "{count} samples look like replicates of {sets}, such as {ids}: they have equal reference "
        "values, and are neighbours or have like ids. No split parts them, but they are not "
        "averaged.",
        see="--replicates",
        count=int(is_tied.sum()),
        sets=len(set(labels[is_tied])),
        ids=short_list(ids[labels == first], 3),
    )
    return [note]


def which_replicates(ids: Texts, labels: Texts) -> Question:
    return Question(
        "replicates",
        "Samples such as {ids} look like replicates, or like parts of one composite sample. They "
        "may be averaged, or count as separate samples.",
        choices=(AVERAGE, "separate"),
        ids=short_list(ids[labels == labels[labels != ""][0]], 3),
    )


def numbered_points(ids: Texts) -> Texts:
    """Return each id's stem if they all run like A_1, A_2, A_3, B_1 …; otherwise blanks."""
    matches = [_POINT.fullmatch(label) for label in ids.tolist()]
    stems = texts(match[1] if match else "" for match in matches)
    sizes = Counter(stems.tolist())
    is_regular = all(stems) and len(sizes) > 1 and set(sizes.values()) == {USUAL_POINTS}
    return stems if is_regular else blanks(len(ids))


def as_replicates(rows: Dataset, ids: Texts, labels: Texts) -> Dataset:
    """Return the rows with one id for each set, so that they are averaged."""
    taken, names = set(ids.tolist()), {}
    firsts: dict[str, str] = {}
    for own, label in zip(ids[labels != ""], labels[labels != ""], strict=True):
        # A stem that is another sample's id must not draw that sample in.
        names[own] = firsts.setdefault(label, own if label in taken else label)
    return replace(rows, samples=texts(names.get(own, own) for own in rows.samples.tolist()))


def with_replicates(rows: Dataset, target: Target, answer: str) -> Dataset:
    """Return the rows with one id for each set of lookalikes, if the user says to average them."""
    if answer != AVERAGE:
        return rows
    samples = rows.averaged([target])
    labels = lookalikes(samples.samples, samples.references[target].values, samples.info.lot)
    return as_replicates(rows, samples.samples, labels)
