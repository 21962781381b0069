"""Days of the week and times of day."""

import re
from dataclasses import replace

from homebase.authority.rules.conditions import Condition, any_of
from homebase.authority.rules.english.tokens import (
    Token,
    Tokens,
    apply,
    drop,
    has,
    merged,
    of,
    only_if,
    values,
    wording,
)
from homebase.authority.rules.meaning import NotUnderstood, Vague
from homebase.authority.rules.timing import DAWN, DAY, EVENING, EVERY_DAY, NOON, Hours, When
from homebase.household.model import Household

_EVENING = Hours(EVENING, None, edge="night")
_PARTS = {"morning": Hours(DAWN, NOON), "afternoon": Hours(NOON, EVENING), "evening": _EVENING}
_DAYS = {
    "weekdays": When(frozenset(range(5))),
    "weekend": When(frozenset({5, 6})),
    "school": When(frozenset({6, 0, 1, 2, 3}), _EVENING),
    "weeknights": When(frozenset(range(5)), _EVENING),
}
_NUMBER = "NUMBER:digits/word/clock"
_TIME = f"(HALFPAST? {_NUMBER} NUMBER:word? OCLOCK? MERIDIEM{{0,2}} OCLOCK? | CLOCK)"
_OPENER = "(BEFORE|AFTER|PAST|UNTIL|BY|FROM|NOLATER|NOEARLIER|STARTS|UPTO)"
_ANY_DAYS = "COND:days/nights"


def hours(tokens: Tokens, household: Household) -> Tokens:
    # "After 9 on school nights" needs no "pm".
    evening, morning = has(tokens, "DAYS:school/weeknights|PART:evening"), has(tokens, "PART:morning")
    implied = "" if evening == morning else "pm" if evening else "am"
    is_ticked = has(tokens, "VERB:tick _+ DONE")  # "mark it done before 4pm"
    overnight = any(word.says("sleepover", "slumber") for word in of(tokens, "WORD"))
    return apply(
        tokens,
        [
            ("DAYS:weekend/weekdays", only_if(overnight, _nights_of)),
            (f"(BETWEEN {_TIME} AND | FROM? {_TIME} (TO|UNTIL|THROUGH)) {_TIME}", _window),
            (
                f"(UNTIL (?=AFTER))? {_OPENER} {_TIME} (?!WORD|NOUN:file) (ONWARD|ON (?!DAYS))?",
                lambda run: _open(run, implied),
            ),
            (f"AT? {_TIME} (ONWARD|EARLIER)", lambda run: _open(run, implied)),
            (
                f"(NOT:ban|ENDS) AT {_TIME} | CURFEW (BE|OF|AT|DASH)* {_TIME} | {_TIME} BE? CURFEW",
                lambda run: _curfew(run, tokens, implied),
            ),
            ("QUIET", lambda run: _quiet_hours(run, household)),
            ("OUTSIDE COND:hours", lambda run: merged(run, "COND", "hours", run[-1].value.negated())),
            ("(ENDS|RUN|GO (?=COND)|DONE) COND:hours", only_if(not is_ticked, _running)),
            ("STARTS COND:hours", lambda run: _with_edge(run, "start")),
            ("^COND:hours _+ STARTS (?=$|STOP)", lambda run: [_with_edge(run[:1], "start"), *run[1:-1]]),
            ("(BETWEEN DAYS:named AND | FROM? DAYS:named (TO|THROUGH|UNTIL)) DAYS:named", _day_range),
            ("ALLDAY (?=ON? DAYS) | (?<=DAYS) COMMA? ALLDAY", drop),
            ("DAYS ((COMMA|AND|OR)+ DAYS)* (PART|MERIDIEM)?", _days),
            ("WORD PART:evening", _strange_nights),
            ("(IN|DURING|ON)? PART | (?<!NUMBER) MERIDIEM", _part_of_day),
            (
                f"ANYTIME? (ON|DURING|FOR|TO|AT|IN)? {_ANY_DAYS}",
                lambda run: merged(run, "COND", run[-1].tag, run[-1].value),
            ),
            ("(ANYTIME|FOR|TO) (?=COND:hours)", drop),
            (
                f"COND:hours {_ANY_DAYS} COMMA? (AND|OR) {_TIME} (?={_ANY_DAYS})",
                lambda run: _second_time(run, implied),
            ),
            ("COND:hours (AND|OR) COND:hours", _both),
            # In "events must end by 9pm on school nights", the days say when the limit holds.
            (
                f"^(NOUN|THING|ANY)+ MUST ((?!NOT|ONLY|COND) _)* COND:hours {_ANY_DAYS} (?=STOP? $)",
                lambda run: [run[-1], Token("COMMA", ""), *run[:-1]],
            ),
            (f"COND:hours {_ANY_DAYS} | {_ANY_DAYS} COND:hours", _joined),
        ],
    )


