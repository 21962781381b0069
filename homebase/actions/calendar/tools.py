"""Adding, moving, renaming, editing and removing events."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from typing import TypeVar

from homebase.actions.calendar import AddEvent, EditEvent, MoveEvent, PickEvent, RenameEvent
from homebase.actions.calendar.details import (
    as_attendee,
    described,
    details_in,
    in_words,
    new_event,
    with_known_names,
)
from homebase.actions.calendar.events import (
    Revertible,
    emailed_by_the_server,
    guests,
    moved_span,
    occurrences_meant,
    pick,
    pointer,
    span,
)
from homebase.actions.messages.tools import may_write_to
from homebase.actions.toolkit.links import message_link
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Event
from homebase.common.repeats import occurrences, say_repeat, skipping_no_month
from homebase.common.text import listed, shorten
from homebase.common.times import DAY, Moment, day_of, instant, say_moment, say_span
from homebase.household.event_people import members_at
from homebase.storage.calendar import Details

P = TypeVar("P", bound=PickEvent)


class AddOneEvent(Revertible, ActingTool[AddEvent]):
    def complete(self, args: AddEvent, call: Call) -> AddEvent:
        start, end = span(args.start, args.end, call)
        repeat = args.repeat and skipping_no_month(args.repeat, start)
        if repeat:  # a series starts on a day that its rule gives
            first = next(occurrences(repeat, start), None)
            if first is None:
                raise BadInput("That repeat ends before the event starts. Check the dates.")
            start, end = first, end + (day_of(first) - day_of(start))
        return with_known_names(args, call).model_copy(update={"start": start, "end": end, "repeat": repeat})

    def preview(self, args: AddEvent, call: Call) -> Preview:
        start, end = span(args.start, args.end, call)
        when, repeat = say_span(start, end, call.asked_on), args.repeat and say_repeat(args.repeat)
        details = {"Event": args.title, "When": when, "Repeats": repeat}
        details |= described(new_event(dict(args), start, end, call), call)
        unnamed = [name for name in args.whose if name not in members_at(args.title, (), call.household)]
        whose = f" for {listed(args.whose)}" if unnamed else ""
        drivers = in_words(Details(dropoff=args.dropoff, pickup=args.pickup))
        return Preview(
            summary=", ".join(filter(None, (f"add “{args.title}”{whose} on {when}", repeat, *drivers))),
            details=tuple((label, value) for label, value in details.items() if value),
            deadline=_deadline(start, call),
        )

    def run(self, args: AddEvent, call: Call) -> Result:
        # A parent who books a child's playdate is not at it.
        hosts = args.people and (not args.whose or call.person in args.whose)
        event, change = call.calendar.add(
            args.title,
            *span(args.start, args.end, call),
            now=call.now,
            repeat=args.repeat,
            location=args.location or "",
            attendees=[as_attendee(name, call) for name in args.people],
            organizer=as_attendee(call.person, call) if hosts and call.person else None,
            notes=args.notes or "",
            whose=args.whose,
            dropoff=args.dropoff or "",
            pickup=args.pickup or "",
        )
        return Result(
            text=f"Added {self.preview(args, call).summary.removeprefix('add ')}.",
            data=pointer(event) | {"occurrence": None},
            reversal=Reversal(
                action="calendar.cancel", args={"event": args.title, "uid": event.uid}, memo=asdict(change)
            ),
        )


def _deadline(start: Moment, call: Call) -> datetime:
    """An all-day event can still be agreed to during its day."""
    return instant(start if isinstance(start, datetime) else start + DAY, call.household.zone)


class _ChangeEvent(Revertible, ActingTool[P]):
    def _pinned_down(self, args: P, event: Event) -> P:
        occurrence = args.occurrence if args.uid else event.occurrence
        return args.model_copy(update=event.as_args() | {"occurrence": occurrence})

    def _details(self, args: P, event: Event, call: Call) -> list[tuple[str, str]]:
        if event.feed:
            raise BadInput(f"“{event.title}” comes from {event.feed}, which only its owner can change.")
        details = [("Event", event.title), ("Now", say_span(event.start, event.end, call.asked_on))]
        if event.repeat:
            whole = "every occurrence" + ("" if type(args) is PickEvent else " from this one on")
            details.append(("Series", "this one only" if args.occurrence else whole))
        if others := guests(event, call):
            details.append(("Also going", listed(guest.name for guest in others)))
        if not isinstance(args, EditEvent):
            details += [
                (leg, name) for leg, name in (("Drop-off", event.dropoff), ("Pick-up", event.pickup)) if name
            ]
        if emailed := emailed_by_the_server(event, call):
            details.append(("Email", f"the calendar server may email {emailed}"))
        return details


class MoveOneEvent(_ChangeEvent[MoveEvent]):
    def complete(self, args: MoveEvent, call: Call) -> MoveEvent:
        if not (args.start or args.end):
            raise BadInput("calendar.move needs 'start', or a new 'end'.")
        event = pick(args, call)
        start, end = moved_span(event, args.start or event.start, args.end, call)
        return self._pinned_down(args, event).model_copy(update={"start": start, "end": end})

    def preview(self, args: MoveEvent, call: Call) -> Preview:
        event = pick(args, call)
        start, end = span(args.start or event.start, args.end, call)
        when, details = say_span(start, end, call.asked_on), self._details(args, event, call)
        still_ahead = [event.start] if day_of(event.start) > call.asked_on else []
        every = "every " if event.repeat and not args.occurrence else ""
        what, was = f"{every}“{event.title}”", say_moment(event.start, call.asked_on)
        return Preview(
            summary=f"make {what} run {when}"
            if start == event.start
            else f"move {what} from {was} to {when}",
            details=(*details[:2], ("New time", when), *details[2:]),
            deadline=min(_deadline(moment, call) for moment in (start, *still_ahead)),
        )

    def run(self, args: MoveEvent, call: Call) -> Result:
        event = pick(args, call)
        start, end = span(args.start or event.start, args.end, call)
        change = call.calendar.move(event.uid, args.occurrence, start, end, now=call.now)
        back = args.model_copy(update={"start": event.start, "end": event.end}).as_json()
        when = say_span(start, end, call.asked_on)
        told = (*(guest.name for guest in guests(event, call)), event.dropoff, event.pickup)
        others = listed(name for name in dict.fromkeys(told) if name and name != call.person)
        return Result(
            text=(
                f"“{event.title}” now runs {when}."
                if start == event.start
                else f"Moved “{event.title}” to {when}."
            )
            + (f" I haven't told {others}." if others else "")
            + (" The calendar server may." if emailed_by_the_server(event, call) else ""),
            data=pointer(event) | {"occurrence": args.occurrence, "day": str(day_of(start))},
            reversal=Reversal(action="calendar.move", args=back, memo=asdict(change)),
        )


class RenameOneEvent(_ChangeEvent[RenameEvent]):
    def complete(self, args: RenameEvent, call: Call) -> RenameEvent:
        args = self._pinned_down(args, pick(args, call))
        return self._pinned_down(args, self._event(args, call))

    def preview(self, args: RenameEvent, call: Call) -> Preview:
        event = self._event(args, call)
        if event.title != args.event:  # the rules were asked about the title that it had
            raise HomebaseError(f"“{args.event}” has been renamed since.")
        if event.title == args.new_title:
            raise BadInput(f"It is already called “{event.title}”.")
        details = self._details(args, event, call)
        if whose := self._new_owners(args, event, call):
            details.insert(1, ("For", listed(whose)))
        every = "every " if event.repeat and not args.occurrence else ""
        return Preview(
            summary=f"rename {every}“{event.title}” to “{args.new_title}”",
            details=(details[0], ("New title", args.new_title), *details[1:]),
        )

    def run(self, args: RenameEvent, call: Call) -> Result:
        event, what = self._event(args, call), self.preview(args, call).summary.removeprefix("rename ")
        details = Details(title=args.new_title, whose=self._new_owners(args, event, call))
        change = call.calendar.edit(event.uid, args.occurrence, details, now=call.now)
        back = args.model_copy(update={"event": args.new_title, "new_title": event.title}).as_json()
        return Result(
            text=f"Renamed {what}.",
            data=pointer(event) | {"event": args.new_title, "occurrence": args.occurrence},
            reversal=Reversal(action="calendar.rename", args=back, memo=asdict(change)),
        )

    def _new_owners(self, args: RenameEvent, event: Event, call: Call) -> tuple[str, ...] | None:
        """ "Leo dentist" is no longer Leo's once it is "Mia dentist"."""
        old, new = (members_at(title, (), call.household) for title in (event.title, args.new_title))
        followed_its_title = event.whose and set(event.whose) == set(old)
        return tuple(new) if followed_its_title and new and not set(old) <= set(new) else None

    def _event(self, args: RenameEvent, call: Call) -> Event:
        """A series goes by its own title, though the occurrence that stands for it may have another."""
        event = pick(args, call)
        if args.occurrence or event.feed:
            return event
        series = replace(event, title=call.calendar.title_of(event.uid))
        if not call.view.shows_event(series):
            raise BadInput(f"Only this one “{event.title}” can be renamed.")
        return series


