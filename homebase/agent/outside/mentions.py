"""Spotting days and times in other people's writing, for the date grammar to read.

`dates.find_when` suits a request, where "night" or "8 to 13" is likely a time. In a newsletter they are
"Bingo night" and "ages 8 to 13", so only what is unmistakable counts here.
"""

import re

from homebase.dates.words import MONTHS

MONTH = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b\.?"
_FULL_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
WEEKDAY = rf"(?:{_FULL_WEEKDAY}\b|(?:mon|tues?|weds?|thu|thurs?|fri|sat|sun)\b\.?)"
TO = r"(?: ?[-–—] ?| (?:to|through|thru|until|till?) )"
_AND = r"(?:,? (?:and|&) |, ?)"
_MERIDIEM = r"(?: ?[ap]\.? ?m\b\.?|[ap]\b)"
_COUNTS = r" ?(?:grade|annual|year|yr|min|hour|hrs?\b|o'?clock|people|kids|students|on \d|v ?\d)"
NUMBER = rf"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![:%/]\d|%|\.\d|{_MERIDIEM}|{_COUNTS})"
_YEAR = r"(?:,? (?:19|20)\d\d\b(?! [A-Z]\w+ (?:St|Ave|Rd|Dr)))?"
_NOT_A_FRACTION = r"(?! ?(?:day|cups?|inch|mile|hour|price|off|size|tsp|tbsp|lb|of|grade)s?\b|\")"
_NUMERIC = (
    rf"(?<!grades )(?<!grade )(?<![/$#.\d])(?!24/7)(?:[12]\d|3[01]|0?[1-9])/(?:[12]\d|3[01]|0?[1-9])"
    rf"(?:/\d{{4}}|/\d\d)?\b(?!/\d){_NOT_A_FRACTION}"
    r"|(?<![-.\d])(?:20\d\d-\d\d-\d\d|\d\d?[-.]\d\d?[-.]20\d\d)\b"
)
_DATE = (
    rf"{MONTH} ?(?:the )?{NUMBER}{_YEAR}|{_NUMERIC}"
    rf"|(?<![:/$#.\d])(?<!grade )(?<!year )(?<!room ){NUMBER}(?: of "
    rf"| |-)(?!(?-i:may\b)){MONTH}(?:-20\d\d)?{_YEAR}"
)
_NTH = (
    r"(?:[12]\d|3[01]|[1-9])(?:st|nd|rd|th)\b(?= ?(?:$|[^\w\s]|(?:at|from|for|in|to|is|and|so|if|please)\b))"
)
DAY = re.compile(
    rf"""(?ix) \b(?:
        (?:(?:(?:this|next)\ (?:coming\ )?)?(?P<weekday>{WEEKDAY})(?:\ (?:morning|afternoon|evening|night))?
           [,\ ]*(?:[-–|(]\ *)?(?:the\ )?
           |(?:today|tomorrow|tonight),?\ \(?|the\ (?=\d+\w*\ (?:of\ )?{MONTH}))?
        (?P<date>{_DATE.replace(" ", "[ ]").replace("#", "[#]")})
        (?:\ ?\((?P<bracketed>{WEEKDAY})\))?
      | (?P<nth>(?:{WEEKDAY},?\ (?:the\ )?|the\ ){_NTH.replace(" ", "[ ]")})
      | (?P<near>(?:(?:this|next|last)\ (?:coming\ |past\ )?|next\ week,?\ (?:on\ )?)?
            (?:{_FULL_WEEKDAY}\b(?!s)|{WEEKDAY}(?=,?\ (?:at\ |@\ ?)?\d)
              |(?:(?<=this\ )|(?<=next\ )|(?<=\bby\ )){WEEKDAY})(?:\ next\ week)?
          | (?:today|tomorrow|tmrw|tonight)\b)(?:\ (?:morning|afternoon|evening|night))?
    )"""
)
_WEEKDAYS = rf"{WEEKDAY}s?(?:(?:{_AND}|/|{TO}){WEEKDAY}s?)*".replace(r"day\b", "day")
REPEAT = re.compile(
    rf"(?i)\b(?:(?:every|each) (?:other )?{_WEEKDAYS}|(?={_FULL_WEEKDAY}s){_WEEKDAYS})"
    r"(?: (?:morning|afternoon|evening|night)s?)?"
)

