"""Listing and changing the family's notes. `homebase ask` saves, finds and removes them too."""

from dataclasses import asdict
from typing import Annotated

import typer
from pydantic_core import to_jsonable_python

from homebase.actions.notes import EDIT_NOTE, REMOVE_NOTE
from homebase.cli import display
from homebase.cli.asking import report
from homebase.cli.command import DAILY, Invocation, command, subcommands
from homebase.common.times import say_moment

notes = subcommands("notes", DAILY, "List, change and remove family notes.")
NoteId = Annotated[int, typer.Argument(metavar="ID", help="A note's id.")]


@command(notes, None)
def list_notes(
    run: Invocation,
    search: Annotated[
        str, typer.Option(metavar="WORDS", help="Only those about this.", show_default=False)
    ] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="How many, newest first.")] = 50,
) -> None:
    """List the family's notes."""
    look = run.session.look()
    found = look.notes(search, limit)
    rows = (
        (one.id, one.text, one.person, say_moment(one.at, look.now.date()), "private" * one.private)
        for one in found
    )
    empty = (
        f"Nothing is saved about “{search}”."
        if search
        else 'No notes yet. Try: homebase ask "remember the spare key is in the shed" --as NAME'
    )
    table = display.table(("ID", "Note", "By", "Saved", ""), rows, empty)
    run.emit([to_jsonable_python(asdict(one)) for one in found], table)


@command(notes, "edit")
def edit(
    run: Invocation,
    note: NoteId,
    text: Annotated[str | None, typer.Argument(help="Its new words.", show_default=False)] = None,
    private: Annotated[
        bool | None, typer.Option("--private/--shared", help="Whether it is kept from the children.")
    ] = None,
) -> None:
    """Change a note's words, or who sees it."""
    report(run, run.named.by_hand(EDIT_NOTE.name, {"id": note, "text": text, "private": private}))


@command(notes, "remove")
def remove(run: Invocation, note: NoteId) -> None:
    """Remove a note. `homebase undo` brings it back."""
    report(run, run.named.by_hand(REMOVE_NOTE.name, {"id": note}))
