"""What is on: the stretch of time and the event that a question is about."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta

from homebase.actions.calendar.resolve.finding import ANY_EVENT
from homebase.actions.files import FIND_FILES
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import as_named
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.matching import closest, keywords
from homebase.common.text import fold
from homebase.common.times import DAY

_OPEN_ENDED = re.compile(r"(?<![\d:] )(?<!quarter )\b(?:(?P<before>before)|after) (?=\d|noon)")
_VAGUE = re.compile(
    r"(any ?time |very )?soon|next|later( on)?|coming( up)?|upcoming|ahead|last( time)?|ever|again"
    r"|recently|yet"
    r"|in the (near )?future"
)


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


def list_events(draft: Draft, context: Context) -> list[Proposal]:
    args, zone = context.args, context.household.zone
    query = " ".join(
        [*draft.every("query"), *(_as_in_a_title(words, context) for words in draft.every("who"))]
    )
    if points_back(query):
        query = context.focus.event["event"] if context.focus.event else ""
    if set(keywords(query)) - ANY_EVENT:
        args["query"] = trimmed(query, "the|my|our|a|an|any")
    if _VAGUE.fullmatch(fold(draft.get("when") or "")):
        draft.slots.pop("when")
    if "query" in args and not draft.every("when") and _is_a_file(args["query"], draft, context):
        return [context.propose(FIND_FILES.name)]
    open_ended = _OPEN_ENDED.search(fold(draft.get("when") or ""))
    when = times.settle(draft, context, past=True)
    day = when.day or (context.lookup.now.date() if when.time or when.part else None)
    if day and (when.time or when.part) and not when.last_day:
        first, last = (when.time, when.end_time) if when.time else when.part or (None, None)
        if open_ended and when.time and not last:
            first, last = (time(), when.time) if open_ended["before"] else (when.time, time())
        args["start"] = start = datetime.combine(day, first or time(), zone)
        end = datetime.combine(day, last, zone) if last else start + timedelta(hours=1)
        args["end"] = end if end > start else end + DAY
    elif day:
        args["start"], args["end"] = day, (when.last_day or day) + DAY
    return [context.propose("calendar.list")]
