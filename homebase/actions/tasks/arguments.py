"""What the tasks' tools share: finding a task, and completing its people, its times and its event."""

from datetime import datetime
from typing import Any, TypeVar

from homebase.actions.calendar import PickEvent
from homebase.actions.calendar.events import pick
from homebase.actions.tasks import TASKS, AddTask, FollowEvent
from homebase.actions.tasks.wording import describe
from homebase.actions.toolkit.tool import Call
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.matching import meant
from homebase.common.records import Follows, Task
from homebase.common.repeats import is_hourly, occurrences, skipping_no_month
from homebase.common.text import listed
from homebase.common.times import Moment, day_of
from homebase.household.names import find_member
from homebase.storage.task_events import edge_of

A = TypeVar("A", bound=AddTask)


def find_task(title: str, task_id: int | None, call: Call, whose: str | None = None) -> Task:
    """The open task with that number, or else the one with a title like that."""
    call.require_reading(TASKS)
    if task_id is not None:
        stored = call.store.tasks.get(task_id)
        standing = [call.view.as_it_stands(stored)] if stored and not stored.done else []
        found = list(filter(call.view.shows_task, standing))
    else:
        theirs = [task for task in call.view.tasks() if whose in (None, task.assignee)]
        found = meant(title, theirs, lambda task: task.title, at_least=0.7)
    if len(found) > 1:
        raise HomebaseError(f"That could be {listed((describe(t, call.asked_on) for t in found), 'or')}.")
    if not found:
        raise HomebaseError(f"There is no open task like “{title}”.")
    return found[0]


def completed(args: A, call: Call, was_due: Moment | None = None) -> A:
    """With proper names and local times. A repeat with no `due` keeps the time of day of `was_due`."""
    due, today = call.local(args.due) if args.due else None, call.now.date()
    start = due or (was_due + (max(day_of(was_due), today) - day_of(was_due)) if was_due else today)
    if args.repeat and is_hourly(args.repeat) and not isinstance(start, datetime):
        raise BadInput("A repeat by the hour needs a time to start from. Give the first time that it is due.")
    repeat = args.repeat and skipping_no_month(args.repeat, start)
    if repeat and due is None:
        due = next(occurrences(repeat, start), start)
    assignee = find_member(call.household, args.assignee).name if args.assignee else None
    filled: dict[str, Any] = {"assignee": assignee, "due": due, "repeat": repeat}
    if args.rotate:
        filled["rotate"] = _turns(args.rotate, assignee, call)
    if args.follows and (repeat or not due):
        raise BadInput("A task that follows an event needs a `due`, and takes no `repeat`.")
    if args.follows and due:
        filled["follows"] = _event(args.follows, due, call)
    return args.model_copy(update=filled)


def _turns(names: list[str], first: str | None, call: Call) -> list[str]:
    members = list(dict.fromkeys(find_member(call.household, name).name for name in names))
    if len(members) < 2:
        raise BadInput("Taking turns needs at least two people.")
    start = members.index(first) if first in members else 0
    return members[start:] + members[:start]


def _event(follows: FollowEvent, due: Moment, call: Call) -> FollowEvent:
    """Named by its UID alone, since the task may be shown to people from whom the event is kept."""
    if not (follows.uid or follows.event):
        if follows.at is None:
            raise BadInput("Say which event it follows, by its `event` title or its `uid`.")
        return follows
    event = pick(
        PickEvent(event=follows.event or "That", uid=follows.uid, occurrence=follows.occurrence), call
    )
    same_day = isinstance(due, datetime) and due.date() == day_of(event.start)
    at = follows.at or edge_of(event, from_end=follows.from_end, timed=same_day)
    return follows.model_copy(
        update={"event": None, "uid": event.uid, "occurrence": event.occurrence, "at": at}
    )


def followed(follows: FollowEvent | None, call: Call) -> Follows | None:
    """With no UID, the event is the one that an earlier step of the request has made or moved."""
    if follows is None or follows.at is None:
        return None
    event = {"uid": follows.uid or "", "occurrence": follows.occurrence}
    if not follows.uid and call.step.isdigit():
        earlier = (call.store.steps.get(one).result for one in call.store.steps.get(call.step).after)
        event = next((result.data for result in earlier if result and "uid" in result.data), event)
    at = call.local(follows.at)
    return Follows(event["uid"] or "", event.get("occurrence"), at, follows.from_end, follows.every)
