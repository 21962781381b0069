"""What a message is to pass on, from words such as “the Costco list” or “Leo's schedule for Friday”."""

import re
from dataclasses import dataclass
from datetime import date

from homebase.actions.calendar import CALENDAR, LIST_EVENTS
from homebase.actions.meals import LIST_MEALS, MEALS
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.list_choice import list_meant, list_names
from homebase.actions.resolving.who import lookup_names
from homebase.actions.shopping import LIST_SHOPPING, SHOPPING
from homebase.actions.tasks import LIST_TASKS, TASKS
from homebase.authority.steps import Proposal
from homebase.common.list_names import list_key, list_named
from homebase.common.matching import keywords
from homebase.common.text import fold
from homebase.common.times import DAY, day_of, parse_moment
from homebase.dates import UnclearWhen
from homebase.declarations import Domain

WHICH_CONTENTS = "Which shall I send: a list, the calendar, the tasks or the meal plan?"
# The first that fits decides, so "the chore list" is the tasks and "the dinner party list" is a list.
_KINDS = (
    (TASKS, r"to[ -]?dos?|chores?|tasks?|reminders|jobs"),
    (MEALS, r"meals?|menus?|(?:dinner|lunch)s?(?! party)(?: list)?|lunches|suppers?|eating"),
    (CALENDAR, r"s[ck]h?ed(?:ule)?s?|cal(?:[ae]nd[ae]r)?|diary|agenda|itinerary|appointments|appts|events"),
    (SHOPPING, r"list|groceries|shopping|we need"),
    (CALENDAR, r"plans?|lineup|rundown|happening|going on|coming up"),
)
_DRIVES = re.compile(r"\b(?:pick[ -]?ups?|drop[ -]?offs?|driv(?:ing|es|ers)|rides|carpool)\b")
_A_DAYS = re.compile(r"\b(tonight|tomorrow|tmrw|\w*day|week|wk|weekend|month)'?s\b")
# The date finder passes over these as ordinary words or names.
_UNSURE_DATES = re.compile(r"\b(?:march|sat|sun|wed|mon|(?:for|in) (?:april|may|june))\b")
_THE_WEEK = re.compile(r"\b(?:(?:for|of) )?(?:the )?(?:(?:whole|upcoming|coming) )?week(?:ly| ahead)?\b")
_BEFORE_A_LIST = re.compile(
    r"(?i)^(?:(?:what'?s?|is|everything|all|stuff|things|items|we need|left|on|from|at|of|a copy|the|whole"
    r"|full|current|latest|updated|list|for)\b ?)+"
)
_OWNERS = {"my": "me", "his": "him", "her": "her", "their": "them"}
_WORDING = frozenset(
    keywords(
        "what is are we have has got do doing there up list chart plan family whole full current latest "
        "updated copy day summary everything everyone house household open upcoming who"
    )
)


@dataclass(frozen=True)
class Contents:
    domain: Domain
    list_name: str | None = None
    start: date | None = None
    end: date | None = None  # exclusive
    people: tuple[str, ...] = ()  # whose; everyone's if empty
    about: str = ""  # words that narrow it, as "game" does in "the game schedule"
    drives: bool = False  # only the events that have, or need, a driver


def contents_meant(draft: Draft, context: Context, *, after_a_change: bool) -> Contents | None:
    """None for a message that has only its own words."""
    words = trimmed(draft.get("contents") or "")
    if words and not points_back(words):
        return _described(words, draft, context)
    is_it = words or (points_back(draft.get("body") or draft.get("topic")) and not after_a_change)
    shown = _just_shown(context.focus.shown) if is_it and "body" not in draft.chosen else None
    if words and not shown:
        raise Gap("contents", WHICH_CONTENTS)
    return shown


def _just_shown(read: Proposal | None) -> Contents | None:
    """ "Send it to Sam", after a look at something."""
    if read is None or read.declared not in (LIST_SHOPPING, LIST_EVENTS, LIST_TASKS, LIST_MEALS):
        return None
    args = read.args
    start, end = (day_of(parse_moment(args[name])) if name in args else None for name in ("start", "end"))
    return Contents(
        read.declared.domain,
        args.get("list"),
        start,
        start and max(end or start, start + DAY),
        tuple(filter(None, [args.get("who") or args.get("assignee")])),
        args.get("query") or args.get("title") or "",
    )


