"""The parts of one home, opened once and shared by the gate and the services."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from homebase.common.errors import NotAllowed
from homebase.common.records import Task, Urgency
from homebase.common.times import instant, parse_moment, say_moment
from homebase.connectors.connections import SavedConnections
from homebase.gate.clock import Clock, HomeClock
from homebase.gate.rules.signed_config import SignedConfig, roster
from homebase.household.folder import HomeFolder
from homebase.household.model import Household
from homebase.household.names import called
from homebase.storage import Store
from homebase.storage.calendar import CalendarFolder
from homebase.storage.calendar.scanner import Progress
from homebase.storage.file_store import FileStore

THE_CLOCK = "The clock"  # who has paused a home whose clock went back


def _nothing_to_show(person: str, words: str, at: datetime) -> list[str]:
    return []


class HomeContext:
    """Two things that the gate needs are done above it, so whoever opens the home passes them in.

    `rehearse_routine` reads a routine's words and says what a run would do. `adopt_people` puts an edited
    `household.yaml` in force in a demo home. A backup that is opened to be restored needs neither.
    """

    def __init__(
        self,
        folder: HomeFolder,
        clock: Clock,
        *,
        rehearse_routine: Callable[[str, str, datetime], list[str]] = _nothing_to_show,
        adopt_people: Callable[[], None] = lambda: None,
        progress: Progress | None = None,
    ) -> None:
        written = folder.household()  # a broken file stops here, before anything is created
        self.folder, self.store = folder, Store(folder)
        self.clock = HomeClock(clock, self.store.db)
        self.file_store = FileStore(folder.files)
        self.rehearse_routine, self.progress = rehearse_routine, progress
        self._calendars: dict[ZoneInfo, CalendarFolder] = {}
        if self.store.db.get("demo") is None:
            self._seed(written)
        self.signed = SignedConfig(folder, self.store, adopt_people)
        self.connections = SavedConnections(self.store.db, self.signed.demo)

    def _seed(self, household: Household) -> None:
        """On first opening, make the folders and take over what `household.yaml` starts the home with."""
        with self.store.db.transaction():
            if self.store.db.get("demo") is not None:
                return
            for part in (self.folder.calendar, self.folder.files, self.folder.policies):
                part.mkdir(mode=0o700, exist_ok=True)
            self.store.db.set("demo", "true" if household.demo else "false")
            self.store.signatures.add("people", roster(household), None, self.now())
            self.store.secrets.recover(self.folder.root)  # if it is the database of an old home that is new
            for name in household.shopping:
                self.store.shopping.add(name)
            for task in household.tasks:
                members = called(task.assignee or "", household.people)
                assignee = members[0] if len(members) == 1 else task.assignee
                due = parse_moment(task.due) if task.due else None
                self.store.tasks.put(Task(0, task.title, assignee, due, task.repeat))

    def now(self) -> datetime:
        """The time on the household's clock."""
        return instant(self.clock.now(), self.folder.household().zone).replace(microsecond=0)

    @property
    def calendar(self) -> CalendarFolder:
        zone = self.folder.household().zone
        if zone not in self._calendars:
            cache = self.folder.root / ".cache"
            self._calendars[zone] = CalendarFolder(self.folder.calendar, zone, cache, self.progress)
        return self._calendars[zone]

    def revision(self) -> object:
        texts = self.folder.household_text(), self.folder.policy_texts()
        return len(self.store.log), self.store.mail.revision(), self.calendar.revision(), texts

    @property
    def household(self) -> Household:
        """The household that is in force, which in a real home may trail `household.yaml`."""
        return self.signed.household()

    def log(self, kind: str, summary: str, by: str | None, **columns: Any) -> None:
        """Log, as of now, something that is not a step. `by` decided it."""
        self.store.log.append(kind, self.now(), summary=summary, decided_by=by, **columns)

    def tell_adults(self, notice: str, *, urgency: Urgency = "usual", but: str | None = None) -> None:
        for adult in self.adults:
            if adult != but:
                self.store.mail.tell(adult, notice, self.now(), urgency=urgency)

    @property
    def adults(self) -> tuple[str, ...]:
        return self.household.adults

    @property
    def open_names(self) -> tuple[str, ...]:
        """The children whose names anyone at the keyboard can pick, since no PIN guards them."""
        if self.signed.demo:
            return ()
        guarded = {row["person"] for row in self.store.db.rows("SELECT person FROM pins")}
        return tuple(name for name in self.household.children if name not in guarded)

    def require_adult(self, name: str | None, doing: str) -> str:
        if name is None or name not in self.adults:
            raise NotAllowed(f"Only an adult can {doing}.", remedy=None if name else "sign in")
        return name

    @property
    def paused_by(self) -> str | None:
        return self.store.db.get("paused_by") or (THE_CLOCK if self.clock.went_back_from() else None)

    def clock_trouble(self) -> str | None:
        """What to tell whoever is here, while the computer's clock is behind."""
        if (seen := self.clock.went_back_from()) is None:
            return None
        now = self.now()
        then = seen.astimezone(now.tzinfo)
        return (
            f"This computer's clock has gone back from {say_moment(then, now.date())} to "
            f"{say_moment(now, then.date())}, so Homebase has paused. Set the clock right. "
            "If it is right now, an adult can run `homebase resume`."
        )


class ActsAsPerson:
    """The base of each part of a home that a session uses: it acts as one person, or as nobody."""

    def __init__(self, context: HomeContext, person: str | None = None) -> None:
        self._context, self._store, self._person = context, context.store, person

    def _require_adult(self, doing: str) -> str:
        return self._context.require_adult(self._person, doing)
