"""Sending a message signed as Homebase: to inboxes, through a connected service, or as a draft."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from homebase.actions.messages import SendMessage
from homebase.actions.messages.tools import Addressed
from homebase.actions.toolkit.links import message_link
from homebase.actions.toolkit.tool import Attempt, Call, SendingTool
from homebase.actions.undo import UNDO
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.disk.writing import remove_file, write_atomically
from homebase.common.errors import HomebaseError
from homebase.common.records import MessageState
from homebase.common.text import capitalised, listed, shorten
from homebase.common.times import instant, late_mark, say_moment
from homebase.connectors.delivery.outgoing import OutgoingMessage, Receipt, Route
from homebase.household.model import Contact


class SendAsHomebase(Addressed[SendMessage], SendingTool[SendMessage]):
    def complete(self, args: SendMessage, call: Call) -> SendMessage:
        at = instant(args.at, call.household.zone) if args.at else None
        return super().complete(args, call).model_copy(update={"at": at})

    def preview(self, args: SendMessage, call: Call) -> Preview:
        details = [*self._details(args, call), ("Signed", f"Homebase, for {call.person or 'the household'}")]
        routes = _routes(args, call)
        for route, to in routes.items():
            whom = f"to {_names(to)} " if len(to) < len(args.to) else ""
            details.append(("Goes out", whom + (route.how if route else "as a draft for you to send")))
        heading, is_a_list, _ = args.body.partition(":\n- ")
        gist = shorten(f"{heading}: …" if is_a_list else args.body, 120)
        summary, at = f"send {listed(args.to)} “{gist}”", None
        if args.at:
            at = instant(args.at, call.household.zone)
            summary += f" on {say_moment(at, call.asked_on)}"
            details.append(("When", say_moment(at, call.asked_on)))
        state = " ".join(route.key for route in routes if route)
        return Preview(summary=summary, details=tuple(details), state=state, deadline=at)

    def uses_network(self, args: SendMessage, call: Call) -> bool:
        return call.person is not None and any(_routes(args, call))

    def is_locked_out(self, args: SendMessage, call: Call) -> bool:
        return any(route.is_locked() for route in _routes(args, call) if route)

    def run(self, args: SendMessage, call: Call) -> Result:
        return _Sending(args, call).attempt(last_try=True).result

    def send(self, args: SendMessage, call: Call, *, last_try: bool) -> Attempt:
        return _Sending(args, call).attempt(last_try=last_try)

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        if gone := _already_gone(call, memo["step"]):
            raise HomebaseError(f"That has already gone to {listed(gone)}. Deny it to stop the rest.")
        for message in call.store.mail.of_step(memo["step"]):
            if message.state == "delivered" and not message.unread:
                raise HomebaseError("That message has already been read, so it can't be taken back.")
            if call.store.pushes.carried(message.id):
                raise HomebaseError("That message has already reached a phone, so it can't be taken back.")
        call.store.mail.withdraw(memo["step"])
        remove_file(_eml(memo["step"], call))


def _routes(args: SendMessage, call: Call) -> dict[Route | None, list[Contact]]:
    """Those outside the household, by the way that reaches them. None is the outbox."""
    routes = defaultdict(list)
    for contact in map(call.contact, args.to):
        if not call.household.member(contact.name):
            routes[call.route_to(contact)].append(contact)
    return routes


def _names(contacts: Iterable[Contact]) -> str:
    return listed(contact.name for contact in contacts)


def _reached(call: Call, step: str) -> list[str]:
    return [
        name for message in call.store.mail.of_step(step) if message.state == "sent" for name in message.to
    ]


def _already_gone(call: Call, step: str) -> list[str]:
    return [name for name in _reached(call, step) if not call.household.member(name)]


def _eml(step: str, call: Call) -> Path:
    return call.folder.outbox / f"message-{step}.eml"


class _Sending:
    """One try. The asker's sent messages record whom the step has reached, so no retry reaches them again."""

    def __init__(self, args: SendMessage, call: Call) -> None:
        self._args, self._call, self._routes = args, call, _routes(args, call)
        self._inside = [name for name in args.to if call.household.member(name)]
        self._missed: dict[Receipt, list[Contact]] = defaultdict(list)

    def attempt(self, *, last_try: bool) -> Attempt:
        call, reached = self._call, _reached(self._call, self._call.step)
        self._fill_inboxes([name for name in self._inside if name not in reached])
        for route, contacts in self._routes.items():
            if route and (to := [contact for contact in contacts if contact.name not in reached]):
                self._carry(route, to)

        fates, gone = {receipt.fate for receipt in self._missed}, _already_gone(call, call.step)
        reversal = Reversal(action=UNDO.name, args={}, memo={"step": call.step})
        locked = any(receipt.locked for receipt in self._missed)
        if "later" in fates and "uncertain" not in fates and (locked or not last_try):
            return Attempt("scheduled", Result(text=" ".join(self._report(gone)), reversal=reversal), locked)
        said, link = self._report(gone), None
        if left := self._unsent():
            link = self._leave_in_outbox(left)
            said.append(self._about_the_outbox(left))
        if "uncertain" in fates:
            return Attempt("uncertain", Result(text=" ".join(said), link=link))
        if fates and not gone:
            return Attempt("failed", Result(text=" ".join(said), link=link))
        return Attempt("done", Result(text=" ".join(said), link=link, reversal=None if gone else reversal))

    def _letter(self, to: Sequence[Contact]) -> OutgoingMessage:
        return OutgoingMessage(
            self._call.contact(self._call.sender), tuple(to), self._args.body, self._call.now
        )

    def _file(self, owner: str, to: Sequence[str], state: MessageState, link: str | None = None) -> None:
        call, body = self._call, self._args.body
        if self._args.at and state == "delivered":  # as with routines, outsiders get only the words
            body += late_mark(instant(self._args.at, call.household.zone), call.now)
        call.store.mail.file(owner, call.sender, to, body, call.now, state, link=link, step=call.step)

    def _fill_inboxes(self, members: list[str]) -> None:
        if members:
            with self._call.store.db.transaction():
                for name in members:
                    self._file(name, self._args.to, "delivered")
                self._file(self._call.sender, members, "sent")

    def _carry(self, route: Route, to: list[Contact]) -> None:
        receipts = route.carry(self._letter(self._routes[route]), to)
        if sent := [name for name, receipt in receipts.items() if receipt.fate == "sent"]:
            self._file(self._call.sender, sent, "sent")
        for contact in to:
            if contact.name not in sent:
                self._missed[receipts[contact.name]].append(contact)

    def _report(self, gone: list[str]) -> list[str]:
        told = [f"told {listed(self._inside)}"] if self._inside else []
        told += [f"sent {listed(gone)}"] if gone else []
        said = [f"{capitalised(' and '.join(told))}: “{self._args.body}”"] if told else []
        for receipt, contacts in self._missed.items():
            if receipt.fate == "uncertain":
                said.append(
                    f"It may have gone to {_names(contacts)}, so I won't try again: {receipt.reason}."
                )
            else:
                said.append(f"It has not gone to {_names(contacts)}: {receipt.reason}.")
        return said

    def _unsent(self) -> list[Contact]:
        """Those whom it certainly did not reach."""
        failed = (to for receipt, to in self._missed.items() if receipt.fate != "uncertain")
        return [*self._routes.get(None, ()), *(contact for to in failed for contact in to)]

    def _leave_in_outbox(self, to: list[Contact]) -> str:
        letter = self._letter(to)
        mail, link = letter.as_mail(), message_link(to, letter.text)
        mail["X-Unsent"] = "1"  # mail programs then open it as a draft
        with self._call.store.db.transaction():
            write_atomically(_eml(self._call.step, self._call), mail.as_bytes())
            self._file(self._call.sender, [contact.name for contact in to], "unsent", link)
        return link

    def _about_the_outbox(self, left: list[Contact]) -> str:
        kept = f"saved as outbox/{_eml(self._call.step, self._call).name}, and this link sends it:"
        unreachable = self._routes.get(None)
        if not unreachable:
            return f"The message to {_names(left)} is {kept}"
        # Someone with an address has no route only when there is no server.
        why = (
            "no mail server is set up" if any(one.email for one in unreachable) else "I have no email address"
        )
        return f"The message to {_names(unreachable)} has not been sent, because {why}. It is {kept}"
