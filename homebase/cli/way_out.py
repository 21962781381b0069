"""Pausing, resuming and leaving."""

from datetime import UTC, datetime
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
    from homebase.household.folder import HomeFolder, chosen_home
    from homebase.services.pausing import pause_store
    from homebase.storage import Store

    folder = HomeFolder(chosen_home(run.path))
    try:
        folder.household()
    except BadInput as problem:
        if not folder.database.exists():
            raise
        tell(str(problem))
        pause_store(Store(folder), None, datetime.now(UTC))
    else:
        home = run.open(advance=False)
        home.pausing.pause(run.person)
        home.phones.exchange()  # the adults hear of it even if no daemon is running
    run.emit(
        {"paused": True},
        "Homebase is paused. It changes and sends nothing until an adult runs `homebase resume`.",
    )


@command(app, "resume", FAMILY)
def resume(run: Invocation) -> None:
    """Carry on after a pause. Takes an adult."""
    run.home.pausing.resume(run.person)
    run.home.tick()  # what was missed arrives now, even if no daemon is running
    run.home.phones.exchange()
    run.emit({"paused": False}, display.marked("done", "Homebase is running again."))


@command(app, "offramp", FAMILY)
def offramp(
    run: Invocation,
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder; inside the home, unless given.")
    ] = None,
) -> None:
    """Export everything in open formats, list what was pending, and turn Homebase off."""
    home = run.open(advance=False)
    departure = home.offramp(folder, run.person)
    pending = [display.marked("waiting", f"{step.summary} ({step.outcome})") for step in departure.pending]
    run.emit(
        {
            "folder": str(departure.folder),
            "files": departure.files,
            "pending": [s.as_json() for s in departure.pending],
        },
        display.marked("done", f"Exported to {departure.folder}: {', '.join(departure.files)}"),
        f"Your own files are untouched, in {home.folder.files}.",
        *(["Still pending, and now yours to do:", *pending] if pending else ["Nothing was pending."]),
        "Homebase is off. `homebase resume` turns it on again.",
    )
