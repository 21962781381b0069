"""Where each clause lies in the request. A plan names only the values, so the rest is worked out."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from homebase.agent.modelled.words import Span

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
