"""The agenda, the week's grid, and moving calendars in and out."""

import shutil
import sys
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from homebase.actions.calendar import IMPORT_EVENTS
from homebase.cli import display
from homebase.cli.command import DAILY, FAMILY, Invocation, app, command, subcommands
from homebase.cli.prompts import tell
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.records import Event
from homebase.common.text import one_line
from homebase.common.times import WEEK, Moment, day_of, instant, parse_moment, say_span

if TYPE_CHECKING:
    from rich.text import Text

    from homebase.week.layout import Day, Layout

_NARROWEST_DAY = 16  # columns; when seven do not fit, the week goes on beneath

calendar = subcommands("calendar", FAMILY, "Import, export and share the calendar.", own_command=False)


Force = Annotated[bool, typer.Option("--force", help="Replace the file if it is already there.")]


def moment_option(text: str, option: str) -> Moment:
    try:
        moment = parse_moment(text)
        if date(1800, 1, 1) <= day_of(moment) <= date(2300, 1, 1):
            return moment
    except ValueError:
        pass
    raise BadInput(f"{option} {text!r} is not a real date. Write it like 2027-03-10.")


@command(app, "agenda", DAILY)
def agenda(
    run: Invocation,
    first: Annotated[str | None, typer.Option("--from", metavar="DATE", help="Today, unless given.")] = None,
    until: Annotated[
        str | None, typer.Option("--to", metavar="DATE", help="Exclusive; a week on, unless given.")
    ] = None,
) -> None:
    """List the events between two dates."""
    look = run.session.look()
    start: date | datetime = moment_option(first, "--from") if first else look.now.date()
    end = moment_option(until, "--to") if until else start + timedelta(days=7)
    if instant(end, look.household.zone) < instant(start, look.household.zone):
        raise BadInput(f"--to {end} is before --from {start}. Swap them.")
    with look.one_look():
        events, problems = look.events(start, end), look.calendar_problems()
    for problem in problems:
        tell(problem)
    lines = _agenda_lines(events, look.now.date()) or ["Nothing is on the calendar then."]
    run.emit(list(map(_event_json, events)), *lines)


def _event_json(event: Event) -> dict[str, Any]:
    times = {"start": event.start.isoformat(), "end": event.end.isoformat()}
    return {"title": event.title, **times, "location": event.location}


def _agenda_lines(events: list[Event], today: date) -> list[str]:
    """Plain lines, since loading Rich for a table would take a tenth of the whole command."""
    times = [say_span(event.start, event.end, today) for event in events]
    width = max(map(len, times), default=0)
    return [
        f"{when:<{width}}  {one_line(', at '.join(filter(None, (event.title, event.location))))}"
        for when, event in zip(times, events, strict=True)
    ]


@command(app, "week", DAILY)
def week(
    run: Invocation,
    first: Annotated[str | None, typer.Option("--from", metavar="DATE", help="Today, unless given.")] = None,
    only: Annotated[
        str | None, typer.Option("--for", metavar="NAME", help="Only this member's events and drives.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to print, with no secrets on it.")
    ] = None,
    force: Force = False,
) -> None:
    """Show seven days as a grid, or write them as a page for the fridge."""
    from homebase.week.layout import lay_out

    look = run.session.look_as_anyone() if html else run.session.look()
    start = day_of(moment_option(first, "--from")) if first else look.now.date()
    with look.one_look():
        layout = lay_out(look, start, start + WEEK, None if only is None else run.session.member(only))
        problems = look.calendar_problems()
    for problem in problems:
        tell(problem)
    if html:
        from homebase.week.fridge_page import save_fridge_page

        save_fridge_page(layout, html, run.folder, force=force)
        run.emit(
            {"file": str(html)}, f"Wrote {html}, without secrets or notes. Open it in a browser to print it."
        )
    elif run.json:
        run.emit(list(map(_day_json, layout.days)))
    else:
        display.show(*_week_lines(layout))


def _day_json(day: "Day") -> dict[str, Any]:
    events = [
        _event_json(entry.event)
        | {"whose": entry.whose, "dropoff": entry.event.dropoff or None, "pickup": entry.event.pickup or None}
        for entry in day.entries
    ]
    return {"day": day.date.isoformat(), "events": events, "dinner": day.dinner or None}


def _week_lines(layout: "Layout") -> list["Text"]:
    from homebase.week.text_grid import Inks, TextGrid

    width = shutil.get_terminal_size().columns - 1
    fit = max(width // _NARROWEST_DAY, 1)
    inks = Inks({name: colour.on_either for name, colour in layout.colours.items()})
    grid = TextGrid(layout, inks, width, across=7 if fit >= 7 else min(fit, 4))
    title = display.styled(layout.title + (f", for {layout.only}" if layout.only else ""), "bold")
    return [title, *([] if layout.only else [grid.legend()]), display.styled("", ""), *grid.lines()]


@command(calendar, "import")
def import_file(
    run: Invocation, file: Annotated[Path, typer.Argument(help="An .ics file, or Google's .zip.")]
) -> None:
    """Add a calendar's events. Importing it again adds nothing."""
    if run.session.person is None:
        raise NotAllowed("Only an adult can import a calendar.", remedy="sign in")
    step, found = run.import_file(IMPORT_EVENTS.name, file)
    for skipped in found.get("skipped", []) if run.json else []:
        tell(skipped)
    document = {key: value for key, value in found.items() if value or key == "imported"}
    run.emit(document, display.passage(run.session.describe(step)))


@command(calendar, "export")
def export(
    run: Invocation,
    file: Annotated[Path | None, typer.Argument(help="Standard output, unless given.")] = None,
    force: Force = False,
) -> None:
    """Write the whole calendar as one .ics file."""
    look = run.session.look()
    content = look.calendar_export()
    for problem in look.calendar_problems():
        tell(f"Not everything could be exported: {problem}")
    if file:
        run.folder.export_to(file, content, replace=force)
        run.emit({"file": str(file)}, f"Wrote {file}.")
    elif run.json:
        run.emit({"calendar": content.decode()})
    else:
        sys.stdout.buffer.write(content)
