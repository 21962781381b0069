"""One appointment for two people, each at their own time: "dentist at 4 for Mia and at 5 for Leo"."""

import re
from dataclasses import replace

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names

_FOR = re.compile(r"(?i)\bfor (\w+)\b(?!['’])")


def for_each_person(clause: Clause, before: Clause | None, context: Context) -> Clause:
    """The title that was said once is given to both, wherever a planner put their names."""
    if clause.intent != "calendar.add":
        return clause
    names, whens = _whom_for(clause, context), [words.removeprefix("and ") for words in clause.every("when")]
    titles = _titles(clause, names)
    if not titles and before and before.intent == "calendar.add" and clause.text.lower().startswith("and "):
        earlier = _whom_for(before, context)
        titles = _titles(before, earlier) if earlier else []
    elif len(names) != 2 or not re.search(rf"(?i)\b{names[0]}\b.* and .*\b{names[1]}\b", clause.text):
        return clause
    others = set(clause.every("who")) - set(names)
    if len(titles) != 1 or len(whens) != len(names) or not names or others or clause.get("location"):
        return clause
    each = zip(names, whens, strict=True)
    slots = (slot for who, when in each for slot in (("title", f"{titles[0]} for {who}"), ("when", when)))
    return replace(clause, slots=tuple(slots))


def _whom_for(clause: Clause, context: Context) -> list[str]:
    return [name for name in _FOR.findall(clause.text) if lookup_names(name, context)]


def _titles(clause: Clause, names: list[str]) -> list[str]:
    """The clause's titles without those names. One that was only a name is none."""
    name = rf"(?:^|\bfor )(?:{'|'.join(names)})(?: and)?$"
    return [title for words in clause.every("title") if (title := re.sub(name, "", words).strip())]
