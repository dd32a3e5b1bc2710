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
MAX_EARLIER = 9


class Comparison:
    """The newest run's candidates, and then earlier runs' on the same data.

    Selecting a candidate shows its test score, so the recipes that were selected are counted.
    """

    def __init__(self, newest: Sequence[Calibration], before: "Comparison | None" = None) -> None:
        self.candidates, self.runs = list(newest), [1] * len(newest)
        self._newest, self._tests_seen = [one.id for one in newest], set[str]()
        if before and before.chosen.request.data == newest[0].request.data:
            pairs = zip(before.candidates, before.runs, strict=True)
            earlier = [pair for pair in pairs if pair[0].id not in self._newest][:MAX_EARLIER]
            self.candidates += [one for one, _ in earlier]
            self.runs = [before.runs[0] + 1] * len(newest) + [run for _, run in earlier]
            self._tests_seen = before._tests_seen
        recommended, self._why = recommend(newest)
        self.select(recommended)

    def is_of(self, newest: Sequence[Calibration]) -> bool:
        return [one.id for one in newest] == self._newest

    def select(self, number: int) -> None:
        self.selected = number
        if Role.TEST in self.chosen.samples.role:
            self._tests_seen.add(self.chosen.request.recipe)

    @property
    def chosen(self) -> Calibration:
        return self.candidates[self.selected]

    @property
    def advice(self) -> Message:
        return PEEKED if len(self._tests_seen) > 1 else self._why

    def finished(self, name: str, notes: str) -> Calibration:
        """Return the chosen one under its name, with a record of what it was chosen from."""
        chosen = self.chosen
        recipes = tuple(dict.fromkeys(one.request.recipe for one in self.candidates))
        return replace(
            chosen,
            id=new_id(),
            name=name,
            request=replace(chosen.request, name=name, notes=notes),
            facts=replace(chosen.facts, compared=recipes, tests_seen=len(self._tests_seen)),
        )
