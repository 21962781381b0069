"""A request as a model sees it, and the runs of words that it may copy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# One character for one, so that positions hold. A plan keeps ; and | for itself, and T5 lacks the rest.
_PLAIN = str.maketrans(";|‘’“”–—{}`\\~^<", ",/''\"\"--()'/   ")
# No value starts or ends inside a word, "don't" or "3:30". The "Leo" of "Leo's" is a value.
_PIECE = re.compile(r"\d+(?:[:.,]\d+)*\w*|\w+(?:'(?![sS]\b)\w+)*|'[sS]\b|\S")
_NEVER_FIRST = frozenset(",.:!?)-") | {"'s", "'S"}

Span = tuple[int, int]


@dataclass(frozen=True)
class Piece:
    """A word or a mark."""

    text: str
    start: int
    end: int

    @property
    def may_open(self) -> bool:
        return self.text not in _NEVER_FIRST


def shown(text: str) -> str:
    return " ".join(text.translate(_PLAIN).split())


def pieces(text: str) -> list[Piece]:
    return [Piece(found[0], *found.span()) for found in _PIECE.finditer(text.translate(_PLAIN))]


def places(value: str, request: list[Piece]) -> Iterator[Span]:
    """Each place where the request says `value`, whatever the case and spacing."""
    wanted, said = ([piece.text.casefold() for piece in each] for each in (pieces(value), request))
    for at, piece in enumerate(request):
        if wanted and piece.may_open and said[at : at + len(wanted)] == wanted:
            yield piece.start, request[at + len(wanted) - 1].end