def _described(words: str, draft: Draft, context: Context) -> Contents:
    as_a_list, text = _BEFORE_A_LIST.sub("", words), _A_DAYS.sub(r"\1", fold(words))
    if list_key(list_named(as_a_list)) in map(list_key, list_names(context)):
        return Contents(SHOPPING, list_meant(as_a_list, draft, context))
    domain = next((domain for domain, kind in _KINDS if re.search(rf"\b(?:{kind})\b", text)), None)
    if domain is SHOPPING:
        for phrase in times.dates_within(as_a_list):  # "this week's grocery list"
            as_a_list = re.sub(rf"{re.escape(phrase)}(?:['’]s)?", "", as_a_list)
        name = list_meant(as_a_list, draft, context)
        if name and name not in list_names(context):
            context.lookup.every_list()  # a rule against reading the lists is the better answer
            raise Gap("contents", f"There is nothing on a list called “{name}”. {WHICH_CONTENTS}")
        return Contents(SHOPPING, name)

    kinds = "|".join(kind for _, kind in _KINDS)
    text, drives = _DRIVES.subn(" ", re.sub(rf"\b(?:{kinds})\b", " ", text))
    text, start, end = _period(text, draft, context)
    people, about = _people(text, context)
    if domain is None and not (start or drives or (people and not about)):
        raise Gap("contents", f"I can't find “{words}”. {WHICH_CONTENTS}")
    return Contents(domain or CALENDAR, None, start, end, people, about, bool(drives))


def _period(text: str, draft: Draft, context: Context) -> tuple[str, date | None, date | None]:
    """The words that are left, and the days that the others name."""
    today, said_apart = context.lookup.now.date(), fold(draft.get("when") or "")
    if re.search(r"\bthat (?:day|week|weekend)\b", text) or said_apart.startswith("for "):
        # The day is elsewhere in the request, and is not when to send it.
        around = draft.text.replace(draft.get("contents") or "", " ")
        phrases = draft.slots.pop("when", None) or times.dates_within(around)
        if len(phrases) != 1:
            raise Gap("contents", "Which day's shall I send? Say something like “Friday's schedule”.")
        text = f"{re.sub(r'that (?:day|weekend|week)', '', text)} {fold(phrases[0])}"
        draft.slots["contents"] = [f"{draft.get('contents')} {phrases[0]}".replace("that day", "")]
    phrases = [one for one in times.dates_within(text) if not _THE_WEEK.fullmatch(one)]
    phrases = phrases or _UNSURE_DATES.findall(text)
    if not phrases and (bare := re.search(r"\bweekend\b", text) or _THE_WEEK.search(text)):
        text = text.replace(
            bare[0], phrase := " this weekend " if bare[0] == "weekend" else " the week ahead "
        )
        phrases = [phrase]
    if not phrases:
        return text, None, None
    try:
        when = times.read(" ".join(phrases), context)
    except UnclearWhen:
        raise Gap("contents", "Which days shall I send? Say something like “next week's schedule”.") from None
    for phrase in phrases:
        text = text.replace(phrase, " ")
    start, last = when.day or today, when.last_day or when.day or today
    if when.period and start == last == today and "weekend" not in " ".join(phrases):
        last += DAY * 7  # on a Sunday, "this week" is the one that is about to start
    return text, start, last + DAY


def _people(text: str, context: Context) -> tuple[tuple[str, ...], str]:
    """Those whose it is, and the words that are then left."""
    people, rest = list[str](), []
    for word in text.split():
        bare = _OWNERS.get(word) or re.sub(r"'s$|\W+$", "", word)
        names = lookup_names(bare, context) or lookup_names(bare.removesuffix("s"), context)
        # "Swim" is no word for the swim coach, unless it is said as an owner.
        is_an_owner = word in _OWNERS or "'" in word or all(map(context.household.member, names))
        if names and is_an_owner and (word in _OWNERS or not set(keywords(word)) <= _WORDING):
            people += names
        elif not set(keywords(word)) <= _WORDING:
            rest.append(word)
    return tuple(dict.fromkeys(people)), " ".join(rest)
