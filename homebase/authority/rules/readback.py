"""A clause in plain words, so that its author can see what was understood."""

from collections.abc import Collection, Iterator

from homebase.authority.rules.conditions import ALWAYS, Condition, OwnReminder
from homebase.authority.rules.meaning import Clause, Effect, sets_due_date
from homebase.authority.rules.timing import BY_THE_CALENDAR, DAWN, When, clock, days_in, hours_in, night_ends
from homebase.catalogue import CATALOGUE
from homebase.common.text import capitalised, listed
from homebase.declarations import Action
from homebase.household.model import Household

_EDGES = {"part": "any part of", "start": "the start of", "night": "the start of", "whole": "the whole of"}


def doing(actions: Collection[str]) -> str:
    """The actions in words. A pinned side door goes unsaid beside the action that it leads to."""
    said = (one for one in _in_order(actions) if not (one.pinned and one.rules.side_door_to in actions))
    return listed((action.rules.doing or action.doing for action in said), "or")


def _in_order(actions: Collection[str]) -> list[Action]:
    return [action for name, action in CATALOGUE.items() if name in actions]


def set_aside(remark: str) -> str:
    return f"“{remark}” is taken as a reason, not as a rule of its own."


def _whose_time(clause: Clause) -> str:
    if clause.is_dated:
        edges = {hours.edge for hours in hours_in(clause.condition)}
        return f"{next((words for edge, words in _EDGES.items() if edge in edges), 'any part of')} the event"
    named = [action.rules.time for action in _in_order(clause.actions) if action.rules.time]
    return " and ".join(named) or "when Homebase would do it"


def notes_on_nights(clause: Clause) -> Iterator[str]:
    """Which day a night belongs to, where that matters to the clause."""
    ends = night_ends(clause.condition)
    if ends:
        yield f"The hours until {clock(ends)} count as the evening before."
    if clause.is_dated and (ends or any(h.edge == "night" for h in hours_in(clause.condition))):
        yield "An overnight event belongs to the night that it spans."


def reads_differently(clause: Clause) -> bool:
    """Whether it meant something else to an earlier version.

    Days ended at midnight then, tasks went by the time of typing, and every task was a chore.
    """
    if any(isinstance(atom, OwnReminder) for atom in clause.condition.atoms()):
        return True
    days, stretches = days_in(clause.condition), hours_in(clause.condition)
    if any(map(sets_due_date, clause.actions)):
        return bool(days or stretches)
    if clause.is_dated and any(notes_on_nights(clause)):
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
