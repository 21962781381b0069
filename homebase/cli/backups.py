"""Backing up and restoring."""

from pathlib import Path
from typing import Annotated

import typer

from homebase.cli import display
from homebase.cli.command import FAMILY, Invocation, app, command, progress_bar


@command(app, "backup", FAMILY)
def backup(
    run: Invocation,
    file: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder; the home's backups/ unless given.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the .zip if it is there.")] = False,
) -> None:
    """Save the whole home in one file. Takes an adult."""
    run.open(advance=False)
    made = run.session.backups.make(file, replace=force)
    run.emit(
        {"file": str(made.file), "files": made.files, "left_out": made.left_out},
        display.marked("done", made.headline),
        *made.cautions,
    )


@command(app, "restore", FAMILY)
def restore(run: Invocation, file: Annotated[Path, typer.Argument(help="A backup file.")]) -> None:
    """Put the home back as a backup has it, keeping what that replaces. Takes an adult."""
    from homebase.services.backups.restore import restore as restore_home

    folder = run.folder
    done = restore_home(folder, file.expanduser(), run.acting_as, run.pin_of, run.clock(), progress_bar)
    lines: list[object] = [f"What it replaced is in {done.kept}"] if done.kept else []
    if not done.with_files:
        lines.append("That backup does not hold files/, so I left that folder as it is.")
    if done.called_off:
        lines.append("These were open then and may have happened since, so I won't do them:")
        lines += [display.marked("waiting", step.summary) for step in done.called_off]
    lines += done.notes
    if done.log_break:
        lines.append(f"Its log was already broken: {done.log_break}")
    if done.paused:
        lines.append("Homebase is paused. `homebase resume` turns it on again.")
    run.emit(
        {
            "home": str(folder.root),
            "made": done.made.isoformat(),
            "with_files": done.with_files,
            "kept": str(done.kept) if done.kept else None,
            "called_off": [step.as_json() for step in done.called_off],
            "paused": done.paused,
            "intact": done.log_break is None,
            "notes": done.notes,
        },
        display.marked("done", f"Restored {folder.root} as it was on {done.made:%Y-%m-%d at %H:%M}."),
        *lines,
    )
