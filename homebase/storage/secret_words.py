"""Which words give a secret away, so that whatever names a secret thing can be kept with it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from homebase.authority.steps import Step
from homebase.common.matching import keywords, slips, words_of
from homebase.household.model import Household

_PROSE = 6  # a longer text has too many words for any one of them to stand for it
_FOLDER_AND_TYPE = re.compile(r"^(?:.*/)?([^/]+)\.[A-Za-z0-9]{1,4}$")
# Words of any errand or day. "Pick up Leo's bike" is given away by the bike, and not by "pick up Leo".
_EVERYDAY = frozenset(
    words_of(
        "i im me we us you he him she it they them is are was be been am has have had do did will can not no "
        "but or if so as by up out off into over back down before after until then there here please what "
        "when where who how just also get got go going come buy bought order ordered pick pickup drop take "
        "bring put add make made find look check call text tell ask send say saying remind booked pay "
        "paid collect wrap hide plan need want new big small little more list shop store home house family "
        "kid kids work idea birthday christmas secret surprise today tomorrow tonight morning afternoon "
        "evening night day week weekend month year time monday tuesday wednesday thursday friday saturday "
        "sunday january february march april may june july august september october november december "
        "red blue green yellow pink purple black white"
    )
)
# These name a secret only when it has no better word: "a book", but not "a Lego set".
_COMMON_THINGS = frozenset(
    words_of(
        "book set pair pack box kit bag school class lesson practice breakfast lunch dinner present gift "
        "code password combination number size note"
    )
)
_LONG = 6  # letters, from which a slip or a longer form ("Disneyland") is still the same word


def subjects_of(step: Step, asked_for: bool) -> list[str]:
    """What a secret step is about. One that only joined a secret adds nothing to it but a new title."""
    if step.declared.reads:
        return []
    names = ("new_title", *step.declared.subject_arguments) if asked_for else ("new_title",)
    found = ((name, step.args[name]) for name in names if isinstance(step.args.get(name), str))
    return [text for name, text in found if name not in ("body", "text") or len(_rare(text)) <= _PROSE]


def texts_in(value: Any) -> Iterator[str]:
    """Every string within a step's arguments."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts_in(part)


def _rare(text: str) -> set[str]:
    return {word for word in keywords(text) if word not in _EVERYDAY and not word[0].isdigit()}


@lru_cache(maxsize=256)
def _giveaways(subject: str, names: frozenset[str], staples: frozenset[str]) -> tuple[frozenset[str], ...]:
    """Sets of words. A text that has all of one set names the subject."""
    name = _FOLDER_AND_TYPE.sub(r"\1", subject)
    rare = _rare(name) - names
    if telling := rare - staples - _COMMON_THINGS or rare:
        return tuple(frozenset({word}) for word in telling)
    return (frozenset(keywords(name)),) if keywords(name) else ()


def _has(words: set[str], cue: str) -> bool:
    if cue in words or len(cue) < _LONG:
        return cue in words
    alike = (word for word in words if word[0] == cue[0])
    return any(word.startswith(cue[:-1]) or (len(cue) > _LONG and slips(cue, word) == 1) for word in alike)


class Giveaways:
    """Tells whether a text names one of some subjects. The family's own names are no clue."""

    def __init__(self, household: Household) -> None:
        labels = [label for one in household.everyone for label in (one.name, *one.aliases)]
        self._names = frozenset(words_of(" ".join((*labels, *household.pets))))
        self._staples = frozenset(words_of(" ".join(item.name for item in household.pantry)))

    def named(self, subjects: Iterable[str], text: str) -> bool:
        words = set(words_of(text))
        cues = (cue for subject in subjects for cue in _giveaways(subject, self._names, self._staples))
        return any(all(_has(words, word) for word in cue) for cue in cues)
