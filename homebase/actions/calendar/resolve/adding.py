"""A new event: its title, its guests and its hours."""

import re
from datetime import datetime, time

from homebase.actions.calendar.resolve.people import drivers, owners, said_in
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.half_of_day import likeliest
from homebase.actions.resolving.who import as_named, lookup_names, people_in
from homebase.authority.steps import Proposal
from homebase.common.text import capitalised, fold, listed
from homebase.common.times import DAY, say_day, say_time
from homebase.household.event_people import members_at

_LASTS_ALL_DAY = re.compile(
    r"\b(birthday(?! (party|dinner|lunch))|bday|anniversary|holidays?|trip|vacation|break|no school"
    r"|day|week|weekend|due|deadline|camp(ing)?|off|closed|away|out of town|in town|festival|expires?)\b"
)
# These go on for as long as was said. A trip "next week" is on some day of it.
_FILLS_A_PERIOD = re.compile(
    r"(?i)^no (school|daycare|work)$|\b(is|are) (away|off|out of town|in \w|on )|'(s|re) away"
)
_OVERNIGHT = re.compile(r"\b(sleep ?over|slumber party)($| (at|with|for) )")
_NO_NAMES = ("we", "us", "our", "he", "him", "his", "she", "her", "they", "them", "their")
_HOME_NEXT_DAY = time(10)


def _for_a_title(people: list[str], title: str, context: Context) -> str:
    """Those whom the title does not name already."""
    names = (
        context.person if fold(words) in ("i", "me", "my", "myself") else as_named(words, context) or words
        for words in people
        if fold(words) not in _NO_NAMES and not re.search(rf"\b{re.escape(fold(words))}\b", fold(title))
    )
    return listed(name for name in names if name and name not in _NO_NAMES and name not in title.split())


def _title(draft: Draft, context: Context) -> str | None:
    guests = draft.every("who")
    words = draft.get("title") or ("" if guests else draft.get("location") or "")  # "an hour at the gym"
    title = "" if points_back(words) else trimmed(words, "a new|the|a|an|our")
    title = re.sub(r"(?i)^(?:i|we)(?: have|'ve got| got) (?:an? |the )?", "", title)
    if context.person:
        title = re.sub(r"(?i)^my\s+", lambda _: f"{context.person}'s ", title)
        title = re.sub(r"(?i)^i(?:['’]?m| am) ", lambda _: f"{context.person} is ", title)
    # A pet, or an owner from outside the household, has no place but the title. Nor has an unknown guest.
    members = set(context.household.members)
    outsiders = [one for one in said_in(draft, "whose") if not members & set(lookup_names(one, context))]
    if title and (names := _for_a_title(outsiders, title, context)):
        title = f"{title} for {names}"
    accompanied = [
        words
        for words in guests
        if re.search(rf"(?i)\b(with|w/?|and) ?{re.escape(words)}", draft.text)
        or not (title and lookup_names(words, context))
    ]
    if names := _for_a_title(accompanied, title, context):
        title = f"{title or 'Meeting'} with {names}"
    return capitalised(context.proper_names(title)) or None


def _whose(title: str, draft: Draft, context: Context) -> list[str]:
    """The members whom it was said to be for; or else those in its title, unless as company."""
    household = context.household
    said = [name for name in owners(draft, context, strangers=True) if household.member(name)]
    return said or members_at(re.split(r"(?i) (?:with|w/) ", title)[0], (), household)


def add_event(draft: Draft, context: Context) -> list[Proposal]:
    args, ledger, now = context.args, context.ledger, context.lookup.now
    if title := _title(draft, context):
        args["title"] = title
        ledger.note("Event", title, "you said")
    if location := trimmed(draft.get("location") or "", "at|in|the"):
        args["location"] = location
    when = times.settle(draft, context)
    guests = draft.every("who") or re.findall(r" with (?!us\b|me\b)(.+)", draft.get("title") or "")
    if people := people_in(draft, "who", guests, context, strangers=True):
        args["people"] = people
    if whose := _whose(title or "", draft, context):
        args["whose"] = whose
    if notes := trimmed(draft.get("notes") or "", "that"):
        args["notes"] = notes
    args |= {leg: name for leg, (_, name) in drivers(draft, context).items()}
    if title is None:
        raise Gap("title", "What is the event called?")
    lasting = bool(_FILLS_A_PERIOD.search(title)) and not when.time
    if when.day is None or (when.period and not lasting):
        raise Gap("when", f"Which day is “{title}”?" if when.time else f"When is “{title}”?")
    if when.day < now.date() and not when.repeat:
        raise Gap("when", f"{say_day(when.day, now.date())} has passed. Which day do you mean?")
    if when.repeat:
        args["repeat"] = when.repeat

    if when.time is None:
        days = when.duration.days if when.duration else 0
        usually = (lasting or _LASTS_ALL_DAY.search(fold(title))) and not when.part
        if not (when.all_day or when.last_day or days or usually):
            raise Gap("when", f"What time on {say_day(when.day, now.date())}, or is it all day?")
        args["start"] = when.day
        args["end"] = when.last_day + DAY if when.last_day else when.day + DAY * (days or 1)
    else:
        draft.when = likeliest(when, draft.text, context)
        args["start"], end = times.span(when.day, draft.when, context)
        if end:
            args["end"] = end
        elif _OVERNIGHT.search(fold(title)) and args["start"].hour >= 12:
            args["end"] = datetime.combine(args["start"].date() + DAY, _HOME_NEXT_DAY, context.household.zone)
            ledger.assume("End", f"{say_time(_HOME_NEXT_DAY)} the next day", "an end time")
        else:
            ledger.assume("Length", "1 hour", "an end time")
    context.focus.event = None
    return [context.propose("calendar.add")]
