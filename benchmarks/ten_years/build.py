"""Building the home. A smaller one has a shorter past and fewer rules, and the same current week."""

import shutil
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from homebase import Home
from homebase.household.folder import shipped
from ten_years.events import write_events
from ten_years.files import write_files
from ten_years.history import write_history, write_jottings
from ten_years.rules import rules_text

NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("America/Chicago"))
EVENTS, LOG_ENTRIES, FILES, RULES = 10_000, 200_000, 50_000, 200
MEET, MEET_STARTS, SHOP = "swim gala", NOW + timedelta(days=9, hours=6), "Costco"
_PAST = timedelta(days=3652)
_SEED = 7


def built(folder: Path, scale: float) -> Path:
    """The demo home of this scale within `folder`, which is built unless it is already there."""
    path = folder / f"scale-{scale:g}"
    if not path.exists():
        unfinished = folder / f"{path.name}.unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        _build(unfinished, scale)
        unfinished.rename(path)
    return path


def opened(path: Path) -> Home:
    return Home(path, clock=lambda: NOW, model="none")


def _build(path: Path, scale: float) -> None:
    path.mkdir(parents=True)
    shutil.copyfile(shipped("household.yaml"), path / "household.yaml")
    home = opened(path)
    folder, past = home.folder, _PAST * scale
    write_events(folder.calendar, round(EVENTS * scale), NOW, Random(_SEED))
    write_files(folder.files, round(FILES * scale), NOW, past, Random(_SEED))
    write_history(folder, round(LOG_ENTRIES * scale), NOW, past, Random(_SEED))
    write_jottings(folder, NOW, past, Random(_SEED))
    dana = home.session("Dana")
    dana.by_hand("calendar.add", {"title": MEET, "start": MEET_STARTS.isoformat(), "whose": ["Mia"]})
    dana.by_hand("shopping.add", {"item": "rice", "list": SHOP})
    (folder.policies / "house-rules.md").write_text(rules_text(round(RULES * scale), Random(_SEED)))
