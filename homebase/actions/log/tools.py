"""Saying who added, changed or approved something, and what came of a request."""

from datetime import datetime

from homebase.actions.log.search import history
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Step
from homebase.common.times import say_moment
from homebase.declarations import Search
from homebase.storage.log import Entry

_MOST_TOLD = 5
_IRREGULAR = {
    "send": "sent", "take": "took", "set": "set", "put": "put", "read": "read", "make": "made",
    "give": "gave", "write": "wrote", "tell": "told", "plan": "planned", "drop": "dropped", "log": "logged",
    "swap": "swapped", "stop": "stopped", "skip": "skipped", "let": "let", "keep": "kept",
}  # fmt: skip
_ENDINGS = {
    "expired": "No answer came in time.",
    "suggested": "It was left for a person to do.",
    "scheduled": "It is scheduled.",
    "uncertain": "I can't tell whether it happened.",
}


class SearchLog(ActingTool[Search]):
    def preview(self, args: Search, call: Call) -> Preview:
        return Preview(summary=f"look for “{args.query}” in the log" if args.query else "look in the log")

    def run(self, args: Search, call: Call) -> Result:
        found, has_every_word = history(args.query or "", call.view, _MOST_TOLD)
        lines = tuple(_told(entry, step, call) for entry, step in found)
        if has_every_word:
            return Result(text="From the log, newest first:" if lines[1:] else "From the log:", lines=lines)
        nothing = f"I have no record of “{args.query}”." if args.query else "I have no record of any change."
        is_adult = call.person in call.household.adults
        why = "It may have come with an import." if is_adult else "An adult may be able to see more."
        return Result(text=f"{nothing} {'The nearest:' if lines else why}", lines=lines)


def _told(entry: Entry, step: Step | None, call: Call) -> str:
    at = step.created_at if step else datetime.fromisoformat(entry.at)
    when = say_moment(at.astimezone(call.household.zone), call.now.date())
    return f"{when}: {_story(step, call.person, call.household.adults) if step else entry.summary}"


def _story(step: Step, reader: str | None, adults: tuple[str, ...]) -> str:
    who = "You" if step.person and step.person == reader else step.person or "Someone"
    who = f"{step.person}’s routine" if step.origin == "routine" and step.person else who
    action, verb, _, rest = step.declared, *step.summary.partition(" ")
    if action.asks_leave:
        opening = f"{who} asked: {rest}."
    elif step.outcome in ("done", "undone") and action.changes:
        opening = f"{who} {_IRREGULAR.get(verb) or verb.removesuffix('e') + 'ed'} {rest}."
    else:
        opening = f"{who} asked to {step.summary}."
    # A reason that came with a yes is for whoever asked.
    said = step.seen_by(reader, adults).said_yes if step.outcome != "denied" else None
    if step.outcome in ("waiting", "held"):
        ending = f"It still waits for {step.deciders or 'an earlier step'}."
    else:
        ending = _ENDINGS.get(step.outcome) or (step.because if step.outcome != "done" else "")
    return " ".join(filter(None, (opening, said, ending)))
