"""What a calibration records of how it was built, and of the conditions that it saw."""

import json
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple


class StoredSuspect(NamedTuple):
    sample: str
    code: str  # "odd_spectrum", "odd_reference" or "duplicate"
    value: float | str  # its distance, its prediction, or the id of its twin


@dataclass(frozen=True)
class Baseline:
    """The errors of plain linear regression, on the same split and folds."""

    rmsecv: float
    rmsep: float | None


@dataclass(frozen=True)
class Adjusted:
    method: str
    source: str  # of the new samples
    parent_checksum: str
    corrects: str = ""  # the fingerprint of the parent, if new lab values showed it to be off
    follows: str = ""  # otherwise those of the models whose errors it keeps, with spaces between


@dataclass(frozen=True)
class Summary:
    """What a copy without its samples keeps of them."""

    figures: dict[str, Any]  # of merit
    secv: float
    shared_sd: float
    shared_freedom: float
    is_shared_known: bool


@dataclass(frozen=True, repr=False)
class Facts:
    """Field names are part of the file format."""

    split: str  # how the test samples were chosen
    folds_by: str  # "lots", "days", "samples" or a column's heading
    data_sha256: str  # of the numbers that were modelled
    source: str = ""
    files: tuple[
        tuple[str, str], ...
    ] = ()  # the name and SHA-256 of each that was read, or the first
    file_count: int = 0
    components: int | None = None  # if the model has any
    skipped: int = 0  # samples without a reference value
    skipped_ids: str = ""  # the first few, as a list for a sentence
    suspects: tuple[StoredSuspect, ...] = ()
    varieties: tuple[str, ...] = ()  # any other gets a caution
    temperatures: tuple[float, float] | None = None  # °C; well outside them gets a caution
    compared: tuple[str, ...] = ()  # the recipes that it was chosen from
    tests_seen: int = 1  # of how many of those the test score was seen before choosing
    new_sample_error: float | None = None  # where the folds are of lots: RMSE within known lots
    predicts_nothing: bool = False
    baseline: Baseline | None = None
    adjustment: Adjusted | None = None
    summary: Summary | None = None
    is_restated: bool = False  # it differs from its parent only in naming its spectra's quantity

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Facts":
        stored = json.loads(text)
        stored["suspects"] = tuple(StoredSuspect(*cells) for cells in stored["suspects"])
        stored["files"] = tuple(map(tuple, stored.get("files", ())))
        for name in ("varieties", "compared", "temperatures"):
            if stored.get(name) is not None:
                stored[name] = tuple(stored[name])
        for name, kind in (("baseline", Baseline), ("adjustment", Adjusted), ("summary", Summary)):
            if stored.get(name):
                stored[name] = kind(**stored[name])
        return cls(**stored)
