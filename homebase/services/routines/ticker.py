"""Doing everything that is due, and finding out cheaply that nothing is."""

import math
from datetime import datetime

from homebase.gate.gate import Gate
from homebase.services import upkeep
from homebase.services.pausing import Pausing
from homebase.services.routines.briefing import brief_everyone
from homebase.services.routines.driver_reminders import remind_drivers
from homebase.services.routines.news import tell_news
from homebase.services.routines.reminders import (
    EVENTS_CHECKED,
    follow_events,
    remind_of_approvals,
    remind_of_events,
    remind_of_tasks,
)
from homebase.services.routines.runs import run_routines
from homebase.services.routines.stock import check_stock
from homebase.services.routines.tick import Tick
from homebase.storage.damage import suspecting_damage

_NOTICES = (
    follow_events,
    brief_everyone,
    remind_of_tasks,
    remind_drivers,
    remind_of_events,
    remind_of_approvals,
)


class Ticker:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._context, self._store = gate, gate.context, gate.context.store
        self._settled: tuple[object, float] = (None, 0)  # the home as last seen, and until when that holds

    def tick(self, *, quickly: bool = False) -> None:
        """Schedules fall on whole minutes and every change is logged, so most ticks only compare those."""
        with suspecting_damage(self._context.folder):
            now = self._context.now().timestamp()
            state = now // 60, len(self._store.log), self._context.folder.household()
            seen, until = self._settled
            if state != seen or now >= until:
                self._do_what_is_due(Tick(self._gate), quickly=quickly)
                self._settled = state, self._next_deadline(now)

    def _do_what_is_due(self, tick: Tick, *, quickly: bool) -> None:
        def advance(_: Tick) -> None:
            upkeep.advance(self._context, quickly=quickly)

        if self._context.paused_by:
            Pausing(self._context).announce_pause()
            advance(tick)  # requests still expire
            return
        if self._store.db.get("ticking_since") is None:
            self._start_ticking(tick)
        # The queue moves first, so that a run is not taken for a repeat of a request that has just expired.
        for duty in (advance, run_routines, check_stock, advance, tell_news, *_NOTICES):
            with tick.deferring_errors():
                duty(tick)
        if tick.errors:
            raise tick.errors[0]

    def _start_ticking(self, tick: Tick) -> None:
        """Events that came and went between the home's first use and its first tick were missed too."""
        first = self._store.db.row("SELECT at FROM log ORDER BY id LIMIT 1")
        with self._store.db.transaction():
            self._store.db.set("ticking_since", tick.now.isoformat())
            self._store.db.set(EVENTS_CHECKED, first["at"] if first else None)

    def _next_deadline(self, now: float) -> float:
        """Deliveries, expiries and "in 20 minutes" may fall between two minutes."""
        steps = self._store.steps
        moments = [
            *(step.due_at for step in steps.having("scheduled")),
            *(step.expires_at for step in steps.having("waiting")),
            *(task.due for task in self._store.tasks.open()),
        ]
        times = (moment.timestamp() for moment in moments if isinstance(moment, datetime))
        return min((at for at in times if at > now), default=math.inf)