class EditOneEvent(_ChangeEvent[EditEvent]):
    def complete(self, args: EditEvent, call: Call) -> EditEvent:
        return self._pinned_down(with_known_names(args, call), pick(args, call))

    def preview(self, args: EditEvent, call: Call) -> Preview:
        event = pick(args, call)
        about, events = self._details(args, event, call), occurrences_meant(dict(args), event, call)
        details = details_in(dict(args), events, call)
        if all(details.applied_to(one) == one for one in events):
            raise BadInput(f"That would change nothing about “{event.title}”.")
        what = f"“{event.title}” on {say_moment(event.start, call.asked_on)}"
        what = f"every “{event.title}” from now on" if event.repeat and not args.occurrence else what
        return Preview(
            summary=f"change {what}: {', '.join(in_words(details))}",
            details=(about[0], ("When", about[1][1]), *self._changes(details, events, call), *about[2:]),
        )

    def _changes(self, details: Details, events: list[Event], call: Call) -> Iterator[tuple[str, str]]:
        """Each new value, with whatever it replaces in any of the occurrences."""
        before = [described(event, call) for event in events]
        after = [described(details.applied_to(event), call) for event in events]
        for label in before[0]:
            if pairs := [
                (old[label], new[label])
                for old, new in zip(before, after, strict=True)
                if old[label] != new[label]
            ]:
                value = pairs[0][1]
                lost = dict.fromkeys(shorten(old) for old, new in pairs if old not in new)
                yield label, (value or "none") + (f" (was {listed(lost, 'or')})" if lost else "")

    def run(self, args: EditEvent, call: Call) -> Result:
        event, what = pick(args, call), self.preview(args, call).summary.removeprefix("change ")
        details = details_in(dict(args), occurrences_meant(dict(args), event, call), call)
        change = call.calendar.edit(event.uid, args.occurrence, details, now=call.now)
        old = {name: getattr(event, name) for name in details.given()} | {"whose": list(event.whose)}
        back = args.model_copy(update=old | {"people": args.uninvited, "uninvited": args.people})
        outsiders = dict.fromkeys(filter(None, (*args.people, args.dropoff, args.pickup)))
        untold = listed(name for name in outsiders if not call.household.member(name))
        return Result(
            text=f"Changed {what.rstrip('.')}." + (f" I haven't told {untold}." if untold else ""),
            data=pointer(event) | {"occurrence": args.occurrence},
            reversal=Reversal(action="calendar.edit", args=back.as_json(), memo=asdict(change)),
        )


