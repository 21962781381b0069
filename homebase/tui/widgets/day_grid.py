"""The calendar's grid of days, and the line above it with the dates and everyone's colour."""

from rich.text import Text
from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED
from homebase.week.layout import Layout
from homebase.week.text_grid import Inks, TextGrid


def people_colours(layout: Layout, *, dark: bool) -> dict[str, str]:
    return {name: colour.on_dark if dark else colour.on_light for name, colour in layout.colours.items()}


class DayGrid(Widget):
    """It takes no focus: it shows the cursor of the list beneath it, and a click moves that."""

    ALLOW_SELECT = False
    shown = reactive[Layout | None](None)
    cursor = reactive[str | None](None)

    class Clicked(Message):
        def __init__(self, key: str, *, twice: bool) -> None:
            super().__init__()
            self.key, self.twice = key, twice

    def render(self) -> Text:
        if self.shown is None:
            return Text()
        theme = self.app.current_theme
        inks = Inks(
            people_colours(self.shown, dark=theme.dark),
            muted=theme.variables["text-muted"],
            rule=theme.variables["border-blurred"],
            heading=f"bold on {theme.panel}",
            today=f"bold {theme.background} on {theme.primary}",
            cursor=f"on {theme.variables['block-cursor-background']}",
        )
        grid = TextGrid(self.shown, inks, self.size.width, max(self.size.height, 1), cursor=self.cursor)
        return Text("\n").join(grid.lines())

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.post_message(self.Clicked(key, twice=event.chain > 1))


class GridBar(Widget):
    """A click on an arrow turns the page, and one on a name keeps only that person's events."""

    ALLOW_SELECT = False
    dates = reactive("")
    shown = reactive[Layout | None](None)

    def on_mount(self) -> None:
        self.auto_links = False

    def render(self) -> Content:
        if self.shown is None:
            return Content()
        only, names = self.shown.only, []
        for index, (name, colour) in enumerate(
            people_colours(self.shown, dark=self.app.current_theme.dark).items()
        ):
            if name == only:
                mark = cell(f"■ {name} only", f"bold {colour}")
            else:
                mark = cell(f"□ {name}", MUTED) if only else cell(f"■ {name}", colour)
            names.append(mark.stylize(f"@click=only({index})"))
        earlier = Content.styled(" ‹ ", BRAND).stylize("@click=turn(False)")
        later = Content.styled(" › ", BRAND).stylize("@click=turn(True)")
        dates = Content.assemble(earlier, cell(self.dates, "bold"), later)
        if (
            only and line(dates, *names).cell_length > self.size.width
        ):  # the filter must never be out of sight
            names = [names[list(self.shown.colours).index(only)]]
        return line(dates, *names)

    async def action_turn(self, later: bool) -> None:
        await self.app.run_action(f"turn({1 if later else -1})", self.parent)

    async def action_only(self, index: int) -> None:
        await self.app.run_action(f"only({index})", self.parent)
