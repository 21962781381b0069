"""What the models make of one request: where its clauses lie, and their intents and slots."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, product
from math import log
from statistics import fmean

from homebase.agent.builtin.crf import Models
from homebase.agent.builtin.features import intent_features, outline_features
from homebase.agent.builtin.lexicon import Word
from homebase.agent.builtin.slots import Slots, find_slots
from homebase.agent.labels import ACTIONS, MOODS

_DOUBTFUL_CUTS = 4  # how many are tried both ways


@dataclass(frozen=True)
class Part:
    """A clause as positions among the request's words."""

    span: range
    intent: str
    slots: Slots = ()
    sure: bool = True

    def slot_at(self, at: int) -> str | None:
        return next((slot for slot, span in self.slots if at in span), None)


def _worth(intent: str) -> float:
    """How welcome a clause of this kind is. Stray words read as small talk, and a lost "no" is costly."""
    if intent in ("defer", "retract"):
        return 6
    return 3 if intent in ACTIONS or intent in ("withhold", "amend") else 0.25


class Reading:
    def __init__(self, models: Models, words: list[Word]) -> None:
        self.words = words
        self._models = models
        self._outline = models.outline.chances(outline_features(words))
        self._intents: dict[range, dict[str, float]] = {}

    def within(self, span: range) -> list[Word]:
        return self.words[span.start : span.stop]

    def mood(self, at: int, mood: str) -> float:
        """The chance that this word belongs to a clause in one of the `MOODS`."""
        return self._outline[at][mood] + self._outline[at][f"cut.{mood}"]

    def spans(self) -> list[range]:
        """The likeliest way to cut the request, given how well the pieces then read."""
        cut = {
            at: sum(chance for label, chance in labels.items() if label.startswith("cut"))
            for at, labels in enumerate(self._outline[1:], 1)
        }
        doubtful = sorted((at for at in cut if 0.03 < cut[at] < 0.99), key=lambda at: abs(cut[at] - 0.5))
        del doubtful[_DOUBTFUL_CUTS:]
        settled = [0, *(at for at in cut if cut[at] > 0.5 and at not in doubtful), len(self.words)]

        options = []
        for choice in product((False, True), repeat=len(doubtful)):
            made = [at for at, chosen in zip(doubtful, choice, strict=True) if chosen]
            spans = [range(*ends) for ends in pairwise(sorted(settled + made))]
            score = sum(log(cut[at] if at in made else 1 - cut[at]) for at in doubtful)
            options.append((score + sum(map(self._fit, spans)), spans))
        return max(options, key=lambda option: option[0])[1]

    def _fit(self, span: range) -> float:
        intent, chance = max(self.intents(span).items(), key=lambda item: item[1])
        return log(chance**2 * _worth(intent))

    def intents(self, span: range) -> dict[str, float]:
        """The chance of each intent. The outline, which saw the words around the clause, has a say."""
        if span not in self._intents:
            [alone] = self._models.intents.chances([intent_features(self.within(span))])
            moods = {mood: fmean(self.mood(at, mood) for at in span) for mood in MOODS.values()}
            plain = max(1 - sum(moods.values()), 0)
            joint = {
                intent: chance * (0.02 + (moods[MOODS[intent]] if intent in MOODS else plain)) ** 0.5
                for intent, chance in alone.items()
            }
            total = sum(joint.values())
            self._intents[span] = {intent: chance / total for intent, chance in joint.items()}
        return self._intents[span]

    def part(self, span: range, intent: str, without: Collection[int] = ()) -> Part:
        """These words as a clause of this intent. Its slots are found as if `without` had not been said."""
        kept = [at for at in span if at not in without]
        slots = find_slots(self._models.slots, [self.words[at] for at in kept], intent)
        return Part(span, intent, tuple((slot, range(kept[at[0]], kept[at[-1]] + 1)) for slot, at in slots))
