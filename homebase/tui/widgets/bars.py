"""The bars of the main screen: who and when, the tabs of the pages, and the keys at the foot."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Static

from homebase.common.text import shorten
from homebase.tui.plain_text import cell, line, show
from homebase.tui.status import Status
from homebase.tui.themes import BRAND, MUTED, WAITING

_MODEL = {"none": "", "loading": " · model loading", "ready": " · model on", "failed": " · model off"}


def _key(key: str, label: Content, action: str) -> Content:
    return Content.assemble((key, BRAND), " ", label).stylize(f"@click={action}")


class TitleBar(Horizontal):
    def compose(self) -> ComposeResult:
        yield Static(id="place")
        yield Static(id="who")

    def on_mount(self) -> None:
        self.query_one("#who").auto_links = False

    def show(self, status: Status, *, demo: bool) -> None:
        when = status.say(status.now) + (" · demo" if demo else "") + _MODEL[status.model]
        show(self.query_one("#place", Static), line(cell("⌂ Homebase", f"bold {BRAND}"), cell(when, MUTED)))
        keys = (
            _key("F1", cell("Help", MUTED), "screen.help"),
            _key("^p", cell("Commands", MUTED), "app.command_palette"),
            _key("^o", cell(shorten(status.person, 14), "bold"), "screen.sign_out"),
        )
        show(self.query_one("#who", Static), line(*keys))


class Navigation(Widget):
    """A tab for each of the first pages, and one for all the rest.

    To stay on one line it gives up its spacing, then the numbers.
    """

    ALLOW_SELECT = False
    current = reactive(0)
    badges = reactive[tuple[int, ...]](())

    def __init__(self, titles: list[str], tabs: int) -> None:
        super().__init__()
        self._titles, self._more = titles, tabs
        self.auto_links = False

    def render(self) -> Content:
        for numbered, padding in ((True, " "), (True, ""), (False, " "), (False, "")):
            if (tabs := self._tabs(numbered, padding)).cell_length <= self.size.width:
                break
        return tabs

    def _tabs(self, numbered: bool, padding: str) -> Content:
        more, counts = self._more, self.badges or (0,) * len(self._titles)
        behind = f"More › {self._titles[self.current]}" if self.current >= more else "More"
        entries = [(index + 1, self._titles[index], counts[index], f"go({index})") for index in range(more)]
        entries.append((0, behind, sum(counts[more:]), "more"))
        current, tabs = min(self.current, more), []
        for index, (key, title, count, action) in enumerate(entries):
            number = f"{key} " * numbered
            badge = f"•{count if count < 10 else '+'}" if count else ""
            if index == current:
                tab = Content.styled(f" {number}{title}{badge} ", f"bold $background on {BRAND}")
            else:
                lead = padding if index == current + 1 else " "
                tab = Content.assemble(lead, (number, MUTED), title, (badge, f"bold {WAITING}"), padding)
            tabs.append(tab.stylize(f"@click=screen.{action}"))
        return Content("").join(tabs)


class KeyFooter(Footer):
    """Textual's footer is rebuilt on every refresh, which a moving cursor would make flicker."""

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._drawn: object = None

    def bindings_changed(self, screen: Screen[object]) -> None:
        keys = [active.binding for active in screen.active_bindings.values() if active.binding.show]
        wanted = keys, self.app.app_focus  # Textual draws nothing while the terminal lacks the focus
        if wanted != self._drawn:
            self._drawn = wanted
            super().bindings_changed(screen)
