"""What the open page is for, and every key. The keys are read from the bindings, so they cannot drift."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from homebase.tui.dialogs.question import CLOSE, Question
from homebase.tui.plain_text import cell
from homebase.tui.themes import BRAND

_ALSO = (
    ("1, 2, 3…", "Jump to a screen, when you are not typing"),
    ("tab", "Move between the parts of a screen"),
    ("ctrl+p", "Commands, with pause and the light or dark theme"),
    ("ctrl+q", "Quit"),
)


def _keys(bindings: Iterable[BindingType]) -> list[tuple[str, str]]:
    return [
        (binding.key_display or binding.key, binding.tooltip)
        for binding in bindings
        if isinstance(binding, Binding) and binding.tooltip
    ]


class Help(Question):
    QUIET_SECONDS = 0
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1,question_mark", "close", show=False)]

    def __init__(
        self, title: str, text: str, here: Iterable[BindingType], everywhere: Iterable[BindingType]
    ) -> None:
        super().__init__(f"Help: {title}", text, CLOSE)
        self._groups = {"On this screen": _keys(here), "Everywhere": [*_keys(everywhere), *_ALSO]}

    def body(self) -> ComposeResult:
        yield Static(self._text, markup=False)
        for title, keys in self._groups.items():
            if keys:
                yield Static(title, classes="subhead")
                yield Static(Content("\n").join(cell(key, BRAND, 10) + cell(what) for key, what in keys))
