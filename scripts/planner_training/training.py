"""Turning labelled requests into the planner's three models."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pycrfsuite

from homebase.agent.builtin.crf import Crf, Models
from homebase.agent.builtin.features import intent_features, outline_features, slot_features
from homebase.agent.builtin.intents import role_of
from homebase.agent.builtin.lexicon import Lexicon, Word
from homebase.agent.builtin.tokens import tokenize
from homebase.agent.labels import MOODS, SLOTS
from homebase.training.data.request_corpus import Request, text_of

from .augment import Augmenter
from .patterns import Patterns

Sequences = Iterable[tuple[list[list[str]], list[str]]]


@dataclass(frozen=True)
class Tagged:
    """A clause's words, each with its B-, I- or O label."""

    intent: str
    words: list[Word]
    labels: list[str]


def common_words(requests: Sequence[Request]) -> list[str]:
    """Words seen once stay unknown, which teaches the models what to do with unknown words."""
    counts = Counter(token.plain for request in requests for token in tokenize(text_of(request)))
    return [word for word, count in counts.most_common() if count > 1 and word.isalpha()]


def align(request: Request, words: Sequence[Word]) -> list[Tagged]:
    tagged = []
    end = at = 0
    for clause in request:
        part = Tagged(clause.intent, [], [])
        for slot, text in clause.pieces:
            end += len(text)
            mark = "B"
            while at < len(words) and words[at].token.start < end:
                part.words.append(words[at])
                part.labels.append(f"{mark}-{role_of(slot)}" if slot else "O")
                mark, at = "I", at + 1
        end += 1
        if part.words:
            tagged.append(part)
    return tagged


def _outline_labels(clause: Tagged, first: bool) -> list[str]:
    if mark := MOODS.get(clause.intent):
        labels, cut = [mark] * len(clause.words), f"cut.{mark}"
    else:
        labels = [{"": "frame", "text": "text"}.get(label[2:], "slot") for label in clause.labels]
        cut = "cut"
    return labels if first else [cut, *labels[1:]]


def _outlines(examples: Iterable[list[Tagged]]) -> Sequences:
    for clauses in examples:
        words = [word for clause in clauses for word in clause.words]
        labels = [label for at, clause in enumerate(clauses) for label in _outline_labels(clause, at == 0)]
        yield outline_features(words), labels


def _clauses(examples: Iterable[list[Tagged]]) -> Iterator[Tagged]:
    return (clause for clauses in examples for clause in clauses)


def _fit(sequences: Sequences, *, l1: float, l2: float, iterations: int) -> Crf:
    trainer = pycrfsuite.Trainer(verbose=False)
    for rows, labels in sequences:
        trainer.append(rows, labels)
    trainer.set_params(
        {
            "c1": l1,
            "c2": l2,
            "max_iterations": iterations,
            "feature.possible_transitions": True,
            "feature.minfreq": 2,
        }
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return Crf(path.read_bytes())


def train(requests: Sequence[Request], seed: int, draws: int = 30) -> Models:
    """Learn from `requests`, variations on them, and `draws` requests from each pattern."""
    random = Random(seed)
    drawn = Patterns(random, Augmenter(requests, random).value).draw(each=draws)
    lexicon = Lexicon(common_words([*requests, *drawn]))
    augmenter = Augmenter([*requests, *drawn], random)

    def prepared(batch: Iterable[Request]) -> list[list[Tagged]]:
        aligned = (align(each, lexicon.words(text_of(each), augmenter.vocabulary(each))) for each in batch)
        return [clauses for clauses in aligned if clauses]

    # Traps read like commands and are not.
    traps = [augmenter.withheld, augmenter.mused, augmenter.relayed] * (len(requests) // 25)
    base = prepared([*requests, *map(augmenter.restyle, drawn), *(make() for make in traps)])
    varied = prepared(map(augmenter.vary, requests))
    varied_again = prepared(map(augmenter.vary, requests))
    compounds = prepared(augmenter.compound() for _ in range(len(requests) // 2))
    # The outline is the slowest to train, and learns least from single clauses.
    thinned = [clauses for number, clauses in enumerate(varied) if len(clauses) > 1 or number % 2]

    intents = (
        ([intent_features(clause.words)], [clause.intent])
        for clause in _clauses(base + varied + varied_again + compounds[::3])
    )
    slots = (
        (slot_features(clause.words, clause.intent), clause.labels)
        for clause in _clauses(base + varied + varied_again[::2] + compounds[::4])
        if SLOTS[clause.intent]
    )
    return Models(
        lexicon,
        outline=_fit(_outlines(base + thinned + compounds), l1=0.6, l2=0.5, iterations=60),
        intents=_fit(intents, l1=0.3, l2=0.4, iterations=70),
        slots=_fit(slots, l1=0.3, l2=0.25, iterations=75),
    )
