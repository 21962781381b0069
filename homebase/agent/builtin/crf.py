"""A trained CRFsuite model that several threads can share."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pycrfsuite

from homebase.agent.builtin.lexicon import Lexicon

SHIPPED = Path(__file__).with_name("model")


class Crf:
    def __init__(self, weights: bytes) -> None:
        self.weights = weights  # CRFsuite reads from this buffer, so it has to stay alive
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(weights)
        self._labels: list[str] = self._tagger.labels()
        self._lock = threading.Lock()  # a tagger holds the sequence that it is working on

    def tag(self, rows: Sequence[list[str]]) -> list[str]:
        with self._lock:
            return list(self._tagger.tag(rows))

    def chances(self, rows: Sequence[list[str]]) -> list[dict[str, float]]:
        """The probability of each label at each position."""
        with self._lock:
            self._tagger.set(rows)
            return [
                {label: self._tagger.marginal(label, at) for label in self._labels} for at in range(len(rows))
            ]


@dataclass(frozen=True)
class Models:
    lexicon: Lexicon
    outline: Crf
    intents: Crf
    slots: Crf

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Self:
        def crf(name: str) -> Crf:
            return Crf((folder / f"{name}.crf").read_bytes())  # not compressed: unpacking took 50 ms

        common = (folder / "common-words.txt").read_text(encoding="utf-8").split()
        return cls(Lexicon(common), crf("outline"), crf("intents"), crf("slots"))

    def save(self, folder: Path = SHIPPED) -> None:
        (folder / "common-words.txt").write_text("\n".join(self.lexicon.common) + "\n", encoding="utf-8")
        for name, crf in (("outline", self.outline), ("intents", self.intents), ("slots", self.slots)):
            (folder / f"{name}.crf").write_bytes(crf.weights)
