"""Sentences that compile, but perhaps not to what their author meant. A new one is declined.

Signed rules may hold these words in their other meaning, so the grammar cannot read them anew.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from homebase.actions.meals import SET_MEAL
from homebase.authority.rules.conditions import ALWAYS, Mentions, terms
from homebase.authority.rules.kinds import mentioned
from homebase.authority.rules.meaning import Clause, NotUnderstood
from homebase.authority.rules.timing import Dates, When
from homebase.common.text import stems

# Words that would not be read in their likelier meaning; a wording of that meaning; and advice.
_TWO_WAYS = (
    (
        re.compile(r"(?i)\b(plan(?:s|ning)?) (?:the |our )?(?P<name>(?:dinner|lunch|breakfast)(?:e?s)?)\b"),
        r"\1 meals",
        "For the meal plan, say “plan meals”. For the calendar, say “book”.",
    ),
    (
        re.compile(r"(?i)\bthe (?P<name>logs?)\b(?! folder| file)"),
        "the audit log",
        "For who did what, say “the audit log”. For a file, put its name in quotes.",
    ),
    (
        re.compile(r"(?i)\b(?P<name>notes?) (?:that |which )?(?:mention|contain|includ|say)\w*"),
        r"\g<0>",
        "A rule can't see what a note says. For a file's name, say “called”.",
    ),
    (
        re.compile(r"(?i)\bedit(ing)? (?P<records>(?:\w+ )?(?:task|chore)s?)\b"),
        r"reassign\1 \g<records>",
        "Say “reassign” for any edit, or “change” to cover adding and ticking off too.",
    ),
)


def doubt_about_meaning(text: str, clauses: Sequence[Clause]) -> NotUnderstood | None:
    names = [stems(phrase) for _, phrase in mentioned(clauses)]
    for pattern, _, advice in _TWO_WAYS:
        found = pattern.search(text)
        if found and ("name" not in pattern.groupindex or stems(found["name"]) in names):
            return NotUnderstood(f"“{found[0]}” can be read two ways. {advice}")
    if any(_swallows(*pair) for pair in permutations(clauses, 2)):
        return NotUnderstood(
            "This says a thing twice, once with limits and once without. Keep the one you mean."
        )
    if any(map(_times_a_dish, clauses)):
        return NotUnderstood("A rule can't see which day a meal is for. Leave out the days and hours.")
    return None


def _swallows(wide: Clause, narrow: Clause) -> bool:
    """In "Spending freeze! No orders in March", the first half may be only a heading."""
    is_alike = replace(narrow, actions=wide.actions, condition=wide.condition) == wide
    is_wider = set(terms(wide.condition)) - {ALWAYS} < set(terms(narrow.condition))
    return is_alike and is_wider and narrow.actions <= wide.actions


def _times_a_dish(clause: Clause) -> bool:
    """A dish's days are those when it is eaten, but a rule would go by the day that it is planned."""
    kinds = {type(atom) for atom in clause.condition.atoms()}
    return SET_MEAL.name in clause.actions and Mentions in kinds and bool(kinds & {When, Dates})


def in_own_words(text: str) -> str:
    """With each phrase that can be read two ways in its likelier meaning."""
    for pattern, wording, _ in _TWO_WAYS:
        text = pattern.sub(wording, text)
    return text
