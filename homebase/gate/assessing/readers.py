"""Whom the words of a task or an event reach, and when. The rules about messages apply to them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice, takewhile
from typing import Any

from homebase.actions.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Step
from homebase.common.repeats import occurrences
from homebase.common.times import Moment, day_of, instant
from homebase.household.event_people import members_at

# Nobody chose an hour for what is due on a day, so no rule about early or late messages should meet it.
_MIDDAY = time(12)
_HORIZON = timedelta(days=366)
_MOST_REMINDERS = 366


def with_readers(facts: Facts, args: dict[str, Any], call: Call) -> Facts:
    """Words arrive with each reminder. A child's also count at once, when they appear on the list.

    An adult's event is no message, and neither is any event to an adult, who is asked about it, or to a
    guest outside the household, who is never sent an invitation.
    """
    household = call.household
    by_child = call.person not in household.adults
    if facts.action == "task.add":
        due = call.local(args["due"]) if args.get("due") else call.now.date() if args.get("repeat") else None
        everyone = [person.name for person in household.people] if by_child else []
        readers = [facts.assignee] if facts.assignee else everyone  # a task for nobody is on every list
        reminders = _rounds(due, args.get("repeat")) if due and readers else []
    elif facts.action in ("calendar.add", "calendar.rename") and by_child:
        going = members_at(facts.new_title or facts.title or "", facts.recipients, household)
        readers = [name for name in going if name not in household.adults]
        reminders = [start for start, _ in facts.occurrences if isinstance(start, datetime)]
    else:
        return facts
    moments = [max(call.now, _on_the_clock(moment, call)) for moment in reminders]
    at_once = [call.now] if by_child or not moments else []
    return replace(
        facts,
        readers=tuple(name for name in readers if name != call.person),
        read_at=tuple(dict.fromkeys([*at_once, *moments])),
        vetters=() if facts.assignee else household.adults,
    )


def as_asked(facts: Facts, step: Step, call: Call) -> Facts:
    """The readers of a child's request itself: a child who is named to approve it reads it when it is made.

    An event counts from then too, so that a parent can still say yes to it late in the evening.
    """
    if step.person in call.household.adults:
        return facts
    asked_at = instant(step.created_at, call.household.zone)
    read_at = facts.read_at if facts.readers else ()
    if facts.action.startswith("calendar."):
        read_at = (asked_at, *(moment for moment in read_at if moment > call.now))
    named = (name for need in step.named for name in need.approvers)
    children = [name for name in named if name not in (step.person, *call.household.adults)]
    return replace(
        facts,
        readers=tuple(dict.fromkeys([*facts.readers, *children])),
        read_at=tuple(dict.fromkeys([*read_at, asked_at])) if children else read_at,
        vetters=() if children else facts.vetters,
    )


def _rounds(due: Moment, repeat: str | None) -> Iterable[Moment]:
    if not repeat:
        return [due]
    within = takewhile(lambda moment: day_of(moment) - day_of(due) < _HORIZON, occurrences(repeat, due))
    return [due, *islice(within, _MOST_REMINDERS)]


def _on_the_clock(moment: Moment, call: Call) -> datetime:
    timed = moment if isinstance(moment, datetime) else datetime.combine(moment, _MIDDAY)
    return instant(timed, call.household.zone)
