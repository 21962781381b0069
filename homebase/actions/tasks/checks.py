"""What the gate asks about a change to the tasks: whose it is, when it is due, and who will read it."""

from dataclasses import replace
from datetime import datetime
from typing import Any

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
            return replace(facts, assignee=facts.assignee or _owner(args, call))
        repeat, household = args.get("repeat"), call.household
        due = call.local(args["due"]) if args.get("due") else None
        first = due or call.now.date()
        dues = [*([due] if due else []), *(repeats(repeat, first) if repeat else [])]
        facts = replace(facts, occurrences=tuple((one, one) for one in dict.fromkeys(dues)))

        everyone = [] if call.person in household.adults else [person.name for person in household.people]
        readers = [facts.assignee] if facts.assignee else everyone  # a task for nobody is on every list
        reminders = [first, *repeats(repeat, first, days=366, most=366)] if repeat else dues
        return with_readers(facts, readers, reminders if readers else [], call)

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        if "id" not in step.args or ((task := records.store.tasks.get(step.args["id"])) and not task.done):
            return None
        return f"“{step.args.get('title', 'That')}” is no longer an open task."


def _owner(args: dict[str, Any], call: Call) -> str | None:
    """A task may be named by its number, by its title or by both."""
    title = spelling(args.get("title") or "")
    tasks = (task for task in call.store.tasks.open() if args.get("id") in (None, task.id))
    by_number = "id" in args and not title
    return next((task.assignee for task in tasks if by_number or spelling(task.title) == title), None)