_HOUR = r"(?:1[0-2]|0?[1-9])"
_LOOSE = rf"(?:{_HOUR}(?:[:.][0-5]\d)?|noon)"
_EXACT = (
    rf"(?:{_HOUR}(?:[:.]?[0-5]\d)?{_MERIDIEM}|(?:[01]?\d|2[0-3]):[0-5]\d\b"
    rf"|(?:12 )?noon\b|midnight|{_HOUR} o'?clock)"
)
_THEN = (
    r"(?= ?(?:$|[^\w\s]|(?:at|in|on|for|and|with|to|vs|sharp|this|next|tomorrow)\b|\w+day\b))(?![.:%/-]\d)"
)
TIME = re.compile(
    rf"(?i)(?<![\w$#/.])(?<!\d:)(?:{_EXACT}{TO}(?:{_EXACT}|{_LOOSE}{_THEN})|{_LOOSE}{TO}{_EXACT}"
    rf"|between (?:{_EXACT}|{_LOOSE}) and (?:{_EXACT}|{_LOOSE})|{_EXACT}"
    rf"|(?:(?<=\bat )|(?<=\bfrom )|(?<=@)|(?<=@ )|(?<=day )){_LOOSE}(?:{TO}{_LOOSE})?{_THEN})"
    r"(?: (?-i:[ECMP][SD]?T|Eastern|Central(?= [Tt]ime)|Pacific)\b(?: time)?)?"
)

_NOISE = re.compile(
    r"(?i)<?(?:https?://|www\.)\S+|<?\b[\w.+-]{1,64}@[\w-]+\.[\w.]+>?"
    r"|(?:\+\d{1,2}[ -])?(?:\(\d{3}\) ?|\b\d{3}[-. ])?\b\d{3}[-.]\d{4}\b"
)
_NO_CLOCK = rf"(?!{TO}{_EXACT}| (?:of )?{MONTH})"
_MORE_DAYS = re.compile(
    rf"(?i)\b({MONTH} ?|\d\d?/)({NUMBER})((?:(?:{TO}|{_AND})(?:the )?{NUMBER}{_NO_CLOCK})+)"
)
_DAYS_BEFORE = re.compile(
    rf"(?i)(?<![:/\d])\b({NUMBER})((?:{TO}"
    rf"| (?:and|&) )(?:{WEEKDAY} )?{NUMBER}(?: of)? ({MONTH}))(?! ?\d\d?\b[^:.a-z])"
)
_WEEKDAY_RUN = re.compile(rf"(?i)\b{WEEKDAY}(?:{TO}| (?:and|&) |/){WEEKDAY},? (?={_DATE})")


def spelt_out(text: str) -> str:
    """With no links or phone numbers, and a month for each day of "June 14-18" or "April 7, 14 and 21"."""

    def with_months(found: re.Match[str]) -> str:
        month, first, rest = found.groups()
        numbers = [int(number) for number in re.findall(r"\d+", first + " " + rest)]
        if numbers != sorted(set(numbers)) or re.fullmatch(r", ?\d+", rest):  # "May 5, 12 spots left"
            return found[0]
        return month + first + re.sub(r"(?:the )?(\d+)", rf"{month}\1", rest)

    text = _WEEKDAY_RUN.sub("", _NOISE.sub("", text))
    if not re.search(rf"(?i){MONTH} ?\d\d?\w*{TO}\d\d?\w* {MONTH} ?\d", text):
        text = _DAYS_BEFORE.sub(lambda found: _month_for_the_first(found, text), text)
    return _MORE_DAYS.sub(with_months, text)


def _month_for_the_first(found: re.Match[str], text: str) -> str:
    has_its_own = re.search(rf"(?i)\b{MONTH} ?$", text[: found.start()][-12:])
    return found[0] if has_its_own else f"{found[1]} {found[3]}{found[2]}"


def without_when(text: str, mark: str = " ") -> str:
    return TIME.sub(mark, DAY.sub(mark, REPEAT.sub(mark, text)))


def is_only_when(text: str) -> bool:
    """Whether it holds a day or a time, and no other word that matters."""
    rest = without_when(text)
    return rest != text and not re.search(r"(?i)\b(?!(?:at|on|from|to|and|through|until|all|day)\b)\w", rest)
