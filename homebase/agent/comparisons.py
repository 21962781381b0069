"""Arithmetic for the judge: each figure in a rule is followed by how the case's figures compare with it.

    Anything over $60 ($289 is more) needs a yes. No calls from 9pm to 7am (6:30am is inside).

Small models slip on sums and hours. The notes are plain facts, and the judge weighs them.
"""

import re
from calendar import day_name, month_name
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from homebase.common.numerals import CARDINALS, read_number
from homebase.common.text import stems

Kind = Literal["sum", "clock", "date", "day", "length", "count"]

_MOST_NOTED = 3  # of the case's figures, after each of a rule's
_DAWN, _NOON, _EVENING, _MIDNIGHT = 5 * 60, 12 * 60, 17 * 60, 24 * 60
_DAYS = [name.lower() for name in day_name]
_MONTHS = [name.lower() for name in month_name[1:]]
_SPANS = {"weekend": (5, 6), "weekday": (0, 4), "school day": (0, 4), "school night": (6, 3)}
_MINUTES = {"min": 1, "minute": 1, "hr": 60, "hour": 60, "day": 1440, "week": 10080}

_WORD = "|".join(CARDINALS)
_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
_NUMBER = (
    rf"(?:{_DIGITS}|(?:{_WORD})\b(?:[\s-](?:{_WORD}|hundred|thousand)\b)*|a\s(?:hundred|thousand|dozen))"
)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_FIGURE = re.compile(
    rf"""(?ixa) (?<![\w.:/]) (?:
      [$£€]\s?(?P<sum>{_DIGITS})
    | (?P<named_sum>{_NUMBER})\s?(?:dollars?|pounds?|euros?|bucks|quid|€)(?!\w)
    | (?P<hour>[012]?\d)(?=:[0-5]\d|(?:\.[0-5]\d)?\s?[ap](?:m\b|\.m\.))
        (?:[:.](?P<minute>[0-5]\d))?(?:\s?(?P<half>[ap])(?:m\b|\.m\.))?
    | (?P<noon>noon|midday|midnight)\b
    | (?P<date>\d\d?(?:st|nd|rd|th)?\s(?:of\s)?(?:{_MONTH})|(?:{_MONTH})\s\d\d?(?:st|nd|rd|th)?)\b
    | (?P<day>{"|".join(_DAYS)})s?\b
    | (?P<span>week(?:end|day)|school\ (?:day|night))s?\b
    | (?P<length>{_NUMBER}|half\san|an(?=\shour))[\s-](?P<unit>{"|".join(_MINUTES)})s?\b
    | (?!one\b)(?P<count>{_NUMBER})(?![\w:/]|\.\d)
    )"""
)
_RANGE = re.compile(r"(?i)\s?(to|until|till|through|-|–)\s?")
_NOUN = re.compile(r"(?: [a-z]+){1,2}")
_NOT_NOUNS = set(stems("a an and at for in is need needs of on or the to up with"))
_NUMBERING = re.compile(r"(?:^|(?<=[.!:;\n]))\s*\(?\d[.)]\s")


@dataclass(frozen=True)
class _Figure:
    kind: Kind
    text: str
    start: int
    end: int
    value: float
    until: float | None = None  # with this, it is a range
    nouns: frozenset[str] = frozenset()  # what a count is of
    either_half: bool = False  # "8:30", which may be morning or evening


def with_comparisons(rules: str, case: str) -> str:
    facts = [figure for figure in _figures(case) if figure.until is None]
    numbering = {match.end() - 2 for match in _NUMBERING.finditer(rules)}
    for limit in reversed(_with_ranges([one for one in _figures(rules) if one.end not in numbering], rules)):
        alike = [fact for fact in facts if fact.kind == limit.kind]
        alike = [fact for fact in alike if fact.nouns & limit.nouns] or alike
        notes = {fact.value: f"{fact.text} is {_relation(fact, limit)}" for fact in alike}.values()
        if notes and (limit.kind != "day" or limit.until is not None):  # a day's name is easy to match
            rules = f"{rules[: limit.end]} ({', '.join(list(notes)[-_MOST_NOTED:])}){rules[limit.end :]}"
    return rules


def _relation(fact: _Figure, limit: _Figure) -> str:
    value = fact.value
    if limit.until is not None:
        low, high = limit.value, limit.until
        inside = low <= value <= high if low <= high else value >= low or value <= high
        return "inside" if inside else "outside"
    if fact.either_half or limit.either_half:
        value = min(value - _NOON, value, value + _NOON, key=lambda one: abs(one - limit.value))
    elif fact.kind == "clock" and value < _DAWN and limit.value >= _EVENING:
        value += _MIDNIGHT  # 1am is after 9pm
    below, above = ("earlier", "later") if fact.kind in ("clock", "date") else ("less", "more")
    return "equal" if value == limit.value else above if value > limit.value else below


def _with_ranges(figures: list[_Figure], text: str) -> list[_Figure]:
    joined: list[_Figure] = []
    for figure in figures:
        if joined and (last := joined[-1]).kind == figure.kind and last.until is None:
            gap = text[last.end : figure.start]
            between = gap == " and " and text[: last.start].lower().endswith("between ")
            if between or _RANGE.fullmatch(gap):
                joined.pop()
                figure = replace(figure, value=last.value, until=figure.value)
        joined.append(figure)
    return joined


def _figures(text: str) -> Iterator[_Figure]:
    for match in _FIGURE.finditer(text):
        kind, value = _measured(match)
        if value is None:
            continue
        figure = _Figure(kind, match[0], match.start(), match.end(), value)
        if match["span"]:
            figure = replace(figure, until=_SPANS[match["span"].lower()][1])
        elif match["hour"] and not match["half"]:
            figure = replace(figure, either_half=match["hour"][0] != "0" and int(match["hour"]) <= 12)
        elif kind == "count" and (noun := _NOUN.match(text, match.end())):
            figure = replace(figure, nouns=frozenset(stems(noun[0])) - _NOT_NOUNS)
        yield figure


def _measured(match: re.Match[str]) -> tuple[Kind, float | None]:
    """Clocks and lengths are in minutes. A date is only good for ordering within a year."""
    said = {name: text.lower() for name, text in match.groupdict().items() if text}
    match said:
        case {"sum": number} | {"named_sum": number}:
            return "sum", read_number(number)
        case {"hour": hour}:
            hours = int(hour) % 12 + 12 * (said["half"] == "p") if "half" in said else int(hour)
            return "clock", hours * 60 + int(said.get("minute", 0))
        case {"noon": name}:
            return "clock", _MIDNIGHT if name == "midnight" else _NOON
        case {"date": day}:
            month = next(number for number, name in enumerate(_MONTHS) if name[:3] in day)
            return "date", month * 31 + int(re.sub(r"\D", "", day))
        case {"day": day}:
            return "day", _DAYS.index(day)
        case {"span": span}:
            return "day", _SPANS[span][0]
        case {"length": number, "unit": unit}:
            count = read_number(number)
            return "length", count and count * _MINUTES[unit]
    return "count", read_number(said["count"])
