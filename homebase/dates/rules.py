"""How a rule of the grammar is written, and the patterns that rules share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from homebase.dates.words import MONTHS, WEEKDAYS

WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
MONTH = f"(?:{'|'.join(MONTHS)})"
UNIT = "(?:day|week|fortnight|month|year)"
COUNT = "(?:[0-9]{1,3}|(?:a )?couple(?: of)?|a)"
NTH = "(?:[1-5]th|last)"
TO = "(?:to|until|through|-)"
# Follows a number, to leave it to the rule that reads its unit.
NO_UNIT = rf"(?! (?:minute|hour|{UNIT}|times)\b)"
NO_CLOCK = rf"(?! (?:am|pm|oclock)\b){NO_UNIT}"

Weight = Literal["sure", "weak", "link"]
"""In running text, a sure piece is about time, a weak one may be, and a link only joins others."""
Handler = Callable[..., None]


@dataclass(frozen=True)
class Rule:
    pattern: str
    handler: Handler
    """Takes the `Reading`, then the pattern's groups. A group that did not match is ""."""
    weight: Weight

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use, to keep start-up quick."""
        return re.compile(f"(?:{self.pattern})(?= |$)")

    @cached_property
    def words(self) -> frozenset[str]:
        """The words, in the singular, and the marks that it spells out. No match starts with another."""
        return frozenset(word.removesuffix("s") for word in re.findall("[a-z]+|[^a-z|]", self.pattern))


class Rules(list[Rule]):
    """A list that is also the decorator that adds to it. Patterns match the spellings of `words_of`."""

    def __call__(self, pattern: str, weight: Weight = "sure") -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Rule(pattern, handler, weight))
            return handler

        return register


def count_of(words: str) -> int:
    return int(words) if words.isdigit() else 2 if "couple" in words else 1


def nth_of(word: str) -> int:
    return -1 if word == "last" else int(word.removesuffix("th"))
