"""Leaving Homebase with everything in hand, in open formats."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from itertools import count
from pathlib import Path
from typing import Any

from homebase.authority.steps import OPEN, Step
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.common.records import Expense, Meal, Note, Order, PantryItem, Routine, Task
from homebase.gate.context import HomeContext
from homebase.services.audit import Audit, export, sheet
from homebase.services.pausing import Pausing, pause_store
from homebase.visibility.lookup import messages_of

_TASK_COLUMNS = ("id", "title", "assignee", "due", "repeat", "done")


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: list[str]
    pending: list[Step]


def _table(kind: type[Any], records: Iterable[Any]) -> str:
    return sheet([field.name for field in fields(kind)], (asdict(record).values() for record in records))


def _task_row(task: Task) -> list[object]:
    plain = (getattr(task, name) for name in _TASK_COLUMNS)
    return [*plain, ", ".join(task.rotate), task.follows and task.follows.uid]


def _unread(problems: list[str]) -> str:
    lines = "".join(f"- {problem}\n" for problem in problems)
    return f"# Missing from calendar.ics\n\nEvery file is in `calendar/`, exactly as it was.\n\n{lines}"


def offramp(context: HomeContext, folder: Path | None, by: str | None) -> Exported:
    """Turn Homebase off and export the home in open formats. Nothing in the home is removed."""
    adult = context.require_adult(by, "export the home and turn Homebase off")
    fresh = (context.folder.root / f"offramp-{number}" for number in count(1))
    folder = folder or next(path for path in fresh if not path.exists())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} already holds something. Choose a new or empty folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    pause_store(context.store, adult, context.now())
    context.log("pause", f"{adult} exported the home and turned Homebase off.", adult)
    pending = context.store.steps.having(*OPEN)
    contents = _contents(context, pending)
    for name, content in contents.items():
        write_atomically(folder / name, content)
    Pausing(context).announce_pause()
    return Exported(folder, list(contents), [step.seen_by(adult, (adult,)) for step in pending])


def _contents(context: HomeContext, pending: list[Step]) -> dict[str, str | bytes]:
    store, household = context.store, context.household
    owners = dict.fromkeys([*household.members, *store.mail.owners()])
    messages = (
        (owner, m.state, m.at.isoformat(), m.sender, ", ".join(m.to), m.body)
        for owner in owners
        for m in reversed(messages_of(owner, store))
    )
    shopping = ((item.name, item.quantity, item.added_by, item.list_name) for item in store.shopping.items())
    entries = Audit(context).whole()
    waiting = "".join(f"- {s.summary} (asked by {s.person or 'someone'}; {s.outcome})\n" for s in pending)
    in_force = {f"in-force/{Path(name).name}": text for name, text in context.signed.signed_texts().items()}
    saved, problems = context.folder.policy_texts(), context.calendar.problems()
    as_they_are = {
        f"calendar/{file.name}": file.read_bytes()
        for file in context.folder.calendar.glob("*.ics")
        if problems
    }
    return {
        **({"calendar-problems.md": _unread(problems), **as_they_are} if problems else {}),
        "calendar.ics": context.calendar.export(),
        "household.yaml": context.folder.household_text(),
        "shopping.csv": sheet(["name", "quantity", "added_by", "list"], shopping),
        "meals.csv": _table(Meal, store.meals.every()),
        "spending.csv": _table(Expense, store.expenses.every()),
        "pantry.csv": _table(PantryItem, store.pantry.items(household)),
        "orders.csv": _table(Order, store.orders.every()),
        "tasks.csv": sheet([*_TASK_COLUMNS, "rotate", "follows"], map(_task_row, store.tasks.every())),
        "notes.csv": _table(Note, reversed(list(store.notes.newest_first()))),
        "routines.csv": _table(Routine, store.routines.every()),
        "messages.csv": sheet(["owner", "state", "at", "from", "to", "body"], messages),
        "memories.csv": sheet(["person", "words"], ((m.person, m.words) for m in store.memories.every())),
        "log.csv": export(entries, "csv"),
        "log.json": export(entries, "json"),
        "pending.md": f"# Not done yet\n\n{waiting or 'Nothing was pending.'}\n",
        **saved,
        **{f"policies/{name}": text for name, text in in_force.items() if text not in saved.values()},
    }
