"""Chores, to-dos and reminders: the actions and their arguments."""

from homebase.declarations import (  # isort: skip
    LOOKING, Action, Args, Domain, Effect, FormField, InRules, Line, Noun, Planned, TaskRepeat, Tier, When,
)  # fmt: skip


class ListTasks(Args):
    title: Line | None = None
    assignee: Line | None = None
    due: When | None = None


class AddTask(Args):
    title: Line
    assignee: Line | None = None
    due: When | None = None
    repeat: TaskRepeat | None = None


class FinishTask(Args):
    title: Line
    assignee: Line | None = None
    id: int | None = None


class EditTask(AddTask):
    id: int | None = None
    new_title: Line | None = None


# fmt: off
TASKS = Domain(
    "task", __name__, position=8,
    called="the tasks", spoken_of_as="chore reminder", private=False, records="task",
    checks=".checks:TaskChecks",
    nouns=(
        Noun(
            "task",
            "task+, chore+, to dos, a to do, todo+, reminder+, (task|chore|to do|todo) (list+|chart|item+)",
            changing="change, touch, avoid", reading="read, check",
        ),
    ),
)
LIST_TASKS = Action(
    "task.list", TASKS, ListTasks, Tier.DO, "read the tasks", LOOKING,
    tool=".tools:ListOpenTasks", resolve=".resolve:list_tasks", reads=True, sifts=True,
    slots="who when query",
)
ADD_TASK = Action(
    "task.add", TASKS, AddTask, Tier.DO, "add tasks", "A task is only a reminder.",
    tool=".tools:AddOneTask", resolve=".resolve:add_task",
    slots="title who when", needs="title", also="except", not_yet={"rotate": "have people take turns"},
    schedule="own",
    rules=InRules(
        "-, add, assign, give, book", time="when a new task is due (or when it is added, if it has no date)",
    ),
    effect=Effect("added", {"done": False}), news="New task: {title}.",
    form=(
        FormField("title", "Task"),
        FormField("assignee", "For", "anyone", "member"),
        FormField("due", hint="tomorrow, every Sunday…"),
    ),
)
FINISH_TASK = Action(
    "task.done", TASKS, FinishTask, Tier.DO, "tick off tasks", "It is easy to reopen.",
    tool=".tools:FinishOneTask", resolve=".resolve:finish_task",
    slots="title who", needs="title", schedule="none",
    rules=InRules("finish", time="when it is ticked off"), effect=Effect("changed", {"done": True}),
    same_when=("id",), wordless=True, news="Done: {title}.", form=(),
)
# fmt: on

ACTIONS = (LIST_TASKS, ADD_TASK, FINISH_TASK)
PLANNED = (Planned("task.edit", EditTask, Tier.DO, "change a task", "title new_title who when"),)
