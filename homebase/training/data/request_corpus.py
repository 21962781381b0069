"""Reading labelled requests, whose format is in `corpus/README.md`."""

import re
from dataclasses import dataclass
from pathlib import Path

from homebase.agent.labels import READER_SLOTS, STANCES
from homebase.agent.reader.checkpoint import BACKGROUND, WORDING
from homebase.common.disk.encodings import decode
from homebase.common.errors import BadInput
from homebase.common.text import lines_of
from homebase.household.folder import shipped

CORPUS = shipped("corpus")
UNMARKED = f"{WORDING}|{BACKGROUND}"
_UNMARKED_FILE = "# background is not marked"
_MARKED = re.compile(r"\[(\w+) ([^\[\]]+)\]|\{([^{}]+)\}")

# (role, words). A role is a slot, `WORDING` or `BACKGROUND`; or several, with "|", if it is not known.
Piece = tuple[str, str]


@dataclass(frozen=True)
class Labelled:
    """One clause of a request. Its intent too may be several, with "|"."""

    intent: str
    pieces: tuple[Piece, ...]
    stances: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.pieces)

    @property
    def slots(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece[0].isidentifier())


Request = tuple[Labelled, ...]


def text_of(request: Request) -> str:
    return " ".join(clause.text for clause in request)


def parse_clause(written: str, rest: str = WORDING) -> Labelled:
    head, _, words = written.partition(": ")
    intent, *stances = head.split("+")
    if intent not in READER_SLOTS or not words.strip():
        raise ValueError(f"unknown intent {intent!r}")
    if unknown := set(stances).difference(STANCES):
        raise ValueError(f"unknown stance {min(unknown)!r}")
    first, *parts = _MARKED.split(words.strip())
    pieces = [(rest, first)]
    for slot, value, background, after in zip(*(parts[at::4] for at in range(4)), strict=True):
        if slot and slot not in READER_SLOTS[intent]:
            raise ValueError(f"{intent} has no slot {slot!r}")
        pieces += [(slot, value) if slot else (BACKGROUND, background), (rest, after)]
    return Labelled(intent, tuple(piece for piece in pieces if piece[1]), frozenset(stances))


def parse(line: str, rest: str = WORDING) -> Request:
    """`rest` is the role of the words outside any brackets."""
    return tuple(parse_clause(written, rest) for written in line.split(" || "))


def read_requests(path: Path) -> list[Request]:
    lines, requests = lines_of(decode(path.read_bytes(), str(path))), []
    rest = UNMARKED if _UNMARKED_FILE in lines else WORDING
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("#"):
            try:
                requests.append(parse(line.strip(), rest))
            except ValueError as error:
                raise BadInput(f"{path.name}, line {number}: {error}.") from None
    return requests


def read_corpus(folder: Path = CORPUS) -> list[Request]:
    return list(dict.fromkeys(one for path in sorted(folder.glob("*.txt")) for one in read_requests(path)))
