"""Moving and cancelling events."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from homebase.actions.calendar.resolve.finding import find_events
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import lookup_names
from homebase.authority.steps import Proposal
from homebase.common.records import Event
from homebase.common.text import fold
from homebase.common.times import DAY, WEEK, Moment, day_of, say_day, say_moment
from homebase.dates import When

_DISPLACING = re.compile(r"\b(postpone|delay|push|bump|slip|slide|shift|move|bring|pull)")
_EARLIER = re.compile(r"\b(earlier|sooner|(bring|pull|move)\b.* up|(bring|pull)\b.* forwards?)\b")
_UNTIL = re.compile(r"(?i)\b(?:not )?(?:until|till?)\b")
_NOT_BEFORE = re.compile(r"\b(not|cannot|\w+n't|cant|wont|isnt|doesnt|postpon\w+|delay\w*|push\w*|put off)\b")
_ENDING = re.compile(r"\b(end|ends|finish\w*|over|done|out|leave|extend\w*|runs?|lasts?|stay\w*|longer)\b")
_ANOTHER_WEEK = re.compile(r"\b(next|following|week|after|\d+(st|nd|rd|th))\b|/")
_WHOLE_SERIES = re.compile(
    r"\b(every|all (of )?(the|my|our|future)|whole series|from now on|going forward|for good)\b"
)


def _target(event: Event, draft: Draft, context: Context) -> dict[str, Any]:
    whole = bool(event.repeat and _WHOLE_SERIES.search(fold(draft.text)))
    if event.repeat and not whole:
        context.ledger.assume("Series", "this occurrence only", "saying “every one”")
    context.focus.event = event.as_args()
    company = [one.name for one in event.attendees] or _named_with(event.title, context)
    context.focus.people = [name for name in company if name != context.person] or context.focus.people
    return event.as_args() | ({"occurrence": None} if whole else {})


def _named_with(title: str, context: Context) -> list[str]:
    """Who "him" is after "Lunch with Tom", though nobody was invited."""
    names = lookup_names(words, context) if (words := title.partition(" with ")[2]) else []
    return names if len(names) == 1 else []


def move_event(draft: Draft, context: Context) -> list[Proposal]:
    for words in [words for words in draft.every("from") if "same" in fold(words)]:  # not where it is now
        draft.slots["from"].remove(words)
        draft.slots.setdefault("when", []).append(words)
    [event] = find_events(draft, context, "moved")
    draft.chosen["event"] = [event.as_args()]
    context.args |= _target(event, draft, context)
    if context.args["occurrence"] is None:  # a series moves from an occurrence that keeps its usual time
        event = context.lookup.event(event.uid, None) or event
    verb = re.search(r"(?i)\b(bring|pull)\b", draft.text)
    if verb and "forward" in (draft.get("when") or ""):
        draft.slots["when"].insert(0, verb[0])
    if not draft.every("when"):
        times.gather_strays(draft, context, day_of(event.start))
    times.mend_cut_phrases(draft, context)
    _start_at_until(draft)
    said, old_day = fold(draft.get("when") or ""), day_of(event.start)
    its_own_day = f"{old_day:%a}".lower() in said and not _ANOTHER_WEEK.search(said)
    when = times.settle(draft, context, anchor=old_day)
    if its_own_day and when.time and when.day == old_day + WEEK:  # Monday's visit, "to 3pm Monday"
        draft.when = when = replace(when, day=old_day)
    if when == When(duration=when.duration) and _DISPLACING.search(fold(draft.text)):
        when = When(shift=when.duration)  # "postpone it a week" says how far, not how long
    if when.shift and _EARLIER.search(fold(draft.text)):
        when = replace(when, shift=-abs(when.shift))
    if when.repeat and event.repeat:
        context.args["occurrence"] = None
    start, end = _new_span(event, when, context)
    if start == event.start and end in (None, event.end):
        draft.when = None
        raise Gap("when", f"“{event.title}” is already on {say_moment(start)}. When should it be?")
    context.args["start"] = start
    if end:
        context.args["end"] = end
    return [context.propose("calendar.move")]


def _start_at_until(draft: Draft) -> None:
    """ "Can't come until 3" names the new start, unlike "runs until 3" and "from 1 until 3"."""
    words = draft.get("when") or ""
    until = _UNTIL.search(words)
    lead = _UNTIL.split(fold(draft.text))[0]
    if not until or re.search(r"\d|noon|\bfrom\b", words[: until.start()]) or _ENDING.search(lead):
        return
    if _NOT_BEFORE.search(fold(draft.text)):
        rest = words[until.end() :].strip()
        link = "at" if re.match(r"\d+(?![\d/]|st|nd|rd|th)", rest) else "to"
        draft.slots["when"] = [f"{words[: until.start()]}{link} {rest}"]


def _new_span(event: Event, when: When, context: Context) -> tuple[Moment, Moment | None]:
    old, day = event.start, when.day or day_of(event.start)
    if when.shift:
        return old + (day - day_of(old)) + when.shift, None
    if when.period and when.day and when.last_day and (when.last_day - when.day).days == 6:
        day = when.day + DAY * ((old.weekday() - when.day.weekday()) % 7)
        day += 7 * DAY * (day == day_of(old))  # it is in that week already, so the one after
        context.ledger.assume("Day", "the same weekday", "naming a day")
    elif when.period or not (
        when.day or when.time or when.all_day or when.end_time or when.duration or when.part
    ):
        raise Gap("when", f"When should “{event.title}” move to?")
    if when.all_day or (when.time is None and not isinstance(old, datetime)):
        return day, None
    if isinstance(old, datetime):
        if when.time is None and when.part and not when.part[0] <= old.time() <= when.part[1]:
            raise Gap("when", f"What time on {say_day(day)}?")
        when = times.nearest_to(when, old.time()) if when.time else replace(when, time=old.time())
    return times.span(day, replace(when, last_day=None), context)


def cancel_events(draft: Draft, context: Context) -> list[Proposal]:
    events = find_events(draft, context, "cancelled", several=True)
    proposals = (context.propose("calendar.cancel", **_target(event, draft, context)) for event in events)
    # "It's off, ... so remove it" says the same thing twice.
    planned = [earlier.args for earlier in context.earlier if earlier.action == "calendar.cancel"]
    return [proposal for proposal in proposals if draft.approvers is not None or proposal.args not in planned]
