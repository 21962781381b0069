"""Reminders of tasks, events and approvals. Each is worked out when it can be told, so none goes stale."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

from homebase.authority.steps import Step
from homebase.household.mentions import guest_labels, members_at
from homebase.records import Event, Task
from homebase.repeats import last_by
from homebase.routines.sweep import Sweep, logger
from homebase.text import capitalised, listed
from homebase.times import instant, say_day, say_moment, say_time, stamp

_UNTIMED_TASK_HOUR = time(9)
_EVENT_LEAD = timedelta(minutes=30)
_APPROVAL_PATIENCE = timedelta(hours=4)


def _may(sweep: Sweep, person: str, action: str) -> bool:
    return sweep.gate.intake.check(action, {}, person).verdict == "do"


def remind_of_tasks(sweep: Sweep) -> None:
    """A person's tasks that come due together share one notice."""
    owed = defaultdict[str, list[tuple[str, date, str]]](list)
    for task in sweep.store.tasks.open():
        due = _task_time(task, sweep)
        if due is None or not sweep.owes(due):
            continue
        assignee = sweep.household.member(task.assignee)
        for person in (assignee.name,) if assignee else sweep.household.adults:
            job = f"task {task.id} {person}"
            if not sweep.has_run(job, due.date()) and sweep.gate.look(person).view.shows_task(task):
                owed[person].append((job, due.date(), _task_line(task, due, sweep.now)))
    for person, reminders in owed.items():
        allowed, lines = _may(sweep, person, "task.list"), []
        with sweep.store.db.transaction():
            for job, day, line in reminders:
                with sweep.claim(job, day) as mine:
                    lines += [line] if mine and allowed else []
            if lines:
                sweep.tell(
                    person, "\n  ".join(("Reminders:", *lines)) if lines[1:] else f"Reminder: {lines[0]}"
                )
                logger.info("Reminded %s of what is to do.", person)


def _task_time(task: Task, sweep: Sweep) -> datetime | None:
    """A repeating task comes round again whether or not it was ticked off the last time."""
    if task.due is None:
        return None
    due = task.due if isinstance(task.due, datetime) else datetime.combine(task.due, _UNTIMED_TASK_HOUR)
    due = instant(due, sweep.household.zone)
    return (last_by(task.repeat, due, sweep.now) or due) if task.repeat else due


def _task_line(task: Task, due: datetime, now: datetime) -> str:
    day = "today" if due.date() == now.date() else say_day(due, now.date())
    clock = f" at {say_time(due)}" if isinstance(task.due, datetime) else ""
    return f"{task.title} (due {day}{clock})"


def remind_of_events(sweep: Sweep) -> None:
    """Shortly before an event with a time. Once it has begun, a reminder is pointless."""
    now = sweep.now.astimezone(UTC)
    for event in sweep.gate.premises.calendar.between(now, now + _EVENT_LEAD + timedelta(seconds=1)):
        start = event.start
        if not isinstance(start, datetime) or sweep.has_come(start):
            continue
        if not sweep.owes(start.astimezone(UTC) - _EVENT_LEAD):
            continue
        place = f", at {event.location}" if event.location else ""
        for person in _going(event, sweep):
            job = f"event {event.uid} {person}"
            if sweep.store.runs.claimed(job, stamp(start)):
                continue
            allowed = _may(sweep, person, "calendar.list") and sweep.gate.look(person).view.shows_event(event)
            with sweep.claim(job, stamp(start)) as mine:
                if mine and allowed:
                    sweep.tell(person, f"At {say_time(start)}: {event.title}{place}")
                    logger.info("Reminded %s of an event.", person)


def _going(event: Event, sweep: Sweep) -> list[str]:
    """The members whom the event names. If none is an adult, the adults too: somebody has to drive."""
    household = sweep.household
    named = members_at(event.title, guest_labels(event), household)
    return named if set(named) & set(household.adults) else [*named, *household.adults]


def remind_of_approvals(sweep: Sweep) -> None:
    """Once for each approver: after four hours, or halfway to the expiry if that is sooner."""
    for step in sweep.store.steps.having("waiting"):
        if step.expires_at is None or sweep.has_come(step.expires_at):
            continue
        asked = step.created_at.astimezone(UTC)
        if not sweep.owes(asked + min(_APPROVAL_PATIENCE, (step.expires_at - asked) / 2)):
            continue
        for person in step.approvers:
            if sweep.store.runs.claimed(f"approval {step.id}", person):
                continue
            with sweep.claim(f"approval {step.id}", person) as mine:
                if mine and sweep.gate.steps.get(step.id).awaits(person):
                    sweep.tell(person, _nudge(step, person, step.expires_at, sweep))
                    logger.info("Reminded %s of step %s.", person, step.id)


def _nudge(step: Step, person: str, expiry: datetime, sweep: Sweep) -> str:
    until = say_moment(instant(expiry, sweep.household.zone), sweep.now.date())
    hush = f"Keep this secret from {listed(names)}.\n" if (names := step.kept_from_besides(person)) else ""
    return (
        f"{hush}Still waiting for your yes or no: {step.summary}\n"
        f"{capitalised(step.person or 'someone')} asked. It is step {step.id}, and expires {until}."
    )
