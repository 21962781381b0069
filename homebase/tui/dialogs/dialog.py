"""The frame that every dialog shares: details that scroll, above buttons that stay in sight."""

from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static
from textual.widgets.button import ButtonVariant

from homebase.tui.background import Failed
from homebase.tui.plain_text import cell, plain

T = TypeVar("T")


@dataclass(frozen=True)
class Choice:
    id: str | None
    label: str
    key: str
    variant: ButtonVariant = "default"

    def button(self) -> Button:
        hint = {"escape": "esc", "enter": "↵"}.get(self.key, self.key.replace("ctrl+", "^"))
        label = Content.assemble((hint and f"{hint} ", "not bold dim"), cell(self.label))
        button = Button(label, self.variant, id=self.id, compact=True)
        button.active_effect_duration = 0
        return button


class Dialog(ModalScreen[T | None]):
    """Escape always closes it, with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def __init__(self, title: str, *choices: Choice) -> None:
        super().__init__()
        self.choices = choices
        self.frame = VerticalScroll(id="frame", can_focus=False)
        self.frame.border_title = cell(title)
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
            with VerticalGroup(id="foot"):
                yield self._problem
                yield from self.above_buttons()
                if self.choices:
                    yield HorizontalGroup(*(choice.button() for choice in self.choices), id="buttons")

    def body(self) -> ComposeResult:
        yield from ()

    def above_buttons(self) -> ComposeResult:
        yield from ()

    async def recheck(self) -> None:
        """Called from a flow when the home has changed while this is open."""

    def close(self, answer: T | None) -> None:
        """A second key can arrive before the first has closed it, and must not close what is beneath."""
        if self.app.screen is self:
            self.dismiss(answer)

    def action_close(self) -> None:
        self.close(None)

    def on_failed(self, message: Failed) -> None:
        self._problem.update(plain(f"✗ {message.reason}"))
        self._problem.display = True
