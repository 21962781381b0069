"""What a tap on a button does."""

from homebase.authority.steps import Step
from homebase.gate.identity.people import People
from homebase.gate.phones.due import wants_yes
from homebase.gate.premises import Premises
from homebase.gate.queue.approvals import Approvals
from homebase.gate.queue.runner import Runner
from homebase.store.pushes import Answer, Push

_VIA = " from a phone"


def take_tap(premises: Premises, token: str) -> Step | None:
    """Returns the step if the tap counted.

    The token is spent last, so a crash loses no tap. Taking it again is harmless: by then that person's
    answer is no longer wanted.
    """
    store = premises.store
    if store.pushes.holding(token) is None:
        return None
    People(premises).follow_file()  # which may void the token
    Runner(premises).advance()
    held = store.pushes.holding(token)
    if held is None:
        return None
    push, answer = held
    step = _answer(premises, push, answer)
    if step.declined and premises.paused_by:
        return None
    with store.db.transaction():
        store.pushes.spend(push)
        if step.declined and not _as_wished(step, push.person, answer):
            notice = f"Your “{answer.capitalize()}” did not count: {step.summary}. {step.declined}"
            store.mail.tell(push.person, notice, premises.now())
    return None if step.declined else step


def _answer(premises: Premises, push: Push, answer: Answer) -> Step:
    step, now = premises.store.steps.get(push.step or ""), premises.now()
    if not wants_yes(step, push.person, now):
        problem = f"It no longer waits for you: it is {step.outcome}."
    elif push.stale or push.digest != step.digest:
        problem = "It has changed since it was shown."
    elif answer == "approve":
        return Approvals(premises).approve(step.id, push.person, seen=push.digest, via=_VIA)
    else:
        return Approvals(premises).deny(step.id, push.person, via=_VIA)
    premises.store.log.record("approval", step, now, by=push.person, note=f"Not counted{_VIA}. {problem}")
    return step.model_copy(update={"declined": problem})


def _as_wished(step: Step, person: str, answer: Answer) -> bool:
    """Whether things stand as the tap would have left them, so that there is nothing to tell."""
    if answer == "deny":
        return step.outcome in ("denied", "expired", "refused")
    return person in step.approved_by or (bool(step.approvals) and step.outcome in ("done", "scheduled"))
