"""Bringing a home up to date. Every command does, so a service is imported only when it has work to do."""

from homebase.gate.clock_watch import ClockWatch
from homebase.gate.context import HomeContext
from homebase.gate.house_rules import tell_of_new_readings
from homebase.gate.queue.runner import Runner
from homebase.gate.secrets import Secrets
from homebase.services import SHORT_MONTHS_OWED, TOLD_OF_OPEN_NAMES, UNLOGGED_SYNC


def advance(context: HomeContext, *, quickly: bool = False) -> None:
    """Expire, deliver and run whatever is due. `quickly` leaves mail and other slow steps for later."""
    db = context.store.db
    ClockWatch(context).check()
    follow_people(context)
    if not (context.signed.demo or db.get(TOLD_OF_OPEN_NAMES)):
        from homebase.services.identity.pins import Pins

        Pins(context).tell_of_open_names()
    Secrets(context).follow_home()
    Runner(context).advance(quickly=quickly)
    if db.get(UNLOGGED_SYNC):
        from homebase.services.calendar_sync.calendar_sync import CalendarSync

        CalendarSync(context).log_what_was_cut_off()
    tell_of_new_readings(context)
    if db.get(SHORT_MONTHS_OWED) is not None:
        from homebase.services.short_months import tell_of_skipping_events

        tell_of_skipping_events(context)


def follow_people(context: HomeContext) -> None:
    """Put a demo home's edited `household.yaml` in force, and keep the copy of the renames fresh."""
    if context.signed.demo and context.signed.people_edited():
        from homebase.services.identity.people_editor import PeopleEditor

        PeopleEditor(context).adopt_demo_edits()
    context.store.renames.saved.keep_copy()
