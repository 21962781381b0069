"""Sharing the calendar with a CalDAV server, and following feeds."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from homebase.cli import display, hints
from homebase.cli.calendar import calendar
from homebase.cli.command import Invocation, command
from homebase.cli.connect import connect
from homebase.cli.prompts import ask, ask_until, read_secret, tell
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.text import fold, listed

if TYPE_CHECKING:
    from homebase.services.calendar_sync.run import SyncReport

_MOST_LISTED = 15


def _secret(kind: str, name: str, question: str) -> str:
    from homebase.connectors.connections import secret_in_environment

    return secret_in_environment(kind, name) or read_secret(question)


def _show(run: Invocation, report: "SyncReport", *first: str) -> None:
    changes, warnings = report.changes, report.warnings
    errors = [*report.errors, *[hints.VANISHED] * report.vanished]
    more = len(changes) - _MOST_LISTED
    lines: list[object] = [
        *(display.marked("done", text) for text in (*first, *changes[:_MOST_LISTED])),
        *([display.marked("note", f"And {more} more. `homebase log` has them all.")] if more > 0 else []),
        *(display.marked("note", text) for text in warnings),
        *(display.marked("stopped", text) for text in (*errors, *filter(None, [report.skipped]))),
    ]
    if report.conflicts:
        lines.append(display.marked("waiting", "Some events differ. See `homebase calendar conflicts`."))
    document = {
        "changes": changes,
        "warnings": warnings,
        "errors": report.errors,
        "conflicts": len(report.conflicts),
        "skipped": report.skipped,
    }
    run.emit(document, *(lines or ["The calendar is up to date."]))
    if report.errors or report.skipped:
        raise typer.Exit(1)


@command(calendar, "sync")
def sync(
    run: Invocation,
    missing: Annotated[
        Literal["restore", "delete"] | None,
        typer.Option(help="What to do about many events that vanished from one side at once."),
    ] = None,
) -> None:
    """Sync the shared calendar and the feeds now."""
    if not run.guest.calendar_sync.status():
        raise HomebaseError(
            "There is nothing to sync. Run `homebase connect caldav` or `homebase calendar subscribe`."
        )
    _show(run, run.session.calendar_sync.sync(everything=True, missing=missing))


@command(calendar, "conflicts")
def conflicts(run: Invocation) -> None:
    """List the events that changed both here and on the server."""
    found = run.session.calendar_sync.conflicts()
    rows = ((each.title, each.mine, each.theirs, each.uid) for each in found)
    run.emit(
        [each.model_dump(mode="json", include={"uid", "title", "mine", "theirs", "since"}) for each in found],
        display.table(
            ("Event", "Mine (here)", "Theirs (the server)", "UID"), rows, "There are no conflicts."
        ),
        *(["Choose with `homebase calendar resolve EVENT mine`, or `theirs`."] if found else []),
    )


@command(calendar, "resolve")
def resolve(
    run: Invocation,
    event: Annotated[str, typer.Argument(help="Its title or UID.")],
    keep: Annotated[Literal["mine", "theirs"], typer.Argument(help="This home's version, or the server's.")],
) -> None:
    """Keep one version of an event that is in conflict."""
    report = run.adult("resolve a calendar conflict").calendar_sync.resolve(event, keep)
    _show(run, report, f"Kept {'this home' if keep == 'mine' else 'the server'}'s version.")


@command(calendar, "subscribe")
def subscribe(
    run: Invocation,
    name: Annotated[str, typer.Argument(help="What to call it, like School.")],
    url: Annotated[str | None, typer.Argument(help="Leave a private one out, and it is asked for.")] = None,
) -> None:
    """Follow a read-only .ics or webcal feed."""
    shared = run.adult("subscribe to a feed").calendar_sync
    address = url or _secret("feed", name, "The feed's address")
    _show(run, shared.subscribe(name, address), f"Subscribed to {name}.")


@command(calendar, "unsubscribe")
def unsubscribe(run: Invocation, name: str) -> None:
    """Stop following a feed, and take its events off the calendar."""
    run.session.calendar_sync.unsubscribe(name)
    run.emit({"unsubscribed": name}, f"Unsubscribed from {name}.")


@command(connect, "caldav")
def connect_caldav(
    run: Invocation,
    url: Annotated[str | None, typer.Argument(help="The server, like caldav.icloud.com.")] = None,
    username: Annotated[str | None, typer.Option(help="The account's user name.")] = None,
    name: Annotated[str | None, typer.Option("--calendar", help="Which of the account's calendars.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Stop syncing. Every event stays.")] = False,
) -> None:
    """Sync both ways with a calendar on iCloud, Fastmail, Nextcloud or another CalDAV server."""
    shared = run.adult("connect a calendar").calendar_sync
    if remove:
        shared.disconnect_caldav()
        run.emit({"disconnected": "caldav"}, "Disconnected. The events stay, here and on the server.")
        return
    url, username = url or ask("The server's address"), username or ask("User name")
    password = _secret("caldav", "", "App password")
    if name is None and len(names := shared.discover(url, username, password)) > 1:
        tell(f"The account has {listed(names)}. This home's events will be added to the one that you choose.")
        name = ask_until("Which calendar", lambda answer: _one_of(names, answer))
    name = shared.connect_caldav(url, username, password, name)
    _show(run, shared.sync(everything=True), f"Connected to “{name}”.")


def _one_of(names: list[str], answer: str) -> str:
    if fold(answer) not in map(fold, names):
        raise BadInput(f"Type {listed(names, 'or')}.")
    return answer
