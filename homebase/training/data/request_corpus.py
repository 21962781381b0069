"""Reading `corpus/*.txt`, whose format is in `corpus/README.md`."""

import re
from dataclasses import dataclass
from pathlib import Path

from homebase.agent.labels import SLOTS
from homebase.household.folder import shipped

CORPUS = shipped("corpus")
_SLOT = re.compile(r"\[(\w+) ([^\[\]]+)\]")

Piece = tuple[str, str]  # (slot, words), with "" as the slot of unlabelled words


@dataclass(frozen=True)
class Labelled:
    """One clause of a request in the corpus: its intent, and its words cut into slots."""

    intent: str
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.pieces)

    @property
    def slots(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece[0])


Request = tuple[Labelled, ...]


def text_of(request: Request) -> str:
    return " ".join(clause.text for clause in request)


def parse_clause(written: str) -> Labelled:
    intent, _, words = written.partition(": ")
    if intent not in SLOTS:
        raise ValueError(f"unknown intent {intent!r}")
    first, *rest = _SLOT.split(words.strip())
    pieces = [("", first)]
    for slot, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if slot not in SLOTS[intent]:
            raise ValueError(f"{intent} has no slot {slot!r}")
        pieces += [(slot, inside), ("", after)]
    return Labelled(intent, tuple(piece for piece in pieces if piece[1]))


def parse(line: str) -> Request:
    return tuple(parse_clause(written) for written in line.split(" || "))


def read_corpus(folder: Path = CORPUS) -> list[Request]:
    requests = []
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    requests.append(parse(line))
                except ValueError as error:
                    raise ValueError(f"{path.name}, line {number}: {error}") from None
    return list(dict.fromkeys(requests))
