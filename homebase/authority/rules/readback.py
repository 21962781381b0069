"""A clause in plain words, so that its author can see what was understood."""

from collections.abc import Iterable, Iterator

from homebase.authority.rules.conditions import ALWAYS, Condition
from homebase.authority.rules.meaning import DATED_BY_THE_EVENT, Clause, Effect
from homebase.authority.rules.timing import BY_THE_CALENDAR, DAWN, When, clock, days_in, hours_in, night_ends
from homebase.catalogue import CATALOGUE
from homebase.common.text import capitalised, listed
from homebase.household.model import Household

_DOING = {name: action.doing for name, action in CATALOGUE.items()} | {
    "purchase.order": "prepare an order",
    "message.send": "send messages",
    "message.send_as": "prepare messages in a person’s name",
    "routine.add": "add routines",
}
_EDGES = {"part": "any part of", "start": "the start of", "night": "the start of", "whole": "the whole of"}
_TIMES = {
    "task.add": "when a new task is due (or when it is added, if it has no date)",
    "task.done": "when it is ticked off",
    "message.send": "when the message goes",
}


def doing(actions: Iterable[str]) -> str:
    chosen = set(actions)
    if "message.send" in chosen:
        chosen.discard("message.send_as")
    return listed((words for name, words in _DOING.items() if name in chosen), "or")


def set_aside(remark: str) -> str:
    return f"“{remark}” is taken as a reason, not as a rule of its own."


def _whose_time(clause: Clause) -> str:
    if clause.actions & DATED_BY_THE_EVENT:
        edges = {hours.edge for hours in hours_in(clause.condition)}
        return f"{next((words for edge, words in _EDGES.items() if edge in edges), 'any part of')} the event"
    named = [words for action, words in _TIMES.items() if action in clause.actions]
    return " and ".join(named) or "when Homebase would do it"


def notes_on_nights(clause: Clause) -> Iterator[str]:
    """Which day a night belongs to, where that matters to the clause."""
    ends = night_ends(clause.condition)
    if ends:
        yield f"The hours until {clock(ends)} count as the evening before."
    if clause.actions & DATED_BY_THE_EVENT and (
        ends or any(h.edge == "night" for h in hours_in(clause.condition))
    ):
        yield "An overnight event belongs to the night that it spans."


def went_by_another_time(clause: Clause) -> bool:
    """Whether it meant something else when days ended at midnight and tasks went by the time of typing."""
    days, stretches = days_in(clause.condition), hours_in(clause.condition)
    if "task.add" in clause.actions:
        return bool(days or stretches)
    if clause.actions & DATED_BY_THE_EVENT and any(notes_on_nights(clause)):
        return True
    if any(hours.start is None and hours.spans()[0][0] == DAWN for hours in stretches):
        return True
    # Days that were named together with hours running past midnight have always taken in those hours.
    return any(test.eve_until != _end_of_own_hours(test) for test in days)


def _end_of_own_hours(test: Condition) -> int:
    spans = test.hours.spans() if isinstance(test, When) and test.hours else []
    return spans[1][1] if len(spans) > 1 else BY_THE_CALENDAR


def read_back(clause: Clause, household: Household) -> str:
    when = "" if clause.condition == ALWAYS else f" when {clause.condition.say(household)}"
    if days_in(clause.condition) or hours_in(clause.condition):
        when += f", going by {_whose_time(clause)}"
    if clause.approvers:
        each = " each" if clause.approvers.needs == "all" else ""
        return capitalised(
            f"{clause.approvers.say()} must{each} agree before Homebase will {doing(clause.actions)}{when}."
        )
    if clause.effect is Effect.ALLOW:
        return f"Homebase may {doing(clause.actions)} without asking{when}."
    return f"Homebase refuses to {doing(clause.actions)}{when or ', whoever asks'}."
