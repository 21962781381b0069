"""What the tests of routines keep saying."""

from datetime import UTC, timedelta

from homebase import Home
from tests.helpers import edit_household

BINS = "every Monday at 7am tell Sam to put the bins out"


def add_routine(home, words, by="Dana"):
    """Ask for a routine and approve it. Returns its id."""
    [step] = home.ask(words, by).steps
    assert (step.action, step.outcome) == ("routine.add", "waiting"), step.because or step.question
    return home.approve(step.id, "Dana").result.data["routine"]


def inbox(home, person, containing=""):
    """Oldest first."""
    messages = reversed(home._gate.context.store.mail.of(person))
    return [m for m in messages if m.state == "delivered" and containing in m.body]


def arrivals(home, person, containing):
    return [f"{message.at:%m-%d %H:%M}" for message in inbox(home, person, containing)]


def runs(home):
    return [step for step in reversed(home._gate.steps.latest(500)) if step.origin == "routine"]


def tick_at(home, clock, *moments):
    """Each moment is like "03-09 07:00", in 2026."""
    for moment in moments:
        clock.set(f"2026-{moment}")
        home.tick()


def tick_through(home, clock, hours, every=15):
    """In real time, so that a change of the clocks skips or repeats an hour as it does on the wall."""
    for _ in range(hours * 60 // every):
        clock.now = (clock.now.astimezone(UTC) + timedelta(minutes=every)).astimezone(clock.now.tzinfo)
        home.tick()


def restarted(home, clock):
    return Home(home.folder.root, clock=clock)


def set_quiet_hours(home, hours):
    edit_household(home, '"22:00-08:00"', f'"{hours}"')


def stock_up(home):
    """Nothing is low, so the stock check stays out of the way."""
    edit_household(home, "count: 14", "count: 140")
    return home


def count(home, item, number):
    assert home.session("Dana").by_hand("pantry.set", {"item": item, "count": number}).outcome == "done"


def add_task(home, title, due, assignee="Sam", **more):
    step = home.session("Dana").by_hand(
        "task.add", {"title": title, "due": due, "assignee": assignee, **more}
    )
    assert step.outcome == "done", step.because
    return step
