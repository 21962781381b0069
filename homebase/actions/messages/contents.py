"""Writing out a list, a schedule, the tasks or the meal plan as the body of a message.

It holds only what the sender and every recipient may see, and gives no sign of anything that was left out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import TypeVar

from homebase.actions.calendar import ADD_EVENT, CALENDAR
from homebase.actions.meals import MEALS, SET_MEAL
from homebase.actions.meals.wording import meal_line
from homebase.actions.messages.contents_words import WHICH_CONTENTS, Contents
from homebase.actions.resolving.context import Context, Gap
from homebase.actions.shopping import ADD_ITEM, REMOVE_ITEM, SHOPPING
from homebase.actions.tasks import ADD_TASK, TASKS
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.list_names import list_key, say_list
from homebase.common.matching import Query, item_key
from homebase.common.records import Event, Meal, ShoppingItem, Task
from homebase.common.text import capitalised, listed, one_line
from homebase.common.times import (
    DAY,
    HOUR,
    WEEK,
    day_of,
    instant,
    parse_moment,
    say_days,
    say_moment,
    say_span,
)
from homebase.household.driving import needs_a_driver, say_drivers, say_whose
from homebase.household.event_people import going_to, kept_busy, named_in
from homebase.household.model import Household
from homebase.storage.shopping import Entry, summed
from homebase.visibility.lookup import Lookup

T = TypeVar("T")
Record = Event | Task | ShoppingItem | Meal

_MOST_LINES = 100


@dataclass(frozen=True)
class PassedOn:
    body: str
    after: list[int]  # the earlier steps of this request whose changes it already shows
    secrets: list[str]  # those that it quotes from, which its sender and its recipients are all in on


def write_out(contents: Contents, to: list[str], context: Context) -> PassedOn:
    """Raises NotAllowed if a house rule keeps all of it from the sender or from a recipient."""
    look, domain = context.lookup.shared_with(to), contents.domain
    changes = {
        place: one
        for place, one in enumerate(context.earlier)
        if one.declared.domain is domain and one.declared.changes and not one.declared.pinned
    }
    if not all(map(_can_be_foreseen, changes.values())):
        raise NotAllowed(f"I haven't sent {domain.called}, as that is changing. Ask me again when it has.")
    title, lines = _WRITERS[domain](contents, list(changes.values()), look)
    shown = [f"- {one_line(line)}" for line, _ in lines[:_MOST_LINES]]
    shown += [f"and {len(lines) - _MOST_LINES} more"] if lines[_MOST_LINES:] else []
    context.ledger.note(
        "Contents",
        f"{title}, as {listed(to)} may see it",
        "the calendar" if domain is CALENDAR else "the lists",
    )
    secrets = {secret.id: None for _, record in lines for secret in look.view.secrets_holding(record)}
    heading = capitalised(title)
    return PassedOn(
        "\n".join((f"{heading}:", *shown)) if shown else f"{heading}: nothing.", list(changes), list(secrets)
    )


def _can_be_foreseen(change: Proposal) -> bool:
    """ "Add eggs and text Sam the list" has eggs in it. Lowered amounts and repeats are not worked out."""
    is_simple = not (change.missing or change.args.get("total") or change.args.get("repeat"))
    if change.declared is REMOVE_ITEM:
        return is_simple and "quantity" not in change.args
    return is_simple and change.declared in (ADD_ITEM, ADD_TASK, ADD_EVENT, SET_MEAL)


def _narrowed(records: list[T], words: Callable[[T], str], contents: Contents) -> list[T]:
    """Words that fit nothing are asked about, and never answered by sending the lot."""
    if not contents.about:
        return records
    fit = Query(contents.about).score
    if found := [record for record in records if fit(words(record)) >= 0.7]:
        return found
    raise Gap("contents", f"I found nothing like “{contents.about}” to send. {WHICH_CONTENTS}")


def _days(contents: Contents, look: Lookup) -> tuple[date, date, str]:
    start = contents.start or look.now.date()
    end = contents.end or start + WEEK
    # Never "today": it may be read on another day.
    return start, end, say_days(start, end, look.now.date(), dated=True)


def _whose(contents: Contents) -> str:
    return f"{listed(contents.people)}’s" if contents.people else "the"


def _list(contents: Contents, changes: list[Proposal], look: Lookup) -> tuple[str, list[tuple[str, Record]]]:
    as_listed = {item_key(item.name): item for item in look.shopping(contents.list_name)}
    entries = look.view.shopping_entries(None, contents.list_name)
    for one in changes:
        name, amount, place = one.args["item"], one.args.get("quantity"), one.args.get("list")
        entry = Entry(0, item_key(name), name, amount and str(amount), look.person, 0, place)
        if list_key(place) != list_key(contents.list_name):
            continue
        if one.declared is REMOVE_ITEM:
            entries = [other for other in entries if other.key != entry.key]
        elif look.view.shows_item(entry):
            entries.append(entry)
    return say_list(contents.list_name), [
        (str(item), as_listed.get(item_key(item.name), item)) for item in summed(entries)
    ]


def _is_for(event: Event, names: Sequence[str], household: Household) -> bool:
    """What is nobody's in particular falls to the adults."""
    contacts = named_in(event.title, household.contacts, {})
    involved = {*going_to(event, household), event.dropoff, event.pickup, *contacts}
    return bool((involved if kept_busy(event, household) else involved | set(household.adults)) & set(names))