def on_days(days: Condition, times: Condition) -> Condition:
    """Those times on those days. A stated time replaces the one that "night" implies."""
    whens = [[atom for atom in condition.atoms() if isinstance(atom, When)] for condition in (days, times)]
    return any_of(
        When(day.days, time.hours.at_night() if time.hours and day.hours == _EVENING else time.hours)
        for day in whens[0]
        for time in whens[1]
    )


def _minute(run: Tokens, implied: str) -> int | None:
    """The time that `run` names, or None if it could be morning or evening."""
    if clock := of(run, "CLOCK"):
        return NOON if clock[0].tag == "noon" else 0
    first, *rest = of(run, "NUMBER")
    hour, minute = first.value if first.tag == "clock" else (first.value, rest[0].value if rest else 0)
    minute += 30 * has(run, "HALFPAST")
    said = {token.tag for token in of(run, "MERIDIEM")}
    if hour % 1 or hour > 23 or minute > 59 or len(said) > 1 or (hour > 12 and "am" in said):
        raise NotUnderstood.at(wording(run))
    if hour > 12 or (first.text.startswith("0") and not said):
        return int(hour * 60 + minute)
    meridiem = said.pop() if said else implied
    after_midnight = hour % 12 < 5 and (
        "night" in wording(run).lower() or (hour == 12 and not of(run, "MERIDIEM"))
    )
    return (
        int(hour % 12 * 60 + minute) + NOON * (meridiem == "pm" and not after_midnight) if meridiem else None
    )


def _sure_minute(run: Tokens, implied: str) -> int:
    if (minute := _minute(run, implied)) is None:
        raise _am_or_pm(run)
    return minute


def _am_or_pm(run: Tokens) -> NotUnderstood:
    return NotUnderstood(f"“{wording(run)}” could be morning or evening. Add am or pm.")


def _hours(run: Tokens, stretch: Hours) -> Token:
    return merged(run, "COND", "hours", When(hours=stretch))


def _window(run: Tokens) -> Token | None:
    middle = next(index for index, token in enumerate(run) if token.kind in {"AND", "TO", "UNTIL", "THROUGH"})
    if any(token.tag == "digits" and token.value > 24 for token in run):
        return None
    start, end = _minute(run[:middle], ""), _minute(run[middle:], "")
    if start is None and end is not None:
        # "From 6 to 7pm", "from 9 to 5pm": the reading that makes the shorter stretch.
        options = [minute for half in ("am", "pm") if (minute := _minute(run[:middle], half)) is not None]
        start = min(options, key=lambda minute: (end - minute) % DAY)
    if start is None or end is None or start == end:
        raise _am_or_pm(run)
    return _hours(run, Hours(start, end or DAY, edge="part"))


def _open(run: Tokens, implied: str) -> Token | None:
    if any(token.tag == "digits" and token.value > 24 for token in run):
        return None
    if has(run, "^FROM") and not has(run, "ONWARD|ON"):
        return None
    ends = has(run, "BEFORE|UNTIL|BY|NOLATER|UPTO|EARLIER")
    minute = _sure_minute(run, "" if ends and implied == "pm" else implied)
    if ends:
        return _hours(run, Hours(None, minute or DAY, past=bool(minute) and has(run, "BY|NOLATER|EARLIER")))
    return _hours(run, Hours(minute, None, past=bool(minute) and has(run, "AFTER|PAST")))


def _curfew(run: Tokens, sentence: Tokens, implied: str) -> Tokens | None:
    """Read "texting stops at 9pm" as a ban from then on. Of events, the words say something else."""
    if run[0].kind == "ENDS" and has(sentence, "NOUN:event/calendar|VERB:book"):
        return None
    if run[0].kind == "NOT" and not run[0].text.lower().startswith(("stop", "shut", "cut")):
        return None
    return [merged(run[:1], "NOT", "ban"), _hours(run[1:], Hours(_sure_minute(run, implied), None))]


