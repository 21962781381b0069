"""How well a planner reads labelled requests that it was not trained on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from homebase.actions.resolving.clauses import Clause
from homebase.agent.builtin import BuiltinPlanner
from homebase.agent.builtin.tokens import tokenize
from homebase.agent.labels import CHANGES, IDLE
from homebase.training.data.request_corpus import Piece, Request, text_of

from .augment import Augmenter
from .training import train

FOLDS = 5
_OPTIONAL = frozenset({"the", "a", "an", "my", "our", "some", "on", "at", "for", "to"})


@dataclass
class Score:
    passed: Counter[str] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)
    misses: list[tuple[Request, list[Clause]]] = field(default_factory=list)

    def add(self, request: Request, read: list[Clause]) -> None:
        wanted = [_outcome(clause.intent) for clause in request]
        found = [_outcome(clause.intent) if clause.sure else "unsure" for clause in read]
        self._count(
            "clause count" if len(request) == 1 else "clause count, compounds", len(read) == len(request)
        )
        self._count("intents", found == wanted)
        if not CHANGES.keys() & wanted:
            self._count("no change when none was asked for", not CHANGES.keys() & found)
        if "defer" in wanted:
            self._count("deferral kept", any(clause.intent == "defer" for clause in read))
        slots = [_words(clause.slots) for clause in request] == [_words(clause.slots) for clause in read]
        if found == wanted and any(clause.slots for clause in request):
            self._count("slots, given the intents", slots)
        self._count("everything", found == wanted and slots)
        if found != wanted or not slots:
            self.misses.append((request, read))

    def lines(self) -> Iterator[str]:
        for name, tried in sorted(self.tried.items()):
            yield f"{name:36}{self.passed[name] / tried:7.1%} of {tried}"

    def _count(self, name: str, passed: bool) -> None:
        self.tried[name] += 1
        self.passed[name] += passed


def _outcome(intent: str) -> str:
    """A remark and a request that is out of scope both end in nothing."""
    return "none" if intent in IDLE[:2] else intent


def _words(slots: Iterable[Piece]) -> list[Piece]:
    """Slots word by word, less the articles and prepositions that grounding skips."""
    return [
        (slot, token.plain)
        for slot, words in slots
        for token in tokenize(words)
        if token.plain not in _OPTIONAL
    ]


def split(requests: Sequence[Request], fold: int) -> tuple[list[Request], list[Request]]:
    """Training and held-out requests. Those that differ only in their slots stay together."""

    def is_held_out(request: Request) -> bool:
        frame = " ".join(slot or words for clause in request for slot, words in clause.pieces)
        return Random(" ".join(token.plain for token in tokenize(frame))).randrange(FOLDS) == fold

    return [r for r in requests if not is_held_out(r)], [r for r in requests if is_held_out(r)]


def cross_validate(requests: Sequence[Request], folds: int, seed: int) -> Score:
    score = Score()
    for fold in range(folds):
        seen, held_out = split(requests, fold)
        planner = BuiltinPlanner(train(seen, seed))
        homes = Augmenter(seen, Random(seed))
        for request in held_out:
            score.add(request, planner.read(text_of(request), homes.vocabulary(request)))
    return score
