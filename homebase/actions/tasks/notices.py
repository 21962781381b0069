"""Telling people what someone else did to their tasks."""

from dataclasses import replace

from homebase.actions.toolkit.tool import Call
from homebase.authority.ladder import is_not_theirs_to_change
from homebase.common.records import Task
from homebase.common.text import listed
from homebase.common.times import say_time


def tell(person: str, did: str, task: Task, call: Call) -> None:
    """Unless they did it, agreed to it or may not know of it. `did` follows the doer's name."""
    step = call.store.steps.get(call.step)
    may_know = not step.is_secret_from(person) and replace(call.view, person=person).shows_task(task)
    if may_know and call.household.member(person) and person not in (call.person, *step.approved_by):
        agreed = f" {listed(sorted(step.approved_by))} said yes." if step.approvals else ""
        call.store.mail.tell(person, f"{call.person or 'Someone'} {did}.{agreed}", call.now)


def tell_its_owner(task: Task, did: str, call: Call) -> None:
    """Of what a child did to it."""
    # The adults are the ones reminded of a dated task that is nobody's.
    for owner in [task.assignee] if task.assignee else call.household.adults if task.due else ():
        if is_not_theirs_to_change(owner, call.person, call.household):
            tell(owner, f"{did} {'your' if task.assignee else 'the'} task “{task.title}”", task, call)


def tell_who_shares_it(task: Task, call: Call) -> None:
    """ "Remind us both" gives each parent a task. The second must not give the same dose again."""
    adults = call.household.adults
    for twin in call.view.tasks() if task.assignee in adults and task.due else ():
        if (
            twin.assignee in adults
            and twin.id != task.id
            and (twin.title, twin.due) == (task.title, task.due)
        ):
            did = f"ticked off “{task.title}” at {say_time(call.now)}. It is on your list too"
            tell(twin.assignee or "", did, twin, call)
