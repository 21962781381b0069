"""A dialog with a few buttons, each with a key. It ignores keys that were meant for something else."""

from time import monotonic
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Static

from homebase.tui.dialogs.dialog import Choice, Dialog
from homebase.tui.plain_text import Facts, plain, table


class Question(Dialog[str]):
    """Closes with the id of the choice. The focus starts on `safe`, or else on the last choice."""

    AUTO_FOCUS = ""
    OVERTAKEN = "overtaken"  # it closed itself, because the matter was settled somewhere else
    QUIET_SECONDS: ClassVar[float] = 0.5
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("up", "scroll_by(-1)", show=False),
        Binding("down", "scroll_by(1)", show=False),
        Binding("pageup", "scroll_by(-10)", show=False),
        Binding("pagedown", "scroll_by(10)", show=False),
    ]

    def __init__(
        self, title: str, text: str, *choices: Choice, facts: Facts = (), safe: str | None = None
    ) -> None:
        super().__init__(title, *choices)
        self._text, self._facts, self._safe = text, facts, safe or choices[-1].id
        self._typing_at = monotonic()

    def body(self) -> ComposeResult:
        yield Static(plain(self._text), classes="lead")
        if self._facts:
            yield Static(table(self._facts), classes="facts")

    def on_mount(self) -> None:
        self._typing_at = monotonic()
        self.query_one(f"#{self._safe}").focus(scroll_visible=False)
        self.watch(self.frame, "show_vertical_scrollbar", self._say_if_more)

    def _say_if_more(self, more: bool) -> None:
        self.frame.border_subtitle = "↑↓ there is more to read" if more else ""

    @property
    def _listening(self) -> bool:
        return monotonic() - self._typing_at >= self.QUIET_SECONDS

    def on_key(self, event: events.Key) -> None:
        """Someone may be mid-sentence when this opens, so it listens only after a pause in their typing."""
        choice = next((choice for choice in self.choices if choice.key == event.key), None)
        if event.key == "escape" or not (event.is_printable or event.key == "enter"):
            return
        if not self._listening:
            event.stop()
            self._typing_at = monotonic()
        elif choice:
            event.stop()
            self.close(choice.id)
        elif event.key not in ("enter", "space") and event.key not in self.active_bindings:
            self._typing_at = monotonic()

    def on_button_pressed(self, message: Button.Pressed) -> None:
        if self._listening:  # the second half of a double click would otherwise answer the next one
            self.close(message.button.id)

    def action_scroll_by(self, lines: int) -> None:
        self.frame.scroll_relative(y=lines, animate=False)


async def confirm(
    app: App[Any], title: str, text: str, verb: str, facts: Facts = (), *, loses: bool = False
) -> bool:
    """From a flow, whether the person says yes. `loses` makes the button red."""
    yes = Choice(verb.lower(), verb, "y", "error" if loses else "success")
    return await app.push_screen_wait(Question(title, text, yes, CANCEL, facts=facts)) == yes.id


CANCEL = Choice("cancel", "Cancel", "escape")
CLOSE = Choice("close", "Close", "escape")
LATER = Choice("later", "Later", "escape")
