"""A layout as one HTML page to print. It needs nothing else: no script, font or picture."""

from html import escape
from importlib.resources import files
from pathlib import Path

from homebase.common.text import one_line
from homebase.common.times import say_day
from homebase.household.folder import HomeFolder
from homebase.week.layout import Day, Entry, Layout

_OPENING = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="homebase week">
"""
_NOBODYS = "#777"


def save_fridge_page(layout: Layout, path: Path, folder: HomeFolder, *, force: bool = False) -> None:
    """Lay it out from `Session.look_as_anyone`. Last week's page is written over without `force`."""
    folder.export_to(path, _page(layout).encode(), replace=force or _is_fridge_page(path))


def _page(layout: Layout) -> str:
    title = escape(f"{layout.only}’s week" if layout.only else "Our week")
    span = f"{say_day(layout.days[0].date)} to {say_day(layout.days[-1].date)} {layout.days[-1].date.year}"
    legend = "".join(_name(name, layout) for name in layout.colours)
    style = (files(__package__) / "fridge_page.css").read_text(encoding="utf-8")
    days = "".join(_day(day, layout) for day in layout.days)
    return f"""{_OPENING}<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}, {span}</title>
<style>
{style}</style>
<header><h1>{title}</h1><p>{span}</p><p class="legend">{legend}</p></header>
<main>
{days}</main>
<footer>As the calendar stood on {say_day(layout.today)}.</footer>
</html>
"""


def _is_fridge_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def _day(day: Day, layout: Layout) -> str:
    heading = f"<h2>{day.date:%A} <span>{day.date.day} {day.date:%b}</span></h2>"
    entries = "".join(_entry(entry, layout) for entry in day.entries)
    dinner = f'<p class="dinner"><span>Dinner</span> {_text(day.dinner)}</p>' if day.dinner else ""
    return f"<section>{heading}\n<ul>\n{entries}</ul>{dinner}</section>\n"


def _entry(entry: Entry, layout: Layout) -> str:
    colour = layout.colours[entry.whose[0]].on_light if len(entry.whose) == 1 else _NOBODYS
    parts = [
        f'<p class="when">{entry.hours} {"".join(_name(name, layout) for name in entry.whose)}</p>',
        f"<h3>{_text(entry.event.title)}</h3>",
        f'<p class="where">{_text(entry.place)}</p>' * bool(entry.place),
        *(f'<p class="driver">{_text(words)}</p>' for words in entry.legs),
    ]
    return f'<li style="--colour: {colour}">{"".join(parts)}</li>\n'


def _name(name: str, layout: Layout) -> str:
    return f'<b class="name" style="--colour: {layout.colours[name].on_light}">{_text(name)}</b> '


def _text(words: str) -> str:
    return f"<bdi>{escape(one_line(words))}</bdi>"
