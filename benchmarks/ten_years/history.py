"""The database's past. Some hundred requests are really made in a spare home, then copied over the years."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import cycle
from pathlib import Path
from random import Random

from homebase import Home
from homebase.authority.steps import Step
from homebase.common.records import Expense, Meal, Note, Task
from homebase.household.folder import HomeFolder
from homebase.storage import Store
from homebase.storage.log import Entry
from ten_years.events import OUTINGS, PEOPLE

_WORDINGS = (
    "what's on {day}",
    "add {person}'s {outing} on {day} at {hour}pm",
    "tell {adult} that {news}",
    "add {grocery} to the shopping list",
    "what's on the shopping list",
    "take {grocery} off the shopping list",
    "tell {contact} that {news}",
    "we have {hour} {staple} left",
    "add a task for {person} to {chore}",
    "order {staple}",
)
_FILLINGS = {
    "person": PEOPLE,
    "outing": OUTINGS,
    "adult": PEOPLE[:2],
    "contact": ("Priya", "Tom", "Grandma"),
    "day": ("Monday", "Tuesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "hour": tuple("234567"),
    "news": ("we are running late", "dinner is ready", "practice is off", "the keys are in the car"),
    "grocery": ("milk", "eggs", "bread", "apples", "rice", "butter", "pasta", "yogurt"),
    "staple": ("diapers", "vitamins", "paper towels", "coffee"),
    "chore": ("water the plants", "clean the garage", "return the library books", "walk the dog"),
}
_DISHES = ("tacos", "soup", "lasagna", "stir fry", "pizza", "curry")
_COSTS = ("gas", "groceries", "the sitter", "school lunch", "parking")
_JOTTINGS = (
    "{}'s shoe size is {}",
    "gave {} 5ml of tylenol at {}",
    "{} read {} chapters",
    "{}'s locker is 1{}",
)
_LIVED = 300


@dataclass(frozen=True)
class _Lived:
    step: Step
    entries: list[Entry]
    conversation: str


def write_history(folder: HomeFolder, entries: int, now: datetime, past: timedelta, random: Random) -> None:
    """At least `entries` log entries, ending yesterday, with the rows that their steps left behind."""
    with tempfile.TemporaryDirectory() as name:
        shutil.copy(folder.household_file, name)
        spare = Home(Path(name), clock=lambda: now, model="none")
        source, store = Store(spare.folder), Store(folder)
        lived = list(_live(spare, source, min(_LIVED, entries // 20), random))
        with store.db.transaction():
            while (written := len(store.log)) < entries:
                at = now - timedelta(days=1) - past * (1 - written / entries)
                _copy(random.choice(lived), source, store, at.replace(microsecond=0))
        store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def write_jottings(folder: HomeFolder, now: datetime, past: timedelta, random: Random) -> None:
    """A dinner, a sum spent and a note for every day."""
    store = Store(folder)
    with store.db.transaction():
        for at in (now - timedelta(days) for days in range(past.days, 0, -1)):
            adult, child, number = random.choice(PEOPLE[:2]), random.choice(PEOPLE[2:]), random.randint(2, 9)
            store.meals.add(Meal(0, at.date(), random.choice(_DISHES)))
            store.expenses.put(Expense(0, at.date(), Decimal(7 * number), random.choice(_COSTS), adult))
            store.notes.put(Note(0, random.choice(_JOTTINGS).format(child, number), adult, at))


def _live(home: Home, store: Store, requests: int, random: Random) -> Iterator[_Lived]:
    for _, wording in zip(range(requests), cycle(_WORDINGS)):
        words = wording.format_map({name: random.choice(some) for name, some in _FILLINGS.items()})
        person = random.choice(PEOPLE)
        reply = home.ask(words, person)
        for step in reply.steps:
            if step.outcome == "waiting":
                answer = home.approve if random.random() < 0.9 else home.deny
                step = answer(step.id, step.approvers[0])
            if step.verdict and step.outcome not in ("waiting", "held", "scheduled"):
                entries = list(store.log.newest_first(step=step.id))[::-1]
                yield _Lived(step, entries, store.conversations.get(reply.conversation, person) or "{}")


def _copy(lived: _Lived, source: Store, store: Store, at: datetime) -> None:
    step = lived.step.model_copy(update={"request": f"{at.timestamp():032.0f}", "created_at": at})
    store.steps.add(step)
    for entry in lived.entries:
        own = {"id", "at", "kind", "previous", "hash"}
        columns = {name: value for name, value in vars(entry).items() if name not in own}
        columns["step"] = step.id
        store.log.append(entry.kind, at, **columns)
    store.conversations.put(step.request, step.person, lived.conversation)
    if step.outcome in ("done", "suggested"):
        _leave_traces(step, source, store, at)


def _leave_traces(step: Step, source: Store, store: Store, at: datetime) -> None:
    args, person = step.args, step.person or ""
    if step.action == "message.send":
        letter = person, args["to"], args["body"], at
        store.mail.file(person, *letter, "sent", step=step.id)
        for reader in (name for name in args["to"] if name in PEOPLE):
            store.mail.mark_read(reader, [store.mail.file(reader, *letter, "delivered", step=step.id)])
    elif step.action == "task.add":
        store.tasks.put(Task(0, args["title"], args.get("assignee"), done=True))
    elif step.action == "pantry.set":
        store.pantry.set(args["item"], args["count"], at)
    elif step.action == "purchase.order" and step.result:
        order = source.orders.get(step.result.data.get("order", 0))
        if order:
            store.orders.put(replace(order, id=0, state="arrived", prepared_at=at, ordered_at=at))
