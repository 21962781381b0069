"""What the gate asks about a change to a note: whose it is, and whether it is still there."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from homebase.actions.notes import FIND_NOTES
from homebase.actions.toolkit.checks import Checks, Records
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Step
from homebase.declarations import Action
from homebase.visibility.notes import find_notes


class NoteChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        """A note belongs to whoever saved it, so a child's change to another's waits for an adult."""
        note = call.view.note(args["id"]) if args.get("id") else None
        if action.picks and args.get("query") and not args.get("id") and call.may(FIND_NOTES):
            note = next(iter(find_notes(args["query"], call.view).named), None)
        return replace(facts, assignee=note.person) if note else facts

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        return None if records.store.notes.get(step.args["id"]) else "That note has been removed."
