"""The buttons under a reply: save a contact, widen a grant, take an alternative or mark an order placed."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial

from homebase.actions.orders import MARK_ORDER
from homebase.agent.replies.reply import Reply
from homebase.authority.steps import Step
from homebase.tui.approving import decide_each
from homebase.tui.background import off_thread
from homebase.tui.dialogs.person_form import person_form
from homebase.tui.page_host import PageHost

Say = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class Offer:
    label: str
    take: Callable[[], Awaitable[None]]


def offers_in(reply: Reply, host: PageHost, say: Say) -> Iterator[Offer]:
    """`say` carries on the conversation, as if the person had typed the words."""
    if name := reply.unknown_contact:
        yield Offer(f"Save {name} as a contact", partial(_save_contact, host, name, say))
    for speaker in reply.speakers:
        yield Offer(f"Switch to {speaker}", partial(_switch, host, speaker))
    for step in reply.steps:
        if step.outcome == "refused" and step.widening and host.status.adult:
            yield Offer(f"Widen the grant: add {step.widening}", partial(_widen, host, step))
        elif step.instead and step.outcome in ("done", "suggested"):
            yield Offer(step.instead.label, partial(_take_instead, host, step))
        elif (
            step.outcome == "suggested" and host.status.adult and step.result and "order" in step.result.data
        ):
            order = step.result.data["order"]
            yield Offer(f"I have ordered the {step.args['item']}", partial(_mark_ordered, host, order))


async def _switch(host: PageHost, name: str) -> None:
    host.action_sign_out(name)


async def _save_contact(host: PageHost, name: str, say: Say) -> None:
    form = person_form(host.session, member=False, name=name)
    if contact := await host.app.push_screen_wait(form):
        host.done(f"Saved {contact.name} as a contact.")
        await say(contact.name)


async def _widen(host: PageHost, step: Step) -> None:
    widened = await off_thread(host.session.grants.widen, step.id)
    await _follow(host, widened, *await off_thread(host.session.dependants, widened))


async def _take_instead(host: PageHost, step: Step) -> None:
    await _follow(host, await off_thread(host.session.take_instead, step.id))


async def _mark_ordered(host: PageHost, order: int) -> None:
    args = {"order": order, "state": "ordered"}
    await _follow(host, await off_thread(host.session.by_hand, MARK_ORDER.name, args))


async def _follow(host: PageHost, *steps: Step) -> None:
    await host.report(*steps)
    await decide_each(host, steps)