class CancelEvent(_ChangeEvent[PickEvent]):
    """Runs only for a person's own hand. For Homebase, the pin leaves just the bridge."""

    def complete(self, args: PickEvent, call: Call) -> PickEvent:
        return self._pinned_down(args, pick(args, call))

    def preview(self, args: PickEvent, call: Call) -> Preview:
        event = pick(args, call)
        when = f"on {say_moment(event.start, call.asked_on)}"
        what = f"every “{event.title}”" if event.repeat and not args.occurrence else f"“{event.title}” {when}"
        return Preview(summary=f"cancel {what}", details=tuple(self._details(args, event, call)))

    def bridge(self, args: PickEvent, call: Call) -> Result:
        event, link = pick(args, call), None
        text, going = "You can remove it yourself in the app instead.", guests(event, call)
        others = [guest for guest in going if may_write_to([guest.name], call)]
        if barred := [guest.name for guest in going if guest not in others]:
            text += f" A house rule keeps me from drafting a note to {listed(barred)}."
        if others and call.person:
            body = f"Sorry, we have to cancel {event.title} on {say_moment(event.start, call.now.date())}."
            names = [guest.name for guest in others]
            link = message_link([call.household.known(guest.name) or guest for guest in others], body)
            call.store.mail.file(
                call.person, call.person, names, body, call.now, "draft", link=link, step=call.step
            )
            text += f" I drafted a note to {listed(names)}:"
        return Result(text=text, link=link, data=pointer(event))

    def run(self, args: PickEvent, call: Call) -> Result:
        event, what = pick(args, call), self.preview(args, call).summary.removeprefix("cancel ")
        change = call.calendar.cancel(event.uid, args.occurrence, now=call.now)
        again = {"title": event.title, "start": event.start.isoformat(), "end": event.end.isoformat()}
        return Result(
            text=f"Removed {what}.", reversal=Reversal(action="calendar.add", args=again, memo=asdict(change))
        )
