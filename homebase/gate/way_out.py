"""Pausing Homebase, and leaving it with everything in hand."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from homebase.authority.steps import OPEN, Step
from homebase.common.disk import write_atomically
from homebase.common.errors import BadInput
from homebase.common.records import Order, PantryItem, Routine, Task
from homebase.common.text import capitalised
from homebase.common.times import say_moment
from homebase.gate.audit import Audit, export, sheet
from homebase.gate.clock_watch import ClockWatch
from homebase.gate.context import HomeContext
from homebase.gate.queue.runner import Runner
from homebase.storage import Store
from homebase.visibility.lookup import messages_of

_UNANNOUNCED = "unannounced_pause"  # when it began, until the adults have been told


@dataclass(frozen=True)
class Departure:
    folder: Path
    files: list[str]
    pending: list[Step]


def _table(kind: type[Any], records: Iterable[Any]) -> str:
    return sheet([field.name for field in fields(kind)], (asdict(record).values() for record in records))


def _unread(problems: list[str]) -> str:
    lines = "".join(f"- {problem}\n" for problem in problems)
    return f"# Missing from calendar.ics\n\nEvery file is in `calendar/`, exactly as it was.\n\n{lines}"


def pause_store(store: Store, by: str | None, now: datetime) -> None:
    """Needs only the database, so that it works even while `household.yaml` is broken."""
    with store.db.transaction():
        if not store.db.get("paused_by"):
            store.db.set("paused_by", by or "someone")
            store.log.append("pause", now, decided_by=by, summary=f"{by or 'Someone'} paused Homebase.")
            store.db.set(_UNANNOUNCED, now.isoformat())


class WayOut:
    def __init__(self, context: HomeContext) -> None:
        self._context, self._store = context, context.store

    def pause(self, by: str | None) -> None:
        """Anyone may. Every process checks this before each effect."""
        pause_store(self._store, by, self._context.now())
        self.announce_pause()

    def announce_pause(self) -> None:
        """Tell the other adults, once. While `household.yaml` is broken, that has to wait for the timer."""
        db, now = self._store.db, self._context.now()
        if not db.get(_UNANNOUNCED):
            return
        with db.transaction():
            began, by = db.get(_UNANNOUNCED), db.get("paused_by")
            db.set(_UNANNOUNCED, None)
            if not (began and by):
                return
            when = say_moment(datetime.fromisoformat(began).astimezone(now.tzinfo), now.date())
            notice = (
                f"{capitalised(by)} paused Homebase on {when}. "
                "No reminder, routine or message goes out until an adult resumes it."
            )
            for adult in self._context.adults:
                if adult != by:
                    self._store.mail.tell(adult, notice, now, urgency="alarm")

    def clock_trouble(self) -> str | None:
        """Why the home has paused itself, if the computer's clock has gone back."""
        return self._context.clock_trouble()

    def resume(self, by: str | None) -> None:
        """It also says that the computer's clock is right."""
        adult = self._context.require_adult(by, "resume Homebase")
        with self._store.db.transaction():
            if self._context.paused_by:
                ClockWatch(self._context).accept(adult)
                self._store.db.set("paused_by", None)
                self._store.db.set("resumed_at", self._context.now().isoformat())
                self._log(adult, f"{adult} resumed Homebase.")
        Runner(self._context).advance()

    def offramp(self, folder: Path | None, by: str | None) -> Departure:
        """Turn Homebase off and export the home in open formats. Nothing in the home is removed."""
        adult = self._context.require_adult(by, "export the home and turn Homebase off")
        fresh = (self._context.folder.root / f"offramp-{number}" for number in count(1))
        folder = folder or next(path for path in fresh if not path.exists())
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInput(f"{folder} already holds something. Choose a new or empty folder.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        pause_store(self._store, adult, self._context.now())
        self._log(adult, f"{adult} exported the home and turned Homebase off.")
        pending = self._store.steps.having(*OPEN)
        contents = self._contents(pending)
        for name, content in contents.items():
            write_atomically(folder / name, content)
        self.announce_pause()
        return Departure(folder, list(contents), [step.seen_by(adult, (adult,)) for step in pending])

    def _contents(self, pending: list[Step]) -> dict[str, str | bytes]:
        context, store, household = self._context, self._store, self._context.signed.household()
        owners = dict.fromkeys([*(person.name for person in household.people), *store.mail.owners()])
        messages = (
            (owner, m.state, m.at.isoformat(), m.sender, ", ".join(m.to), m.body)
            for owner in owners
            for m in reversed(messages_of(owner, store))
        )
        shopping = ((item.name, item.quantity, item.added_by) for item in store.shopping.items())
        entries = Audit(context).whole()
        waiting = "".join(f"- {s.summary} (asked by {s.person or 'someone'}; {s.outcome})\n" for s in pending)
        in_force = {
            f"in-force/{Path(name).name}": v["text"] for name, v in context.signed.signed_files().items()
        }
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
            "shopping.csv": sheet(["name", "quantity", "added_by"], shopping),
            "pantry.csv": _table(PantryItem, store.pantry.items(household)),
            "orders.csv": _table(Order, store.orders.every()),
            "tasks.csv": _table(Task, store.tasks.every()),
            "routines.csv": _table(Routine, store.routines.every()),
            "messages.csv": sheet(["owner", "state", "at", "from", "to", "body"], messages),
            "memories.csv": sheet(["person", "words"], ((m.person, m.words) for m in store.memories.every())),
            "log.csv": export(entries, "csv"),
            "log.json": export(entries, "json"),
            "pending.md": f"# Not done yet\n\n{waiting or 'Nothing was pending.'}\n",
            **saved,
            **{f"policies/{name}": text for name, text in in_force.items() if text not in saved.values()},
        }

    def _log(self, by: str | None, note: str) -> None:
        self._store.log.append("pause", self._context.now(), decided_by=by, summary=note)
