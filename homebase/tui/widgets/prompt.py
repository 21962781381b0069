"""The line where a person asks, with what they asked before under the up key."""

import re
from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from homebase.common.text import lines_of

_BREAK = " ⏎ "


def on_one_line(text: str) -> str:
    """With a mark for each line break, which becomes a break again when it is sent."""
    return text.replace("\n", _BREAK)


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(1)", show=False),
        Binding("down", "recall(-1)", show=False),
    ]

    def __init__(self, history: Callable[[], list[str]]) -> None:
        super().__init__(placeholder="Ask in your own words…", select_on_focus=False)
        self._history = history
        self._back = 0  # how many requests ago the text on show was made
        self._unsent = ""

    def put(self, text: str) -> None:
        self.value = on_one_line(text)
        self.cursor_position = len(self.value)

    def on_input_changed(self) -> None:
        """The start of a long paste is out of sight, so say how much there is."""
        breaks = self.value.count(_BREAK.strip())
        if breaks or str(self.border_subtitle).endswith(" lines"):
            self.border_subtitle = f"{breaks + 1} lines" if breaks else ""

    def on_key(self, event: events.Key) -> None:
        """Not a binding, which would run only after the next few keys had been added to the text."""
        if event.key == "enter":
            event.stop()
            self.post_message(self.Submitted(self, re.sub(f" ?{_BREAK.strip()} ?", "\n", self.value)))
            self._back = 0
            self.clear()

    def action_recall(self, further: int) -> None:
        if self._back == 0:
            self._unsent = self.value
        texts = [self._unsent, *reversed(self._history())]
        self._back = max(0, min(self._back + further, len(texts) - 1))
        self.put(texts[self._back])


def fit_paste(text: str, field: Widget | None) -> str:
    """Pasted text, fit for the field that it lands in. Textual's input would keep only the first line."""
    text = "\n".join(lines_of(text))
    if not isinstance(field, Input):
        return text
    text = "\n".join(text.splitlines()).strip("\n")
    if isinstance(field, Prompt):
        return on_one_line(text)
    return re.sub(r"\s*\n\s*", ", ", re.sub(r"(?<=[,;:.!?])\s*\n\s*", " ", text))
