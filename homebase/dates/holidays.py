"""Pieces that name a holiday. Those that differ by country fall as they do in the United States."""

from homebase.common.times import DAY
from homebase.dates.arithmetic import Days
from homebase.dates.reading import Reading
from homebase.dates.rules import Rules

rule = Rules()

_FIXED = {
    "new year eve|nye": (12, 31),
    "new year(?: day)?": (1, 1),
    "groundhog day": (2, 2),
    "valentines?(?: day)?": (2, 14),
    "(?:st|saint) (?:patricks?|paddys?|pattys?)(?: day)?": (3, 17),
    "april fools?(?: day)?": (4, 1),
    "cinco de mayo": (5, 5),
    "juneteenth": (6, 19),
    "independence day": (7, 4),
    "halloween": (10, 31),
    "bonfire night": (11, 5),
    "veterans? day": (11, 11),
    "christmas eve": (12, 24),
    "christmas(?: day)?": (12, 25),
    "boxing day": (12, 26),
}
# Month, which of its weekdays, the weekday, and days to add.
_BY_WEEKDAY = {
    "(?:mlk|martin luther king)(?: jr)? day": (1, 3, 0, 0),
    "presidents? day": (2, 3, 0, 0),
    "mothers? day": (5, 2, 6, 0),
    "memorial day": (5, -1, 0, 0),
    "fathers? day": (6, 3, 6, 0),
    "labor day|labour day": (9, 1, 0, 0),
    "(?:columbus|indigenous peoples?) day": (10, 2, 0, 0),
    "thanksgiving(?: day)?": (11, 4, 3, 0),
    "black friday": (11, 4, 3, 1),
}
_FROM_EASTER = {
    "mardi gras|shrove tuesday|pancake day": -47,
    "ash wednesday": -46,
    "mothering sunday": -21,
    "palm sunday": -7,
    "good friday": -2,
    "easter(?: sunday| day)?": 0,
    "easter monday": 1,
}


def _holiday(name: str, days_on: int = 0, **clues: int) -> None:
    @rule(f"(?:this |next )?(?:{name})(?: (20[0-9]{{2}}))?")
    def holiday(reading: Reading, year: str) -> None:
        reading.note_day(year=int(year) if year else None, **clues)
        if days_on:
            reading.day.steps.append(lambda days: Days.one(days.first + DAY * days_on))


for _name, (_month, _number) in _FIXED.items():
    _holiday(_name, month=_month, number=_number)
for _name, (_month, _nth, _weekday, _days_on) in _BY_WEEKDAY.items():
    _holiday(_name, _days_on, month=_month, nth=_nth, weekday=_weekday)
for _name, _days_on in _FROM_EASTER.items():
    _holiday(_name, _days_on, easter=True)
