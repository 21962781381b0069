"""Listing, pausing, resuming and removing routines. `homebase ask` adds them."""

from typing import TYPE_CHECKING, Annotated

import typer

from homebase.cli import display
from homebase.cli.command import SERVICES, Invocation, command, subcommands
from homebase.common.text import capitalised

if TYPE_CHECKING:
    from homebase.services.routines.manage import RoutineListing

routines = subcommands("routines", SERVICES, "List, pause, resume and remove routines.")
RoutineId = Annotated[int, typer.Argument(metavar="ID", help="A routine's id.")]


@command(routines, None)
def list_routines(run: Invocation) -> None:
    """List your routines; for an adult, everyone's."""
    listed, now = run.session.routines.listed(), run.session.now()
    rows = (
        (
            one.routine.id,
            one.routine.request,
            capitalised(one.schedule),
            one.routine.person,
            one.standing(now),
        )
        for one in listed
    )
    empty = (
        'No routines yet. Try: homebase ask "every Sunday add milk to the list" --as NAME'
        if run.session.person
        else "Say whose routines to list with --as NAME."
    )
    run.emit(
        [one.as_json() for one in listed], display.table(("ID", "What", "When", "For", "Next"), rows, empty)
    )


def _report(run: Invocation, one: "RoutineListing", state: str) -> None:
    said = f"Routine {one.routine.id}, “{one.routine.request}”, {state}."
    run.emit(one.as_json(), display.marked("done", said))


@command(routines, "pause")
def pause(run: Invocation, routine: RoutineId) -> None:
    """Stop a routine until it is resumed."""
    _report(run, run.session.routines.pause(routine), "is paused")


@command(routines, "resume")
def resume(run: Invocation, routine: RoutineId) -> None:
    """Let a paused routine run again, from its next time on."""
    one = run.session.routines.resume(routine)
    _report(
        run, one, f"next runs on {one.standing(run.session.now())}" if one.next_run else "has no run left"
    )


@command(routines, "remove")
def remove(run: Invocation, routine: RoutineId) -> None:
    """Remove a routine for good."""
    _report(run, run.session.routines.remove(routine), "is removed")
