"""What the gate asks about a change to the tasks: whose it is, when it is due, and who will read it."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from homebase.actions.tasks import TASKS
from homebase.actions.toolkit.checks import Checks, Records
from homebase.actions.toolkit.readers import repeats, with_readers
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Step
from homebase.common.matching import spelling
from homebase.declarations import Action


class TaskChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        if action.picks:
            return _of_a_change(facts, args, call)
        repeat = args.get("repeat")
        due = call.local(args["due"]) if args.get("due") else None
        first = due or call.now.date()
        dues = [*([due] if due else []), *(repeats(repeat, first) if repeat else [])]
        facts = replace(facts, occurrences=tuple((one, one) for one in dict.fromkeys(dues)))

        readers = _readers(facts.assignee, call)
        reminders = [first, *repeats(repeat, first, days=366, most=366)] if repeat else dues
        return with_readers(facts, readers, reminders if readers else [], call)

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        if "id" not in step.args or ((task := records.store.tasks.get(step.args["id"])) and not task.done):
            return None
        return f"“{step.args.get('title', 'That')}” is no longer an open task."


def _of_a_change(facts: Facts, args: dict[str, Any], call: Call) -> Facts:
    """The rules judge a task as it stands. Its number says which, whatever the other arguments claim."""
    given, title = facts.assignee, spelling(facts.title or "")
    if args.get("id") is None:
        named = (task.assignee for task in call.store.tasks.open() if spelling(task.title) == title)
        return replace(facts, assignee=given or next(named, None))
    task = call.store.tasks.get(args["id"])
    if task is None:
        return facts
    hidden = call.view.is_secret(TASKS, task.id)  # which rule its title meets would be a clue
    facts = replace(facts, title=facts.title if hidden else task.title, assignee=task.assignee)
    if facts.new_title or given not in (None, task.assignee):  # its words are new to whoever has it next
        reader = given or task.assignee
        told = with_readers(replace(facts, assignee=reader), _readers(reader, call), [], call)
        return replace(told, assignee=task.assignee)
    return facts


def _readers(assignee: str | None, call: Call) -> list[str]:
    household = call.household
    everyone = [] if call.person in household.adults else [person.name for person in household.people]
    return [assignee] if assignee else everyone  # a task for nobody is on every list
