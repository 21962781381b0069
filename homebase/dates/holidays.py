"""Pieces that name a holiday. Those that differ by country fall as they do in the United States."""

from homebase.common.times import DAY
from homebase.dates.arithmetic import Days
from homebase.dates.day_rules import YEAR, year_in
from homebase.dates.reading import Reading
from homebase.dates.rules import Rules

rule = Rules("day")

_FIXED = {
    "new year eve|nye|hogmanay": (12, 31),
    "new year(?: day)?|1th of (?:the|next) year": (1, 1),
    "australia day": (1, 26),
    "groundhog day": (2, 2),
    "(?:st |saint )?valentines?(?: day)?": (2, 14),
    "international womens? day": (3, 8),
    "(?:st|saint) (?:patricks?|paddys?|pattys?)(?: day)?": (3, 17),
    "april fools?(?: day)?": (4, 1),
    "earth day": (4, 22),
    "(?:st|saint) georges? day": (4, 23),
    "anzac day": (4, 25),
    "may day|international workers? day": (5, 1),
    "cinco de mayo": (5, 5),
    "flag day": (6, 14),
    "juneteenth": (6, 19),
    "canada day": (7, 1),
    "independence day": (7, 4),
    "bastille day": (7, 14),
    "halloween(?: day)?|all hallows? eve": (10, 31),
    "all (?:saints?|hallows?) day": (11, 1),
    "all souls? day": (11, 2),
    "bonfire night|guy fawkes(?: day| night)?": (11, 5),
    "(?:veterans?|remembrance|armistice) day": (11, 11),
    "christmas eve": (12, 24),
    "christmas(?: day)?": (12, 25),
    "boxing day|kwanzaa": (12, 26),
}
# Month, which of its weekdays, the weekday, and days to add.
_BY_WEEKDAY = {
    "(?:mlk|martin luther king)(?: jr)? day": (1, 3, 0, 0),
    "presidents? day|washingtons? birthday": (2, 3, 0, 0),
    "arbor day": (4, -1, 4, 0),
    "mothers? day": (5, 2, 6, 0),
    "memorial day": (5, -1, 0, 0),
    "fathers? day": (6, 3, 6, 0),
    "labor day|labour day": (9, 1, 0, 0),
    "(?:columbus|indigenous peoples?) day": (10, 2, 0, 0),
    "thanksgiving(?: day)?": (11, 4, 3, 0),
    "thanksgiving eve": (11, 4, 3, -1),
    "black friday": (11, 4, 3, 1),
    "cyber monday": (11, 4, 3, 4),
}
_FROM_EASTER = {
    "mardi gras|(?:shrove|fat) tuesday|pancake day": -47,
    "ash wednesday": -46,
    "mothering sunday": -21,
    "palm sunday": -7,
    "(?:maundy|holy) thursday": -3,
    "good friday": -2,
    "holy saturday": -1,
    "easter(?: sunday| day)?": 0,
    "easter monday": 1,
    "ascension day": 39,
    "pentecost|whit sunday": 49,
    "whit monday": 50,
}


def _holiday(name: str, days_on: int = 0, **clues: int) -> None:
    @rule(f"(?:this )?(?:(next|coming|following|last) )?(?:{name}){YEAR}")
    def holiday(reading: Reading, which: str, year: str) -> None:
        reading.note_day(which=which or None, year=year_in(year), **clues)
        if days_on:
            reading.day.steps.append(lambda days: Days.one(days.first + DAY * days_on))


for _name, (_month, _number) in _FIXED.items():
    _holiday(_name, month=_month, number=_number)
for _name, (_month, _nth, _weekday, _days_on) in _BY_WEEKDAY.items():
    _holiday(_name, _days_on, month=_month, nth=_nth, weekday=_weekday)
for _name, _days_on in _FROM_EASTER.items():
    _holiday(_name, _days_on, easter=True)
