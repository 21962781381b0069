"""Wordings that say outright where something goes, whatever a planner made of them."""

import re
from dataclasses import replace

from homebase.actions.resolving import times
from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names
from homebase.agent.drafting.conditions import with_conditions
from homebase.agent.drafting.dated_news import as_dated_news, as_new_event
from homebase.agent.drafting.one_each import for_each_person
from homebase.agent.drafting.purchases import as_bought, as_run_out
from homebase.catalogue import ACTION_FOR

_LEAD = r"(?i)\W*(?:(?:and|also|oh|please|can you|could you|before i forget)\W+)*"
_INTO = re.compile(
    rf"{_LEAD}(?:add|put) (.+?) (?:to|on|onto|in) (?:the|my|our) "
    r"(calendar|(?:shopping |grocery )?list)(?: please)?\W*"
)
_ONTO_CALENDAR = re.compile(rf"{_LEAD}(?:add|put) (.+?) (?:to|on|onto|in) (?:the|my|our) calendar\b.*")
_ADDRESSED = re.compile(
    rf"{_LEAD}(?:draft|text|email|message|tell|write)(?: an? \w+)?(?: to| for)? ([^:\d]+): +(.+)"
)
_WHOLE_ORDER = re.compile(
    r"(?i)\b(?:order|buy|purchase|i need|i want|get me)\b.{0,15}?"
    r"\b((?:everything|all(?: of)?(?: the| my)? (?:things|items|stuff))(?: that'?s| that is)? (?:on|from) "
    r"(?:the|my|our) (?:shopping |grocery )?list)(?: please)?\W*$"
)
_ADD_TO_IT = re.compile(rf"{_LEAD}(?:add|put) (.+?) (?:to|on|onto) (?:it|there)(?: instead)?\W*")
_LOOKING_AT = re.compile(
    rf"{_LEAD}(?:what|what's|whats|is|are|does|check|read|show|tell me)\b.*"
    r"\b(?:my|the|our) (?:\w+ )?(shopping|grocery|to[ -]?do|chores?) list\b.*"
)
_FETCHING = re.compile(
    rf"{_LEAD}(?:(?:get|grab|fetch)(?: me| us)?|(?:i|we) (?:need|want)) (?:my|the|our) "
    r"(?:shopping |grocery )?list(?: please)?\W*"
)
_BRIEFING = re.compile(
    rf"{_LEAD}(?:brief me|(?:(?:what['’]?s|what is)(?: in| on)? |(?:give|show|read|tell|get|send)(?: me)? )?"
    r"(?:(?:my|the|today['’]?s) )?(?:daily |morning )?briefing)(?: (?:for )?today| now| please)*\W*"
)
_UNDOING = re.compile(
    r"(?i)und|rever|back|cancel|oops|mistake|wrong|restore|scratch|mean|last|that|it\b|ctrl"
)
_NOTE_TO_SELF = re.compile(rf"{_LEAD}remember that (.+?)\W*")
_SETTING = re.compile(r"(?i)\b(?:quiet (?:hours|hrs)|the (?:daily )?briefing)\b")


def as_plainly_said(clauses: list[Clause], context: Context) -> list[Clause]:
    """What was withheld or deferred stays so."""
    said: list[Clause] = []
    for clause in clauses:
        on_the_list = said and said[-1].intent.startswith("shopping.") and clause.intent in ACTION_FOR
        if on_the_list and (added := _ADD_TO_IT.fullmatch(clause.text)):
            said.append(_into(clause, added[1], "list"))
        elif clause.intent in ("config.read", "help", "none") and _BRIEFING.fullmatch(clause.text):
            said += _briefing(clause, context)
        else:
            alone = len(clauses) == 1
            heard = as_bought(as_run_out(clause, context) if alone else clause, context)
            heard = as_dated_news(as_new_event(heard, context), context, alone=alone)
            heard = for_each_person(heard, said[-1] if said else None, context)
            said.append(_put_right(heard, context))
    return with_conditions(said, context)


def _briefing(clause: Clause, context: Context) -> list[Clause]:
    """The days that the daily briefing would cover now, and the speaker's tasks."""
    days = "today" if context.lookup.now.hour < 12 else "today through tomorrow"
    return [
        Clause("calendar.list", clause.text, (("when", days),)),
        Clause("task.list", clause.text, (("who", "me"),) if context.person else ()),
    ]


def _put_right(clause: Clause, context: Context) -> Clause:
    if clause.intent == "undo" and not _UNDOING.search(clause.text):
        return Clause("none", clause.text)
    if clause.intent == "none" and (looking := _LOOKING_AT.fullmatch(clause.text)):
        return Clause(
            "shopping.list" if looking[1].lower() in ("shopping", "grocery") else "task.list", clause.text
        )
    setting, when = _SETTING.match(clause.text), clause.get("when")
    if setting and when and clause.intent in ("calendar.add", "amend"):
        return replace(clause, intent="config.set", slots=(("key", setting[0]), ("value", when)))
    if clause.intent not in ACTION_FOR:
        return clause
    if _FETCHING.fullmatch(clause.text):
        return Clause("shopping.list", clause.text)
    if clause.intent == "shopping.add" and (order := _WHOLE_ORDER.search(clause.text)):
        return replace(clause, intent="purchase.order", slots=(("item", order[1]),))
    if clause.intent == "purchase.order":
        return _without_the_occasion(clause)
    if clause.intent == "shopping.add":
        clause = _without_the_occasion(clause)
    if clause.intent == "calendar.add" and (onto := _ONTO_CALENDAR.fullmatch(clause.text)):
        return _with_whole_title(clause, onto[1])
    if into := _INTO.fullmatch(clause.text):
        return _into(clause, into[1], into[2].lower())
    addressed = _ADDRESSED.fullmatch(clause.text)
    if addressed and clause.intent.startswith("message.") and lookup_names(addressed[1], context):
        return replace(clause, slots=(("to", addressed[1]), ("body", addressed[2])))
    note = _NOTE_TO_SELF.fullmatch(clause.text)
    if note and clause.intent == "task.add" and not times.dates_within(clause.text):
        return replace(clause, slots=(("who", "me"), ("title", note[1])))
    return clause


def _without_the_occasion(clause: Clause) -> Clause:
    """In "a Lego set for Mia's birthday", only the first is something to buy."""
    first, *others = clause.every("item") or [""]
    occasions = [("item", words) for words in others if f"{first} for {words}" in clause.text]
    return replace(clause, slots=tuple(slot for slot in clause.slots if slot not in occasions))


def _with_whole_title(clause: Clause, named: str) -> Clause:
    """In "add pick up Leo's bike to the calendar", Leo is part of the title and no guest."""
    inside = [(slot, words) for slot, words in clause.slots if words in named]
    owners = [words for slot, words in inside if slot == "who" and re.search(r"['’]s$", words)]
    if not owners or any(slot not in ("title", "who") for slot, _ in inside):
        return clause
    return replace(clause, slots=(("title", named), *(slot for slot in clause.slots if slot not in inside)))


def _into(clause: Clause, thing: str, place: str) -> Clause:
    if place == "calendar" and clause.intent != "calendar.add":
        dates = times.dates_within(thing)
        for phrase in dates:
            thing = thing.replace(phrase, "")
        return replace(
            clause, intent="calendar.add", slots=(("title", thing), *(("when", one) for one in dates))
        )
    a_task = clause.intent == "task.add" and place == "list"  # "the list" may be the list of things to do
    if place != "calendar" and clause.intent != "shopping.add" and not a_task:
        return replace(clause, intent="shopping.add", slots=(("item", thing),))
    return clause
