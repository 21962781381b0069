"""What every tool is given, and what it must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, Generic, Literal, TypeVar

from homebase.actions.files import READ_FILE
from homebase.authority.facts import Findings
from homebase.authority.steps import Preview, Result, Verdict
from homebase.catalogue import readings_of
from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from homebase.common.times import DAY, Moment, day_of, instant
from homebase.connectors.delivery.outgoing import Route
from homebase.declarations import Action, Args, Domain
from homebase.household.folder import HomeFolder
from homebase.household.model import Contact, Household
from homebase.storage import Store
from homebase.storage.calendar import CalendarFolder
from homebase.storage.file_store import FileStore
from homebase.visibility.view import View

A = TypeVar("A", bound=Args)


@dataclass(frozen=True)
class Call:
    """One use of a tool: the home's parts, and for whom and when."""

    folder: HomeFolder
    store: Store
    calendar: CalendarFolder
    file_store: FileStore
    view: View  # what this person may see of the store, the calendar and the files
    household: Household
    person: str | None
    now: datetime
    asked_on: date  # dates are worded from this day, so that a preview reads the same tomorrow
    verdict_on: Callable[[Action, dict[str, Any]], Verdict | None]  # if this person were to ask for it
    findings: Callable[[Action, dict[str, Any]], Findings]  # what the house rules alone say of it
    route_to: Callable[[Contact], Route | None]  # the connected service that reaches a contact
    rehearse_routine: Callable[[str, str, datetime], list[str]]  # what a run would do, for a person, then
    step: str = ""

    @property
    def sender(self) -> str:
        if self.person is None:
            raise HomebaseError("I need to know who is asking.", remedy="sign in")
        return self.person

    def may(self, action: Action, **args: Any) -> bool:
        """Whether this person could do it without anyone's yes."""
        return self.verdict_on(action, args) == "do"

    def may_read(self, path: str) -> bool:
        return self.view.shows_file(path) and self.may(READ_FILE, path=path)

    def require_reading(self, domain: Domain) -> None:
        """Raise NotAllowed unless they may read the domain. Finding a record to change would reveal it."""
        if not self.may(readings_of(domain)[0]):
            raise NotAllowed(f"I couldn't check {domain.called}: a house rule keeps that from you.")

    def local(self, moment: Moment) -> Moment:
        return instant(moment, self.household.zone) if isinstance(moment, datetime) else moment

    def days(self, start: Moment, end: Moment | None, usual: timedelta) -> tuple[date, date]:
        """The whole days that a period touches, the end exclusive. With no `end`, it lasts the `usual`."""
        first = day_of(self.local(start))
        until = instant(end or first + usual, self.household.zone)
        after = until.date() if until.time() == time() else until.date() + DAY
        if after < first:
            raise BadInput("That period ends before it starts. Check `start` and `end`.")
        return first, max(after, first + DAY)

    def contact(self, name: str) -> Contact:
        known = self.household.known(name)
        if known is None:
            raise BadInput(
                f"I don't know anyone called {name!r}. An adult can add them on the People screen."
            )
        return known


class Tool(ABC, Generic[A]):
    def complete(self, args: A, call: Call) -> A:
        """Fill in defaults and spell names properly, once, before the step is stored."""
        return args

    def edited(self, args: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
        """An edit's arguments, less any that `complete` must work out again."""
        return args

    @abstractmethod
    def preview(self, args: A, call: Call) -> Preview:
        """Say what would happen. Changes nothing."""

    def bridge(self, args: A, call: Call) -> Result:
        """What to offer when the step may only be suggested."""
        return Result(text="You can do it yourself instead.")


class ActingTool(Tool[A]):
    """A tool that can act. Spending, deleting and speaking as a person have none."""

    @abstractmethod
    def run(self, args: A, call: Call) -> Result: ...

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        """Reverse a run by the memo in its reversal. One with no memo is reversed by running its action."""
        raise HomebaseError("That cannot be undone.")


@dataclass(frozen=True)
class Attempt:
    """`scheduled` asks for another try: what is left certainly did not go, and later it might."""

    outcome: Literal["done", "scheduled", "failed", "uncertain"]
    result: Result
    locked: bool = False  # it waits for the keyring, so this was not one of its tries


class SendingTool(ActingTool[A]):
    """A tool that may wait on the network. Then `send` takes the place of `run`, in no transaction."""

    @abstractmethod
    def uses_network(self, args: A, call: Call) -> bool: ...

    @abstractmethod
    def is_locked_out(self, args: A, call: Call) -> bool:
        """Whether a secret that it needs is in a locked keyring."""

    @abstractmethod
    def send(self, args: A, call: Call, *, last_try: bool) -> Attempt: ...


class SlowTool(ActingTool[A]):
    @abstractmethod
    def prepared(self, args: A, call: Call) -> AbstractContextManager[Callable[[], Result]]:
        """Do the slow part, which changes nothing. What it gives does the rest, in a transaction."""

    def run(self, args: A, call: Call) -> Result:
        with self.prepared(args, call) as finish:
            return finish()


@cache
def tool_of(action: Action) -> Tool[Any]:
    tool: Tool[Any] = action.domain.load(action.tool)()
    return tool
