"""Putting waiting steps and offered grants to the person at the desk, and passing on their answers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from homebase.agent.replies.reply import Passage
from homebase.authority.grants import GrantCard
from homebase.authority.ladder import PROMOTION_STREAK
from homebase.authority.steps import Step
from homebase.tui.dialogs.ask import Ask
from homebase.tui.dialogs.grant import GrantOffer
from homebase.tui.dialogs.step_form import edit_form
from homebase.tui.work import off_thread

if TYPE_CHECKING:
    from homebase.tui.desk import Desk


async def decide_each(desk: "Desk", steps: Iterable[Step]) -> None:
    """Ask about each step that waits for this person by the time its turn comes."""
    for earlier in steps:
        step = await off_thread(desk.home.step, earlier.id)
        if _is_theirs(step, desk):
            await _answer(desk, step)


async def decide(desk: "Desk", step: Step) -> None:
    """Show one step, whoever it waits for; then any that were held behind it and are this person's."""
    if settled := await _answer(desk, step):
        await decide_each(desk, await off_thread(desk.home.dependants, settled))


def _is_theirs(step: Step, desk: "Desk") -> bool:
    return step.outcome == "waiting" and step.awaits(desk.person)


async def _answer(desk: "Desk", step: Step) -> Step | None:
    """The step as the answer left it, or None if that is put off."""
    home, person = desk.home, desk.person
    while True:
        ask = Ask(home, step, desk.status, await off_thread(home.ladder.progress, step))
        match await desk.app.push_screen_wait(ask):
            case "approve":
                after = await off_thread(home.approve, step.id, person, trust=ask.trusting, seen=step.digest)
            case "deny":
                after = await off_thread(home.deny, step.id, person)
            case "instead":
                after = await off_thread(home.take_instead, step.id, person)
            case "edit":
                edited = await desk.app.push_screen_wait(edit_form(home, step, desk.status))
                if edited is None:
                    continue
                after = edited
            case Ask.OVERTAKEN:
                after = await off_thread(home.step, step.id)
            case _:
                return None
        await _unsay_waiting(desk, step)
        await desk.report(after, *await off_thread(home.dependants, after))
        if ask.trusting and person in after.approved_by:
            await _tell_progress(desk, step)
        if not _is_theirs(after, desk) or (after.id, after.digest) == (step.id, step.digest):
            return after
        step = after  # what waits now is not what was shown, so it needs a look of its own


async def _unsay_waiting(desk: "Desk", *steps: Step) -> None:
    """The answer takes the place of "Waiting for you", which would otherwise look still open."""
    for step in steps:
        if (said := await off_thread(desk.home.describe, step, desk.person)).tone == "waiting":
            desk.page.unsay(said)


async def _tell_progress(desk: "Desk", step: Step) -> None:
    if await off_thread(desk.home.ladder.progress, step) >= PROMOTION_STREAK:
        desk.notify("I won't ask next time. One key on the Ladder screen takes that back.", markup=False)


async def consider(desk: "Desk", card: GrantCard) -> bool:
    """Show a grant's card. False if the person puts it off, and with it the steps that it covers."""
    home, grant = desk.home, card.grant
    match await desk.app.push_screen_wait(GrantOffer(home, card, desk.status)):
        case "seal":
            if steps := await off_thread(home.grants.seal, grant.id, desk.person):
                await _unsay_waiting(desk, *card.steps)
                await desk.report(*steps)
            else:
                desk.done(f"Granted, {card.limits.partition(';')[0]}. The Ladder screen can end it sooner.")
        case "decline":
            await off_thread(home.grants.revoke, grant.id, desk.person)
            if not card.steps:
                desk.done("All right, I'll keep asking.")
        case GrantOffer.OVERTAKEN:
            desk.tell(Passage("note", "That was answered somewhere else in the meantime."))
        case _:
            return False
    return True
