"""Choosing among the candidates that the wizard built."""

from collections.abc import Sequence
from dataclasses import replace

from nirapp.messages import Message
from nirapp.records.calibration import Calibration, Role
from nirapp.records.ids import new_id
from nirapp.tasks.calibrate.advice import recommend

PEEKED = Message(
    "peeked",
    "You have now seen the test score of more than one recipe. Choosing by it flatters the result, "
    "and the report will say so.",
)


class Comparison:
    """Selecting a candidate shows its test score, so the selections are counted."""

    def __init__(self, candidates: Sequence[Calibration]) -> None:
        self.candidates = candidates
        self._tests_seen: set[int] = set()
        recommended, self._why = recommend(candidates)
        self.select(recommended)

    def is_of(self, candidates: Sequence[Calibration]) -> bool:
        return [one.id for one in candidates] == [one.id for one in self.candidates]

    def select(self, number: int) -> None:
        self.selected = number
        if Role.TEST in self.chosen.samples.role:
            self._tests_seen.add(number)

    @property
    def chosen(self) -> Calibration:
        return self.candidates[self.selected]

    @property
    def advice(self) -> Message:
        return PEEKED if len(self._tests_seen) > 1 else self._why

    def finished(self, name: str, notes: str) -> Calibration:
        """Return the chosen one under its name, with a record of what it was chosen from."""
        chosen, recipes = self.chosen, tuple(one.request.recipe for one in self.candidates)
        return replace(
            chosen,
            id=new_id(),
            name=name,
            request=replace(chosen.request, name=name, notes=notes),
            facts=replace(chosen.facts, compared=recipes, tests_seen=len(self._tests_seen)),
        )
