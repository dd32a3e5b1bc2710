"""Reference methods that are worded otherwise than a calibration's, and what the lab said of them.

Only a person knows whether "oven 105 C" is "oven at 105 °C to constant weight". The answer is kept
for the wording, so it serves every calibration that has it.
"""

from dataclasses import replace

from nirapp.records.dataset import Dataset
from nirapp.records.history import History, Kind
from nirapp.records.references import joined_references
from nirapp.records.targets import Target


def _subject(target: Target) -> str:
    return f"{target.key()}: {target.procedure()}"


def answers(history: History, target: Target) -> dict[str, bool]:
    """Return, for each procedure that was asked about, whether it is this target's."""
    return {one.key: one.details["same"] for one in history.entries(Kind.METHOD, _subject(target))}


def record_answer(
    history: History, target: Target, procedure: str, is_same: bool, who: str
) -> None:
    history.record(Kind.METHOD, _subject(target), {"same": is_same, "who": who}, procedure)


def in_its_words(history: History, wanted: Target, rows: Dataset) -> Dataset:
    """Return the rows with the values by an equal procedure named as the wanted target's."""
    others = list(filter(wanted.differs_only_in_procedure, rows.references))
    known = answers(history, wanted) if others else {}
    renamed = {one: wanted for one in others if known.get(one.procedure())}
    if not renamed:
        return rows
    columns = ((renamed.get(one, one), column) for one, column in rows.references.items())
    return replace(rows, references=joined_references(columns))
