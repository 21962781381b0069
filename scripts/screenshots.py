"""Redraw the pictures in docs/, by using the real app on the sample family.

Usage: python scripts/screenshots.py
"""

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from textual.pilot import Pilot
from textual.widgets import TextArea

from homebase.home import Home
from homebase.setup import create_sample_home
from homebase.tui import HomebaseApp
from homebase.tui.dialogs.ask import Ask
from homebase.tui.main_screen import MainScreen
from homebase.tui.pages import PAGES
from homebase.tui.themes import DARK
from homebase.tui.widgets.prompt import Prompt

DOCS = Path(__file__).parents[1] / "docs"
NOW = datetime(2026, 3, 2, 10, tzinfo=ZoneInfo("America/Chicago"))
REQUEST = (
    "Put the vet on the calendar Thursday at 3 but check with my wife first, "
    "send the gymnastics carpool confirmation, and order diapers."
)
RULES = """\
- Any order over $75 needs the other parent's approval.
- No expensive orders.
"""
FONTS = '"DejaVu Sans Mono", Menlo, Consolas, monospace'
SCALE = 0.65
# Two background rectangles of one colour, side by side.
NEIGHBOURS = re.compile(
    r'<rect (fill="#\w+") x="([\d.]+)" (y="[\d.]+") width="([\d.]+)" (height="[\d.]+")/>'
    r'<rect \1 x="[\d.]+" \3 width="([\d.]+)" \5/>'
)


@asynccontextmanager
async def as_sam(home: Home, columns: int, rows: int) -> AsyncIterator[Pilot[None]]:
    app = HomebaseApp(home, "Sam")
    app.theme = DARK.name
    async with app.run_test(size=(columns, rows)) as pilot, asyncio.timeout(60):
        await settle(pilot)
        yield pilot


async def settle(pilot: Pilot[None]) -> None:
    while pilot.app.workers:
        await pilot.pause(0.1)
    await pilot.pause(0.6)


async def go_to(pilot: Pilot[None], title: str) -> None:
    main_screen = pilot.app.screen
    assert isinstance(main_screen, MainScreen)
    await main_screen.open(next(page for page in PAGES if page.title == title))
    await settle(pilot)


async def open_dialog(pilot: Pilot[None]) -> None:
    await pilot.press("enter")
    while not isinstance(pilot.app.screen, Ask):
        await pilot.pause(0.1)
    await pilot.pause(0.6)


def photograph(pilot: Pilot[None]) -> str:
    return pilot.app.export_screenshot(title="homebase", simplify=True)


async def conversation(home: Home) -> str:
    async with as_sam(home, 112, 26) as pilot:
        prompt = pilot.app.screen.query_one(Prompt)
        prompt.cursor_blink, prompt.value = False, REQUEST
        await open_dialog(pilot)
        await pilot.press("escape")  # Later, so that the whole reply is in sight
        await settle(pilot)
        return photograph(pilot)


async def approval(home: Home) -> str:
    home.ask("tell Priya I need a ride to gymnastics on Wednesday", by="Mia")
    async with as_sam(home, 80, 24) as pilot:
        await go_to(pilot, "Approvals")
        await open_dialog(pilot)
        return photograph(pilot)


async def rules(home: Home) -> str:
    (home.folder.policies / "house-rules.md").write_text("", encoding="utf-8")
    async with as_sam(home, 112, 21) as pilot:
        await go_to(pilot, "Rules")
        pilot.app.screen.query_one("RulesPage TextArea", TextArea).text = RULES
        await settle(pilot)
        return photograph(pilot)


async def calendar(home: Home) -> str:
    async with as_sam(home, 112, 24) as pilot:
        await go_to(pilot, "Calendar")
        return photograph(pilot)


PICTURES = {"screenshot": conversation, "approval": approval, "rules": rules, "calendar": calendar}


def self_contained(svg: str) -> str:
    """Rich fetches its font from a CDN. These are on most machines, and fill its cells at this size."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", FONTS).replace("font-size: 20px", "font-size: 20.265px")
    return svg.replace("<svg ", '<svg xml:space="preserve" ')


def compact(svg: str) -> str:
    """Rich clips each line, paints behind each run of text, and writes out the blank ones."""
    svg = re.sub(r'<!--.*?-->|<defs>.*</defs>| clip-path="[^"]*"|terminal-\d+-', "", svg, flags=re.DOTALL)
    svg = re.sub(r"<text [^>]*>\s*</text>", "", svg.replace("&#160;", "\N{NO-BREAK SPACE}"))
    svg = svg.replace(' shape-rendering="crispEdges"', "")
    svg = svg.replace("</style>", "g > rect { shape-rendering: crispEdges }\n</style>")
    while NEIGHBOURS.search(svg):
        svg = NEIGHBOURS.sub(_joined, svg)
    return re.sub(r"\n\s+", "\n", svg)


def sized(svg: str) -> str:
    """Without a width, a narrow terminal would be stretched to fill the page."""
    return re.sub(r'viewBox="0 0 (\d+)', lambda box: f'width="{int(box[1]) * SCALE:.0f}" {box[0]}', svg)


def _joined(pair: re.Match[str]) -> str:
    fill, x, y, left, height, right = pair.groups()
    return f'<rect {fill} x="{x}" {y} width="{float(left) + float(right):g}" {height}/>'


def main() -> None:
    for name, scene in PICTURES.items():
        with tempfile.TemporaryDirectory() as folder:
            home = create_sample_home(Path(folder) / "home", lambda: NOW)
            svg = asyncio.run(scene(home))
        (DOCS / f"{name}.svg").write_text(sized(compact(self_contained(svg))), encoding="utf-8")
        print(f"Wrote docs/{name}.svg")


if __name__ == "__main__":
    main()
