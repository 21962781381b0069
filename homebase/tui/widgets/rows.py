"""A list that keeps its cursor when it is redrawn, and the pane with the details of the row under it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from homebase.common.errors import NotAllowed
from homebase.common.text import listed
from homebase.tui.plain_text import Facts, cell, columns, plain, table
from homebase.tui.themes import MUTED, YOURS
from homebase.tui.widgets.link import Link

if TYPE_CHECKING:
    from homebase.evaluation.tables import Grid

T = TypeVar("T")


@dataclass(frozen=True)
class Card:
    """What the detail pane shows for one row."""

    title: str
    facts: Facts = ()
    text: str = ""
    link: str | None = None
    grids: tuple["Grid", ...] = ()


@dataclass(frozen=True)
class Row:
    key: str
    line: Content
    value: object = None  # the cursor skips a row that has none
    card: Card | None = None


GAP = Row("gap", Content(" "))


def heading(text: str, style: str = MUTED) -> Row:
    return Row(f"heading {text}", cell(text, f"bold {style}"))


def remark(text: str) -> Row:
    """An empty state, or why there is nothing to see."""
    return Row("remark", plain(text, f"italic {MUTED}"))


def secret_mark(kept_from: tuple[str, ...]) -> Content:
    """The label on a secret row, which tells its reader whom not to show it to."""
    return cell(f"secret from {listed(kept_from)}" if kept_from else "", f"italic {YOURS}")


def sections(*parts: tuple[str | Row, list[Row]]) -> list[Row]:
    """Each part that has rows, under its heading, with a blank line between."""
    rows: list[Row] = []
    for title, members in parts:
        if members:
            rows += [GAP] if rows else []
            rows += [heading(title) if isinstance(title, str) else title, *members]
    return rows


def if_allowed(read: Callable[[], Iterable[Row]], empty: str = "") -> list[Row]:
    """The rows; or the house rule that keeps this person from them, which must not look like "none"."""
    try:
        return list(read()) or ([remark(empty)] if empty else [])
    except NotAllowed as barred:
        return [remark(str(barred))]


class Rows(OptionList):
    class Chosen(Message):
        def __init__(self, row: Row) -> None:
            super().__init__()
            self.row = row

    def __init__(self, *, one_click: bool = False, id: str | None = None) -> None:
        """Unless `one_click`, a click only moves the cursor and a double click chooses."""
        super().__init__(id=id, markup=False)
        self.rows: list[Row] = []
        self._one_click = one_click

    @property
    def row(self) -> Row | None:
        return None if self.highlighted is None else self.rows[self.highlighted]

    def selected(self, kind: type[T]) -> T | None:
        """What is under the cursor, if it is of this kind."""
        return self.row.value if self.row and isinstance(self.row.value, kind) else None

    def show(self, rows: list[Row]) -> None:
        was, place, scrolled = self.row, self.highlighted or 0, self.scroll_y
        unchanged = _looks(rows) == _looks(self.rows)
        self.rows = rows
        if not unchanged:
            self.set_class(all(row.value is None for row in rows), "-empty")
            self.set_options([Option(row.line, disabled=row.value is None) for row in rows])
        open_to_cursor = [index for index, row in enumerate(rows) if row.value is not None]
        self.scroll_y = scrolled
        if not (was and self.move_to(was.key)):
            self.highlighted = min(open_to_cursor, key=lambda index: abs(index - place), default=None)

    def move_to(self, key: str) -> bool:
        for index, row in enumerate(self.rows):
            if row.key == key and row.value is not None:
                self.highlighted = index
                return True
        return False

    def scroll_to_highlight(self, top: bool = False) -> None:
        """The cursor cannot rest on the first heading, which would otherwise stay scrolled away."""
        if all(row.value is None for row in self.rows[: self.highlighted or 0]):
            self.scroll_home(animate=False, immediate=True)
        super().scroll_to_highlight(top)

    def on_click(self, event: events.Click) -> None:
        index = event.style.meta.get("option")
        if not self._one_click and event.chain == 1 and index is not None:
            event.prevent_default()
            if self.rows[index].value is not None:
                self.highlighted = index

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        message.stop()
        if self.row:
            self.post_message(self.Chosen(self.row))


def _looks(rows: list[Row]) -> list[object]:
    return [(row.key, row.line.plain, row.line.spans) for row in rows]


class Detail(VerticalScroll):
    card = reactive[Card | None](None, recompose=True)

    def compose(self) -> ComposeResult:
        if self.card is None:
            return
        yield Static(plain(self.card.title), classes="title")
        if self.card.text:
            yield Static(plain(self.card.text))
        if self.card.link:
            yield Link(self.card.link)
        for grid in self.card.grids:
            yield Static(columns(grid.headings, grid.rows), classes="grid")
        if self.card.facts:
            yield Static(table(self.card.facts))

    def watch_card(self) -> None:
        self.display = self.card is not None
        self.scroll_home(animate=False)
