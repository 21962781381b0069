"""What a tap on a button does."""

from dataclasses import replace
from datetime import timedelta

from homebase.actions.tasks import EDIT_TASK, FINISH_TASK
from homebase.agent.replies.step_wording import describe
from homebase.authority.steps import ORIGINS, Proposal, Step
from homebase.common.task_rounds import round_of
from homebase.common.text import capitalised
from homebase.common.times import after
from homebase.gate.gate import Gate
from homebase.gate.queue.intake import Request
from homebase.gate.queue.runner import Runner
from homebase.services.phones.notifications import hush
from homebase.services.phones.outbox import wants_yes
from homebase.services.upkeep import follow_people
from homebase.storage.incoming import Answer, Incoming
from homebase.storage.pushes import Button

_SNOOZE = timedelta(hours=1)
_VIA = f" {ORIGINS['phone']}"
_DEAD = Answer("That button no longer works. Whatever still waits is sent afresh.", "Not counted")
_STANDINGS = {
    "done": "It is done.",
    "failed": "It failed; Homebase says why.",
    "uncertain": "It may have happened; look in Homebase.",
    **dict.fromkeys(("held", "scheduled", "running"), "It has not happened yet."),
    **dict.fromkeys(("denied", "expired", "refused", "skipped"), "It will not happen."),
}


def take_tap(gate: Gate, tap: Incoming) -> list[Step]:
    """Act on it and store what to tell the phone, unless Homebase is paused. Returns the steps answered.

    The token is spent last, so a crash loses no tap. Taking it again is harmless: by then that person's
    answer is no longer wanted.
    """
    context, store = gate.context, gate.context.store
    follow_people(context)  # which may void the token
    Runner(context).advance()
    button, steps = store.pushes.button(tap.text or ""), list[Step]()
    if button is None or button.state == "void":  # the phone may have changed hands, so nothing is said
        told = _DEAD
    elif button.push.task:
        told = _act_on_reminder(gate, button, tap)
    else:
        steps = [_answer(gate, button, step_id) for step_id in button.push.shown]
        told = _told(button, steps)
    if context.paused_by and (not steps or any(step.declined for step in steps)):
        return []
    with store.db.transaction():
        if button and button.state == "live":
            store.pushes.spend(button.push)
            if told.title == _DEAD.title and steps:
                told = replace(told, notice=store.mail.tell(tap.person, told.text, context.now()))
        store.incoming.answer(tap, replace(told, marker=button.push.marker if button else None))
    return [step for step in steps if not step.declined]


def _act_on_reminder(gate: Gate, button: Button, tap: Incoming) -> Answer:
    """Only on the round that it reminded of: a late "Done" must not tick off tomorrow's."""
    store, view = gate.context.store, gate.look(tap.person).view
    steps = store.steps.of_receipt(tap.receipt)  # from before a crash
    if not steps:
        stored = store.tasks.get(int((button.push.task or "").partition(" ")[0]))
        task = view.as_it_stands(stored) if stored and not stored.done and view.shows_task(stored) else None
        if button.state == "used" or task is None or round_of(task) != button.push.task:
            return Answer("That reminder has been ticked off, moved or answered since.", "Already settled")
        later = {"due": after(view.now.replace(second=0), _SNOOZE).isoformat()}
        action, more = (FINISH_TASK, {}) if button.answer == "done" else (EDIT_TASK, later)
        proposal = Proposal(action=action.name, args={"title": task.title, "id": task.id} | more)
        request = Request(tap.person, "phone", button.answer.capitalize(), receipt=tap.receipt)
        steps = gate.intake.submit([proposal], request)
    return Answer(str(describe(steps[0], tap.person, gate.context.adults)), steps=[steps[0].id])


def _told(button: Button, steps: list[Step]) -> Answer:
    person, word = button.push.person, "yes" if button.answer == "approve" else "no"
    steps = [step for step in steps if not (step.declined and step.is_secret_from(person))]
    if not steps:
        return _DEAD
    counted = [step for step in steps if not step.declined]
    missed = [step for step in steps if step.declined and not _as_wished(step, button)]
    if counted:
        title, opening = "Approved" if word == "yes" else "Denied", f"Your {word} counted"
    elif missed:
        title, opening = _DEAD.title, f"Your “{button.answer.capitalize()}” did not count"
    else:
        title, opening = "Already settled", "Nothing more is needed from you"
    lines = [f"{step.summary}. {step.declined if step in missed else _standing(step)}" for step in steps]
    if steps[1:]:
        opening += f" for {len(counted)} of {len(steps)}" if counted and missed else ""
        listing = "".join(f"\n• {capitalised(line)}" for line in lines)
    else:
        listing = f" {lines[0]}"
    return Answer(f"{hush(steps[0], person)}{opening}:{listing}", title, steps=[step.id for step in counted])


def _standing(step: Step) -> str:
    if step.outcome == "waiting" and step.approvers:
        return f"It waits for {step.deciders}."
    return _STANDINGS.get(step.outcome, "Homebase has the details.")


def _answer(gate: Gate, button: Button, step_id: str) -> Step:
    context, push = gate.context, button.push
    step, now = context.store.steps.get(step_id), context.now()
    if button.state == "used":
        return step.declining(f"It was answered before. {_standing(step)}")
    if not wants_yes(step, push.person, now):
        problem = f"It no longer waits for you: it is {step.outcome}."
    elif push.stale or push.shown[step_id] != step.digest:
        problem = "It has changed since it was shown."
    elif button.answer == "approve":
        return gate.approvals.approve(step.id, push.person, seen=step.digest, via=_VIA)
    else:
        return gate.approvals.deny(step.id, push.person, via=_VIA)
    context.store.log.record("approval", step, now, by=push.person, note=f"Not counted{_VIA}. {problem}")
    return step.declining(problem)


def _as_wished(step: Step, button: Button) -> bool:
    """Whether things stand as the tap would have left them, so that the inbox need not hear of it."""
    if button.answer == "deny":
        return step.outcome in ("denied", "expired", "refused")
    person = button.push.person
    return person in step.approved_by or (bool(step.approvals) and step.outcome in ("done", "scheduled"))
