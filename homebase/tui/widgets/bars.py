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
    """The pages' names. To stay on one line it gives up their numbers, its spacing, then the last names."""

    ALLOW_SELECT = False
    current = reactive(0)
    badges = reactive[tuple[int, ...]](())

    def __init__(self, titles: list[str]) -> None:
        super().__init__()
        self._titles = titles
        self.auto_links = False

    def render(self) -> Content:
        for tabs in (self._tabs(True, " "), self._tabs(False, " "), self._tabs(False, "")):
            if (whole := Content("").join(tabs)).cell_length <= self.size.width:
                return whole
        more = Content.styled("›", BRAND).stylize("@click=screen.menu")
        for index in reversed(range(len(tabs))):
            if index != self.current and Content("").join([*tabs, more]).cell_length > self.size.width:
                del tabs[index]
        return Content("").join([*tabs, more])

    def _tabs(self, numbered: bool, padding: str) -> list[Content]:
        tabs = []
        for index, title in enumerate(self._titles):
            count = self.badges[index] if self.badges else 0
            number = f"{(index + 1) % 10} " if numbered and index < 10 else ""
            badge = f"•{count if count < 10 else '+'}" if count else ""
            if index == self.current:
                tab = Content.styled(f" {number}{title}{badge} ", f"bold $background on {BRAND}")
            else:
                lead = padding if index == self.current + 1 else " "
                tab = Content.assemble(lead, (number, MUTED), title, (badge, f"bold {WAITING}"), padding)
            tabs.append(tab.stylize(f"@click=screen.go({index})"))
        return tabs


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
