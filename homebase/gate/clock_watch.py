"""Noticing that the computer's clock has gone back, and going on from there once an adult says it is right.

Meanwhile the home is paused: no expiry, schedule or rule about hours can be judged on such a clock.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from homebase.authority.steps import OPEN
from homebase.common.errors import StorageError
from homebase.common.times import stamp
from homebase.gate.context import HomeContext
from homebase.gate.grants import end_grants
from homebase.gate.queue.runner import Runner
from homebase.gate.queue.timing import has_expired

_NOTE_EVERY = timedelta(seconds=30)  # so that a run of commands that only read does not write each time


class ClockWatch:
    def __init__(self, context: HomeContext) -> None:
        self._context, self._store, self._clock = context, context.store, context.clock

    def check(self) -> None:
        """Note the time, or report that it has gone back. A demo home accepts any clock, in any order."""
        if not self._clock.watched or self._context.signed.demo:
            return
        with suppress(StorageError):  # reading goes on when the disk is full; the pause needs no writing
            if seen := self._clock.went_back_from():
                self._report(seen)
            elif self._is_time_to_note():
                with self._store.db.transaction():
                    if self._is_time_to_note():
                        self._clock.remember(self._clock.now())

    def _is_time_to_note(self) -> bool:
        seen = self._clock.latest_seen
        return seen is None or self._clock.now() >= seen + _NOTE_EVERY

    def _report(self, seen: datetime) -> None:
        """Tell the adults, once for each jump. Steps that had expired are closed, and stay so."""
        store, now = self._store, self._context.now()
        with store.db.transaction():
            trouble = self._context.clock_trouble()
            if trouble is None or store.db.get("clock_reported") == stamp(seen):
                return
            store.db.set("clock_reported", stamp(seen))
            store.log.append("clock", now, summary=trouble)
            self._context.tell_adults(trouble, urgency="alarm")
            for step in store.steps.having("waiting", "incomplete"):
                if has_expired(step, seen):
                    Runner(self._context).close(step, "expired", "It ran out before the clock went back.")

    def accept(self, adult: str) -> None:
        """Within a transaction, take the clock as right. What was dated by the wrong one does not last."""
        if (seen := self._clock.went_back_from()) is None:
            return
        self._report(seen)
        store, now = self._store, self._context.now()
        self._clock.remember(now)
        store.db.set("clock_reported", None)
        store.log.append("clock", now, decided_by=adult, summary=f"{adult} said that the clock is right.")
        end_grants(store, now, adult, "The change of clock")
        for step in store.steps.having(*OPEN):
            if step.outcome != "running" and step.created_at > now:
                why = "It was asked for while the clock was ahead. Ask again if you still want it."
                Runner(self._context).close(step, "expired", why, by=adult)
        store.runs.forget_reminders_after(now)
        for routine in store.routines.every():
            store.routines.put(replace(routine, since=min(routine.since, now)))
