"""The pane that tells the rest about the row under the cursor."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.reactive import reactive
from textual.widgets import Static

from homebase.tui.literal import columns, plain, table
from homebase.tui.widgets.link import Link
from homebase.tui.widgets.rows import Card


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
