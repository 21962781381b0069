"""Importing contacts and the pantry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from homebase.actions.pantry import IMPORT_PANTRY, SET_COUNT
from homebase.cli import display
from homebase.cli.command import FAMILY, Invocation, command, subcommands
from homebase.cli.household import people

if TYPE_CHECKING:
    from homebase.connectors.imports.report import Report
    from homebase.session import Session

pantry = subcommands("pantry", FAMILY, "Import the pantry from a spreadsheet.", own_command=False)
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


@command(people, "import")
def import_contacts(
    run: Invocation,
    file: Annotated[Path, typer.Argument(help="A vCard (.vcf) or CSV file.")],
    dry_run: DryRun = False,
) -> None:
    """Add contacts from a phone, Google or Outlook. No address is replaced."""
    run.open(dry_run=dry_run)
    _show(run, run.session.people.import_contacts(file, dry_run=dry_run), dry_run=dry_run)


@command(pantry, "import")
def import_pantry(
    run: Invocation, file: Annotated[Path, typer.Argument(help="A CSV file.")], dry_run: DryRun = False
) -> None:
    """Set items, counts and prices from a spreadsheet. Importing it again changes nothing."""
    run.open(dry_run=dry_run)
    session = run.adult("import the pantry")
    if dry_run:
        return _show(run, _rehearse_pantry(session, file), dry_run=True)
    step, document = run.import_file(IMPORT_PANTRY.name, file)
    return run.emit(document, display.passage(session.describe(step)))


def _rehearse_pantry(session: "Session", file: Path) -> "Report":
    from homebase.connectors.imports.pantry import plan_pantry
    from homebase.connectors.imports.report import read_source

    def may_set(item: str) -> bool:
        return session.check(SET_COUNT.name, {"item": item}).verdict == "do"

    return plan_pantry(
        read_source(file), file.name, session.household, session.look().pantry(), may_set
    ).report


def _show(run: Invocation, report: "Report", *, dry_run: bool) -> None:
    headline = display.marked("note" if dry_run else "done", report.headline(dry_run=dry_run))
    run.emit(report.as_json(), headline, *(f"    {line}" for line in report.lines))
