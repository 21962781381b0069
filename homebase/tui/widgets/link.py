"""A link that Homebase hands over: an order to pay for, or a message to send."""

from typing import ClassVar
from urllib.parse import unquote

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from homebase.common.text import one_line, shorten
from homebase.tui.background import flow, off_thread
from homebase.tui.plain_text import cell
from homebase.tui.themes import BRAND, MUTED

_SCHEMES = ("http://", "https://", "mailto:", "sms:", "file://")


def openable(url: str) -> bool:
    """Other schemes start whichever program has claimed them."""
    return url.lower().startswith(_SCHEMES) and url == one_line(url)


def short_form(url: str) -> str:
    """A message's link repeats the whole message, so only its addresses are shown."""
    if url.lower().startswith(("mailto:", "sms:")):
        return shorten(unquote(url.partition("?")[0]))
    return shorten(url, 100)


@flow
async def follow(node: Widget, url: str, how: str) -> None:
    """`how` is "open" or "copy". Opening copies too, since over SSH there is no browser."""
    if not openable(url):
        return
    node.app.copy_to_clipboard(url)
    node.notify("Opening the link. It is copied too." if how == "open" else "Copied the link.", timeout=3)
    if how == "open":
        await off_thread(node.app.open_url, url)


class Link(Static):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow('open')", "Open"),
        Binding("c", "follow('copy')", "Copy"),
    ]

    def __init__(self, url: str) -> None:
        super().__init__(cell(short_form(url)))
        self.url, self.can_focus, self.auto_links = url, openable(url), False
        if openable(url):
            address = cell(short_form(url), f"underline {BRAND}").stylize("@click=follow('open')")
            self.update(Content.assemble(address, "  ", cell("copy", MUTED).stylize("@click=follow('copy')")))

    def action_follow(self, how: str) -> None:
        follow(self, self.url, how)
