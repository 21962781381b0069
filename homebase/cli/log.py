"""Reading, exporting and verifying the audit log."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from homebase.cli import display
from homebase.cli.calendar import Force, moment_option
from homebase.cli.command import DAILY, Invocation, app, command
from homebase.cli.prompts import tell
from homebase.common.errors import BadInput
from homebase.common.times import day_of

if TYPE_CHECKING:
    from homebase.storage.log import Entry

_SHOWN = 40


@command(app, "log", DAILY)
def log(
    run: Invocation,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check that no entry was changed or removed.")
    ] = False,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Entries that mention these words.")
    ] = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Who asked.")] = None,
    action: Annotated[str | None, typer.Option(help="An action, or a family such as calendar.")] = None,
    kind: Annotated[str | None, typer.Option(help="attempt, verdict, approval, outcome and so on.")] = None,
    verdict: Annotated[str | None, typer.Option(help="do, ask, suggest or refuse.")] = None,
    outcome: Annotated[str | None, typer.Option(help="done, denied, expired and so on.")] = None,
    step: Annotated[str | None, typer.Option(metavar="ID", help="One step's story.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="From this day on.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Only the latest N.")] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .csv or .json file.")] = None,
    force: Force = False,
) -> None:
    """Show who asked for what, who approved and what came of it."""
    from homebase.services.audit import export as exported

    if verify:
        return _verify(run)
    if export and export.suffix.lower() not in (".csv", ".json"):
        raise BadInput(f"{export} should end in .csv or .json.")
    on_screen = not (run.json or csv or export)
    member = run.session.household.member(person)
    entries = run.session.log.entries(
        search=search,
        person=member.name if member else person,
        action=action,
        kind=kind,
        verdict=verdict,
        outcome=outcome,
        step=step,
        since=day_of(moment_option(since, "--since")) if since else None,
        limit=limit or (_SHOWN if on_screen else None),
    )
    if export:
        content = exported(entries, "csv" if export.suffix.lower() == ".csv" else "json")
        run.folder.export_to(export, content, replace=force)
        return run.emit(
            {"file": str(export), "entries": len(entries)}, f"Wrote {len(entries)} entries to {export}."
        )
    if csv and not run.json:
        sys.stdout.buffer.write(exported(entries, "csv").encode())
        return None
    more = [display.styled(f"The latest {_SHOWN}. --limit shows more.", "dim")]
    rows = map(_row, entries if on_screen else [])
    table = display.table(("When", "Step", "Who", "What", "Detail"), rows, "No entry matches.")
    return run.emit([e.as_json() for e in entries], table, *more * (len(entries) == _SHOWN and not limit))


def _row(entry: "Entry") -> tuple[str | None, ...]:
    when = f"{datetime.fromisoformat(entry.at):%d %b %H:%M}" if entry.at[:4].isdigit() else entry.at
    who = entry.decided_by if entry.kind == "approval" else entry.person or entry.decided_by
    what, detail = {
        "attempt": ("asked", entry.words or entry.summary),
        "verdict": ((entry.verdict or "?").upper(), entry.because),
        "approval": (entry.kind, entry.because),
        "outcome": (entry.outcome, entry.summary),
    }.get(entry.kind, (entry.kind, entry.summary))
    return when, entry.step, who, what, detail or entry.action


def _verify(run: Invocation) -> None:
    run.open(advance=False)
    problem = run.guest.log.first_break()
    if problem is None:
        return run.emit({"intact": True}, display.marked("done", "The log is intact."))
    tell(f"The log has been tampered with. {problem}")
    run.emit({"intact": False, "problem": problem})
    raise typer.Exit(1)
