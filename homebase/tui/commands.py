"""The command palette. Its commands follow who is signed in and which page is open."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.dom import DOMNode

from homebase.tui.desk import Desk
from homebase.tui.literal import cell
from homebase.tui.pages import PAGES


def _commands(desk: Desk) -> Iterator[tuple[str, str, DOMNode]]:
    """Each command's title, its action, and what to run that on."""
    for binding in Binding.make_bindings(desk.page.BINDINGS):
        if binding.tooltip and desk.page.check_action(binding.action.partition("(")[0], ()):
            yield binding.tooltip, binding.action, desk.page
    if desk.check_action("undo", ()):
        yield "Undo the last thing done", "undo", desk
    if desk.status.paused_by:
        yield "Resume Homebase", "resume", desk
    else:
        yield "Pause Homebase: stop every effect at once", "pause", desk
    if desk.status.adult:
        yield "Back up the home", "back_up", desk
    for index, page in enumerate(PAGES):
        if page is not type(desk.page):
            yield f"Go to {page.title}", f"go({index})", desk
    for person in desk.status.household.people:
        if person.name != desk.person:
            yield f"Switch to {person.name}", f"leave({person.name!r})", desk
    yield "Sign out", "leave", desk
    yield f"Use the {'light' if desk.app.current_theme.dark else 'dark'} theme", "toggle_dark", desk.app
    yield "Help and keys", "help", desk
    yield "Quit", "quit", desk.app


class Commands(Provider):
    """Textual's own provider reads titles as markup, and these hold people's names."""

    def _all(self) -> Iterator[tuple[str, Callable[[], object]]]:
        if isinstance(self.screen, Desk):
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
