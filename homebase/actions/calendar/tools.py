"""Adding, moving, renaming and removing events."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import TypeVar

from homebase.actions.calendar import AddEvent, MoveEvent, PickEvent, RenameEvent
from homebase.actions.calendar.events import (
    Revertible,
    emailed_by_the_server,
    guests,
    moved_span,
    pick,
    pointer,
    span,
)
from homebase.actions.messages.tools import may_write_to
from homebase.actions.toolkit.links import message_link
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Attendee, Event
from homebase.common.repeats import occurrences, say_repeat, skipping_no_month
from homebase.common.text import listed
from homebase.common.times import DAY, Moment, day_of, instant, say_moment, say_span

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
        people = [known.name if (known := call.household.known(name)) else name for name in args.people]
        return args.model_copy(update={"start": start, "end": end, "people": people, "repeat": repeat})

    def preview(self, args: AddEvent, call: Call) -> Preview:
        start, end = span(args.start, args.end, call)
        when, repeat = say_span(start, end, call.asked_on), args.repeat and say_repeat(args.repeat)
        details = {
            "Event": args.title,
            "When": when,
            "Repeats": repeat,
            "Where": args.location,
            "With": listed(args.people),
        }
        return Preview(
            summary=f"add “{args.title}” on {when}" + (f", {repeat}" if repeat else ""),
            details=tuple((label, value) for label, value in details.items() if value),
            deadline=_deadline(start, call),
        )

    def run(self, args: AddEvent, call: Call) -> Result:
        def attendee(name: str) -> Attendee:
            known = call.household.known(name)
            return Attendee(name, known.email or "" if known else "")

        event, change = call.calendar.add(
            args.title,
            *span(args.start, args.end, call),
            now=call.now,
            repeat=args.repeat,
            location=args.location or "",
            attendees=[attendee(name) for name in args.people],
            organizer=attendee(call.person) if args.people and call.person else None,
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
            whole = "every occurrence" + (" from this one on" if isinstance(args, MoveEvent) else "")
            details.append(("Series", "this one only" if args.occurrence else whole))
        if others := guests(event, call):
            details.append(("Also going", listed(guest.name for guest in others)))
        if emailed := emailed_by_the_server(event, call):
            details.append(("Email", f"the calendar server may email {emailed}"))
        return details


class MoveOneEvent(_ChangeEvent[MoveEvent]):
    def complete(self, args: MoveEvent, call: Call) -> MoveEvent:
        event = pick(args, call)
        start, end = moved_span(event, args.start, args.end, call)
        return self._pinned_down(args, event).model_copy(update={"start": start, "end": end})

    def preview(self, args: MoveEvent, call: Call) -> Preview:
        event = pick(args, call)
        start, end = span(args.start, args.end, call)
        when, details = say_span(start, end, call.asked_on), self._details(args, event, call)
        still_ahead = [event.start] if day_of(event.start) > call.asked_on else []
        every = "every " if event.repeat and not args.occurrence else ""
        return Preview(
            summary=f"move {every}“{event.title}” from {say_moment(event.start, call.asked_on)} to {when}",
            details=(*details[:2], ("New time", when), *details[2:]),
            deadline=min(_deadline(moment, call) for moment in (start, *still_ahead)),
        )

    def run(self, args: MoveEvent, call: Call) -> Result:
        event = pick(args, call)
        start, end = span(args.start, args.end, call)
        change = call.calendar.move(event.uid, args.occurrence, start, end, now=call.now)
        back = args.model_copy(update={"start": event.start, "end": event.end}).as_json()
        others = listed(guest.name for guest in guests(event, call))
        return Result(
            text=f"Moved “{event.title}” to {say_span(start, end, call.asked_on)}."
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
        every = "every " if event.repeat and not args.occurrence else ""
        return Preview(
            summary=f"rename {every}“{event.title}” to “{args.new_title}”",
            details=(details[0], ("New title", args.new_title), *details[1:]),
        )

    def run(self, args: RenameEvent, call: Call) -> Result:
        event, what = self._event(args, call), self.preview(args, call).summary.removeprefix("rename ")
        change = call.calendar.rename(event.uid, args.occurrence, args.new_title, now=call.now)
        back = args.model_copy(update={"event": args.new_title, "new_title": event.title}).as_json()
        return Result(
            text=f"Renamed {what}.",
            data=pointer(event) | {"event": args.new_title, "occurrence": args.occurrence},
            reversal=Reversal(action="calendar.rename", args=back, memo=asdict(change)),
        )

    def _event(self, args: RenameEvent, call: Call) -> Event:
        """A series goes by its own title, though the occurrence that stands for it may have another."""
        event = pick(args, call)
        if args.occurrence or event.feed:
            return event
        series = replace(event, title=call.calendar.title_of(event.uid))
        if not call.view.shows_event(series):
            raise BadInput(f"Only this one “{event.title}” can be renamed.")
        return series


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
        text, going = "You can remove it on the Calendar screen instead.", guests(event, call)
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
