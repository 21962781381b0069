"""Reading the home without a step. Resolving and the screens see only what the reader's rules allow."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import copy
from datetime import date, datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING, Any

from homebase.actions.calendar import CALENDAR
from homebase.actions.files import FILES
from homebase.actions.meals import MEALS
from homebase.actions.messages import MESSAGES
from homebase.actions.notes import NOTES
from homebase.actions.orders import ORDERS
from homebase.actions.pantry import PANTRY
from homebase.actions.settings import SETTINGS
from homebase.actions.shopping import SHOPPING
from homebase.actions.spending import SPENDING
from homebase.actions.tasks import TASKS
from homebase.authority.verdict import Decision
from homebase.catalogue import readings_of
from homebase.common.errors import NotAllowed
from homebase.common.purchases import Purchase
from homebase.common.records import (
    Event,
    Expense,
    FileEntry,
    Meal,
    Message,
    Note,
    Order,
    PantryItem,
    ShoppingItem,
    Task,
)
from homebase.common.times import Moment, instant
from homebase.connectors.calendar_sync.status import sync_notices
from homebase.declarations import Domain
from homebase.household.settings import Hours, all_settings
from homebase.storage import Store
from homebase.visibility.notes import Found, find_notes
from homebase.visibility.view import View

if TYPE_CHECKING:
    from homebase.common.forecast import Forecast
    from homebase.visibility.files import VisibleFiles as VisibleFiles


class Lookup:
    """One person's view at one moment.

    A list that they may not read raises NotAllowed, and never comes back empty. Single records that are kept
    from them are left out.
    """

    def __init__(self, view: View, check: Callable[[str], Decision]) -> None:
        """`check` gives the gate's verdict on a reading action, for this person."""
        self.view, self._store, self._check = view, view.store, check
        self.person, self.now, self.household = view.person, view.now, view.household

    def as_of(self, moment: datetime) -> "Lookup":
        """The same view, for reading a request that will be made at `moment`."""
        later = copy(self)
        later.now = moment
        return later

    def shared_with(self, names: list[str]) -> "Lookup":
        """The same view, less whatever any of these people may not see."""
        shared = copy(self)
        shared.view = self.view.shared_with(names)
        return shared

    def _require(self, domain: Domain) -> None:
        decision = self._check(readings_of(domain)[0].name)
        if decision.verdict != "do":
            raise NotAllowed(f"I couldn't check {domain.called}. {decision.because}")
        for reader in filter(None, self.view.audience):
            for rule in self.view.bars_on_reading(domain, reader):
                raise NotAllowed(f"I can't pass {domain.called} on to {reader}. {rule}")

    def events(self, start: Moment, end: Moment) -> list[Event]:
        self._require(CALENDAR)
        zone = self.household.zone
        return self.view.events(instant(start, zone), instant(end, zone))

    def upcoming(self) -> list[Event]:
        return self.events(*self._year_ahead())

    def upcoming_titles(self) -> list[str]:
        self._require(CALENDAR)
        return sorted(self.view.event_titles(*self._year_ahead()))

    def _year_ahead(self) -> tuple[datetime, datetime]:
        """From the start of today."""
        start = instant(self.now.date(), self.household.zone)
        return start, start + timedelta(days=366)

    def event(self, uid: str, occurrence: str | None) -> Event | None:
        self._require(CALENDAR)
        return self.view.event(uid, occurrence)

    def calendar_problems(self) -> list[str]:
        """Copies that are out of date, then files that cannot be read."""
        return sync_notices(self.view.calendar.folder.parent, self.now) + self.view.calendar_problems()

    def one_look(self) -> AbstractContextManager[None]:
        """Within this, one look at the calendar's folder serves every read: for a command that then ends."""
        return self.view.calendar.one_look()

    def calendar_export(self) -> bytes:
        self._require(CALENDAR)
        return self.view.calendar_export()

    def file_names(self) -> "VisibleFiles":
        """Names only. Reading one is a step of its own."""
        from homebase.visibility.files import VisibleFiles  # most commands never look for a file

        self._require(FILES)
        return VisibleFiles(self.view)

    def files(self) -> list[FileEntry]:
        return list(map(self.view.file_store.entry, sorted(self.file_names().inside())))

    def settings(self) -> dict[str, Any]:
        self._require(SETTINGS)
        return all_settings(self.household)

    def pantry(self) -> list[PantryItem]:
        self._require(PANTRY)
        return self.view.pantry()

    def forecasts(self) -> "dict[str, Forecast | None]":
        """When each pantry item runs out, by name. None where there is too little to tell."""
        from homebase.common.forecast import forecast

        return {
            item.name: forecast(self._store.pantry.history(item.name), self.now) for item in self.pantry()
        }

    def orders(self, limit: int = -1) -> list[Order]:
        """Newest first: every open one, and `limit` of those that have arrived."""
        self._require(ORDERS)
        stored = self._store.orders
        orders = stored.having("prepared", "ordered") + stored.having("arrived", limit=limit)
        return sorted(filter(self.view.shows_order, orders), key=lambda order: -order.id)

    def shopping(self, list_name: str | None = None) -> list[ShoppingItem]:
        """One list; by default, the main one."""
        self._require(SHOPPING)
        return self.view.shopping(list_name)

    def every_list(self) -> list[ShoppingItem]:
        self._require(SHOPPING)
        return self.view.every_list()

    def meals(self, start: date, end: date) -> list[Meal]:
        """In the order that they are eaten. `end` is exclusive."""
        self._require(MEALS)
        return self.view.meals(start, end)

    def purchases(self, start: date, end: date) -> list[Purchase]:
        """What was spent, oldest first. `end` is exclusive."""
        self._require(SPENDING)
        return self.view.purchases(start, end)

    def tasks(self) -> list[Task]:
        self._require(TASKS)
        return self.view.tasks()

    def notes(self, words: str, limit: int) -> list[Note]:
        """Newest first: those that answer to `words`, or come nearest. With no words, all of them."""
        if words.strip():
            found = self.notes_about(words)
            return (found.answers or found.near)[:limit]
        self._require(NOTES)
        return list(islice(filter(self.view.shows_note, self._store.notes.newest_first()), limit))

    def notes_about(self, question: str) -> Found:
        self._require(NOTES)
        return find_notes(question, self.view)

    def kept_from(
        self, record: Note | Event | Task | ShoppingItem | Order | Meal | Expense
    ) -> tuple[str, ...]:
        """Those from whom this is a secret. Only an adult who is in on it is told."""
        if self.person not in self.household.adults:
            return ()
        names = (name for secret in self.view.secrets_holding(record) for name in secret.kept_from)
        return tuple(dict.fromkeys(names))

    def messages(self, limit: int = -1) -> list[Message]:
        """The reader's own: scheduled ones, then `limit` of each other kind, newest first."""
        self._require(MESSAGES)
        return messages_of(self.person, self._store, limit) if self.person else []

    def unread(self, limit: int) -> tuple[list[Message], int]:
        """The newest of the reader's unread messages, and how many there are."""
        self._require(MESSAGES)
        return self._store.mail.unread(self.person or "", limit)

    def mark_read(self, ids: list[int]) -> None:
        self._store.mail.mark_read(self.person or "", ids)

    def regretted_hours(self) -> Hours | None:
        return regretted_hours(self._store, self.person, self.now)


def messages_of(person: str, store: Store, limit: int = -1) -> list[Message]:
    """A person's own messages: those that are scheduled, then `limit` of each other kind, newest first."""
    return [*scheduled_messages(person, store), *store.mail.of(person, limit=limit)]


def scheduled_messages(person: str, store: Store) -> list[Message]:
    return [
        Message(
            0,
            person,
            tuple(s.args["to"]),
            s.args["body"],
            s.due_at or s.created_at,
            "scheduled",
            step=s.id,
        )
        for s in store.steps.having("scheduled")
        if s.person == person and s.declared.sends
    ]


def regretted_hours(store: Store, person: str | None, now: datetime) -> Hours | None:
    """The hours around `now` in which this person has said that they regret sending messages."""
    theirs = (Hours.parse(m.value) for m in store.memories.every() if m.kind == "late" and m.person == person)
    return next((hours for hours in theirs if now in hours), None)
