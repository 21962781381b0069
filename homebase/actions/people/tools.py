"""Looking someone up, and putting a child's question to the adults."""

import re
from datetime import datetime, time

from homebase.actions.notes import FIND_NOTES
from homebase.actions.notes.wording import quote
from homebase.actions.people import ASK_PERMISSION, AskPermission, FindContact
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result
from homebase.common.text import listed
from homebase.common.times import DAY, day_of, say_moment
from homebase.household.model import Contact
from homebase.household.names import candidates
from homebase.visibility.notes import find_notes

_MOST_SHOWN = 5
_DETAILS = re.compile(
    r"(?i)\d{3}[ .-]?\d{4}|\w@\w|\b(?:address|lives?)\b"
    r"|\b\d+ (?:\w+ ){1,3}(?:st|street|ave|avenue|rd|road|ln|lane|dr|drive|way)\b"
)


class FindOneContact(ActingTool[FindContact]):
    def preview(self, args: FindContact, call: Call) -> Preview:
        return Preview(summary=f"look up how to reach {args.name}")

    def run(self, args: FindContact, call: Call) -> Result:
        names = candidates(call.household, args.name, call.person)[:_MOST_SHOWN]
        cards = [_card(call.contact(name)) for name in names]
        noted = _noted(names[0] if len(names) == 1 else args.name, call)
        if len(cards) == 1 or not (cards or noted):
            unknown = f"I don't know anyone called “{args.name}”. An adult can add them on the People screen."
            return Result(text=cards[0] if cards else unknown, lines=noted)
        text = (
            f"“{args.name}” could be:" if cards else f"“{args.name}” is not a contact, but is in the notes:"
        )
        return Result(text=text, lines=(*cards, *noted))


def _card(one: Contact) -> str:
    name = one.name + (f" ({one.aliases[0]})" if one.aliases else "")
    details = {"phone number": one.phone, "email": one.email, "address": one.address}
    known = ", ".join(filter(None, details.values()))
    # A question does not say which of them is wanted, so what is missing is named too.
    lacking = listed((kind for kind, value in details.items() if not value), "or")
    return f"{name}: " + " ".join(
        filter(None, (known and f"{known}.", lacking and f"No {lacking} is saved."))
    )


def _noted(name: str, call: Call) -> tuple[str, ...]:
    """A plumber's number is as likely to be in a note as among the contacts."""
    notes = find_notes(name, call.view).answers if call.may(FIND_NOTES) else []
    return tuple(quote(note, call.now) for note in notes if _DETAILS.search(note.text))[:_MOST_SHOWN]


class AskForPermission(ActingTool[AskPermission]):
    def complete(self, args: AskPermission, call: Call) -> AskPermission:
        return args.model_copy(update={"start": args.start and call.local(args.start)})

    def preview(self, args: AskPermission, call: Call) -> Preview:
        earlier = _earlier_no(args, call)
        # "Tonight" is not over when it begins, so an answer counts until that day is.
        end = args.start and datetime.combine(day_of(args.start) + DAY, time(), call.household.zone)
        return Preview(
            summary=f"allow {_request(args, call)}",
            details=(("Earlier that day", earlier),) if earlier else (),
            deadline=end,
        )

    def run(self, args: AskPermission, call: Call) -> Result:
        if call.person in call.household.adults and not call.store.steps.get(call.step).approvals:
            return Result(text="That is up to you: an adult needs nobody's permission. I've changed nothing.")
        return Result(text=f"Allowed: {_request(args, call)}.")

    def bridge(self, args: AskPermission, call: Call) -> Result:
        return Result(text=f"Ask {listed(call.household.adults, 'or')} yourself instead.")


def _request(args: AskPermission, call: Call) -> str:
    when = say_moment(args.start, call.asked_on) if args.start else None
    cost = None if args.amount is None else call.household.money(args.amount)
    asked = f"“{args.what}” for {call.person or 'someone'}"
    return asked + (f" ({', '.join(filter(None, (when, cost)))})" if when or cost else "")


def _earlier_no(args: AskPermission, call: Call) -> str | None:
    """One parent should know that the other has just said no."""
    refusals = call.store.log.newest_first(
        since=call.asked_on, action=ASK_PERMISSION.name, outcome="denied", person=call.person
    )
    for entry in refusals:
        is_earlier = not call.step.isdigit() or int(entry.step or 0) < int(call.step)
        is_the_same = (entry.args or {}).get("what", "").casefold() == args.what.casefold()
        if is_earlier and is_the_same and entry.decided_by != call.person:
            return entry.because
    return None
