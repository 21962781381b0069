"""Chores, to-dos and reminders: the actions and their arguments."""

from homebase.declarations import (
    LOOKING,
    Action,
    Args,
    Domain,
    Effect,
    InRules,
    Line,
    Noun,
    Repeat,
    Tier,
    When,
)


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


TASKS = Domain(
    "task",
    __name__,
    position=8,
    nouns=(
        Noun(
            "task",
            "task+, chore+, to dos, a to do, todo+, reminder+, (task|chore|to do|todo) (list+|chart|item+)",
            changing="change, touch, avoid",
            reading="read, check",
        ),
    ),
    records="task",
)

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
        slots="who when query",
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
        slots="title who when",
        needs="title",
        rules=InRules(
            "-, add, assign, give, book",
            time="when a new task is due (or when it is added, if it has no date)",
        ),
        effect=Effect("added", {"done": False}),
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
        slots="title who",
        needs="title",
        rules=InRules("finish", time="when it is ticked off"),
        effect=Effect("changed", {"done": True}),
    ),
)
