"""Free times and clashes."""

from typing import Annotated, Any

import typer

from homebase.actions.calendar import FIND_CLASHES, FIND_FREE_TIME
from homebase.cli import display
from homebase.cli.calendar import calendar, moment_option
from homebase.cli.command import Invocation, command
from homebase.common.errors import BadInput, NotAllowed
from homebase.declarations import Action

First = Annotated[str | None, typer.Option("--from", metavar="DATE", help="Alone, just that day.")]
Until = Annotated[str | None, typer.Option("--to", metavar="DATE", help="Exclusive.")]
People = Annotated[list[str] | None, typer.Option("--for", metavar="NAME", help="May be repeated.")]


def _look_up(run: Invocation, action: Action, first: str | None, until: str | None, **more: Any) -> None:
    dates = (("start", first, "--from"), ("end", until, "--to"))
    args = {name: moment_option(text, option).isoformat() for name, text, option in dates if text} | more
    step = run.session.by_hand(action.name, args)
    if step.outcome == "refused":
        raise (NotAllowed if step.preview else BadInput)(step.because)
    said = run.session.describe(step)
    run.emit({"text": said.text, "lines": list(said.lines)}, display.passage(said))


@command(calendar, "free")
def free(
    run: Invocation,
    first: First = None,
    until: Until = None,
    people: People = None,
    minutes: Annotated[int | None, typer.Option(help="The least length; 30, unless given.")] = None,
    hours: Annotated[str | None, typer.Option(help="Of each day; 08:00-22:00, unless given.")] = None,
) -> None:
    """List the free times, in the coming week unless told otherwise."""
    _look_up(run, FIND_FREE_TIME, first, until, people=people or [], minutes=minutes, hours=hours)


@command(calendar, "clashes")
def clashes(run: Invocation, first: First = None, until: Until = None, people: People = None) -> None:
    """List who is needed in two places, in the coming two weeks unless told otherwise."""
    _look_up(run, FIND_CLASHES, first, until, people=people or [])
