"""A week with owners and drivers, for the tests of the calendar's look-ups and of what follows from them."""

from datetime import datetime, timedelta

from homebase.storage.secrets import key_of
from tests.scripted_planner import sure


def book(home, title, start, minutes=60, **more):
    """Straight into the folder, so that it may be in the past. `start` is like "03-02 16:00", in 2026."""
    context = home._gate.context
    begins = datetime.fromisoformat(start if start[4] == "-" else f"2026-{start}")
    begins = begins.replace(tzinfo=context.household.zone)
    if ":" not in start:
        return context.calendar.add(
            title, begins.date(), begins.date() + timedelta(1), now=context.now(), **more
        )[0]
    return context.calendar.add(
        title, begins, begins + timedelta(minutes=minutes), now=context.now(), **more
    )[0]


def asking(home, planner_reads):
    """`ask("calendar.list: what's on [when today]")`, with clauses labelled as in `corpus/`."""

    def ask(line, by="Dana", **more):
        return home.ask(planner_reads(*map(sure, line.split(" || "))), by, **more)

    return ask


def keep_secret(home, event, kept_from):
    secrets = home._gate.secrets
    secrets.keep(secrets.start([kept_from], "Dana"), [], {key_of(event): event.title})
