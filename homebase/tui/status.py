"""A snapshot of who is signed in and how the home stands, which pages read without going to the disk."""

from dataclasses import dataclass
from datetime import date, datetime

from homebase.agent.models import State
from homebase.common.times import Moment, instant, say_moment
from homebase.household.model import Household
from homebase.session import Session


@dataclass(frozen=True)
class Status:
    person: str
    identity: object  # what stays with them through a rename
    now: datetime
    household: Household
    needs_pin: bool
    paused_by: str | None
    notices: tuple[str, ...]
    model: State = "none"

    @classmethod
    def read(cls, session: Session) -> "Status":
        person = session.person
        assert person, "only a member signs in"
        return cls(
            person=person,
            identity=session.people.identity(person),
            now=session.now(),
            household=session.household,
            needs_pin=session.pins.needed(person),
            paused_by=session.paused_by,
            notices=tuple(session.notices()),
            model=session.models.state,
        )

    @property
    def adult(self) -> bool:
        return self.person in self.household.adults

    def continues(self, earlier: "Status") -> bool:
        """Whether whoever signed in then may stay: the same person and role, with no PIN left unshown."""
        same = (self.identity, self.adult) == (earlier.identity, earlier.adult)
        return same and (earlier.needs_pin or not self.needs_pin)

    @property
    def today(self) -> date:
        return self.now.date()

    def say(self, moment: Moment) -> str:
        """A day or time as the household's clock shows it."""
        local = instant(moment, self.household.zone) if isinstance(moment, datetime) else moment
        return say_moment(local, self.today)
