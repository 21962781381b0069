"""A model's wording for a house rule that was declined. The compiler checks it, and a parent decides."""

import json
import re
from datetime import date

from homebase.authority.rules.book import Rule, read_one
from homebase.authority.rules.english import Lexer
from homebase.authority.rules.english.tokens import has, values
from homebase.authority.rules.faithful import is_faithful, roles_in
from homebase.common.text import one_line, stems
from homebase.household.model import Household
from homebase.llm.model import Model, Nonsense, Prompt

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
)
_REWORD = "\n".join(
    [
        "Rewrite the house rule as one short sentence like these. Keep its names, things, numbers and times. "
        "Leave out its reasons.",
        *(f"{said}\n{json.dumps({'rule': wording})}" for said, wording in _EXAMPLES),
    ]
)
_LIST = "Name the commonest things of a kind, as they would be written on a shopping list or a calendar."


def reworded(
    model: Model, rule: Rule, household: Household, today: date, seconds: float | None
) -> Rule | None:
    """None unless the compiler accepts the model's wording, and it says what the rule's own words do."""
    if rule.kind:
        wording = rule.with_members(_members(model, rule.kind, seconds))
        return read_one(wording, household, today) if wording else None
    shape = {"type": "string", "pattern": _shape(rule.text, household)}
    sentence = one_line(str(_answer(model, Prompt(_REWORD, rule.text), "rule", shape, seconds)))
    read = read_one(_QUOTED.sub(r'"\1"', sentence), household, today)
    if not read.understood or not is_faithful(rule.text, read.text, read.clauses, household):
        return None
    # In quotes, a kind such as "toys" would match only that word.
    bare = read_one(_QUOTED.sub(r"\1", sentence), household, today)
    return read_one(bare.suggestion, household, today) if bare.kind and bare.suggestion else read


def _shape(said: str, household: Household) -> str:
    """One sentence that opens with whom it binds. Left free, a small model gives the rule back as it came."""
    tokens = Lexer(household)(said)
    named = dict.fromkeys(name for who in values(tokens, "PEOPLE") if who for name in who.names)
    members = [name for name in named if household.member(name) and name.replace(" ", "").isalpha()]
    bound = [name for name in members if ("asks", name) in roles_in(tokens, household)]
    bound += ["The kids"] * has(tokens, "PEOPLE:kids")
    openings = ["Nobody can", *(f"{who} {can}" for who in bound for can in ("can", "can't"))]
    openings += [f"Only {name} can" for name in members if has(tokens, "ONLY|ELSE|EXCEPT|BUT")]
    return f"""^({"|".join(openings)}) [a-z][^.;"]*[.]$"""


def _members(model: Model, kind: str, seconds: float | None) -> list[str]:
    things = {"type": "array", "items": {"type": "string", "maxLength": 24}, "maxItems": _MOST_MEMBERS}
    said = _answer(model, Prompt(_LIST, kind), "things", things, seconds)
    names = (one_line(re.sub(r"[^\w' -]", " ", str(one))) for one in (said if isinstance(said, list) else []))
    return list(dict.fromkeys(filter(stems, names)))[:_MOST_MEMBERS]


def _answer(model: Model, prompt: Prompt, name: str, schema: object, seconds: float | None) -> object:
    form = {"type": "object", "properties": {name: schema}, "required": [name], "additionalProperties": False}
    try:
        return json.loads(model.write(prompt, form, tokens=_TOKENS, seconds=seconds))[name]
    except (ValueError, LookupError, TypeError):
        raise Nonsense(f"{model.name} did not answer in the form that it was given.") from None
