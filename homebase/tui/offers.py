"""What a reply leaves on the table, each as a single key or click."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from homebase.agent.replies.reply import Reply
from homebase.authority.steps import Step
from homebase.tui.decisions import decide_each
from homebase.tui.dialogs.person_form import person_form
from homebase.tui.work import off_thread

if TYPE_CHECKING:
    from homebase.tui.desk import Desk

Say = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class Offer:
    label: str
    take: Callable[[], Awaitable[None]]


def offers_in(reply: Reply, desk: "Desk", say: Say) -> Iterator[Offer]:
    """`say` carries on the conversation, as if the person had typed the words."""
    if name := reply.unknown_contact:
        yield Offer(f"Save {name} as a contact", partial(_save_contact, desk, name, say))
    for speaker in reply.speakers:
        yield Offer(f"Switch to {speaker}", partial(_switch, desk, speaker))
    for step in reply.steps:
        if step.outcome == "refused" and step.widening and desk.status.adult:
            yield Offer(f"Widen the grant: add {step.widening}", partial(_widen, desk, step))
        elif step.instead and step.outcome in ("done", "suggested"):
            yield Offer(step.instead.label, partial(_take_instead, desk, step))
        elif (
            step.outcome == "suggested" and desk.status.adult and step.result and "order" in step.result.data
        ):
            order = step.result.data["order"]
            yield Offer(f"I have ordered the {step.args['item']}", partial(_mark_ordered, desk, order))


async def _switch(desk: "Desk", name: str) -> None:
    desk.action_leave(name)


async def _save_contact(desk: "Desk", name: str, say: Say) -> None:
    form = person_form(desk.home, desk.person, member=False, name=name)
    if contact := await desk.app.push_screen_wait(form):
        desk.done(f"Saved {contact.name} as a contact.")
        await say(contact.name)


async def _widen(desk: "Desk", step: Step) -> None:
    widened = await off_thread(desk.home.grants.widen, step.id, desk.person)
    await _follow(desk, widened, *await off_thread(desk.home.dependants, widened))


async def _take_instead(desk: "Desk", step: Step) -> None:
    await _follow(desk, await off_thread(desk.home.take_instead, step.id, desk.person))


async def _mark_ordered(desk: "Desk", order: int) -> None:
    args = {"order": order, "state": "ordered"}
    await _follow(desk, await off_thread(desk.home.by_hand, "purchase.mark", args, desk.person))


async def _follow(desk: "Desk", *steps: Step) -> None:
    await desk.report(*steps)
    await decide_each(desk, steps)
