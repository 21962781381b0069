"""The box where a person asks. It grows to several lines, and has what they asked before under the up key."""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar
from urllib.parse import unquote

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, TextArea

from homebase.common.limits import LONGEST_PASTE, TOO_LONG_A_PASTE
from homebase.common.text import clean, lines_of
from homebase.tui.background import Failed

# Many terminals send shift+enter as enter, but all can send ctrl+j.
_NEW_LINE = ("shift+enter", "alt+enter", "ctrl+j")


class Prompt(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(1)", show=False),
        Binding("down", "recall(-1)", show=False),
    ]

    @dataclass
    class Submitted(Message):
        value: str

    def __init__(self, history: Callable[[], list[str]]) -> None:
        super().__init__(placeholder="Ask in your own words, or paste an email…", highlight_cursor_line=False)
        self._requests = history
        self._back = 0  # how many requests ago the text on show was made
        self._unsent = ""

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, text: str) -> None:
        self.put(text)

    def put(self, text: str) -> None:
        self.text = text
        self.move_cursor(self.document.end)

    def on_text_area_changed(self) -> None:
        """The start of a long paste is out of sight, so say how much there is."""
        lines = self.document.line_count
        if lines > 1 or str(self.border_subtitle).endswith("sends"):
            self.border_subtitle = f"{lines} lines · ^j adds one · enter sends" if lines > 1 else ""

    def on_key(self, event: events.Key) -> None:
        """Not bindings, which would run only after the next few keys had been added to the text."""
        if event.key == "enter":
            self.post_message(self.Submitted(self.text))
            self._back = 0
            self.put("")
        elif event.key in _NEW_LINE:
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Laying out a whole book would freeze the app, only for it to be refused."""
        if len(self.text) + len(event.text) > LONGEST_PASTE:
            event.prevent_default()
            self.post_message(Failed(TOO_LONG_A_PASTE))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("undo", "redo")  # their keys undo a step and copy a link

    def action_recall(self, further: int) -> None:
        """Within several lines the keys move the cursor, until it is at the first or the last."""
        at, navigator = self.cursor_location, self.navigator
        if further > 0 and not navigator.is_first_wrapped_line(at) and not self._is_as_recalled():
            return self.action_cursor_up()
        if further < 0 and not navigator.is_last_wrapped_line(at):
            return self.action_cursor_down()
        if self._back == 0:
            self._unsent = self.text
        texts = [self._unsent, *reversed(self._requests())]
        self._back = max(0, min(self._back + further, len(texts) - 1))
        return self.put(texts[self._back])

    def _is_as_recalled(self) -> bool:
        return self._back > 0 and self.cursor_at_end_of_text


def dropped_file(text: str) -> Path | None:
    """A terminal types the path of a file that is dropped on it: bare, quoted, escaped or as a URL."""
    if not re.match(r"""['"]?(?:[/~]|file:|[A-Za-z]:\\)""", text):
        return None
    spellings = [text.strip("'\""), unquote(text.removeprefix("file://"))]
    with suppress(ValueError):
        [unescaped] = shlex.split(text)
        spellings.append(unescaped)
    with suppress(OSError, RuntimeError):  # too long for a path, or "~" with no such user
        return next((path for one in spellings if (path := Path(one).expanduser()).is_file()), None)
    return None


def fit_paste(text: str, field: Widget | None) -> str:
    """Pasted text, fit for the field that it lands in. Textual's input would keep only the first line."""
    text = "\n".join(lines_of(text))
    if not isinstance(field, Input | Prompt):
        return text
    text = "\n".join(text.splitlines()).strip("\n")
    if isinstance(field, Prompt):
        return clean(text)
    return re.sub(r"\s*\n\s*", ", ", re.sub(r"(?<=[,;:.!?])\s*\n\s*", " ", text))
