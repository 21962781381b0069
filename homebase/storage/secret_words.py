"""Which words give a secret away, so that whatever names a secret thing can be kept with it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.common.matching import keywords, words_of
from homebase.household.model import Household

_NAMING = ("title", "item", "path", "request", "body", "text")
_PROSE = 6  # a longer text has too many words for any one of them to stand for it
_FOLDER_AND_TYPE = re.compile(r"^(?:.*/)?([^/]+)\.[A-Za-z0-9]{1,4}$")
# Words of any errand or day. "Pick up Leo's bike" is given away by the bike, and not by "pick up Leo".
_EVERYDAY = frozenset(
    words_of(
        "i im me we us you he him she it they them is are was be been am has have had do did will can not no "
        "but or if so as by up out off into over back down before after until then there here please what "
        "when where who how just also get got go going come buy bought order ordered pick pickup drop take "
        "bring put add make made find look check call text tell ask send say saying remind book booked pay "
        "paid collect wrap hide plan need want new big small little more set pair pack box kit bag list shop "
        "store home house family kid kids school work class lesson practice breakfast lunch dinner present "
        "gift idea birthday christmas secret surprise today tomorrow tonight morning afternoon evening night "
        "day week weekend month year time monday tuesday wednesday thursday friday saturday sunday january "
        "february march april may june july august september october november december "
        "red blue green yellow pink purple black white"
    )
)


def subjects_of(step: Step, asked_for: bool) -> list[str]:
    """What a secret step is about. One that only joined a secret adds nothing to it but a new title."""
    if CATALOGUE[step.action].reads:
        return []
    names = ("new_title", *_NAMING) if asked_for else ("new_title",)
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
def _giveaways(subject: str, familiar: frozenset[str]) -> tuple[frozenset[str], ...]:
    """Sets of words. A text that has all of one set names the subject."""
    name = _FOLDER_AND_TYPE.sub(r"\1", subject)
    if telling := _rare(name) - familiar:
        return tuple(frozenset({word}) for word in telling)
    return (frozenset(keywords(name)),) if keywords(name) else ()


class Giveaways:
    """Tells whether a text names one of some subjects. The family's own names and staples are no clue."""

    def __init__(self, household: Household) -> None:
        labels = [label for one in household.everyone for label in (one.name, *one.aliases)]
        labels += [*household.pets, *(item.name for item in household.pantry)]
        self._familiar = frozenset(words_of(" ".join(labels)))

    def named(self, subjects: Iterable[str], text: str) -> bool:
        words = set(words_of(text))
        return any(cue <= words for subject in subjects for cue in _giveaways(subject, self._familiar))
