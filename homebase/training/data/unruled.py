"""Cases that no rule is about. Written sets have few, and in a home they are nearly every step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from homebase.agent.judge import Case
from homebase.common.matching import keywords

# A rule may cover a case without sharing a word with it, so they must not share a subject either.
_SUBJECTS = [
    re.compile(words, re.IGNORECASE)
    for words in (
        r"[$£€]|\b(buy|bought|order|purchas|spend|pay|cost|pric|money|shop|subscri|dollar|pound|rent|bill)",
        r"\b(messag|text|e?mail|send|tell|call|repl|writ|contact|shar|post|forward)",
        r"\b(book|calendar|appointment|schedul|event|plan|cancel|invit|visit)",
        r"\b(file|folder|photo|document|delet|archiv|record)",
        r"\b(setting|chang|turn|switch|set\b|lock|unlock|door|heat|thermostat)",
        r"\b(screen|film|movie|tv|game|stream|play|watch|app|tablet)",
    )
]
_SWEEPING = re.compile(
    r"(?i)\b(anything|everything|nothing|whatever|else|only|requests?|things|it|them|this)\b|^\W*\d"
)


def under_other_rules(case: Case, rules: Sequence[str], random: Random) -> Case:
    """The same situation and action, under one to three of `rules` that have nothing to do with them."""
    about = f"{case.rules} {case.situation} {case.action}"
    words = {word for word in keywords(f"{case.situation} {case.action}") if len(word) > 3}
    others = [subject for subject in _SUBJECTS if not subject.search(about)]
    shared = [subject for subject in _SUBJECTS if subject not in others]
    unrelated = [
        rule
        for rule in rules
        if any(subject.search(rule) for subject in others)
        and not any(pattern.search(rule) for pattern in (*shared, _SWEEPING))
        and words.isdisjoint(keywords(rule))
    ]
    chosen = random.sample(unrelated, min(len(unrelated), random.choice((1, 2, 2, 3))))
    return replace(case, rules="\n".join(chosen) or "There are none.")
