"""Telling people how a step ended when they were not there to see it."""

from datetime import datetime

from homebase.authority.steps import Outcome, Step
from homebase.common.text import capitalised
from homebase.gate.context import HomeContext
from homebase.household.settings import quiet_hours

_HEADINGS: dict[Outcome, str] = {
    "done": "Done",
    "suggested": "Left to you",
    "refused": "Refused",
    "expired": "Expired",
    "skipped": "Skipped",
    "failed": "Failed",
    "uncertain": "Please check this one",
}


def _notice(step: Step, reader: str, context: HomeContext) -> str:
    if step.outcome == "denied":
        return f"{step.because} {step.left_undone}"
    heading, result = _HEADINGS[step.outcome], step.result
    if result is None or step.outcome not in ("done", "suggested"):
        return f"{heading}: {capitalised(step.summary)}. {step.because}"
    detail = "\n".join((result.text, *result.lines))
    if not step.said_yes:
        return f"{heading}: {detail}"
    whom = "an adult" if step.declared.spends and reader not in context.adults else "you"
    rest = f" It is left to {whom} to {step.summary}." if step.outcome == "suggested" else ""
    return f"{step.said_yes}{rest} {detail}"


def tell_later_askers(step: Step, context: HomeContext, now: datetime) -> None:
    for person in [] if step.replaced_by else step.also_asked_by:
        context.store.mail.tell(person, _notice(step, person, context), now)


def tell_asker(step: Step, context: HomeContext, now: datetime) -> None:
    """Put how a step ended in its asker's inbox. With no asker, the adults hear of an uncertain one."""
    if step.person and _is_left_to_the_timer(step, context, now):
        context.store.news.add(step.person, step=step.id)
        return
    adults = context.adults if step.outcome == "uncertain" else ()
    for person in [step.person] if step.person else adults:
        link = step.result.link if step.result else None
        context.store.mail.tell(person, _notice(step, person, context), now, link=link)


def _is_left_to_the_timer(step: Step, context: HomeContext, now: datetime) -> bool:
    """The timer words a routine's outcomes, and holds an expiry at night if the home has a timer."""
    if step.origin == "routine":
        return step.outcome != "uncertain"
    quiet = quiet_hours(context.household) if step.outcome == "expired" else None
    return bool(quiet and now in quiet and context.store.db.get("ticking_since"))
