"""Chores, to-dos and reminders: the actions and their arguments."""

from homebase.declarations import LOOKING, Action, Args, Domain, Line, Repeat, Tier, When
from homebase.declarations import as_list as as_list


class ListTasks(Args):
    title: Line | None = None
    assignee: Line | None = None
    due: When | None = None


class AddTask(Args):
    title: Line
    assignee: Line | None = None
    due: When | None = None
    repeat: Repeat | None = None


class FinishTask(Args):
    title: Line
    assignee: Line | None = None
    id: int | None = None


TASKS = Domain("task", __name__, position=8)

ACTIONS = (
    Action(
        "task.list",
        TASKS,
        ListTasks,
        Tier.DO,
        "read the tasks",
        LOOKING,
        tool=".tools:ListOpenTasks",
        resolve=".resolve:list_tasks",
        reads=True,
    ),
    Action(
        "task.add",
        TASKS,
        AddTask,
        Tier.DO,
        "add tasks",
        "A task is only a reminder.",
        tool=".tools:AddOneTask",
        resolve=".resolve:add_task",
    ),
    Action(
        "task.done",
        TASKS,
        FinishTask,
        Tier.DO,
        "tick off tasks",
        "It is easy to reopen.",
        tool=".tools:FinishOneTask",
        resolve=".resolve:finish_task",
    ),
)
