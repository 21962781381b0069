"""Family facts and dated jottings: read, search, add, change and remove them."""

from datetime import datetime
from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.actions.notes import EDIT_NOTE, REMOVE_NOTE, SAVE_NOTE
from homebase.common.records import Note
from homebase.common.text import shorten
from homebase.common.times import say_moment
from homebase.tui.background import flow
from homebase.tui.dialogs.form import Field, Form
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BRAND, YOURS
from homebase.tui.widgets.rows import Card, Row, heading, remark, secret_mark

_MOST_SHOWN = 100


def _row(note: Note, kept_from: tuple[str, ...], now: datetime) -> Row:
    mark = secret_mark(kept_from) if kept_from else cell("private" * note.private, f"italic {YOURS}")
    changed = (
        f"{note.changed_by or 'someone'}, {say_moment(note.changed_at, now.date())}"
        if note.changed_at
        else None
    )
    about = facts(
        ("Saved by", f"{note.person or 'someone'}, {say_moment(note.at, now.date())}"),
        ("Changed by", changed),
        ("Seen by", "its author and the adults" if note.private else None),
    )
    text = line(cell(note.person or "", BRAND, 8), mark, cell(shorten(note.text, 200)))
    return Row(str(note.id), text, note, Card(note.text, about))


class NotesPage(ListPage):
    title = "Notes"
    purpose = "Sizes, allergies, codes, doses given"
    help = (
        "Family facts, newest first. Save one in the conversation (“remember Leo's shoe size is 5”), and ask "
        "for it there. A private note is for its author and the adults; passwords and PINs start that way. "
        "A child's change to someone else's note waits for an adult."
    )
    empty = "No notes yet. Press a to save one, such as a shoe size or the Wi-Fi password."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Save a note"),
        Binding("slash", "search", "Search", tooltip="Search the notes"),
        Binding("e", "edit", "Edit", tooltip="Change this note"),
        Binding("x", "remove", "Remove", tooltip="Remove this note"),
        Binding("p", "hide", "Private", tooltip="Keep this note from the children"),
        Binding("p", "share", "Share", tooltip="Let the children see this note"),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._words = ""

    def read(self) -> list[Row]:
        look = self.session.look()
        notes = look.notes(self._words, _MOST_SHOWN + 1)
        rows = [_row(note, look.kept_from(note), look.now) for note in notes[:_MOST_SHOWN]]
        rows += [remark("Press / to search the older ones.")] if notes[_MOST_SHOWN:] else []
        if self._words:
            return [
                heading(f"{'About' if rows else 'Nothing about'} “{self._words}” (/ changes that)"),
                *rows,
            ]
        return rows

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        note = self.rows.selected(Note)
        if note is None:
            return action in ("add", "search")
        return {"hide": not note.private, "share": note.private}.get(action, True)

    def on_rows_chosen(self) -> None:
        self.action_edit()

    @flow
    async def action_add(self) -> None:
        self._words = ""  # or the new note might not be among those shown
        await self.fill_in("Save a note", SAVE_NOTE, {}, "Save")
        await self.load()

    @flow
    async def action_search(self) -> None:
        field = Field("words", "About", self._words, "Leo's shoes; empty shows them all")
        form = Form("Search the notes", [field], lambda values: values["words"], verb="Search")
        if (words := await self.app.push_screen_wait(form)) is not None:
            self._words = words
            await self.load()

    @flow
    async def action_edit(self) -> None:
        if note := self.rows.selected(Note):
            await self.fill_in("Change a note", EDIT_NOTE, {"id": note.id, "text": note.text}, "Save")

    @flow
    async def action_remove(self) -> None:
        if note := self.rows.selected(Note):
            await self.do(REMOVE_NOTE, {"id": note.id})

    @flow
    async def action_hide(self) -> None:
        if note := self.rows.selected(Note):
            await self.do(EDIT_NOTE, {"id": note.id, "private": True})

    @flow
    async def action_share(self) -> None:
        if note := self.rows.selected(Note):
            await self.do(EDIT_NOTE, {"id": note.id, "private": False})
