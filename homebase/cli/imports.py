"""Importing contacts and the pantry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from homebase.cli import display
from homebase.cli.command import FAMILY, Invocation, command, subcommands
from homebase.cli.household import people

if TYPE_CHECKING:
    from homebase.connectors.imports.report import Report

pantry = subcommands("pantry", FAMILY, "Import the pantry from a spreadsheet.", own_command=False)
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


@command(people, "import")
def import_contacts(
    run: Invocation,
    file: Annotated[Path, typer.Argument(help="A vCard (.vcf) or CSV file.")],
    dry_run: DryRun = False,
) -> None:
    """Add contacts from a phone, Google or Outlook. No address is replaced."""
    home = run.open(dry_run=dry_run)
    _show(run, home.people.import_contacts(file, run.person, dry_run=dry_run), dry_run=dry_run)


@command(pantry, "import")
def import_pantry(
    run: Invocation, file: Annotated[Path, typer.Argument(help="A CSV file.")], dry_run: DryRun = False
) -> None:
    """Set items, counts and prices from a spreadsheet. Importing it again changes nothing."""
    home = run.open(dry_run=dry_run)
    run.adult("import the pantry")
    if dry_run:
        return _show(run, _rehearse_pantry(run, file), dry_run=True)
    step, document = run.import_file("pantry.import", file)
    return run.emit(document, display.passage(home.describe(step, run.person)))


def _rehearse_pantry(run: Invocation, file: Path) -> "Report":
    from homebase.connectors.imports.pantry import plan_pantry
    from homebase.connectors.imports.report import read_source

    home, person = run.home, run.person

    def may_set(item: str) -> bool:
        return home.check("pantry.set", person, {"item": item}).verdict == "do"

    return plan_pantry(
        read_source(file), file.name, home.household, home.look(person).pantry(), may_set
    ).report


def _show(run: Invocation, report: "Report", *, dry_run: bool) -> None:
    headline = display.marked("note" if dry_run else "done", report.headline(dry_run=dry_run))
    run.emit(report.as_json(), headline, *(f"    {line}" for line in report.lines))
