"""Whether a bare "at 7" is in the morning or the evening, going by what it is for."""

import re
from dataclasses import replace
from datetime import time

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap
from homebase.common.text import fold
from homebase.common.times import say_time
from homebase.dates import When

_EVENING = re.compile(
    r"\b(dinner|supper|night|evening|drinks|movies?|film|cinema|concert|recital|party|sleepover|poker|trivia"
    r"|book club|pta|pto|show|theat(er|re)|musical|gig|gala|banquet|dance(?! (class|lesson))|prom|disco"
    r"|bowling|fireworks|pub|date|(baby)?sitter|reservation|open house|board meeting|scouts|youth group"
    r"|choir|bath|dishes|homework|lock up)s?\b"
)
_BEDTIME = re.compile(r"\b(bed ?time|(to|for|in) bed|lights out|p[ay]jamas|screens? off|curfew)\b")
_WAKING = re.compile(r"\b(breakfast|morning|sunrise|wake|get up)\b")
_MORNING = re.compile(
    r"\b(brunch|coffee|school|daycare|bus|drop.?off|carpool|lunch(es|box)?|dentist|dental|doctor|dr|vet"
    r"|orthodont\w+|pa?ediatrician|check.?up|appointment|appt|surgery|blood\w*|clinic|physio|exam|test|bank"
    r"|office|work|meeting|plumber|electrician|cleaners?|delivery|inspection|oil change|mechanic|church"
    r"|mass|market|parkrun|\d+k|tee time)\b"
)
# A reminder to book the dinner is not at dinner time.
_PREPARING = re.compile(
    r"\b(book|buy|order|reserve|rsvp|plan|thaw|defrost|pack|wrap|bring|call|e?mail|pay)\b"
)
_EITHER_WAY = (7, 8)  # the grammar takes an earlier hour for pm, and a later one is seldom pm


def likeliest(when: When, about: str, context: Context, *, errand: bool = False) -> When:
    """Settle a bare hour by what it is `about` and what is still ahead. Raises Gap if nothing tells."""
    if not (when.guessed_meridiem and when.time):
        return when
    now, about, said = context.lookup.now, fold(about), when.time
    evening = _EVENING.search(about) and said.hour < (9 if errand else 10)
    evening = evening and not (errand and _PREPARING.search(about))
    if _WAKING.search(about):
        when = times.nearest_to(when, time(8))
    elif said.hour < 12 and (evening or _BEDTIME.search(about)):
        when = times.flipped(when)
    elif when.day is None:
        return when  # the next time that the clock shows it
    elif when.day == now.date() and not when.repeat and said < min(now.time(), time(12)):
        when = times.flipped(when)
    elif said.hour in _EITHER_WAY and not _MORNING.search(about) and not _runs_all_day(when):
        hour = say_time(said).removesuffix("am")
        raise Gap("when", f"Is that {hour}am or {hour}pm?")
    context.ledger.assume("Time", f"{when.time:%H:%M}", "saying am or pm")
    return replace(when, guessed_meridiem=False)


def _runs_all_day(when: When) -> bool:
    """ "8 to 3" would end in the small hours."""
    return bool(when.end_time and when.end_time > time(12))
