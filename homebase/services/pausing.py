"""Pausing Homebase, and resuming it."""

from datetime import UTC, datetime

from homebase.common.text import capitalised
from homebase.common.times import say_moment
from homebase.gate.clock_watch import ClockWatch
from homebase.gate.context import ActsAsPerson
from homebase.gate.queue.runner import Runner
from homebase.household.folder import HomeFolder
from homebase.storage import Store

_UNANNOUNCED = "unannounced_pause"  # when it began, until the adults have been told


def pause_store(store: Store, by: str | None, now: datetime) -> None:
    """Needs only the database, so that it works even while `household.yaml` is broken."""
    with store.db.transaction():
        if not store.db.get("paused_by"):
            store.db.set("paused_by", by or "someone")
            store.log.append("pause", now, decided_by=by, summary=f"{by or 'Someone'} paused Homebase.")
            store.db.set(_UNANNOUNCED, now.isoformat())


def pause_unopened(folder: HomeFolder) -> None:
    """For a home that cannot be opened, and so cannot tell who is asking."""
    pause_store(Store(folder), None, datetime.now(UTC))


class Pausing(ActsAsPerson):
    def pause(self) -> None:
        """Anyone may. Every process checks this before each effect."""
        pause_store(self._store, self._person, self._context.now())
        self.announce_pause()

    def announce_pause(self) -> None:
        """Tell the other adults, once. While `household.yaml` is broken, that has to wait for the timer."""
        db, now = self._store.db, self._context.now()
        if not db.get(_UNANNOUNCED):
            return
        with db.transaction():
            began, by = db.get(_UNANNOUNCED), db.get("paused_by")
            db.set(_UNANNOUNCED, None)
            if not (began and by):
                return
            when = say_moment(datetime.fromisoformat(began).astimezone(now.tzinfo), now.date())
            notice = (
                f"{capitalised(by)} paused Homebase on {when}. "
                "No reminder, routine or message goes out until an adult resumes it."
            )
            self._context.tell_adults(notice, urgency="alarm", but=by)

    def resume(self) -> None:
        """End the pause. If the computer's clock has gone back, this also says that it is now right."""
        adult = self._require_adult("resume Homebase")
        with self._store.db.transaction():
            if self._context.paused_by:
                ClockWatch(self._context).accept(adult)
                self._store.db.set("paused_by", None)
                self._store.db.set("resumed_at", self._context.now().isoformat())
                self._context.log("pause", f"{adult} resumed Homebase.", adult)
        Runner(self._context).advance()
