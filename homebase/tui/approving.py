"""Showing the signed-in person each waiting step or offered grant, and passing on their answer."""

from collections.abc import Iterable, Sequence

from homebase.agent.replies.reply import Passage
from homebase.authority.grants import GrantCard
from homebase.authority.ladder import PROMOTION_STREAK
from homebase.authority.steps import Step
from homebase.common.text import capitalised
from homebase.session import Session
from homebase.tui.background import off_thread
from homebase.tui.dialogs.ask import Ask
from homebase.tui.dialogs.checklist import Checklist
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.grant import GrantOffer
from homebase.tui.dialogs.step_form import edit_form
from homebase.tui.page_host import PageHost


async def decide_each(host: PageHost, steps: Iterable[Step]) -> None:
    """Ask about each step that waits for this person by the time its turn comes."""
    for earlier in steps:
        step = await off_thread(host.session.find_step, earlier.id)
        if step and _is_theirs(step, host):
            await _answer(host, step)


async def decide(host: PageHost, step: Step) -> None:
    """Show one step, whoever it waits for; then any that were held behind it and are this person's."""
    if settled := await _answer(host, step):
        await decide_each(host, await off_thread(host.session.dependants, settled))


def _is_theirs(step: Step, host: PageHost) -> bool:
    return step.outcome == "waiting" and step.awaits(host.person)


async def _answer(host: PageHost, step: Step) -> Step | None:
    """The step as the answer left it, or None if that is put off."""
    session, person = host.session, host.person
    while True:
        ask = Ask(session, step, host.status, await off_thread(session.ladder.progress, step))
        match await host.app.push_screen_wait(ask):
            case "approve":
                after = await off_thread(session.approve, step.id, trust=ask.trusting, seen=step.digest)
            case "deny":
                after = await off_thread(session.deny, step.id)
            case "reason":
                answered = await host.app.push_screen_wait(_reason_form(session, step, ask.trusting))
                if answered is None:
                    continue
                after = answered
            case "instead":
                after = await off_thread(session.take_instead, step.id)
            case "edit":
                edited = await host.app.push_screen_wait(edit_form(session, step, host.status))
                if edited is None:
                    continue
                after = edited
            case Ask.OVERTAKEN:
                if (found := await off_thread(session.find_step, step.id)) is None:
                    return None
                after = found
            case _:
                return None
        await _retract_waiting(host, step)
        await host.report(after, *await off_thread(session.dependants, after))
        if ask.trusting and person in after.approved_by:
            await _tell_progress(host, step)
        if not _is_theirs(after, host) or (after.id, after.digest) == (step.id, step.digest):
            return after
        step = after  # what waits now is not what was shown, so it needs a look of its own


def _reason_form(session: Session, step: Step, trust: bool) -> Form[Step]:
    """An answer with a word for whoever asked. It starts at no, so that a stray key allows nothing."""

    def answer(values: Values) -> Step:
        if values["answer"] == "yes":
            return session.approve(step.id, trust=trust, seen=step.digest, reason=values["reason"])
        return session.deny(step.id, reason=values["reason"])

    fields = [
        Field("answer", "Answer", options=("no", "yes")),
        Field("reason", "Because", hint="it's a school night"),
    ]
    title = f"Answer {step.person or 'the request'}"
    return Form(title, fields, answer, verb="Answer", intro=capitalised(step.summary))


async def _retract_waiting(host: PageHost, *steps: Step) -> None:
    """The answer takes the place of "Waiting for you", which would otherwise look still open."""
    for step in steps:
        if (said := await off_thread(host.session.describe, step)).tone == "waiting":
            host.retract(said)


async def _tell_progress(host: PageHost, step: Step) -> None:
    if await off_thread(host.session.ladder.progress, step) >= PROMOTION_STREAK:
        host.notify("I won't ask next time. One key on the Ladder screen takes that back.", markup=False)


async def decide_checklist(host: PageHost, steps: Sequence[Step], said: Sequence[Passage] = ()) -> None:
    """One answer for the dates in a text. `said` is the reply that listed them, with its notes."""
    session = host.session
    checklist = Checklist(session, steps, host.status, [one for one in said if one.tone == "note"])
    if (answer := await host.app.push_screen_wait(checklist)) not in ("approve", "deny"):
        return host.reload()
    ticked = [item.step for item in checklist.items if item.ticked and answer == "approve"]
    unticked = [item.step for item in checklist.items if item.step not in ticked]

    def settle() -> list[Step]:
        for step in unticked:
            session.deny(step.id)
        return [session.approve(step.id, seen=step.digest) for step in ticked]

    approved = await off_thread(settle)
    for listing in (one for one in said if one.tone == "question"):
        host.retract(listing)
    if unticked:
        host.tell(Passage("note", "Left out:", tuple(step.args["title"] for step in unticked)))
    return await host.report(*approved)


async def decide_grant(host: PageHost, card: GrantCard) -> bool:
    """Show a grant's card. False if the steps that it covers are not to be asked about one by one."""
    session, grant = host.session, card.grant
    if card.steps and all(step.outside for step in card.steps):
        await decide_checklist(host, card.steps)
        return False
    match await host.app.push_screen_wait(GrantOffer(session, card, host.status)):
        case "seal":
            if steps := await off_thread(session.grants.seal, grant.id):
                await _retract_waiting(host, *card.steps)
                await host.report(*steps)
            else:
                host.done(f"Granted, {card.limits.partition(';')[0]}. The Ladder screen can end it sooner.")
        case "decline":
            await off_thread(session.grants.revoke, grant.id)
            if not card.steps:
                host.done("All right, I'll keep asking.")
        case GrantOffer.OVERTAKEN:
            host.tell(Passage("note", "That was answered somewhere else in the meantime."))
        case _:
            return False
    return True
