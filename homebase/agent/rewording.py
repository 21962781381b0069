"""A model's wording for a house rule that was declined. The compiler checks it, and a parent decides."""

import re
from datetime import date

from homebase.authority.rules.book import Rule, read_one
from homebase.authority.rules.own_words import OwnWords
from homebase.common.text import one_line, stems
from homebase.household.model import Household
from homebase.llm.json_question import JsonQuestion
from homebase.llm.model import Model

_MOST_MEMBERS = 12
_QUOTED = re.compile(r"""(?<!\w)['"](.+?)['"](?!\w)""")
# Few, since a small model on one core reads them slowly the first time.
_EXAMPLES = (
    ("Kit gets 20 bucks a week tops, ugh", "Kit can't order over $20 a week."),
    ("if a pool party comes up, run it past Jo", "Nobody can book 'pool party' without Jo's approval."),
    ("Al handles Gran so nobody else writes to her", "Only Al can message Gran."),
    ("yo-yos are out, don't buy them. They break", "Nobody can order 'yo-yos'."),
    ("kids keep putting gum on the list. stop", "The kids can't add 'gum' to the shopping list."),
    ("keep 2-3pm clear mondays, Al naps", "Nobody can add events between 2pm and 3pm on Mondays."),
    (
        "Kit has to ask Al or Jo to open the will",
        "Kit can't read files called 'will' without Al's or Jo's approval.",
    ),
    ("Kit is free to text Gran, no need to check", "Kit can text Gran without asking."),
    ("tofu for dinner?? Al hates it, never", "Nobody can put 'tofu' on the meal plan."),
    ("Kit loves bossing Al around so no chores from him", "Kit can't assign tasks to Al."),
)
_REWORD = JsonQuestion(
    "Rewrite the house rule as one short sentence. Keep its names, things, numbers and times. "
    "Leave out its reasons.",
    "rule",
    _EXAMPLES,
)
_LIST = JsonQuestion(
    "If this is a kind of thing, name the commonest things of that kind. If it is one thing, name none.",
    "things",
    (
        ("pastries", ["croissant", "danish", "eclair", "scone", "strudel", "turnover"]),
        ("ramen", []),
        ("stationery", ["pen", "pencil", "notebook", "eraser", "stapler", "envelope", "folder"]),
    ),
)


def reworded(
    model: Model, rule: Rule, household: Household, today: date, seconds: float | None
) -> Rule | None:
    """None unless the compiler accepts the model's wording, and it keeps to the rule's own words."""
    if rule.kind and (members := _members(model, rule.kind, seconds)):
        wording = rule.with_members(members)
        spelt = read_one(wording, household, today) if wording else None
        return spelt if spelt and spelt.understood else None
    own = OwnWords(rule.text, household)
    # One sentence that opens with whom it binds. Left free, a small model gives the rule back as it came.
    shape = {"type": "string", "pattern": f"""^({"|".join(own.openings())}) [a-z][^.,;"]*[.]$"""}
    sentence = one_line(str(_REWORD.answer(model, rule.text, shape, seconds)))
    read, bare = (read_one(_QUOTED.sub(marks, sentence), household, today) for marks in (r'"\1"', r"\1"))
    if read.kind:
        read = read_one(read.with_members([]) or read.text, household, today)
    if not read.understood or not own.are_kept_by(read):
        return None
    # In quotes, a kind such as "toys" would match only that word.
    return read_one(bare.suggestion, household, today) if bare.kind and bare.suggestion else read


def _members(model: Model, kind: str, seconds: float | None) -> list[str]:
    things = {"type": "array", "items": {"type": "string", "maxLength": 24}, "maxItems": _MOST_MEMBERS}
    said = _LIST.answer(model, kind, things, seconds)
    names = (one_line(re.sub(r"[^\w' -]", " ", str(one))) for one in (said if isinstance(said, list) else []))
    return list(dict.fromkeys(filter(stems, names)))[:_MOST_MEMBERS]
