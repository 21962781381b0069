"""A short numbered list to pick from."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from homebase.tui.dialogs.dialog import Dialog
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.rows import Row, Rows


class Menu(Dialog[int]):
    """Closes with the position of the (name, note) that was picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str((index + 1) % 10), f"pick({index})", show=False) for index in range(10)
    ]

    def __init__(self, title: str, entries: list[tuple[str, str]], current: int = 0) -> None:
        super().__init__(title)
        self._entries, self._current = entries, current

    def body(self) -> ComposeResult:
        yield Rows(one_click=True)

    def on_mount(self) -> None:
        rows, width = self.query_one(Rows), max(len(name) for name, _ in self._entries)
        lines = (
            line(
                cell(str(number % 10) if number <= 10 else "", BRAND, 1),
                cell(name, "bold", width),
                cell(note, MUTED),
            )
            for number, (name, note) in enumerate(self._entries, start=1)
        )
        rows.show([Row(str(index), text, index) for index, text in enumerate(lines)])
        rows.highlighted = self._current

    def action_pick(self, index: int) -> None:
        if index < len(self._entries):
            self.close(index)

    def on_rows_chosen(self, message: Rows.Chosen) -> None:
        self.close(int(message.row.key))
