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
from homebase.common.matching import meant
from homebase.common.records import Event
from homebase.common.text import fold
from homebase.common.times import DAY, WEEK, Moment, day_of, instant, say_day, say_moment
from homebase.dates import UnclearWhen, When

_DISPLACING = re.compile(r"\b(postpone|delay|push|bump|slip|slide|shift|move|bring|pull)")
_EARLIER = re.compile(r"\b(earlier|sooner|(bring|pull|move)\b.* up|(bring|pull)\b.* forwards?)\b")
_UNTIL = re.compile(r"(?i)\b(?:not )?(?:until|till?)\b")
_NOT_BEFORE = re.compile(r"\b(not|cannot|\w+n't|cant|wont|isnt|doesnt|postpon\w+|delay\w*|push\w*|put off)\b")
_ENDING = re.compile(r"\b(end|ends|finish\w*|over|done|out|leave|extend\w*|runs?|lasts?|stay\w*|longer)\b")
_ABOUT_LENGTH = re.compile(
    r"(?i)^(?:(?:to|by|until|till?|through|for)\s+)+|\b(?:an extra|extra|another|more|less|long(?:er)?"
    r"|shorter|just|only)\b"
)
_BY = re.compile(
    r"\b(by|extra|another|more|less|longer|shorter|add|off)\b|\b(extend|lengthen|shorten)\b(?!.* to )"
)
_SHORTER = re.compile(r"\b(short\w*|less|cut|trim|reduce|early|earlier|sooner|off)\b")
_A_LONG_NIGHT = DAY / 3
_ANOTHER_WEEK = re.compile(r"\b(next|following|week|after|\d+(st|nd|rd|th))\b|/")
WHOLE_SERIES = re.compile(
    r"\b(every|all (of )?(the|my|our|future)|whole series|from now on|going forward|for good|permanently)\b"
)


def _target(event: Event, draft: Draft, context: Context) -> dict[str, Any]:
    whole = bool(event.repeat and WHOLE_SERIES.search(fold(draft.text)))
    if event.repeat and not whole:
        context.ledger.assume("Series", "this occurrence only", "saying “every one”")
    focus_on(event, context)
    return event.as_args() | ({"occurrence": None} if whole else {})


def focus_on(event: Event, context: Context) -> None:
    """What "it" and "them" mean next."""
    context.focus.event = event.as_args()
    company = [one.name for one in event.attendees] or _named_with(event.title, context)
    context.focus.people = [name for name in company if name != context.person] or context.focus.people


def _named_with(title: str, context: Context) -> list[str]:
    """Who "him" is after "Lunch with Tom", though nobody was invited."""
    names = lookup_names(words, context) if (words := title.partition(" with ")[2]) else []
    return names if len(names) == 1 else []


def move_event(draft: Draft, context: Context) -> list[Proposal]:
    [event] = find_events(draft, context, "moved")
    draft.chosen["event"] = [event.as_args()]
    context.args |= _target(event, draft, context)
    if context.args["occurrence"] is None:  # a series moves from an occurrence that keeps its usual time
        event = context.lookup.event(event.uid, None) or event
    verb = re.search(r"(?i)\b(bring|pull)\b", draft.text)
    if verb and "forward" in (draft.get("when") or ""):
        draft.slots["when"].insert(0, verb[0])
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
    only_the_end = draft.every("end") and when == When()
    start, end = (event.start, None) if only_the_end else _new_span(event, when, context)
    if draft.every("end"):
        zone = context.household.zone
        end = _new_end(start, start + (instant(event.end, zone) - instant(event.start, zone)), draft, context)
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


def _new_end(start: Moment, old: Moment, draft: Draft, context: Context) -> Moment:
    """ "Until 6", "two hours" or "half an hour longer". `old` is where it would end otherwise."""
    words, text = draft.get("end") or "", fold(draft.text)
    try:
        when = times.read(_ABOUT_LENGTH.sub(" ", words), context, anchor=day_of(start))
    except UnclearWhen as unclear:
        raise Gap("end", str(unclear)) from None
    end, clock, day = start, when.end_time or when.time, when.last_day or when.day
    if length := when.shift or when.duration:
        is_a_change = when.shift or _BY.search(text)
        step = -abs(length) if _SHORTER.search(text) else length
        end = old + step if is_a_change else start + length
    elif isinstance(start, datetime) and isinstance(old, datetime) and (clock or day):
        end = datetime.combine(day or start.date(), clock or old.time(), start.tzinfo)
        if clock and not day:  # the first time after the start that the clock shows it
            end = start + (end - start) % (DAY / 2 if when.guessed_meridiem else DAY)
            end = start if end.date() > start.date() and end - start > _A_LONG_NIGHT else end
    elif day and not clock:
        end = day + DAY
    if end <= start:
        raise Gap("end", f"It starts {say_moment(start, context.lookup.now.date())}. When should it end?")
    context.ledger.note("End", words, "you said")
    return end


def cancel_events(draft: Draft, context: Context) -> list[Proposal]:
    events = find_events(draft, context, "cancelled", several=True)
    for words in draft.every("except"):
        kept = meant(words, events, lambda event: event.title)
        if not 0 < len(kept) < len(events):
            draft.slots.pop("except")
            raise Gap(
                "event", f"I can't tell what that leaves without “{words}”. Which event should be cancelled?"
            )
        events = [event for event in events if event not in kept]
    proposals = (context.propose("calendar.cancel", **_target(event, draft, context)) for event in events)
    # "It's off, ... so remove it" says the same thing twice.
    planned = [earlier.args for earlier in context.earlier if earlier.action == "calendar.cancel"]
    return [proposal for proposal in proposals if draft.approvers is not None or proposal.args not in planned]
