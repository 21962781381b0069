"""Listing, pausing, resuming and removing routines. Adding one is a step: `routine.add`."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from homebase.common.errors import BadInput, NotAllowed
from homebase.common.records import Routine
from homebase.common.repeats import first_after, say_schedule
from homebase.common.times import instant, say_moment
from homebase.gate.context import ActsAsPerson
from homebase.gate.gate import Gate


@dataclass(frozen=True)
class RoutineListing:
    routine: Routine
    next_run: datetime | None  # None while it is paused, and after its last run

    @property
    def schedule(self) -> str:
        return say_schedule(self.routine.repeat, self.routine.start)

    def standing(self, now: datetime) -> str:
        if self.routine.paused_by:
            return f"paused by {self.routine.paused_by}"
        return say_moment(self.next_run, now.date()) if self.next_run else "finished"

    def as_json(self) -> dict[str, Any]:
        routine = self.routine
        return {
            "id": routine.id,
            "person": routine.person,
            "request": routine.request,
            "repeat": routine.repeat,
            "schedule": self.schedule,
            "next": self.next_run.isoformat() if self.next_run else None,
            "paused_by": routine.paused_by,
        }


class Routines(ActsAsPerson):
    """A routine is its author's and the adults' to see and to change."""

    def __init__(self, gate: Gate, person: str | None = None) -> None:
        super().__init__(gate.context, person)
        self._look = gate.look

    def listed(self) -> list[RoutineListing]:
        return [self._listing(routine) for routine in self._store.routines.every() if self._may(routine)]

    def any_exist(self) -> bool:
        """Whoever's they are."""
        return bool(self._store.routines.every())

    def pause(self, routine_id: int) -> RoutineListing:
        with self._store.db.transaction():
            routine = self._theirs(routine_id, "pause")
            if routine.paused_by not in (self._person, *self._context.adults):
                routine = replace(routine, paused_by=self._person)
                self._store.routines.put(routine)
                self._log(routine, "paused")
        return self._listing(routine)

    def resume(self, routine_id: int) -> RoutineListing:
        """The runs that fell while it was paused are not made up."""
        with self._store.db.transaction():
            routine = self._theirs(routine_id, "resume")
            if routine.paused_by not in (None, self._person) and self._person not in self._context.adults:
                raise NotAllowed(f"{routine.paused_by} paused that routine, so only an adult can resume it.")
            if routine.paused_by:
                routine = replace(routine, paused_by=None, since=self._context.now())
                self._store.routines.put(routine)
                self._log(routine, "resumed")
        return self._listing(routine)

    def remove(self, routine_id: int) -> RoutineListing:
        with self._store.db.transaction():
            routine = self._theirs(routine_id, "remove")
            self._store.routines.remove(routine.id)
            self._log(routine, "removed")
        return RoutineListing(routine, None)

    def _may(self, routine: Routine) -> bool:
        return self._person == routine.person or (
            self._person in self._context.adults and self._look(self._person).view.shows_routine(routine)
        )

    def _theirs(self, routine_id: int, doing: str) -> Routine:
        routine = self._store.routines.get(routine_id)
        if routine is None or not self._look(self._person).view.shows_routine(routine):
            raise BadInput(f"There is no routine {routine_id}. `homebase routines` lists them.")
        if not self._may(routine):
            raise NotAllowed(
                f"Only its author or an adult can {doing} routine {routine_id}.",
                remedy=None if self._person else "sign in",
            )
        return routine

    def _listing(self, routine: Routine) -> RoutineListing:
        start = instant(routine.start, self._context.household.zone)
        upcoming = None if routine.paused_by else first_after(routine.repeat, start, self._context.now())
        return RoutineListing(routine, upcoming)

    def _log(self, routine: Routine, did: str) -> None:
        summary = f"{self._person} {did} routine {routine.id}, “{routine.request}”."
        self._context.log("routine", summary, self._person, person=routine.person, words=routine.request)
