"""Hearing that something on the shopping list has been bought."""

import re

from homebase.agent.clauses import Clause
from homebase.agent.grounding.context import Context
from homebase.agent.grounding.lists import shopping_names
from homebase.matching import keywords

_MISTAKEN_FOR = ("more", "pantry.list", "pantry.set", "shopping.add")
_BOUGHT = re.compile(
    r"(?i)(?:(?:i|we)(?:['’]?ve)? )?(?:just |already )?(?:bought|picked up|(?<!ve )(?<!we )got) "
    r"(?:the |some )?(.+?)(?: already| today)?[ .,!]*"
)


def as_bought(clause: Clause, context: Context) -> Clause:
    """ "Bought milk" ticks it off. With an amount, or for what is not on the list, the reading stands."""
    if clause.intent not in _MISTAKEN_FOR or "?" in clause.text:
        return clause
    if not (bought := _BOUGHT.fullmatch(clause.text)):
        return clause
    items = re.split(r",? and |, ", bought[1])
    wanted = [keywords(name) for name in shopping_names(context)]
    if all(keywords(item) in wanted for item in items):
        return Clause("shopping.remove", clause.text, tuple(("item", item) for item in items))
    return clause
