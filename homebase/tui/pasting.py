"""Fitting a paste to the field that it lands in. Textual's one-line input keeps only the first line."""

import re

from textual.widget import Widget
from textual.widgets import Input

from homebase.common.text import lines_of
from homebase.tui.widgets.prompt import Prompt, on_one_line


def fitted(text: str, field: Widget | None) -> str:
    text = "\n".join(lines_of(text))
    if not isinstance(field, Input):
        return text
    text = "\n".join(text.splitlines()).strip("\n")
    if isinstance(field, Prompt):
        return on_one_line(text)
    return re.sub(r"\s*\n\s*", ", ", re.sub(r"(?<=[,;:.!?])\s*\n\s*", " ", text))
