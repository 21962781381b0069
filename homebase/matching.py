"""Finding the event, task, item or file that a few loose words point to."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TypeVar

from homebase.text import stems

T = TypeVar("T")

FILLER = frozenset(
    stems("a an the my our your his her their that this those these of for with to at on in and one")
)
# These narrow a choice when a title has them, but a title need not.
_GENERIC = frozenset(
    stems(
        "thing things stuff event appointment appt meeting visit session plans entry item chore task todo "
        "reminder file document doc note all any some every next upcoming old about from"
    )
)
SAME = {
    stem: group[0]
    for group in map(
        stems, ("photo pic picture image snap pix", "doctor dr", "mom mum", "dog puppy", "bin trash")
    )
    for stem in group
}


def words_of(text: str) -> list[str]:
    return [SAME.get(word, word) for word in stems(text) if word not in FILLER]


_title_words = lru_cache(maxsize=2048)(words_of)  # each search reads the same year of titles


def keywords(text: str) -> list[str]:
    """The words that must be accounted for."""
    return [word for word in words_of(text) if word not in _GENERIC]


def slips(said: str, written: str) -> int:
    """How many letters were added, dropped, changed or swapped."""
    return _distance()(said, written)


@cache
def _distance() -> Callable[[str, str], int]:
    from rapidfuzz.distance import OSA  # slow to import, and opening a home seldom needs it

    return OSA.distance


def likeness(said: str, written: str) -> float:
    if said == written:
        return 1
    if said.isdigit() or written.isdigit():
        return 0
    shorter = min(len(said), len(written))
    if shorter >= 4 and (written.startswith(said) or said.startswith(written)):
        return 0.8
    if shorter >= 3 and said.removeprefix(written) in ("ing", "ed"):
        return 0.8
    return 0.7 if shorter >= 5 and slips(said, written) <= 1 + (shorter >= 9) else 0


class Query:
    """Some loose words, and how well each is met by a word of a title."""

    def __init__(self, text: str) -> None:
        self.wanted = keywords(text) or words_of(text)
        self.extras = [word for word in words_of(text) if word not in self.wanted]
        self._likenesses = cache(lambda written: [likeness(word, written) for word in self.wanted])

    def score(self, title: str) -> float:
        written = _title_words(title)
        found = sum(map(max, zip(*map(self._likenesses, written), strict=True)))
        return self.total(found, sum(word in written for word in self.extras))

    def total(self, found: float, extras: int) -> float:
        return found / len(self.wanted) + 0.01 * extras if found else 0


def score(query: str, title: str) -> float:
    """From 0 to about 1: how much of `query` is found in `title`."""
    return Query(query).score(title)


def closest(query: str, options: Iterable[T], title: Callable[[T], str], *, at_least: float = 0.5) -> list[T]:
    """The options that match best, in their own order. Several means that the words do not say which."""
    titled = [(title(option), option) for option in options]
    fit = Query(query).score
    scores = {text: fit(text) for text in {text for text, _ in titled}}
    top = max(scores.values(), default=0)
    return [option for text, option in titled if scores[text] == top] if top >= at_least else []