def _new_event(change: Proposal, look: Lookup) -> Event:
    args, start = change.args, parse_moment(change.args["start"])
    end = (
        parse_moment(args["end"]) if "end" in args else start + (HOUR if isinstance(start, datetime) else DAY)
    )
    details = {name: args[name] for name in ("location", "dropoff", "pickup") if name in args}
    return Event("", args["title"], start, end, whose=tuple(args.get("whose", ())), **details)


def _calendar(
    contents: Contents, changes: list[Proposal], look: Lookup
) -> tuple[str, list[tuple[str, Record]]]:
    (start, end, period), household = _days(contents, look), look.household
    new = [one for change in changes if start <= day_of((one := _new_event(change, look)).start) < end]
    events = [*look.events(start, end), *filter(look.view.shows_event, new)]
    events.sort(key=lambda event: instant(event.start, household.zone))
    if contents.people:
        events = [event for event in events if _is_for(event, contents.people, household)]
    if contents.drives:
        events = [event for event in events if say_drivers(event) or needs_a_driver(event, household)]

    def line(event: Event) -> str:
        place, drivers = event.location and f", at {event.location}", say_drivers(event)
        when = say_span(event.start, event.end, look.now.date())
        return f"{when}: {say_whose(event)}{place}" + (f" ({drivers})" if drivers else "")

    title = f"{_whose(contents)} {'drives' if contents.drives else 'calendar'} {period}"
    return title, [(line(event), event) for event in _narrowed(events, Event.searchable, contents)]


def _tasks(contents: Contents, changes: list[Proposal], look: Lookup) -> tuple[str, list[tuple[str, Record]]]:
    new = (
        Task(0, args["title"], args.get("assignee"), parse_moment(args["due"]) if "due" in args else None)
        for args in (change.args for change in changes)
    )
    tasks = [
        task
        for task in (*look.tasks(), *filter(look.view.shows_task, new))
        if not contents.people or task.assignee in (*contents.people, None)
        if not (contents.end and task.due and day_of(task.due) >= contents.end)
    ]

    def line(task: Task) -> str:
        owner = task.assignee if contents.people != (task.assignee,) else None
        due = f"due {say_moment(task.due, look.now.date())}" if task.due else None
        notes = ", ".join(filter(None, (owner, due)))
        return f"{task.title} ({notes})" if notes else task.title

    return f"{_whose(contents)} tasks", [
        (line(task), task) for task in _narrowed(tasks, lambda one: one.title, contents)
    ]


def _meals(contents: Contents, changes: list[Proposal], look: Lookup) -> tuple[str, list[tuple[str, Record]]]:
    start, end, period = _days(contents, look)
    meals = look.meals(start, end)
    for args in (change.args for change in changes):
        new = Meal(0, date.fromisoformat(args["day"]), args["dish"], args.get("sitting", "dinner"))
        meals = [meal for meal in meals if (meal.day, meal.sitting) != (new.day, new.sitting)]
        meals += [new] if start <= new.day < end else []
    meals.sort(key=lambda meal: meal.day)
    return f"the meal plan {period}", [(meal_line(meal, look.now.date()), meal) for meal in meals]


_WRITERS = {SHOPPING: _list, CALENDAR: _calendar, TASKS: _tasks, MEALS: _meals}
