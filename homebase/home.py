"""The one object that front ends and programs open."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from homebase.actions.resolving.clauses import Vocabulary
from homebase.agent.judge import Case
from homebase.agent.models import Models, checked_planner
from homebase.agent.opinions import Opinions
from homebase.agent.replies.reply import Passage, Reply
from homebase.agent.replies.step_wording import describe
from homebase.authority.steps import Proposal, Step
from homebase.authority.verdict import Decision
from homebase.catalogue import CATALOGUE
from homebase.common.records import Event
from homebase.common.times import Moment, day_of, instant
from homebase.gate.clock import system_clock
from homebase.gate.context import HomeContext
from homebase.gate.gate import Gate
from homebase.gate.queue.intake import Request
from homebase.household.folder import HomeFolder, chosen_home
from homebase.household.model import Household
from homebase.household.names import find_member, unknown_names
from homebase.llm.model import Model
from homebase.services import upkeep
from homebase.session import Session
from homebase.visibility.lookup import Lookup

if TYPE_CHECKING:
    from homebase.agent.agent import Agent
    from homebase.agent.memories import Memories
    from homebase.services.audit import Audit
    from homebase.services.backups import Backups
    from homebase.services.calendar_sync.calendar_sync import CalendarSync
    from homebase.services.connections import Connections
    from homebase.services.export import Departure
    from homebase.services.identity.assistants import Assistants
    from homebase.services.identity.people_editor import PeopleEditor
    from homebase.services.identity.pins import Pins
    from homebase.services.pausing import Pausing
    from homebase.services.phones import Phones
    from homebase.services.routines import Routines, Ticker


class Home:
    """A home folder, opened. Safe to share between threads, and with other processes.

    `by` is a member's name. Home takes the caller's word for it: a front end calls `pins.verify` first.

    `model` overrides the home's choice: "none", a name, a path, a URL, or a loaded Model, which stays the
    caller's to close. `planner` is auto, builtin or model. `judge` forces whether the model may tighten.
    """

    def __init__(
        self,
        path: Path | str | None = None,
        *,
        clock: Callable[[], datetime] | None = None,
        model: Model | str | None = None,
        planner: str = "auto",
        judge: bool | None = None,
    ) -> None:
        self.folder = HomeFolder(chosen_home(path))
        self._context = context = HomeContext(
            self.folder,
            clock or system_clock,
            rehearse_routine=self._rehearse_routine,
            adopt_people=lambda: upkeep.follow_people(self._context),
        )
        self.models = Models(context, model, judge)
        self._planner = checked_planner(planner)
        self._opinions = Opinions(context, self.models)
        self._gate = gate = Gate(context, self._opinions)
        self.rules, self.ladder, self.grants = gate.rules, gate.ladder, gate.grants

    def session(self, name: str | None = None) -> Session:
        """This member's session, or nobody's. Check their PIN first, with `pins.verify`."""
        return Session(self._gate, self.models, lambda: self._agent, name)

    # Each service is imported when it is first used, since most commands use none.

    @cached_property
    def log(self) -> "Audit":
        from homebase.services.audit import Audit

        return Audit(self._context)

    @cached_property
    def people(self) -> "PeopleEditor":
        from homebase.services.identity.people_editor import PeopleEditor

        return PeopleEditor(self._context)

    @cached_property
    def pins(self) -> "Pins":
        from homebase.services.identity.pins import Pins

        return Pins(self._context)

    @cached_property
    def assistants(self) -> "Assistants":
        from homebase.services.identity.assistants import Assistants

        return Assistants(self._gate)

    @cached_property
    def memories(self) -> "Memories":
        from homebase.agent.memories import Memories

        return Memories(self._context)

    @cached_property
    def connections(self) -> "Connections":
        from homebase.services.connections import Connections

        return Connections(self._context)

    @cached_property
    def calendar_sync(self) -> "CalendarSync":
        from homebase.services.calendar_sync.calendar_sync import CalendarSync

        return CalendarSync(self._context)

    @cached_property
    def phones(self) -> "Phones":
        from homebase.services.phones import Phones

        return Phones(self._gate)

    @cached_property
    def backups(self) -> "Backups":
        from homebase.services.backups import Backups

        return Backups(self._context)

    @cached_property
    def pausing(self) -> "Pausing":
        from homebase.services.pausing import Pausing

        return Pausing(self._context)

    @cached_property
    def routines(self) -> "Routines":
        from homebase.services.routines import Routines

        return Routines(self._gate)

    @cached_property
    def _ticker(self) -> "Ticker":
        from homebase.services.routines import Ticker

        return Ticker(self._gate)

    def offramp(self, folder: Path | None, by: str | None) -> "Departure":
        """Turn Homebase off and export the home in open formats."""
        from homebase.services.export import offramp

        return offramp(self._context, folder, by)

    def _rehearse_routine(self, person: str, words: str, at: datetime) -> list[str]:
        from homebase.services.routines.runs import rehearse_routine

        return rehearse_routine(self._gate, person, words, at)

    @cached_property
    def _agent(self) -> "Agent":
        from homebase.agent.agent import Agent  # commands that read no words never load it

        return Agent(self._gate, self.models, self._planner)

    @property
    def household(self) -> Household:
        """The household that is in force."""
        return self._context.signed.household()

    @property
    def demo(self) -> bool:
        return self._context.signed.demo

    @property
    def paused_by(self) -> str | None:
        return self._context.paused_by

    def clock_trouble(self) -> str | None:
        """Why the home has paused itself, if the computer's clock has gone back."""
        return self._context.clock_trouble()

    def unknown_names(self) -> list[str]:
        """Relations and starting tasks in `household.yaml` that name nobody there."""
        return unknown_names(self.folder.household())

    def now(self) -> datetime:
        return self._context.now()

    def member(self, name: str) -> str:
        """The member's name as `household.yaml` spells it. Raises BadInput for anyone else."""
        return find_member(self.household, name).name

    def _who(self, by: str | None) -> str | None:
        return None if by is None else self.member(by)

    def ask(
        self,
        text: str,
        by: str | None,
        *,
        conversation: str | None = None,
        dry_run: bool = False,
        grant: str | None = None,
    ) -> Reply:
        """A request in plain words. Pass a reply's `conversation` back to follow it up."""
        if not dry_run:
            self.advance()
        request = Request(self._who(by), "planner", text, grant and self.grants.get(grant).id)
        return self._agent.ask(request, conversation, dry_run=dry_run)

    def check(self, action: str, by: str | None, args: dict[str, Any] | None = None) -> Decision:
        """The verdict that an action would get. Changes nothing."""
        return self._gate.intake.check(action, args or {}, self._who(by))

    def by_hand(self, action: str, args: dict[str, Any], by: str | None) -> Step:
        """A person's own edit on a screen. Never call this for a planner, a routine or another program."""
        [step] = self._gate.intake.submit(
            [Proposal(action=action, args=args)], Request(self._who(by), "hand")
        )
        return step

    def advance(self) -> None:
        """Expire, deliver and run whatever is due. Front ends call this at start-up."""
        upkeep.advance(self._context)

    def tick(self, *, quickly: bool = False) -> None:
        """`advance`, and the routines, briefing, reminders and stock check too. Cheap when nothing is due.

        `quickly` leaves mail and other slow steps to the "queue" service.
        """
        self._ticker.tick(quickly=quickly)

    def services(self) -> dict[str, Callable[[], object]]:
        """Jobs that may take a while. A timer calls each every few seconds, in a thread of its own."""
        calendars = self.calendar_sync
        return {
            "queue": self.advance,
            "calendar sync": lambda: calendars.due() and calendars.sync(),
            "phones": self.phones.exchange,
            "backup": self.backups.daily,
        }

    def warm_up(self) -> Iterator[None]:
        """Load, a piece at a time, what the first requests would wait for. It changes only caches."""
        context, today = self._context, instant(self.now().date(), self.household.zone)
        self._agent.planner.read("what's on today", Vocabulary((), (), (), (), ()))
        yield
        context.calendar.titles(today, today + timedelta(days=366))
        yield
        for action in CATALOGUE:
            self.check(action, None)
        yield
        context.file_store.index.refresh()
        yield
        context.file_store.index.refresh(texts=True)

    def daemon_seen(self) -> datetime | None:
        """The daemon's last heartbeat. One that is running leaves a new one every 30 seconds."""
        seen = self._context.store.db.get("daemon_seen")
        return datetime.fromisoformat(seen).astimezone(self.household.zone) if seen else None

    def heartbeat(self) -> None:
        self._context.store.db.set("daemon_seen", self.now().isoformat())

    def step(self, step_id: str) -> Step:
        return self._gate.steps.get(step_id)

    def case_of(self, step: Step) -> Case:
        """What the judge is shown of this step, under the rules now in force. It needs no model."""
        return self._opinions.case_of(step)

    def dependants(self, step: Step) -> list[Step]:
        return self._gate.steps.depending_on(step)

    def approvals(self, by: str | None = None) -> list[Step]:
        """The steps that wait for a yes. A child sees only those that they asked for or must answer.

        With no `by`, all of them as they are: `Step.seen_by` makes one fit to show.
        """
        waiting, name = self._gate.steps.having("waiting"), self._who(by)
        if name is None:
            return waiting
        if name in self.household.adults:
            return [step for step in waiting if not step.is_secret_from(name)]
        return [step for step in waiting if name == step.person or step.awaits(name)]

    def approve(self, step_id: str, by: str, *, trust: bool = False, seen: str | None = None) -> Step:
        """`trust` counts towards a promotion. `seen` is the `digest` of the step that was shown."""
        upkeep.follow_people(self._context)  # a changed address must void the yes that is about to be given
        return self._gate.approvals.approve(step_id, self.member(by), trust=trust, seen=seen)

    def deny(self, step_id: str, by: str | None) -> Step:
        return self._gate.approvals.deny(step_id, self._who(by))

    def edit(self, step_id: str, args: dict[str, Any], by: str | None) -> Step:
        """Replace a waiting step with one that has these arguments. The new step needs its own yes."""
        old = self.step(step_id)
        proposal = Proposal(action=old.action, args=args, replaces=old.id)
        [step] = self._gate.intake.submit([proposal], Request(self._who(by), old.origin))
        return step

    def take_instead(self, step_id: str, by: str | None) -> Step:
        """Accept what Homebase offered in a step's place (`step.instead`)."""
        return self._gate.approvals.take_instead(step_id, self._who(by))

    def undo(self, step_id: str, by: str | None) -> Step:
        """Returns the step once it is undone; otherwise the undo itself, waiting, refused or failed."""
        return self._gate.approvals.undo(step_id, self._who(by))

    def describe(self, step: Step, to: str | None) -> Passage:
        """How a step stands, in the words that Homebase would use to this person."""
        return describe(step, self._who(to), self.household.adults)

    def look(self, by: str | None) -> Lookup:
        """What this person may read, as of now."""
        return self._gate.look(self._who(by))

    def agenda(self, start: Moment, end: Moment | None = None, by: str | None = None) -> list[Event]:
        """The events from `start` until just before `end`, or on that one day."""
        return self.look(by).events(start, end or day_of(start) + timedelta(days=1))

    def revision(self) -> object:
        """A value that changes whenever anything on a screen could have, whichever process changed it."""
        return self._context.revision()
