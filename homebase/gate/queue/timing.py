"""When a step is due, and when it is too late."""

from datetime import datetime, timedelta

from homebase.authority.steps import Step
from homebase.common.times import after

PATIENCE = timedelta(hours=48)
RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 20, 60))


def expiry_of(step: Step, now: datetime) -> datetime:
    """When a waiting step expires: at the action's own time or in 48 hours, whichever is first."""
    latest, deadline = after(now, PATIENCE), step.preview.deadline if step.preview else None
    return min(latest, deadline) if deadline and deadline > now else latest


def has_expired(step: Step, now: datetime) -> bool:
    if step.outcome in ("waiting", "incomplete"):
        return bool(step.expires_at and step.expires_at <= now)
    deadline = step.preview.deadline if step.preview else None
    if deadline is None or deadline <= step.created_at:
        return False
    # What was agreed may run late, after a sleep or a pause, but not days late.
    return now >= deadline + (timedelta() if step.pending else PATIENCE)


def is_for_later(step: Step, now: datetime) -> bool:
    return step.due_at is not None and step.due_at > now


def is_run_of_a_routine(step: Step) -> bool:
    """Whether it comes from a routine that a person set up. The stock check's steps share that origin."""
    return step.origin == "routine" and step.words.startswith("Routine ")
