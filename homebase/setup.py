"""Making a new home: a family's own, or the sample one."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from homebase.actions.calendar import ADD_EVENT
from homebase.actions.messages import SEND_MESSAGE
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.home import Home
from homebase.household.folder import HomeFolder, shipped
from homebase.household.parse import parse_household
from homebase.household.settings import DEFAULTS
from homebase.household.yaml_edit import render
from homebase.session import Session

_BLANK_RULES = """\
# House rules

<!-- One rule to a line, in plain English, such as: Only adults can message the school. -->

## Guidance

<!-- Advice that is shown but not enforced, such as: Be careful about sleepovers. -->
"""

_SAMPLE_FILES = {
    "notes/babysitter.md": "Nora is in bed by 7:30, the others by 8:30.\nBiscuit eats at 6.\n",
    "notes/pancakes.md": "2 cups flour, 2 eggs, 1½ cups milk, a pinch of salt.\n",
    "receipts/vet-first-visit.txt": "Dr. Okafor: puppy check-up and first shots, $84.00\n",
    "school/leo-permission-slip.txt": "Field trip to the science museum. Sign and return with $8.\n",
    "school/mia-report-card.txt": "Reading: A. Maths: B+. Talks a lot, helps a lot.\n",
    "photos/2020/tahoe-lake.txt": "A stand-in for a photo: the whole family at Lake Tahoe.\n",
    "photos/2020/back-garden.txt": "A stand-in for a photo: the back garden in snow.\n",
    "photos/2020/blurry-fireworks.txt": "A stand-in for a photo: fireworks, probably.\n",
}
# Title, weekday (0 is Monday), start, minutes, place.
_SAMPLE_SERIES = (
    ("Leo swim practice", 0, time(17), 60, "Eastside Pool"),
    ("Mia gymnastics", 2, time(16, 30), 60, "Summit Gym"),
    ("Nora story time", 4, time(10), 45, "the library"),
    ("Biscuit puppy class", 5, time(9), 60, "Riverside Park"),
)
# Title, days from today, start, minutes, guests.
_SAMPLE_EVENTS: tuple[tuple[str, int, time, int, list[str]], ...] = (
    ("Family dinner", 0, time(18, 30), 60, []),
    ("Leo dentist", 1, time(8, 15), 45, []),
    ("Lunch with Tom", 3, time(12), 60, ["Tom"]),
    ("Parent-teacher conference", 6, time(18), 30, []),
)


def _empty_folder(path: Path) -> HomeFolder:
    folder = HomeFolder(path)
    if folder.household_file.exists() or folder.database.exists():
        raise BadInput(
            f"There is already a home in {path}. Choose another folder.", remedy="choose another folder"
        )
    return folder


def household_text(timezone: str, currency: str, people: list[dict[str, Any]], pets: list[str]) -> str:
    """A first `household.yaml`. Raises BadInput if it would not be a valid one."""
    lines = [f"timezone: {render(timezone)}", f"currency: {render(currency)}", "", "people:"]
    lines += [f"  - {render({key: value for key, value in person.items() if value})}" for person in people]
    lines += ["", f"pets: {render(pets)}"] if pets else []
    lines += ["", "settings:", *(f"  {key}: {render(value)}" for key, value in DEFAULTS.items())]
    text = "\n".join(lines) + "\n"
    parse_household(text)
    return text


def create_home(path: Path, household: str) -> Home:
    folder = _empty_folder(path)
    write_atomically(folder.household_file, household)
    if not folder.policy_texts():
        write_atomically(folder.policies / "house-rules.md", _BLANK_RULES)
    home = Home(path)
    if folder.policy_texts() == {"policies/house-rules.md": _BLANK_RULES}:
        home.session().rules.start_blank()
    return home


def create_sample_home(path: Path, clock: Callable[[], datetime] | None = None) -> Home:
    """The sample family, with a believable week around today."""
    folder = _empty_folder(path)
    write_atomically(folder.household_file, shipped("household.yaml").read_bytes())
    home = Home(path, clock=clock)
    dana = home.session("Dana")
    _fill_calendar(dana)
    for name, text in _SAMPLE_FILES.items():
        if not (folder.files / name).exists():
            write_atomically(folder.files / name, text)
    dana.memories.remember("keepsake", "the Tahoe photos", "We want to keep the Tahoe photos.")
    dana.memories.remember("late", DEFAULTS["quiet_hours"], "I regret late-night texts.")
    home.session("Mia").by_hand(
        SEND_MESSAGE.name, {"to": ["Dana", "Sam"], "body": "Can Ava come over on Saturday?"}
    )
    for rules in shipped("policies").glob("*.md"):  # last, so that they cannot refuse the sample week
        if not (folder.policies / rules.name).exists():
            write_atomically(folder.policies / rules.name, rules.read_bytes())
    return home


def _fill_calendar(session: Session) -> None:
    def add(title: str, day: date, clock: time, minutes: int, **more: object) -> None:
        start = datetime.combine(day, clock)
        times = {"start": start.isoformat(), "end": (start + timedelta(minutes=minutes)).isoformat()}
        session.by_hand(ADD_EVENT.name, {"title": title, **times, **more})

    today = session.now().date()
    last_monday = today - timedelta(days=today.weekday() + 7)
    for title, weekday, clock, minutes, place in _SAMPLE_SERIES:
        add(
            title, last_monday + timedelta(days=weekday), clock, minutes, location=place, repeat="FREQ=WEEKLY"
        )
    for title, ahead, clock, minutes, guests in _SAMPLE_EVENTS:
        add(title, today + timedelta(days=ahead), clock, minutes, people=guests)
