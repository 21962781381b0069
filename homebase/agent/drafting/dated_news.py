"""Statements with a date in them. They are never questions, and some belong on the calendar."""

import re
from dataclasses import replace

from homebase.actions.resolving import times
from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names
from homebase.common.matching import closest
from homebase.common.text import fold

_MISTAKEN_FOR = ("calendar.list", "calendar.move", "task.add", "amend", "none", "remark")
_OPENING = r"(?i)(?:(?:oh|so|ok|fyi|btw|also|and)\W+)*"
_STATEMENT = re.compile(
    rf"{_OPENING}(?P<title>(?!(?:wh\w+|how|is|are|it|that|there|(?:any|no|some|every)thing|check|see|tell)\b)"
    r"(?P<subject>[\w.]+(?: [\w.'’]+){0,3}?)(?: is| are| am| will be|['’](?:s|m|re)|(?<=\bi)m) (?P<state>.+))"
)
_AWAY_OR_HERE = re.compile(
    r"(?i:away|out of town|in town|off(?: school| work)?|visiting(?: \w+)?|coming(?: over| to \w+)?"
    r"|staying (?:with us|over)|on (?:vacation|holiday))|in [A-Z]\w+(?: [A-Z]\w+)?"
)
_CALLED_OFF = re.compile(r"(?i)cancell?ed|off|called off")
_ASKS_ANYWAY = re.compile(r"(?i)\b(?:free|busy|available|wh\w+|wondering|or|right|doing|around)\b")
_HOUR = re.compile(r"(?i)(?:\d ?(?:[ap]\.?m\.?)?|noon)$")
_UNTIL = re.compile(r"(?i)(?:to|until|till?) ")
_ENTRY = re.compile(
    rf"{_OPENING}(?:there['’]?s )?(?P<title>no (?:school|daycare|work)|(?:oil|t[iy]re) change)"
)


def as_dated_news(clause: Clause, context: Context, *, alone: bool) -> Clause:
    """Beside a request, the news is only its reason: "we're away Saturday, so skip puppy class"."""
    read = _read(clause, context)
    return read if alone or read == clause else Clause("remark", clause.text)


def _read(clause: Clause, context: Context) -> Clause:
    """ "Sam is away next week" is an event, "swim is off Monday" a cancellation, and "Mia is sick" news."""
    unaddressed = clause.intent == "message.send" and not clause.get("to")
    if not (clause.intent in _MISTAKEN_FOR or unaddressed) or "?" in clause.text:
        return clause
    text = clause.text.strip(" .,!")
    entry, statement = _ENTRY.match(text), _STATEMENT.fullmatch(text)
    dates = times.dates_within(text) if entry or statement else []
    if not dates or not text.endswith(dates[-1]):
        return clause
    when = dates[-1].removeprefix("due ")
    said = text.removesuffix(when).strip(" ,")
    if (entry := _ENTRY.fullmatch(said)) and not _is_on_the_calendar(entry["title"], context):
        return Clause("calendar.add", clause.text, (("title", entry["title"]), ("when", when)))
    statement = _STATEMENT.fullmatch(said)
    if not statement or clause.intent in ("calendar.move", "amend"):
        return clause
    subject, state = statement["subject"], statement["state"]
    someone = subject.lower() in ("i", "we") or bool(lookup_names(subject, context))
    if clause.intent in ("task.add", "message.send", "remark") and not _AWAY_OR_HERE.fullmatch(
        state
    ):  # "Leo is mowing on Saturday"
        return clause
    if (
        _CALLED_OFF.fullmatch(state)
        and not _is_a_name(subject, context)
        and _is_on_the_calendar(subject, context)
    ):
        return Clause("calendar.cancel", clause.text, (("event", subject), ("from", when)))
    if state.lower() == "due" or (someone and _AWAY_OR_HERE.fullmatch(state)):
        return Clause("calendar.add", clause.text, (("title", statement["title"]), ("when", when)))
    return Clause("remark", clause.text) if someone and not _ASKS_ANYWAY.search(state) else clause


def as_new_event(clause: Clause, context: Context) -> Clause:
    """ "Sleepover Friday 6pm to 10am" has no verb, and the calendar has no sleepover to move."""
    title, start, end = (clause.get(slot) or "" for slot in ("event", "from", "when"))
    if clause.intent != "calendar.move" or not (_HOUR.search(start) and _UNTIL.match(end)):
        return clause
    only_these = rf"{_OPENING}{re.escape(title)},? ((?:on |from )?{re.escape(start)} {re.escape(end)})[ .,!]*"
    said = re.fullmatch(only_these, clause.text)
    if not said or not title or _is_on_the_calendar(title, context):
        return clause
    return replace(clause, intent="calendar.add", slots=(("title", title), ("when", said[1])))


def _is_a_name(words: str, context: Context) -> bool:
    """True of "Leo", but not of "gymnastics", though it finds the gymnastics carpool."""
    everyone = context.household.everyone
    labels = (label for one in everyone for label in (one.name, one.name.split()[0], *one.aliases))
    return fold(words) in map(fold, labels)


def _is_on_the_calendar(words: str, context: Context) -> bool:
    return bool(closest(words, context.vocabulary().events, str, at_least=0.7))
