"""The dialog for the dates found in outside text: untick or edit some, and approve the rest at once."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from homebase.agent.replies.checklist_wording import item_lines
from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.session import Session
from homebase.tui.background import flow, off_thread
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.question import LATER, Question
from homebase.tui.dialogs.step_form import edit_form
from homebase.tui.plain_text import plain
from homebase.tui.status import Status
from homebase.tui.themes import GOOD, MUTED, WAITING


class Item(Static, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space,enter", "toggle_tick", show=False)]

    def __init__(self, step: Step, status: Status) -> None:
        super().__init__()
        self.step, self.ticked, self._status = step, True, status

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        what, source, *warnings = item_lines(self.step, self._status.person, self._status.today)
        box = plain("[✓] ", f"bold {GOOD}") if self.ticked else plain("[ ] ", MUTED)
        lines = [plain(what, "bold" if self.ticked else f"strike {MUTED}"), plain(source, MUTED)]
        lines += [plain(warning, WAITING) for warning in warnings]
        first, *rest = (part for line in lines for part in line.wrap(max(self.size.width - 4, 20)))
        self.update(Content("\n    ").join([box + first, *rest]))

    def on_resize(self) -> None:
        self.redraw()

    def action_toggle_tick(self) -> None:
        self.ticked = not self.ticked
        self.redraw()

    def on_click(self) -> None:
        self.action_toggle_tick()


class Checklist(Question):
    """Closes with "approve" or "deny". `items` then says what was ticked, exactly as it was shown."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(
        self, session: Session, steps: Sequence[Step], status: Status, notes: Sequence[Passage]
    ) -> None:
        asker = "" if steps[0].person in (status.person, None) else f", from {steps[0].person}"
        super().__init__(
            f"Dates in {steps[0].outside}{asker}",
            "Space unticks one. Nothing is added until you say yes.",
            Choice("approve", "Add the ticked", "y", "success"),
            Choice("edit", "Edit", "e"),
            Choice("deny", "Add none", "n", "error"),
            LATER,
        )
        self._session, self._status, self._notes = session, status, notes
        self.items = [Item(step, status) for step in steps]
        self._current = self.items[0]

    def body(self) -> ComposeResult:
        yield Static(plain(self._text), classes="intro")
        yield from self.items
        for note in self._notes:
            yield Static(plain(str(note)), classes="note")

    def on_mount(self) -> None:
        self.call_later(self.items[0].focus, scroll_visible=False)

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, Item):
            self._current = self.focused

    def action_move(self, by: int) -> None:
        """Past either end it scrolls, to the notes or the heading."""
        at = self.items.index(self._current) + by
        if 0 <= at < len(self.items):
            self.items[at].focus(scroll_visible=False).scroll_visible(animate=False)
        else:
            self.action_scroll_by(by * 3)

    def close(self, answer: str | None) -> None:
        if answer == "edit":
            self._edit(self._current)
        else:
            super().close(answer)

    @flow
    async def _edit(self, item: Item) -> None:
        edited = await self.app.push_screen_wait(edit_form(self._session, item.step, self._status))
        if edited and edited.outcome == "waiting":
            item.step, item.ticked = edited, True
        elif edited:  # a house rule refused the change, and the original is gone with it
            item.ticked = False
            self._problem.update(plain(f"✗ {await off_thread(self._session.describe, edited)}"))
            self._problem.display = True
        item.redraw()
        item.focus()
