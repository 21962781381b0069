"""The command palette. Its commands follow who is signed in and which page is open."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.actions import parse as parse_action
from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.dom import DOMNode

from homebase.tui.main_screen import MainScreen
from homebase.tui.pages import PAGES
from homebase.tui.plain_text import cell


def _commands(main_screen: MainScreen) -> Iterator[tuple[str, str, DOMNode]]:
    """Each command's title, its action, and what to run that on."""
    for binding in Binding.make_bindings(main_screen.page.BINDINGS):
        if binding.tooltip and main_screen.page.check_action(*parse_action(binding.action)[1:]):
            yield binding.tooltip, binding.action, main_screen.page
    if main_screen.check_action("undo", ()):
        yield "Undo the last thing done", "undo", main_screen
    if main_screen.status.paused_by:
        yield "Resume Homebase", "resume", main_screen
    else:
        yield "Pause Homebase: stop every effect at once", "pause", main_screen
    if main_screen.status.adult:
        yield "Back up the home", "back_up", main_screen
    for index, page in enumerate(PAGES):
        if page is not type(main_screen.page):
            yield f"Go to {page.title}", f"go({index})", main_screen
    for person in main_screen.status.household.people:
        if person.name != main_screen.person:
            yield f"Switch to {person.name}", f"sign_out({person.name!r})", main_screen
    yield "Sign out", "sign_out", main_screen
    other_theme = "light" if main_screen.app.current_theme.dark else "dark"
    yield f"Use the {other_theme} theme", "toggle_dark", main_screen.app
    yield "Help and keys", "help", main_screen
    yield "Quit", "quit", main_screen.app


class Commands(Provider):
    """Textual's own provider reads titles as markup, and these hold people's names."""

    def _all(self) -> Iterator[tuple[str, Callable[[], object]]]:
        if isinstance(self.screen, MainScreen):
            for title, action, target in _commands(self.screen):
                yield title, partial(self.app.run_action, action, target)

    async def discover(self) -> Hits:
        for title, run in self._all():
            yield DiscoveryHit(cell(title), run, text=title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, run in self._all():
            if score := matcher.match(title):
                yield Hit(score, cell(title), run, text=title)
