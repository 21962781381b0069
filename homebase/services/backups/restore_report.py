"""What a restore brings back that the family had removed, finished or stopped since the backup."""

from collections.abc import Iterable
from datetime import date, timedelta

from homebase.agent.memories import Memories, describe
from homebase.common.repeats import say_schedule
from homebase.common.text import shorten
from homebase.common.times import say_day
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.household.folder import HomeFolder
from homebase.storage.calendar import CalendarFolder

_MOST_NAMED = 50
_BUDGET_REACH = timedelta(days=31)  # older spending bears on no budget
_ACTING = ("Routines", "Things done without asking")


def what_returns(
    home: HomeFolder, present: HomeContext | None, staged: HomeContext, adult: str, then_called: str
) -> list[str]:
    """One note for each kind, less what is secret from the adult, whom the backup knows as `then_called`.

    With no `present` database to compare, anything in the backup may be coming back, so all of it is named.
    """
    now = _holdings(present, adult) if present else {}
    # In a new folder everything arrives, and only what acts by itself could be a surprise.
    kinds = None if present or home.database.exists() else _ACTING
    heading = "{} that are back: {}." if present else "{} as the backup has them, so check each: {}."
    notes = [
        heading.format(kind, _named(back))
        for kind, held in _holdings(staged, then_called).items()
        if (kinds is None or kind in kinds)
        and (back := [name for name in held if name not in now.get(kind, ())])
    ]
    events = _events_back(home, staged, then_called)
    return [*notes, f"Events that are back: {_named(events)}."] if events else notes


def _holdings(context: HomeContext, adult: str) -> dict[str, list[str]]:
    store, view = context.store, Assessor(context).view(adult)
    today, money = view.now.date(), view.household.money
    spent = filter(view.shows_expense, store.expenses.between(today - _BUDGET_REACH, date.max))
    routines = (one for one in store.routines.every() if not one.paused_by and view.shows_routine(one))
    return {
        "Routines": [f"“{one.request}”, {say_schedule(one.repeat, one.start)}" for one in routines],
        "Things done without asking": [str(scope) for scope, _, _ in store.trust.promotions()],
        "Tasks": [task.title for task in view.tasks()],
        "Shopping items": [item.name for item in view.every_list()],
        "Meals": [f"{meal.dish} on {say_day(meal.day)}" for meal in view.meals(today, date.max)],
        "Records of spending": [f"{money(one.amount)} for {one.what} on {say_day(one.day)}" for one in spent],
        "Notes": [shorten(note.text) for note in store.notes.newest_first() if view.shows_note(note)],
        "Remarks": [describe(memory).rstrip(".") for memory in Memories(context, adult).listed()],
    }


def _events_back(home: HomeFolder, staged: HomeContext, adult: str) -> list[str]:
    """Events are files, so they can be compared even when the database is lost."""
    view, zone = Assessor(staged).view(adult), staged.household.zone
    if not home.calendar.is_dir():
        return []
    cache = staged.folder.root / ".cache-of-replaced"
    here = CalendarFolder(home.calendar, zone, cache, staged.progress).index().holders
    back = (
        entry.event(entry.parts[0]) for entry in staged.calendar.index().entries() if entry.uid not in here
    )
    return [event.title for event in back if view.shows_event(event)]


def _named(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = [f"and {len(distinct) - _MOST_NAMED} more"] if distinct[_MOST_NAMED:] else []
    return "; ".join((*distinct[:_MOST_NAMED], *more))
