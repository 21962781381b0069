"""A request as a model sees it: the runs of words that it may copy, and where each clause lies."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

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


_WORD = re.compile(r"(?<!\S)\S")
_JOIN = r"(?:and|but|also|then|plus|oh|actually|wait|no|so|if|once|only|just|unless|after|as long as)"
_OPENS = re.compile(rf"(?i){_JOIN}\b")
_AFTER_JOIN = re.compile(rf"(?i)\b{_JOIN}\W+$")


def cut(text: str, anchors: Sequence[Span | None], hints: Collection[int] = ()) -> list[str] | None:
    """One stretch of `text` for each clause, or None if there are too few words to go round.

    An anchor spans a clause's values; a clause without any has None. `hints` are likely places to cut.
    """
    starts = [found.start() for found in _WORD.finditer(text)][1:]
    fixed = [(number, anchor) for number, anchor in enumerate(anchors) if anchor]
    edges = [0]
    for (left, (_, low)), (right, (high, _)) in pairwise(
        [(0, (0, 0)), *fixed, (len(anchors) - 1, (len(text), 0))]
    ):
        between = [at for at in starts if low <= at <= high]
        if not between and 0 < high < len(text):  # "milk,tell Sam"
            between = [high]
        if len(between) < right - left:
            return None
        best = sorted(between, key=lambda at: (-_worth(text, at) - 4 * (at in hints), at))
        edges += sorted(best[: right - left])
    return [text[start:end].strip() for start, end in pairwise([*edges, len(text)])]


def _worth(text: str, at: int) -> int:
    before = text[:at].rstrip().rstrip("\"”’'")
    pause = 3 if before.endswith((".", "?", "!", ";")) else 1 if before.endswith((",", "-", "–", "—")) else 0
    if _AFTER_JOIN.search(text[:at]):
        return 0
    return pause + 2 * bool(_OPENS.match(text, at))
