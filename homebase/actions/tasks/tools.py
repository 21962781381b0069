"""Chores, to-dos and reminders."""

from dataclasses import replace
from datetime import date
from typing import Any

from homebase.actions.tasks import TASKS, AddTask, FinishTask, ListTasks
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.ladder import is_not_theirs_to_change
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import HomebaseError
from homebase.common.matching import closest, keywords, meant, spelling
from homebase.common.records import Task
from homebase.common.repeats import next_after, occurrences, say_repeat, skipping_no_month
from homebase.common.text import listed
from homebase.common.times import day_of, parse_moment, say_moment
from homebase.household.names import find_member

_RECENT_STEPS = 200


def describe(task: Task, today: date) -> str:
    notes = [
        task.assignee,
        f"due {say_moment(task.due, today)}" if task.due else None,
        task.repeat and say_repeat(task.repeat),
    ]
    return task.title + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


class ListOpenTasks(ActingTool[ListTasks]):
    def preview(self, args: ListTasks, call: Call) -> Preview:
        return Preview(summary=f"read {args.assignee}’s tasks" if args.assignee else "read the tasks")

    def run(self, args: ListTasks, call: Call) -> Result:
        tasks = [
            task for task in call.view.tasks() if not args.assignee or task.assignee in (args.assignee, None)
        ]
        if args.due:
            tasks = [task for task in tasks if task.due is None or day_of(task.due) <= day_of(args.due)]
        heading = f"To do for {args.assignee}:" if args.assignee else "To do:"
        if args.title and keywords(args.title) and tasks:
            matching = closest(args.title, tasks, lambda task: task.title)
            heading = heading if matching else f"No task looks like “{args.title}”. {heading}"
            tasks = matching or tasks
        if not tasks:
            return Result(text=f"There is nothing to do{f' for {args.assignee}' if args.assignee else ''}.")
        return Result(text=heading, lines=tuple(describe(task, call.now.date()) for task in tasks))


class AddOneTask(ActingTool[AddTask]):
    def complete(self, args: AddTask, call: Call) -> AddTask:
        due = call.local(args.due) if args.due else None
        repeat = args.repeat and skipping_no_month(args.repeat, due or call.now.date())
        if repeat and due is None:
            due = next(occurrences(repeat, call.now.date()), call.now.date())
        assignee = find_member(call.household, args.assignee).name if args.assignee else None
        return args.model_copy(update={"assignee": assignee, "due": due, "repeat": repeat})

    def preview(self, args: AddTask, call: Call) -> Preview:
        return Preview(summary=f"add the task {describe(self._task(args), call.asked_on)}")

    def run(self, args: AddTask, call: Call) -> Result:
        task, title = self._task(args), spelling(args.title)
        for other in call.view.tasks():
            if (other.assignee, other.due) == (task.assignee, task.due) and spelling(other.title) == title:
                return Result(text=f"That is already a task: {describe(other, call.now.date())}.")
        task_id = call.store.tasks.put(task)
        return Result(
            text=f"Added a task: {describe(task, call.now.date())}.",
            reversal=Reversal(action="task.done", args=_rule_args(task), memo={"id": task_id}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        task = call.store.tasks.get(memo["id"])
        if task and call.store.steps.get(call.step).approvals:  # not a child taking back their own slip
            _tell_its_owner(task, "removed", call)
        call.store.tasks.remove(memo["id"])

    def _task(self, args: AddTask) -> Task:
        return Task(0, args.title, args.assignee, args.due, args.repeat)


class FinishOneTask(ActingTool[FinishTask]):
    def complete(self, args: FinishTask, call: Call) -> FinishTask:
        """Name the task exactly, so that the rules judge the one that will be ticked off."""
        call.require_reading(TASKS)
        tasks = call.view.tasks()
        if args.id is not None:
            found = [task for task in tasks if task.id == args.id]
        else:
            theirs = [task for task in tasks if args.assignee in (None, task.assignee)]
            found = meant(args.title, theirs, lambda task: task.title, at_least=0.7)
        if len(found) > 1:
            raise HomebaseError(f"That could be {listed((describe(t, call.asked_on) for t in found), 'or')}.")
        if not found:
            raise HomebaseError(f"There is no open task like “{args.title}”.")
        return FinishTask(title=found[0].title, assignee=found[0].assignee, id=found[0].id)

    def preview(self, args: FinishTask, call: Call) -> Preview:
        return Preview(summary=f"tick off {args.title}" + (f" ({args.assignee})" if args.assignee else ""))

    def run(self, args: FinishTask, call: Call) -> Result:
        task = call.store.tasks.get(args.id or 0)
        if task is None or task.done:
            raise HomebaseError(f"“{args.title}” is no longer an open task.")
        if task.repeat and _ticked_today(task, call):
            return Result(text=f"{task.title} was already ticked off today.")
        text, finished = f"Ticked off {task.title}.", replace(task, done=True)
        due = call.local(task.due or call.now.date())
        repeat = task.repeat and skipping_no_month(task.repeat, due)
        if repeat and (following := next_after(repeat, due, call.now.date())):
            finished = replace(task, due=following[0], repeat=following[1])
            text += f" It is next due {say_moment(following[0], call.now.date())}."
        call.store.tasks.put(finished)
        _tell_its_owner(task, "ticked off", call)
        memo = {"id": task.id, "due": task.due and task.due.isoformat(), "repeat": task.repeat}
        reopened = _rule_args(task) | {"due": memo["due"]}
        return Result(text=text, reversal=Reversal(action="task.add", args=reopened, memo=memo))

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        task = call.store.tasks.get(memo["id"])
        if task is None:
            raise HomebaseError("That task has been removed since.")
        due = parse_moment(memo["due"]) if memo["due"] else None
        call.store.tasks.put(replace(task, done=False, due=due, repeat=memo["repeat"]))
        _tell_its_owner(task, "reopened", call)


def _tell_its_owner(task: Task, did: str, call: Call) -> None:
    """Tell a task's owner what a child did to it, unless they agreed to it or may not know of it."""
    step = call.store.steps.get(call.step)
    # The adults are the ones reminded of a dated task that is nobody's.
    for owner in [task.assignee] if task.assignee else call.household.adults if task.due else ():
        theirs = is_not_theirs_to_change(owner, call.person, call.household) and call.household.member(owner)
        may_know = not step.is_secret_from(owner) and replace(call.view, person=owner).shows_task(task)
        if theirs and may_know and owner not in step.approved_by:
            agreed = f" {listed(sorted(step.approved_by))} said yes." if step.approvals else ""
            which = f"{'your' if task.assignee else 'the'} task “{task.title}”"
            call.store.mail.tell(owner, f"{call.person or 'Someone'} {did} {which}.{agreed}", call.now)


def _ticked_today(task: Task, call: Call) -> bool:
    """Whether a repeating task was ticked off today. Saying so twice must not tick off next week's."""
    return any(
        (step.action, step.outcome, step.args.get("id")) == ("task.done", "done", task.id)
        and step.created_at.date() == call.now.date()
        for step in call.store.steps.latest(_RECENT_STEPS)
    )


def _rule_args(task: Task) -> dict[str, Any]:
    return {"title": task.title, "assignee": task.assignee}
