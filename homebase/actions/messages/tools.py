"""Inboxes and drafts."""

from collections.abc import Sequence
from typing import Any, TypeVar

from homebase.actions.messages import WriteMessage
from homebase.actions.toolkit.links import message_link
from homebase.actions.toolkit.tool import ActingTool, Call, Tool
from homebase.authority.counterparts import against_sending
from homebase.authority.facts import Facts, Findings
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.matching import Query, keywords
from homebase.common.records import Message, MessageState
from homebase.common.text import clean, counted, listed, shorten
from homebase.common.times import say_moment
from homebase.declarations import Search
from homebase.household.model import Contact
from homebase.visibility.lookup import scheduled_messages

_MOST_LISTED = 10
_KINDS: dict[str, MessageState] = {
    "draft": "draft",
    "scheduled": "scheduled",
    "unsent": "unsent",
    "sent": "sent",
    "inbox": "delivered",
}
W = TypeVar("W", bound=WriteMessage)


def may_write_to(names: Sequence[str], call: Call) -> bool:
    """Whether the house rules let this person message these people now, on the yeses that the step has."""
    facts = Facts("message.send", call.person, call.now, tuple(names))
    return against_sending(facts, call.view.rules, call.store.steps.get(call.step).approved_by) == Findings()


def _lines(message: Message, call: Call) -> list[str]:
    when, to = say_moment(call.local(message.at), call.now.date()), listed(message.to)
    heading = {
        "delivered": f"{'New, from' if message.unread else 'From'} {message.sender}, {when}",
        "draft": f"Draft to {to}",
        "scheduled": f"To {to}, scheduled for {when}",
        "unsent": f"To {to}, not sent yet",
        "sent": f"Sent to {to}, {when}",
    }[message.state]
    first, *rest = clean(message.body).splitlines() or [""]
    link = [message.link] if message.link else []
    return [f"{heading}: {first}", *(f"  {line}" for line in (*rest, *link) if line.strip())]


class ListMessages(ActingTool[Search]):
    def preview(self, args: Search, call: Call) -> Preview:
        return Preview(summary=f"read {call.person or 'your'}{'’s' if call.person else ''} messages")

    def run(self, args: Search, call: Call) -> Result:
        words = (args.query or "").lower().split()
        states = {state for kind, state in _KINDS.items() if kind in words or f"{kind}s" in words}
        about = " ".join(word for word in words if word.removesuffix("s") not in _KINDS)
        states = states or {state for state in _KINDS.values() if state != "sent"}
        found, count = self._about(about, states, call) if keywords(about) else self._latest(states, call)
        if not found:
            return Result(
                text=f"You have no messages like “{args.query}”." if args.query else "You have no messages."
            )
        shown = sorted(found, key=lambda message: not message.unread)[:_MOST_LISTED]
        call.store.mail.mark_read(call.sender, [message.id for message in shown])
        latest = f" The latest {len(shown)}:" if len(shown) < count else ""
        return Result(
            text=f"You have {counted(count, 'message')}.{latest}",
            lines=tuple(line for message in shown for line in _lines(message, call)),
        )

    def _about(self, words: str, states: set[MessageState], call: Call) -> tuple[list[Message], int]:
        fit = Query(words).score
        found = [
            message
            for message in (
                *scheduled_messages(call.sender, call.store),
                *call.store.mail.of(call.sender, *states),
            )
            if message.state in states and fit(f"{message.sender} {listed(message.to)} {message.body}") >= 0.7
        ]
        return found, len(found)

    def _latest(self, states: set[MessageState], call: Call) -> tuple[list[Message], int]:
        """Enough of them to fill the list, and how many there are."""
        mail, owner = call.store.mail, call.sender
        scheduled = scheduled_messages(owner, call.store) if "scheduled" in states else []
        unread, _ = mail.unread(owner, _MOST_LISTED if "delivered" in states else 0)
        read = [message for message in mail.of(owner, *states, limit=_MOST_LISTED) if not message.unread]
        return [*unread, *scheduled, *read], len(scheduled) + mail.count(owner, *states)


class Addressed(Tool[W]):
    def complete(self, args: W, call: Call) -> W:
        return args.model_copy(
            update={"to": list(dict.fromkeys(call.contact(name).name for name in args.to))}
        )

    def _details(self, args: W, call: Call) -> list[tuple[str, str]]:
        def where(contact: Contact) -> str:
            return (
                "inbox"
                if call.household.member(contact.name)
                else contact.email or contact.phone or "no address"
            )

        to = ", ".join(f"{contact.name} ({where(contact)})" for contact in map(call.contact, args.to))
        return [("To", to), ("Message", args.body)]

    def _keep_draft(self, args: W, call: Call, *, ready: bool = True) -> str | None:
        link = message_link([call.contact(name) for name in args.to], args.body) if ready else None
        call.store.mail.file(
            call.sender, call.sender, args.to, args.body, call.now, "draft", link=link, step=call.step
        )
        return link

    def bridge(self, args: W, call: Call) -> Result:
        return Result(text="Here is the draft instead, ready to send:", link=self._keep_draft(args, call))


class DraftMessage(Addressed[WriteMessage], ActingTool[WriteMessage]):
    def preview(self, args: WriteMessage, call: Call) -> Preview:
        summary = f"draft “{shorten(args.body)}” to {listed(args.to)}"
        return Preview(summary=summary, details=tuple(self._details(args, call)))

    def run(self, args: WriteMessage, call: Call) -> Result:
        ready = may_write_to(args.to, call)
        self._keep_draft(args, call, ready=ready)
        unlinked = "" if ready else " A house rule keeps it from having a link that sends it."
        return Result(
            text=f"Saved a draft to {listed(args.to)}: “{args.body}” Nothing was sent.{unlinked}",
            reversal=Reversal(action="message.draft", args={"to": args.to}, memo={"step": call.step}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.mail.withdraw(memo["step"])


class SpeakAsPerson(Addressed[WriteMessage]):
    def preview(self, args: WriteMessage, call: Call) -> Preview:
        summary = f"write to {listed(args.to)} as {call.person or 'you'}"
        return Preview(summary=summary, details=tuple(self._details(args, call)))
