"""One person's use of a home. A front end works through this alone, and so never decides what to hide."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from homebase.actions.files import READ_FILE
from homebase.agent.models import Models
from homebase.agent.opinions import Opinions
from homebase.authority.steps import Proposal, Step
from homebase.authority.verdict import Decision
from homebase.catalogue import CATALOGUE
from homebase.common.disk.reading import read_saved
from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from homebase.common.limits import LARGEST_DROPPED
from homebase.common.times import instant
from homebase.gate.assessing.secrecy import step_known_to
from homebase.gate.gate import Gate
from homebase.gate.house_rules import HouseRules
from homebase.gate.queue.intake import Request
from homebase.gate.trust import Ladder
from homebase.household.model import Household
from homebase.household.names import find_member, unknown_names
from homebase.services import upkeep
from homebase.visibility.lookup import Lookup

if TYPE_CHECKING:
    from homebase.agent.agent import Agent
    from homebase.agent.judge import Case
    from homebase.agent.memories import Memories
    from homebase.agent.replies.reply import Passage, Reply
    from homebase.authority.rules import Rule
    from homebase.connectors.outside_files import Outside
    from homebase.services.audit import Audit
    from homebase.services.backups.backups import Backups
    from homebase.services.calendar_sync.calendar_sync import CalendarSync
    from homebase.services.connections import Connections
    from homebase.services.export import Exported
    from homebase.services.identity.assistants import Assistants
    from homebase.services.identity.people_editor import PeopleEditor
    from homebase.services.identity.pins import Pins
    from homebase.services.mailbox.mailbox import Mailbox
    from homebase.services.pausing import Pausing
    from homebase.services.phones.phones import Phones
    from homebase.services.routines.manage import Routines

DAEMON_SEEN = "daemon_seen"  # the database's key for the time of the last heartbeat


class Session:
    """What one member, or nobody, can see and do. All that it returns is as they may see it.

    Its parts (`rules`, `grants`, `people` and the rest) act as the same person, so no call names anyone.
    """

    def __init__(self, gate: Gate, models: Models, agent: Callable[[], "Agent"], name: str | None) -> None:
        self._gate, self._context, self._agent = gate, gate.context, agent
        self.folder, self.models = gate.context.folder, models
        self.person = person = None if name is None else self.member(name)
        self.rules = HouseRules(gate.context, person)
        self.ladder = Ladder(gate.context, person)
        self.grants = gate.grants(person)

    # Each service is imported when it is first used, since most commands use none.

    @cached_property
    def log(self) -> "Audit":
        from homebase.services.audit import Audit

        return Audit(self._context, self.person)

    @cached_property
    def people(self) -> "PeopleEditor":
        from homebase.services.identity.people_editor import PeopleEditor

        return PeopleEditor(self._context, self.person)

    @cached_property
    def pins(self) -> "Pins":
        from homebase.services.identity.pins import Pins

        return Pins(self._context, self.person)

    @cached_property
    def assistants(self) -> "Assistants":
        from homebase.services.identity.assistants import Assistants

        return Assistants(self._gate, self.person)

    @cached_property
    def memories(self) -> "Memories":
        from homebase.agent.memories import Memories

        return Memories(self._context, self.person)

    @cached_property
    def connections(self) -> "Connections":
        from homebase.services.connections import Connections

        return Connections(self._context, self.person)

    @cached_property
    def calendar_sync(self) -> "CalendarSync":
        from homebase.services.calendar_sync.calendar_sync import CalendarSync

        return CalendarSync(self._context, self.person)

    @cached_property
    def phones(self) -> "Phones":
        from homebase.services.phones.phones import Phones

        return Phones(self._gate, self._agent, self.person)

    @cached_property
    def mailbox(self) -> "Mailbox":
        from homebase.services.mailbox.mailbox import Mailbox

        return Mailbox(self._gate, self._agent, self.person)

    @cached_property
    def backups(self) -> "Backups":
        from homebase.services.backups.backups import Backups

        return Backups(self._context, self.person)

    @cached_property
    def pausing(self) -> "Pausing":
        from homebase.services.pausing import Pausing

        return Pausing(self._context, self.person)

    @cached_property
    def routines(self) -> "Routines":
        from homebase.services.routines.manage import Routines

        return Routines(self._gate, self.person)

    def choose_model(self, choice: str, judge: bool | None = None, *, plans: bool = False) -> None:
        """`judge` says whether the model may ask for a yes; None leaves that to the default."""
        self.models.choose(choice, self.person, judge, plans=plans)

    def reword(self, rule: "Rule") -> "Rule":
        """The model's wording for a declined rule, as it is read. Nothing is saved. It may take a minute."""
        from homebase.agent.rewording import reworded

        self._context.require_adult(self._who(), "write the house rules")
        household, today, seconds = self.household, self.now().date(), self.models.deadlines.rewording
        if (model := self.models.loaded()) is None or model.tuned:
            raise BadInput("That takes a chat model that has loaded: `homebase model install smollm3`.")
        found = self.models.attempt("rewording", lambda one: reworded(one, rule, household, today, seconds))
        if found is None:
            raise BadInput(
                self.models.news() or "The model found no wording that I understand. Try the form."
            )
        return found

    def offramp(self, folder: Path | None) -> "Exported":
        """Turn Homebase off and export the home in open formats."""
        from homebase.services.export import offramp

        return offramp(self._context, folder, self.person)

    @property
    def household(self) -> Household:
        """The household that is in force."""
        return self._context.household

    @property
    def demo(self) -> bool:
        return self._context.signed.demo

    @property
    def paused_by(self) -> str | None:
        return self._context.paused_by

    @property
    def is_adult(self) -> bool:
        """For offering only what would be allowed. What is shown needs no such check."""
        return self._who() in self.household.adults

    def clock_trouble(self) -> str | None:
        """Why the home has paused itself, if the computer's clock has gone back."""
        return self._context.clock_trouble()

    def unknown_names(self) -> list[str]:
        """Relations and starting tasks in `household.yaml` that name nobody there."""
        return unknown_names(self.folder.household())

    def notices(self) -> list[str]:
        """What is wrong with the home. Those that quote its files are for adults alone."""
        notices = [self.clock_trouble(), self.rules.notice()]
        if self.people.unsigned():
            notices.append("household.yaml has changed. An adult can review and sign that under People.")
        if self.is_adult:
            notices += self.unknown_names()[:1] + self.rules.unread()[:1]
        return list(filter(None, notices))

    def daemon_seen(self) -> datetime | None:
        """The daemon's last heartbeat. One that is running leaves a new one every 30 seconds."""
        seen = self._context.store.db.moment(DAEMON_SEEN)
        return seen.astimezone(self.household.zone) if seen else None

    def now(self) -> datetime:
        return self._context.now()

    def member(self, name: str) -> str:
        """The member's name as `household.yaml` spells it. Raises BadInput for anyone else."""
        return find_member(self.household, name).name

    def _who(self) -> str | None:
        """The person's name today: they may have been renamed, or removed, since they signed in."""
        return self.person and self.member(self.person)

    def look(self) -> Lookup:
        """What this person may read, as of now."""
        return self._gate.look(self._who())

    def look_as_anyone(self) -> Lookup:
        """What every member may read, with no secret in it: for a page that goes on the fridge."""
        return self._gate.look(None)

    def revision(self) -> object:
        """A value that changes whenever anything on a screen could have, whichever process changed it."""
        return self._context.revision()

    def warm_up(self) -> Iterator[None]:
        """Load, a piece at a time, what the first requests would wait for. It changes only caches."""
        from homebase.dates import find_when

        context, today = self._context, instant(self.now().date(), self.household.zone)
        self._agent().read("what's on today")
        yield
        find_when("on the last Friday of next month, at 3pm for a week")  # compiles the commonest date rules
        yield
        import_module("homebase.agent.turns.found_dates")
        yield
        context.calendar.titles(today, today + timedelta(days=366))
        yield
        for action in CATALOGUE:
            self.check(action)
        yield
        context.file_store.index.refresh()
        yield
        context.file_store.index.refresh(texts=True)
        yield
        self.rules.misread()  # reads each house rule, for the Rules screen

    def read_ahead(self, text: str) -> None:
        """Read words that are still being typed, so that asking them is quicker. It changes only a cache."""
        with suppress(HomebaseError):  # asking will say what is wrong
            self._agent().read(text)

    def ask(
        self, text: str, *, conversation: str | None = None, dry_run: bool = False, grant: str | None = None
    ) -> "Reply":
        """A request in plain words. Pass a reply's `conversation` back to follow it up."""
        if not dry_run:
            upkeep.advance(self._context)
        request = Request(self._who(), "planner", text, grant and self.grants.get(grant).id)
        return self._agent().ask(request, conversation, dry_run=dry_run)

    def ask_file(
        self, file: Path | str, *, conversation: str | None = None, dry_run: bool = False
    ) -> "Reply":
        """The events and deadlines in a .txt, .eml, .html, .ics or .pdf, as a checklist."""
        from homebase.connectors.outside_files import read_outside

        path = Path(file).expanduser()
        self._require_reading(path.resolve())
        outside = read_outside(read_saved(path, LARGEST_DROPPED), path.name, self.now(), self.household.zone)
        return self.ask_about(outside, conversation=conversation, dry_run=dry_run)

    def ask_about(
        self, outside: "Outside", *, conversation: str | None = None, dry_run: bool = False, through: str = ""
    ) -> "Reply":
        """The events and deadlines in outside text. `through` names any assistant that passed it on."""
        if not dry_run:
            upkeep.advance(self._context)
        request = (
            Request(self._who(), "mcp", f"Through {through}") if through else Request(self._who(), "planner")
        )
        return self._agent().ask(request, conversation, dry_run=dry_run, outside=outside)

    def _require_reading(self, path: Path) -> None:
        """The home's own calendar, outbox and files may hold what is kept from this person."""
        files = self.folder.files.resolve()
        if path.is_relative_to(files):
            name = path.relative_to(files).as_posix()
            if (
                name in self.look().file_names()
                and self.check(READ_FILE.name, {"path": name}).verdict == "do"
            ):
                return
        if any(
            path.is_relative_to(part.resolve()) for part in (self.folder.root, files, self.folder.calendar)
        ):
            raise NotAllowed("That is inside the home's own folder, and is no file that you may read there.")

    def check(self, action: str, args: dict[str, Any] | None = None) -> Decision:
        """The verdict that an action would get. Changes nothing."""
        return self._gate.intake.check(action, args or {}, self._who())

    def by_hand(self, action: str, args: dict[str, Any]) -> Step:
        """A person's own edit on a screen. Never call this for a planner, a routine or another program."""
        [step] = self._gate.intake.submit([Proposal(action=action, args=args)], Request(self._who(), "hand"))
        return self._shown(step)

    def pass_on(self, contents: str, to: str) -> Step:
        """Ask for "the Costco list" to be sent to "Sam and Grandma". Raises BadInput if either is unclear."""
        from homebase.actions.messages.resolve import passing_on

        plan = passing_on(contents, to, self.look())
        [step] = self._gate.intake.submit(plan, Request(self._who(), "planner", f"Send {contents} to {to}"))
        return self._shown(step)

    def step(self, step_id: str) -> Step:
        """Raises BadInput for a secret from this person, just as for a number that leads nowhere."""
        return self._shown(step_known_to(self._who(), step_id, self._context.store))

    def find_step(self, step_id: str) -> Step | None:
        """None if it has become a secret from this person, or a restore has taken it away."""
        try:
            return self.step(step_id)
        except BadInput:
            return None

    def case_of(self, step: Step) -> "Case":
        """What the judge is shown of this step, under the rules now in force. It needs no model."""
        self._context.require_adult(self._who(), "correct Homebase's judgment")
        return Opinions(self._context, self.models).case_of(step)

    def dependants(self, step: Step) -> list[Step]:
        """The steps that were held until this one was settled."""
        return self._all_shown(self._gate.steps.depending_on(step))

    def approvals(self) -> list[Step]:
        """The steps that wait for a yes. Of other people's, a child sees only the kind of action."""
        return self._all_shown(self._gate.steps.having("waiting"))

    def approve(
        self, step_id: str, *, trust: bool = False, seen: str | None = None, reason: str = ""
    ) -> Step:
        """`trust` counts towards a promotion. `seen` is the `digest` of the step that was shown."""
        upkeep.follow_people(self._context)  # a changed address must void the yes that is about to be given
        if (person := self._who()) is None:
            raise NotAllowed("Only a member of the household can say yes.", remedy="sign in")
        return self._shown(
            self._gate.approvals.approve(step_id, person, trust=trust, seen=seen, reason=reason)
        )

    def deny(self, step_id: str, *, reason: str = "") -> Step:
        """Whoever asked is told an adult's `reason`, as they are with a yes."""
        return self._shown(self._gate.approvals.deny(step_id, self._who(), reason=reason))

    def edit(self, step_id: str, args: dict[str, Any]) -> Step:
        """Replace a waiting step with one that has these arguments. The new step needs its own yes."""
        old = self.step(step_id)
        proposal = Proposal(action=old.action, args=args, replaces=old.id)
        [step] = self._gate.intake.submit([proposal], Request(self._who(), old.origin))
        return self._shown(step)

    def take_instead(self, step_id: str) -> Step:
        """Accept what Homebase offered in a step's place (`step.instead`)."""
        return self._shown(self._gate.approvals.take_instead(step_id, Request(self._who(), "planner")))

    def undo(self, step_id: str) -> Step:
        """Returns the step once it is undone; otherwise the undo itself, waiting, refused or failed."""
        return self._shown(self._gate.approvals.undo(step_id, self._who()))

    def describe(self, step: Step) -> "Passage":
        """How a step stands, in the words that Homebase would use to this person."""
        from homebase.agent.replies.step_wording import describe

        return describe(step, self._who(), self.household.adults)

    def _shown(self, step: Step) -> Step:
        return step.seen_by(self._who(), self.household.adults)

    def _all_shown(self, steps: Iterable[Step]) -> list[Step]:
        person, adults = self._who(), self.household.adults
        return [step.seen_by(person, adults) for step in steps if not step.is_secret_from(person)]
