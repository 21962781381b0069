"""Pausing, resuming and leaving."""

from pathlib import Path
from typing import Annotated

import typer

from homebase.cli import display
from homebase.cli.command import FAMILY, Invocation, app, command
from homebase.cli.prompts import tell
from homebase.common.errors import BadInput


@command(app, "pause", FAMILY)
def pause(run: Invocation) -> None:
    """Stop every effect at once, in every process. Anyone may."""
    try:
        run.folder.household()
    except BadInput as problem:
        from homebase.services.pausing import pause_unopened

        if not run.folder.database.exists():
            raise
        tell(str(problem))
        pause_unopened(run.folder)
    else:
        run.open(advance=False)
        run.session.pausing.pause()
        run.session.phones.exchange()  # the adults hear of it even if no daemon is running
    run.emit(
        {"paused": True},
        "Homebase is paused. It changes and sends nothing until an adult runs `homebase resume`.",
    )


@command(app, "resume", FAMILY)
def resume(run: Invocation) -> None:
    """Carry on after a pause. Takes an adult."""
    run.session.pausing.resume()
    run.home.tick()  # what was missed arrives now, even if no daemon is running
    run.session.phones.exchange()
    run.emit({"paused": False}, display.marked("done", "Homebase is running again."))


@command(app, "offramp", FAMILY)
def offramp(
    run: Invocation,
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder; inside the home, unless given.")
    ] = None,
) -> None:
    """Export everything in open formats, list what was pending, and turn Homebase off."""
    run.open(advance=False)
    departure = run.session.offramp(folder)
    pending = [display.marked("waiting", f"{step.summary} ({step.outcome})") for step in departure.pending]
    run.emit(
        {
            "folder": str(departure.folder),
            "files": departure.files,
            "pending": [s.as_json() for s in departure.pending],
        },
        display.marked("done", f"Exported to {departure.folder}: {', '.join(departure.files)}"),
        f"Your own files are untouched, in {run.folder.files}.",
        *(["Still pending, and now yours to do:", *pending] if pending else ["Nothing was pending."]),
        "Homebase is off. `homebase resume` turns it on again.",
    )
