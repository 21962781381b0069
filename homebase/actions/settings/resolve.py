"""Resolving Homebase's settings."""

import re
from dataclasses import replace
from datetime import datetime, time

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.authority.steps import Proposal
from homebase.common.matching import closest
from homebase.common.text import fold, listed
from homebase.dates import UnclearWhen, When
from homebase.household.settings import DEFAULTS, OFF, Hours, all_settings, briefing_time, quiet_hours

_CALLED = {
    "quiet_hours": re.compile(r"\b(quiet|quite hours|disturb|dnd|silen\w+|notifications?)\b"),
    "briefing_time": re.compile(r"\b(br[ie]+f\w*|summary|digest|rundown|daily update)\b"),
    "timezone": re.compile(r"\btime ?zone\b"),
    "currency": re.compile(r"\bcurrency\b"),
}


def _key(draft: Draft, context: Context) -> str | None:
    words = draft.get("key") or ""
    own = closest(words, all_settings(context.household), str, at_least=0.7)
    called = (
        key for text in (words, draft.text) for key, pattern in _CALLED.items() if pattern.search(fold(text))
    )
    return own[0] if len(own) == 1 else next(called, None)


def _which_setting(context: Context) -> Gap:
    names = listed((name.replace("_", " ") for name in all_settings(context.household)), "or")
    return Gap("key", f"Which setting: {names}?")


def read_setting(draft: Draft, context: Context) -> list[Proposal]:
    key = _key(draft, context)
    if (
        key is None
        and draft.every("key")
        and not re.search(r"setting|config|pref", fold(draft.get("key") or ""))
    ):
        raise _which_setting(context)
    return [context.propose("config.read", key=key)]


def change_setting(draft: Draft, context: Context) -> list[Proposal]:
    key = _key(draft, context)
    if key is None:
        raise _which_setting(context)
    context.args["key"], words = key, trimmed(" to ".join(draft.every("value")), "to|at")
    example = {"quiet_hours": ", like 9pm to 7am", "briefing_time": ", like 4pm"}.get(key, "")
    unclear = Gap("value", f"What should {key.replace('_', ' ')} be{example}?")
    if not words:
        raise unclear
    context.ledger.note("Value", words, "you said")
    if key not in DEFAULTS:
        return [context.propose("config.set", value=words)]
    if fold(words) in (OFF, "disable", "none", "stop", "never"):
        return [context.propose("config.set", value=OFF)]
    try:
        when = times.read(words, context)
    except UnclearWhen:
        raise unclear from None
    value = _quiet(when, draft, context) if key == "quiet_hours" else _briefing(when, draft, context)
    if value is None:
        raise unclear
    return [context.propose("config.set", value=f"{value:%H:%M}" if isinstance(value, time) else str(value))]


def _clock(when: When, current: time | None) -> time | None:
    if when.shift and current:
        return (datetime.combine(datetime(2000, 1, 3), current) + when.shift).time()
    return when.time


def _briefing(when: When, draft: Draft, context: Context) -> time | None:
    """Without am or pm, the part of the day that was named last decides."""
    clock = _clock(when, briefing_time(context.household))
    parts = re.findall(r"\b(morning|breakfast|afternoon|evening|night|bedtime)(?:s|ly)?\b", fold(draft.text))
    if not (clock and parts and when.guessed_meridiem) or clock.hour == 12:
        return clock
    return clock.replace(hour=clock.hour % 12 + (0 if parts[-1] in ("morning", "breakfast") else 12))


def _evening(clock: time, guessed: bool) -> time:
    return clock.replace(hour=clock.hour + 12) if guessed and 6 < clock.hour < 12 else clock


def _morning(clock: time, guessed: bool) -> time:
    return clock.replace(hour=clock.hour % 12) if guessed else clock


def _quiet(when: When, draft: Draft, context: Context) -> Hours | None:
    """Quiet hours start in the evening and end in the morning, unless am or pm says otherwise."""
    guessed, current = when.guessed_meridiem, quiet_hours(context.household)
    if when.time and when.end_time:
        return Hours(_evening(when.time, guessed), _morning(when.end_time, guessed))
    if current is None:
        return None
    if re.search(r"\b(end|ends|ending|until|till|stop|finish)\b", fold(draft.text)):
        end = when.end_time or _clock(when, current.end)
        return replace(current, end=_morning(end, guessed)) if end else None
    start = _clock(when, current.start)
    return replace(current, start=_evening(start, guessed)) if start else None
