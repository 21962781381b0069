"""A model's wording for a house rule that was declined. The compiler checks it, and a parent decides."""

import json
import re
from datetime import date

from homebase.authority.rules.book import Rule, read_one
from homebase.authority.rules.english import Lexer
from homebase.authority.rules.english.amounts import numbers
from homebase.authority.rules.english.tokens import Tokens, has, of, values
from homebase.authority.rules.meaning import Effect
from homebase.common.text import one_line, stems
from homebase.household.model import Household
from homebase.llm.model import Model, Nonsense, Prompt, object_with

_TOKENS = 80
_MOST_MEMBERS = 12
_QUOTED = re.compile(r"""(?<!\w)['"](.+?)['"](?!\w)""")
# Few, since a small model on one core reads them slowly the first time.
_EXAMPLES = (
    ("Kit gets 20 bucks a week tops, ugh", "Kit can't order over $20 a week."),
    ("if a pool party comes up, run it past Jo", "Nobody can book 'pool party' without Jo's approval."),
    ("Al handles Gran so nobody else writes to her", "Only Al can message Gran."),
    ("yo-yos are out, don't buy them. They break", "Nobody can order 'yo-yos'."),
    ("Kit keeps putting gum on the list. stop", "Kit can't add 'gum' to the shopping list."),
    ("keep 2-3pm clear, naptime", "Nobody can add events between 2pm and 3pm."),
    (
        "Kit has to ask Al or Jo to open the will",
        "Kit can't read files called 'will' without Al's or Jo's approval.",
    ),
    ("Kit is free to text Gran, no need to check", "Kit can text Gran without asking."),
)
_REWORD = "\n".join(
    [
        "Rewrite the house rule as one short sentence like these. Keep its names, things, numbers and times. "
        "Leave out its reasons.",
        *(f"{said}\n{json.dumps({'rule': wording})}" for said, wording in _EXAMPLES),
    ]
)
_ASKS = "CONSENT|ASK|VIA|DECIDES|DECISION|APPROVAL|(RUN|CLEAR|VERB:check) _* (BY|PAST|WITH) PEOPLE"
_FIGURES = ("NUMBER", "DAYS", "MONTH", "PERIOD")
_LIST = "Name the commonest things of a kind, as they would be written on a shopping list or a calendar."


def reworded(
    model: Model, rule: Rule, household: Household, today: date, seconds: float | None
) -> Rule | None:
    """None unless the compiler accepts the model's wording, and it keeps to the rule's own words."""
    if rule.kind:
        wording = rule.with_members(_members(model, rule.kind, seconds))
        spelt = read_one(wording, household, today) if wording else None
        return spelt if spelt and spelt.understood else None
    shape = {"type": "string", "pattern": _shape(rule.text, household)}
    sentence = one_line(str(_answer(model, Prompt(_REWORD, rule.text), "rule", shape, seconds)))
    read = read_one(_QUOTED.sub(r'"\1"', sentence), household, today)
    if not read.understood or not _keeps_to(rule.text, read, household):
        return None
    # In quotes, a kind such as "toys" would match only that word.
    bare = read_one(_QUOTED.sub(r"\1", sentence), household, today)
    return read_one(bare.suggestion, household, today) if bare.kind and bare.suggestion else read


def _keeps_to(said: str, rule: Rule, household: Household) -> bool:
    """The same figures, people and things, and a yes only where one was spoken of. It is no proof."""
    old, new = (numbers(Lexer(household)(text)) for text in (said, rule.text))
    # What follows the last comma may be only a reason, and a name can go with it.
    last = max((at for at, token in enumerate(old) if token.kind == "COMMA"), default=len(old))
    needed = old if has(old[last:], f"{_ASKS}|NOT PEOPLE|EXCEPT|BUT|ONLY|ELSE") else old[:last]
    effects = {clause.effect for clause in rule.clauses}
    return (
        _figures(old) == _figures(new)
        and set(_named(needed)) <= set(_named(new)) <= set(_named(old))
        and {stem for thing in re.findall('"(.+?)"', rule.text) for stem in stems(thing)} <= set(stems(said))
        and (Effect.ALLOW in effects or (Effect.REQUIRE in effects) == has(old, _ASKS))
        and (Effect.ALLOW not in effects or has(old, "MAY (?!NOT)|NOT (NEED|MUST:have)"))
    )


def _figures(tokens: Tokens) -> set[object]:
    return {token.value or token.tag for token in of(tokens, *_FIGURES)}


def _named(tokens: Tokens) -> list[str]:
    return list(dict.fromkeys(name for who in values(tokens, "PEOPLE") if who for name in who.names))


def _shape(said: str, household: Household) -> str:
    """One sentence that opens with whom it binds. Left free, a small model gives the rule back as it came."""
    tokens = Lexer(household)(said)
    members = [name for name in _named(tokens) if household.member(name) and name.replace(" ", "").isalpha()]
    bound = members + ["The kids"] * has(tokens, "PEOPLE:kids")
    openings = ["Nobody can", *(f"{who} {can}" for who in bound for can in ("can", "can't"))]
    openings += [f"Only {name} can" for name in members if has(tokens, "ONLY|ELSE|EXCEPT|BUT")]
    return f"""^({"|".join(openings)}) [a-z][^.,;"]*[.]$"""


def _members(model: Model, kind: str, seconds: float | None) -> list[str]:
    things = {"type": "array", "items": {"type": "string", "maxLength": 24}, "maxItems": _MOST_MEMBERS}
    said = _answer(model, Prompt(_LIST, kind), "things", things, seconds)
    names = (one_line(re.sub(r"[^\w' -]", " ", str(one))) for one in (said if isinstance(said, list) else []))
    return list(dict.fromkeys(filter(stems, names)))[:_MOST_MEMBERS]


def _answer(model: Model, prompt: Prompt, name: str, schema: object, seconds: float | None) -> object:
    form = object_with(name, schema)
    try:
        return json.loads(model.write(prompt, form, tokens=_TOKENS, seconds=seconds))[name]
    except (ValueError, LookupError, TypeError):
        raise Nonsense(f"{model.name} did not answer in the form that it was given.") from None
