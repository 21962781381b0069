"""Answering questions about the calendar."""

from datetime import datetime, timedelta

from homebase.actions.calendar import ListEvents
from homebase.actions.calendar.events import YEAR, pointer
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result
from homebase.common.matching import closest, keywords
from homebase.common.records import Event
from homebase.common.times import DAY, WEEK, instant, say_day, say_span
from homebase.connectors.calendar_sync.status import sync_notices

_MOST_LISTED = 25


class ListCalendar(ActingTool[ListEvents]):
    def preview(self, args: ListEvents, call: Call) -> Preview:
        return Preview(
            summary=f"look for “{args.query}” on the calendar" if args.query else "read the calendar"
        )

    def run(self, args: ListEvents, call: Call) -> Result:
        zone, today = call.household.zone, call.now.date()
        query = args.query if args.query and keywords(args.query) else None
        start = instant(args.start or today, zone)
        usual = DAY if args.start else YEAR if query else WEEK
        end = instant(args.end or start.date() + usual, zone)
        events, period = call.view.events(start, end), _period(start, end, call)
        if query and args.start:
            events, period = closest(query, events, Event.searchable), f"like “{query}” {period}"
        elif query:
            events, period = closest(query, events, Event.searchable)[:4], f"like “{query}”"
            events = events or closest(query, call.view.events(start - YEAR, start), Event.searchable)[-1:]
        problems = [
            f"I couldn't check everything: {problem}" for problem in call.view.calendar_problems()[:3]
        ]
        problems += sync_notices(call.folder.root, call.now)[:3]
        if not events:
            nothing = "I found nothing" if problems else "There is nothing"
            return Result(text=f"{nothing} on the calendar {period}.", lines=tuple(problems))
        lines = [
            f"{say_span(event.start, event.end, today)}: {event.title}"
            + (f", at {event.location}" if event.location else "")
            for event in events[:_MOST_LISTED]
        ]
        more = [f"and {len(events) - _MOST_LISTED} more"] if len(events) > _MOST_LISTED else []
        return Result(
            text="On the calendar:" if query else f"On the calendar {period}:",
            lines=(*lines, *more, *problems),
            data=pointer(events[0]) if len({event.uid for event in events}) == 1 else {},
        )


def _period(start: datetime, end: datetime, call: Call) -> str:
    today, last = call.now.date(), (end - timedelta(seconds=1)).date()
    if last > start.date():
        return f"from {say_day(start, today)} to {say_day(last, today)}"
    if end - start < timedelta(hours=23):
        return f"for {say_span(start, end, today)}"
    return f"for {'today, ' if last == today else ''}{say_day(start, today)}"
