"""A task in words."""

from datetime import date

from homebase.common.records import Task
from homebase.common.repeats import say_repeat
from homebase.common.text import listed
from homebase.common.times import say_moment
from homebase.storage.task_events import event_followed
from homebase.visibility.view import View

ITS_EVENT = "its event"  # a step's words are read by people from whom the event may be kept


def describe(task: Task, today: date, event: str | None = ITS_EVENT) -> str:
    notes = [
        f"{task.assignee}’s turn, then {_next_turns(task)}" if task.rotate[1:] else task.assignee,
        task.due and f"due {say_moment(task.due, today)}" + " this time" * bool(task.usual and task.repeat),
        task.repeat and say_repeat(task.repeat),
        task.follows and (f"moves with {event}" if event else "its event is no longer on the calendar"),
        task.follows and task.follows.every and event and "each time",
    ]
    said = [note for note in notes if isinstance(note, str)]
    return task.title + (f" ({', '.join(said)})" if said else "")


def _next_turns(task: Task) -> str:
    return listed(f"{name}’s" for name in task.rotate[1:])


def event_title(task: Task, view: View) -> str | None:
    """What this person may call the event that the task follows. None if it has gone."""
    event = task.follows and event_followed(task.follows, view.calendar)
    if not event:
        return None
    return f"“{event.title}”" if view.may_learn_of(event) else ITS_EVENT
