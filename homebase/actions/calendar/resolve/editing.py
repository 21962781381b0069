"""Renaming an event, and changing its place, notes, people and drivers."""

import re

from homebase.actions.calendar.resolve.changing import WHOLE_SERIES, focus_on
from homebase.actions.calendar.resolve.finding import find_events
from homebase.actions.calendar.resolve.people import drivers, owners, said_in
from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.who import people_in
from homebase.authority.steps import Proposal
from homebase.common.records import Event
from homebase.common.text import capitalised, fold
from homebase.common.times import say_day
from homebase.household.event_people import whose_is

_JUST_ONE = re.compile(r"\b(this (time|once|one|week)|next|only|just|once)\b")
_AS_A_RULE = re.compile(
    r"\b(always|weekly|each|all (of them|his|her|\w+'s)"
    r"|(all|rest of the|this|whole) (season|term|year|semester)"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)days\W*$|on \w+days)\b"
)
_ONWARDS = re.compile(r"\b(starting|beginning|onwards?|as of|from .* on\W*$)")
_IN_PLACE_OF = re.compile(r"\b(replace|overwrite|(change|update|correct|fix) the notes?|notes? should)\b")
_AS_WELL = re.compile(r"\b(too|also|as well|add)\b")


def _wording(draft: Draft) -> str:
    """The request without its new values, in which "every" or "just" says nothing about the request."""
    text = draft.text
    for words in (*draft.every("notes"), *draft.every("new_title"), *draft.every("location")):
        text = text.replace(words, " ")
    return fold(text)


def _pick(draft: Draft, context: Context, verb: str, usually: str | None) -> Event:
    """Put the event in the arguments. Of a series, "one" or "all" is `usually` meant, if either is."""
    before = context.focus.event or {}
    [event] = find_events(draft, context, verb)
    if "event" not in draft.chosen:
        is_the_same = before.get("uid") == event.uid and points_back(draft.get("event") or "it")
        draft.chosen["event"] = [before if is_the_same and not draft.every("from") else event.as_args()]
    is_whole = bool(event.repeat) and _scope(event, draft, context, usually) == "all"
    context.args |= event.as_args() | ({"occurrence": None} if is_whole else {})
    focus_on(event, context)
    return (context.lookup.event(event.uid, None) if is_whole else None) or event


def _scope(event: Event, draft: Draft, context: Context, usually: str | None) -> str:
    if "series" in draft.chosen:
        return str(draft.chosen["series"][-1])
    wording, is_next = _wording(draft), event == context.lookup.event(event.uid, None)
    has_a_day = draft.every("from") or times.dates_within(draft.get("event") or "")
    if _ONWARDS.search(wording) and has_a_day:
        usually = "all" if is_next else None
    elif (
        WHOLE_SERIES.search(wording)
        or _AS_A_RULE.search(wording)
        or draft.chosen["event"][-1].get("occurrence") is None
    ):
        return "all"
    elif has_a_day or _JUST_ONE.search(wording) or not is_next:
        return "one"
    day = say_day(event.start, context.lookup.now.date())
    if usually is None:
        options = [
            Option(label=f"Only {day}", value="one", hints=f"just this that next once {event.start:%A}"),
            Option(
                label="From now on",
                value="all",
                hints="all every always each weekly whole series them for good",
            ),
        ]
        raise Gap("series", f"Is that only for {day}, or for every “{event.title}” from now on?", options)
    meant, other = (
        ("from now on", "naming a day") if usually == "all" else (f"only {day}", "saying “every one”")
    )
    context.ledger.assume("Series", meant, other)
    return usually


def rename_event(draft: Draft, context: Context) -> list[Proposal]:
    event = _pick(draft, context, "renamed", "all")
    if not (title := trimmed(draft.get("new_title") or "")):
        raise Gap("new_title", f"What should “{event.title}” be called?")
    return [context.propose("calendar.rename", new_title=capitalised(context.proper_names(title)))]


def edit_event(draft: Draft, context: Context) -> list[Proposal]:
    # Whose it is seldom changes by the week, and who drives often does. A new place can be either.
    usually = "all" if draft.every("whose") else None if draft.every("location") else "one"
    event, args = _pick(draft, context, "changed", usually), context.args
    picked = set(args)
    if location := trimmed(draft.get("location") or "", "at|in|to|the"):
        args["location"] = location
    if note := trimmed(draft.get("notes") or "", "that"):
        kept = "" if _IN_PLACE_OF.search(_wording(draft)) else event.notes
        args["notes"] = kept if note in kept.splitlines() else f"{kept}\n{note}".strip()
    if names := owners(draft, context):
        already = whose_is(event, context.household) if _AS_WELL.search(_wording(draft)) else []
        args["whose"] = list(dict.fromkeys([*already, *names]))
    _guests(draft, context)
    for leg, (slot, name) in drivers(draft, context).items():
        if not any(_is_ruled_out(words, draft) for words in said_in(draft, slot)):
            args[leg] = name
        elif getattr(event, leg) == name:
            args[leg] = ""
    if set(args) == picked:
        raise Gap(
            "change", f"What should I change about “{event.title}”: its place, notes, people or driver?"
        )
    return [context.propose("calendar.edit")]


def _guests(draft: Draft, context: Context) -> None:
    """One whom the household does not know goes down under the name that was typed."""
    for words in draft.every("who"):
        known = people_in(draft, "who", [words], context, strangers=not _is_a_pronoun(words))
        names = known or [capitalised(trimmed(words, "the"))]
        context.args.setdefault("uninvited" if _is_ruled_out(words, draft) else "people", []).extend(names)


def _is_a_pronoun(words: str) -> bool:
    return fold(words) in ("her", "him", "them", "she", "he", "they")


def _is_ruled_out(words: str, draft: Draft) -> bool:
    """ "Take Tom off it" and "Sam can't drive" name someone in order to remove them."""
    name = re.escape(fold(words))
    removing = rf"\b(remove|uninvite|disinvite|unassign) {name}\b|\btake {name} (off|out)\b"
    cannot = rf"\b{name}('s|'m| is| am| will| can)? ?(not|no longer|(ca|wo|is|are|does)n'?t)\b"
    return bool(re.search(f"{removing}|{cannot}", _wording(draft)))