def _second_time(run: Tokens, implied: str) -> Tokens | None:
    """In "after 9pm on weekdays and 10pm on weekends", the second time borrows the first word."""
    first = run[0].value.hours if isinstance(run[0].value, When) else None
    if first is None or None not in (first.start, first.end) or (minute := _minute(run[2:], implied)) is None:
        return None
    second = replace(first, end=minute) if first.start is None else replace(first, start=minute)
    return [*run[:2], *of(run, "AND", "OR"), _hours(run[3:], second)]


def _quiet_hours(run: Tokens, household: Household) -> Token:
    setting = re.fullmatch(
        r"([01]?\d|2[0-3]):([0-5]\d) ?- ?([01]?\d|2[0-3]):([0-5]\d)",
        str(household.settings.get("quiet_hours")),
    )
    if not setting:
        raise NotUnderstood("This household has no quiet hours. Give the hours themselves.")
    start, end = (int(setting[group]) * 60 + int(setting[group + 1]) for group in (1, 3))
    return _hours(run, Hours(start, end or DAY, edge="part"))


def _with_edge(run: Tokens, edge: str) -> Token:
    whens = [replace(when, hours=replace(when.hours, edge=edge)) for when in run[-1].value.atoms()]
    return merged(run, "COND", "hours", any_of(whens))


def _running(run: Tokens) -> Token | None:
    """Read "run past 9pm" and "end by 9pm", which are about the whole event and not its start."""
    stretch = run[-1].value.hours if isinstance(run[-1].value, When) else None
    if stretch is None or (run[0].kind == "GO" and "past" not in run[-1].text.lower()):
        return None
    if stretch.start is None and run[0].kind in {"ENDS", "DONE"}:
        return _hours(run, replace(stretch, past=False, edge="whole"))
    return None if run[0].kind == "DONE" else _hours(run, replace(stretch, past=False, edge="part"))


def _both(run: Tokens) -> Token:
    first, second = (getattr(when, "hours", None) for when in values(run, "COND"))
    if first and second and of(run, "AND"):
        early, late = (first, second) if first.end is None else (second, first)
        if early.end is None and late.start is None and early.start is not None and early.start < late.end:
            return _hours(run, Hours(early.start, late.end, edge="part"))  # "after 3pm and before 6pm"
    return merged(run, "COND", "hours", any_of(values(run, "COND")))


def _day_range(run: Tokens) -> Token:
    first, last = (min(days) for days in values(run, "DAYS"))
    days = frozenset((first + offset) % 7 for offset in range((last - first) % 7 + 1))
    return merged(run, "DAYS", "named", days)


def _nights_of(run: Tokens) -> Token:
    """A sleepover "on weekends" is on a Friday or a Saturday night."""
    return merged(run, "DAYS", "named", frozenset((day - 1) % 7 for day in _DAYS[run[0].tag].days))


def _days(run: Tokens) -> Token:
    whens = [_DAYS.get(token.tag) or When(token.value) for token in of(run, "DAYS")]
    if part := of(run, "PART", "MERIDIEM"):
        stretch = _stretch_of(part[0])
        # "Sundays and Friday nights": a plural stands by itself.
        whole = [token.text.lower().endswith("s") and token is not run[-2] for token in of(run, "DAYS")]
        whens = [
            when if alone else When(when.days, stretch) for when, alone in zip(whens, whole, strict=True)
        ]
    stretches = dict.fromkeys(when.hours for when in whens)
    pooled = [
        When(frozenset().union(*(w.days for w in whens if w.hours == each)), each) for each in stretches
    ]
    return merged(run, "COND", "days" if list(stretches) == [None] else "nights", any_of(pooled))


def _stretch_of(part: Token) -> Hours:
    return next((stretch for name, stretch in _PARTS.items() if name in part.text.lower()), _EVENING)


def _strange_nights(run: Tokens) -> None:
    """In "skool nights", the trouble is the first word."""
    if run[-1].says("night"):
        raise NotUnderstood.at(wording(run))


def _part_of_day(run: Tokens) -> Token:
    if not any(name in run[-1].text.lower() for name in _PARTS):
        raise Vague.at(wording(run))
    return merged(run, "COND", "nights", When(EVERY_DAY, _stretch_of(run[-1])))


def _joined(run: Tokens) -> Token:
    days, times = sorted(run, key=lambda token: token.tag == "hours")
    # "Only before 8pm on weekdays" may or may not leave weekends free, so `stance` needs to know the order.
    loose = run[0] is times and any(None in (w.hours.start, w.hours.end) for w in times.value.atoms())
    return merged(run, "COND", "loose" if loose else "time", on_days(days.value, times.value))
