"""Questions about the calendar: the stretch of time, the people and the event that each is about."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from homebase.actions.calendar import FIND_CLASHES, FIND_FREE_TIME, LIST_EVENTS
from homebase.actions.calendar.resolve.finding import ANY_EVENT
from homebase.actions.files import FIND_FILES
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import as_named, is_ambiguous, lookup_names, people_in
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.matching import closest, keywords
from homebase.common.text import fold, listed
from homebase.common.times import DAY
from homebase.dates import UnclearWhen, When
from homebase.household.names import group_named

_OPEN_ENDED = re.compile(r"(?<![\d:] )(?<!quarter )\b(?:(?P<before>before)|after) (?=\d|noon)")
_BEFORE = re.compile(r"(before|b4) ")
_VAGUE = re.compile(
    r"(any ?time |very )?soon|next|later( on)?|coming( up)?|upcoming|ahead|(?P<past>last( time)?)|ever|again"
    r"|recently|yet"
    r"|in the (near )?future"
)
_ONLY_A_DAY_NUMBER = re.compile(r"^(?:on |for )?(?:the )?\d\d?(?:st|nd|rd|th)$")
_WAS = re.compile(r"\b(?:was|were|did|had|went|happened)\b")
_ROUGHLY = re.compile(r"(?i)\b(like|(?<=after )(about|around))\s+")
_AROUND_A_LENGTH = re.compile(
    r"(?i)\b(an?(?= \d| (two|three|four)\b)|like|about|around|at least|for|free|clear|spare|solid|good|single"
    r"|straight|block|slot|window|stretch|gap|or so)\b"
)
_UNTIL = re.compile(r"UNTIL=(\d{8})")
_LATEST = time(22)  # nobody who asks for a free night means until midnight
_A_WHOLE_DAY = 10 * 60  # minutes


class Days(NamedTuple):
    """`last` is inclusive. `hours` are the same on each day, and a lone time has no end."""

    first: date | None
    last: date | None
    hours: tuple[time, time | None] | None


def days_asked(draft: Draft, context: Context, *, past: bool = False) -> Days:
    """Read widely: "Thursday or Friday" is both, and "before Friday" is every day until then."""
    said, today = fold(draft.get("when") or ""), context.lookup.now.date()
    if said:
        wide = _ROUGHLY.sub("", draft.get("when") or "").replace(" or ", " and ")
        draft.slots["when"] = [] if _VAGUE.fullmatch(said) else [wide]
    when = times.settle(draft, context, past=past and not _BEFORE.match(said))
    hours: tuple[time, time | None] | None = (when.time, when.end_time) if when.time else when.part
    if when.time and not when.end_time and (open_ended := _OPEN_ENDED.search(_ROUGHLY.sub("", said))):
        hours = (time(), when.time) if open_ended["before"] else (when.time, time())
    if when.day and when.day > today and not (hours or when.last_day) and _BEFORE.match(said):
        return Days(today, when.day - DAY, None)
    first, last = when.day, when.last_day
    if until := _UNTIL.search(when.repeat or ""):  # "evenings this week"
        last = date.fromisoformat(until[1])
    elif when.duration and when.duration >= DAY:
        first = first or today
        last = first + when.duration - DAY
    return Days(first, last, hours)


def _period(days: Days, context: Context) -> dict[str, date]:
    """The `start` and `end` of a step. Hours count only on a single day."""
    zone, day = context.household.zone, days.first or (context.lookup.now.date() if days.hours else None)
    if day and days.hours and not days.last:
        start, last = datetime.combine(day, days.hours[0], zone), days.hours[1]
        end = start + timedelta(hours=1) if last is None else datetime.combine(day, last, zone)
        return {"start": start, "end": end if end > start else end + DAY}
    return {"start": day, "end": (days.last or day) + DAY} if day else {}


def _as_in_a_title(words: str, context: Context) -> str:
    """ "April" finds "Lunch with April", which her whole name would not."""
    name = as_named(words, context)
    return next((part for part in name.split()[:1] if fold(part) == fold(words)), name)


def _is_a_file(words: str, draft: Draft, context: Context) -> bool:
    """Only the home can tell "where's my W-2?" from "where's the recital?"."""
    with suppress(NotAllowed):
        if re.search(r"\b(where|find|locate)", fold(draft.text)) and context.names_a_file(words):
            return not closest(words, context.events, lambda event: event.title, at_least=0.9)
    return False


def as_a_name(words: str) -> str:
    """The words of a `who` slot, where they can stand for people: "I'm" and "my" are the asker."""
    if fold(words) in ("my", "i'm", "im", "i've", "ive"):
        return "me"
    if re.fullmatch(r"(the )?(we'?re|our|(both|two) of us|us (both|two)|we'?re both|both)", fold(words)):
        return "we"
    return "everyone" if re.fullmatch(r"(all \w+|the (\w+)) of us|we all|anyone", fold(words)) else words


def _whose(draft: Draft, context: Context) -> tuple[list[str], list[str]]:
    """The members who were asked about, and the words for anyone else. "We" narrows nothing."""
    members, others = list[str](), list[str]()
    for words in map(as_a_name, draft.every("who")):
        names = [] if is_ambiguous(words, context) else lookup_names(words, context)
        if not (names and all(map(context.household.member, names))):
            others.append(words)
        elif fold(words) not in ("we", "us") and not _is_everyone(words, context):
            members += names
    return list(dict.fromkeys(members)), others


def _is_everyone(words: str, context: Context) -> bool:
    return group_named(context.household, words, None) == list(context.household.members)


def list_events(draft: Draft, context: Context) -> list[Proposal]:
    args, (members, others) = context.args, _whose(draft, context)
    query = " ".join([*draft.every("query"), *(_as_in_a_title(words, context) for words in others)])
    if points_back(query):
        query = context.focus.event["event"] if context.focus.event else ""
    if set(keywords(query)) - ANY_EVENT:
        args["query"] = trimmed(query, "the|my|our|a|an|any")
    vague = _VAGUE.fullmatch(fold(draft.get("when") or ""))
    if "query" in args and (vague or not draft.every("when")) and _is_a_file(args["query"], draft, context):
        return [context.propose(FIND_FILES.name)]
    if members:
        args["who"] = listed(members)
        context.focus.people = [name for name in members if name != context.person] or context.focus.people
    if vague and vague["past"] and "query" in args:
        args["end"] = context.lookup.now.date()
    is_ahead = _ONLY_A_DAY_NUMBER.search(fold(draft.get("when") or "")) and not _WAS.search(fold(draft.text))
    args |= _period(days_asked(draft, context, past=not is_ahead), context)
    return [context.propose(LIST_EVENTS.name)]


def find_clashes(draft: Draft, context: Context) -> list[Proposal]:
    context.args |= _period(days_asked(draft, context), context)
    return [context.propose(FIND_CLASHES.name, people=_whose(draft, context)[0] or None)]


def find_free_time(draft: Draft, context: Context) -> list[Proposal]:
    args, said, length = context.args, list(map(as_a_name, draft.every("who"))), _length(draft, context)
    people = people_in(draft, "who", said, context, strangers=True)
    alone = not set(people) & set(context.household.members)
    if said and context.person and (alone or any(_is_everyone(words, context) for words in said)):
        people = [context.person, *people]
    if people:
        args["people"] = people
    if (
        minutes := _A_WHOLE_DAY
        if length.all_day
        else (length.duration or timedelta()) // timedelta(minutes=1)
    ):
        args["minutes"] = min(minutes, _A_WHOLE_DAY)
    days = days_asked(draft, context)
    first, last = days.hours or length.part or (None, None)
    if first is not None and last is None and minutes:  # "two hours from 3"
        last = (datetime.combine(date.min, first) + timedelta(minutes=minutes)).time()
    if first is not None and last is not None:
        first = time(8) if first == time() and last > time(8) else first
        last = _LATEST if first < _LATEST and last in (time(), time(23, 59)) else last
    if first is not None and last is not None and (days.last or not (days.first or days.hours)):
        args["hours"] = f"{first:%H:%M}-{last:%H:%M}"
        args |= _period(days._replace(hours=None), context)
    else:
        args |= _period(days._replace(hours=None if first is None else (first, last)), context)
    return [context.propose(FIND_FREE_TIME.name)]


def _length(draft: Draft, context: Context) -> When:
    """ "90 min", "an evening" or "a full day"."""
    if not (said := draft.get("length")):
        return When()
    for words in (said, _AROUND_A_LENGTH.sub(" ", said)):
        with suppress(UnclearWhen):
            length = times.read(words, context)
            if length.duration or length.part or length.all_day:
                return length
    raise Gap("length", f"How long is “{said}”? Say it like “2 hours”.")
