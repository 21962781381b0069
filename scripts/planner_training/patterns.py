"""Requests drawn from `wordings/*.txt`.

The corpus is varied on purpose, so it holds few of the plainest wordings. Patterns supply those.
A pattern is a line of the corpus in which

    {a|b|}    is one of the choices, here perhaps nothing;
    <part>    is a line `part = ...`, or else an entry of that word list (<Name> capitalises it);
    *         is something that the corpus has in the same slot.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from homebase.agent.builtin.lexicon import word_lists
from homebase.training.data.request_corpus import Request, parse

_FOLDER = Path(__file__).with_name("wordings")
_INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
_PART = re.compile(r"<([\w-]+)>")


class Patterns:
    def __init__(self, random: Random, value: Callable[[str, str], str]) -> None:
        """`value(intent, slot)` gives the words for a `*`."""
        self._random = random
        self._value = value
        self._parts = dict(word_lists())
        self._patterns: list[str] = []
        for path in sorted(_FOLDER.glob("*.txt")):
            for line in path.read_text(encoding="utf-8").splitlines():
                if definition := re.fullmatch(r"([\w-]+) = (.*)", line):
                    self._parts[definition[1]] = [definition[2]]
                elif line and not line.startswith("#"):
                    self._patterns.append(line)

    def draw(self, each: int) -> list[Request]:
        """Up to `each` different requests from every pattern."""
        drawn = (self._fill(self._expand(pattern)) for pattern in self._patterns for _ in range(each))
        return [request for request in dict.fromkeys(drawn) if all("*" not in part.text for part in request)]

    def _expand(self, pattern: str) -> str:
        choices = 1
        while choices:
            pattern, choices = _INNERMOST_CHOICE.subn(lambda m: self._random.choice(m[1].split("|")), pattern)
        line = " ".join(_PART.sub(self._part, pattern).split())
        return line.replace(" ]", "]").replace(" ,", ",")

    def _part(self, match: re.Match[str]) -> str:
        words = self._expand(self._random.choice(self._parts[match[1].lower()]))
        return words.title() if match[1].istitle() else words

    def _fill(self, line: str) -> Request:
        return tuple(
            replace(
                clause,
                pieces=tuple(
                    (slot, self._value(clause.intent, slot) if slot and words == "*" else words)
                    for slot, words in clause.pieces
                ),
            )
            for clause in parse(line)
        )
