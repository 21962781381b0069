"""What a tap on a button does."""

from dataclasses import dataclass, replace

from homebase.authority.steps import Step
from homebase.gate.gate import Gate
from homebase.gate.queue.runner import Runner
from homebase.services.phones.notifications import hush
from homebase.services.phones.outbox import wants_yes
from homebase.services.upkeep import follow_people
from homebase.storage.pushes import Answer, Button, Push

_VIA = " from a phone"
_DEAD = "That button no longer works. Whatever still waits is sent afresh."
_STANDINGS = {
    "done": "It is done.",
    "failed": "It failed; Homebase says why.",
    "uncertain": "It may have happened; look in Homebase.",
    **dict.fromkeys(("held", "scheduled", "running"), "It has not happened yet."),
    **dict.fromkeys(("denied", "expired", "refused", "skipped"), "It will not happen."),
}


@dataclass(frozen=True)
class Tap:
    """What came of a tap, and what to tell the phone."""

    push: Push
    title: str
    text: str
    counted: Step | None = None
    notice: int | None = None  # the inbox message that says the same


def take_tap(gate: Gate, token: str) -> Tap | None:
    """None for a token that is not known, or while Homebase is paused.

    The token is spent last, so a crash loses no tap. Taking it again is harmless: by then that person's
    answer is no longer wanted.
    """
    context, store = gate.context, gate.context.store
    if store.pushes.button(token) is None:
        return None
    follow_people(context)  # which may void the token
    Runner(context).advance()
    if (button := store.pushes.button(token)) is None:
        return None
    push, answer = button.push, button.answer
    if button.state == "void":  # the phone may have changed hands, so nothing is said of the step
        return Tap(push, "Not counted", _DEAD)
    if button.state == "used":
        step = store.steps.get(push.step or "")
        return _told(button, step.declining(f"It was answered before. {_standing(step)}"))
    step = _answer(gate, push, answer)
    if step.declined and context.paused_by:
        return None
    tap = _told(button, step)
    with store.db.transaction():
        store.pushes.spend(push)
        if step.declined and not _as_wished(step, push.person, answer):
            tap = replace(tap, notice=store.mail.tell(push.person, tap.text, context.now()))
    return tap


def _told(button: Button, step: Step) -> Tap:
    push, answer = button.push, button.answer
    if step.declined and step.is_secret_from(push.person):
        return Tap(push, "Not counted", _DEAD)
    start, what = hush(step, push.person), step.summary
    if not step.declined:
        title, word = ("Approved", "yes") if answer == "approve" else ("Denied", "no")
        return Tap(push, title, f"{start}Your {word} counted: {what}. {_standing(step)}", counted=step)
    if _as_wished(step, push.person, answer):
        return Tap(
            push, "Already settled", f"{start}Nothing more is needed from you: {what}. {_standing(step)}"
        )
    return Tap(
        push, "Not counted", f"{start}Your “{answer.capitalize()}” did not count: {what}. {step.declined}"
    )


def _standing(step: Step) -> str:
    if step.outcome == "waiting" and step.approvers:
        return f"It waits for {step.deciders}."
    return _STANDINGS.get(step.outcome, "Homebase has the details.")


def _answer(gate: Gate, push: Push, answer: Answer) -> Step:
    context = gate.context
    step, now = context.store.steps.get(push.step or ""), context.now()
    if not wants_yes(step, push.person, now):
        problem = f"It no longer waits for you: it is {step.outcome}."
    elif push.stale or push.digest != step.digest:
        problem = "It has changed since it was shown."
    elif answer == "approve":
        return gate.approvals.approve(step.id, push.person, seen=push.digest, via=_VIA)
    else:
        return gate.approvals.deny(step.id, push.person, via=_VIA)
    context.store.log.record("approval", step, now, by=push.person, note=f"Not counted{_VIA}. {problem}")
    return step.declining(problem)


def _as_wished(step: Step, person: str, answer: Answer) -> bool:
    """Whether things stand as the tap would have left them, so that the inbox need not hear of it."""
    if answer == "deny":
        return step.outcome in ("denied", "expired", "refused")
    return person in step.approved_by or (bool(step.approvals) and step.outcome in ("done", "scheduled"))
