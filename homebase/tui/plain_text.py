"""Text that is shown exactly as it reads.

Textual takes a `str` for markup, so a title like `[/oops]` would crash it and `[@click=...]` would
become a button. Whatever did not come from this package's source goes through here first.
"""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text
from textual.content import Content
from textual.widgets import Static

from homebase.common.text import clean, one_line

Facts = tuple[tuple[str, str], ...]


def plain(text: str, style: str = "") -> Content:
    content = Content(clean(text).expandtabs(4))
    return content.stylize(style) if style else content


def cell(text: str, style: str = "", width: int | None = None) -> Content:
    """One line; with `width`, cut or padded to exactly that many columns."""
    content = plain(one_line(text), style)
    if width is None:
        return content
    content = content.truncate(width, ellipsis=True)
    return content + " " * (width - content.cell_length)


def line(*cells: Content) -> Content:
    return Content("  ").join(part for part in cells if part.plain)


def show(widget: Static, content: Content) -> None:
    """`Static.update` lays the whole screen out again, even for the text that is already there."""
    if not (isinstance(widget.content, Content) and content.is_same(widget.content)):
        widget.update(content)


def facts(*pairs: tuple[str, str | None]) -> Facts:
    """The (label, value) pairs that have a value."""
    return tuple((label, value) for label, value in pairs if value)


def columns(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Labels down the left, and figures under their headings."""
    grid = Table(box=None, padding=(0, 2, 0, 0), pad_edge=False, header_style="bold")
    for index, heading in enumerate(headings):
        grid.add_column(Text(clean(heading)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(one_line(value)) for value in row))
    return grid


def table(pairs: Iterable[tuple[str, str]]) -> Table:
    """Labels down the left, with each value wrapping beside its own."""
    grid = Table.grid(padding=(0, 2, 0, 0))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, value in pairs:
        grid.add_row(Text(one_line(label)), Text(clean(value)))
    return grid
