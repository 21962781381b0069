"""Hearing that something has been bought, or has run out."""

import re

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context, shopping_names
from homebase.actions.resolving.items import are_goods
from homebase.common.matching import keywords

_MISTAKEN_FOR = ("more", "pantry.list", "pantry.set", "shopping.add")
_BOUGHT = re.compile(
    r"(?i)(?:(?:i|we)(?:['’]?ve)? )?(?:just |already )?(?:bought|picked up|(?<!ve )(?<!we )got) "
    r"(?:the |some )?(.+?)(?: already| today)?[ .,!]*"
)
_LACKING = re.compile(
    r"(?i)(?:(?:we(?: have|['’]?ve got| have got| got)|there(?:['’]?s| is| are)) no"
    r"|(?:we (?:do ?n['’o]?t have|haven['’]?t got)|there (?:is|are)n['’]?t) any)(?: more)? "
    r"(.+?)(?: left| at all| in the house)?[ .!]*"
)


def as_run_out(clause: Clause, context: Context) -> Clause:
    """ "We have no eggs" says what "we're out of eggs" does. "We have no time" names no goods."""
    lacking = _LACKING.fullmatch(clause.text)
    if not lacking or clause.intent not in ("remark", "none", "pantry.list", "pantry.set"):
        return clause
    items = re.split(r",? (?:and|or) |, ", lacking[1])
    if "?" in clause.text or not are_goods(items, context):
        return clause
    return Clause("pantry.set", clause.text, (("count", "no"), *(("item", item) for item in items)))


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
