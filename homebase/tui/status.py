"""What every page may rely on without going to the disk."""

from dataclasses import dataclass
from datetime import date, datetime

from homebase.agent.models import State
from homebase.common.times import Moment, instant, say_moment
from homebase.home import Home
from homebase.household.model import Household


@dataclass(frozen=True)
class Status:
    person: str
    identity: object  # which stays with them through a rename
    now: datetime
    household: Household
    needs_pin: bool
    paused_by: str | None
    notices: tuple[str, ...]
    model: State = "none"

    @classmethod
    def read(cls, home: Home, name: str) -> "Status":
        person, notices = home.member(name), [home.clock_trouble(), home.rules.notice()]
        if home.people.unsigned():
            notices.append("household.yaml has changed. An adult can review and sign that under People.")
        if person in home.household.adults:
            notices += home.unknown_names()[:1] + home.rules.unread()[:1]
        return cls(
            person=person,
            identity=home.people.identity(person),
            now=home.now(),
            household=home.household,
            needs_pin=home.pins.needed(person),
            paused_by=home.paused_by,
            notices=tuple(filter(None, notices)),
            model=home.models.state,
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
