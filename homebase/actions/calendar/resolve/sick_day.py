"""A sick day: a note to the school, a word to each driver, and the events for a parent to remove.

It is no action of its own. Each part is an ordinary step, so house rules and the pins apply to it.
"""

import re
from collections import defaultdict
from datetime import date, time

from homebase.actions.calendar import CANCEL_EVENT
from homebase.actions.calendar.resolve.listing import as_a_name, days_asked
from homebase.actions.messages import SEND_MESSAGE
from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import choose_one, people_in
from homebase.authority.steps import Proposal
from homebase.common.records import Event
from homebase.common.text import fold, listed, stems
from homebase.common.times import DAY, day_of, instant, say_day, say_moment
from homebase.household.event_people import drives, whose_is
from homebase.household.model import Contact
from homebase.household.names import candidates
from homebase.storage.secrets import key_of

_A_SCHOOL = re.compile(
    r"\b((pre-?)?school|elementary|primary|academy|kindergarten|nursery|day ?care|high|middle|montessori)"
    r"( office)?$"
)
_NO_SCHOOL = re.compile(r"\bno school\b|\bschool (is )?closed\b")
_SCHOOL_IS_OUT = time(16)
_MOST_DAYS = 14


def arrange_sick_day(draft: Draft, context: Context) -> list[Proposal]:
    sick, days, household = _who(draft, context), _days(draft, context), context.household
    if context.person not in household.adults:
        # On a child's word alone, no school is told and no driver stands down.
        context.remarks.append("The school and any drivers need to hear it from an adult.")
        told = f"{context.person or 'Someone'} says that {_news(sick, days, context)}."
        return [context.propose(SEND_MESSAGE.name, to=list(household.adults), body=told)]
    start = max(context.lookup.now, instant(days[0], household.zone))
    events = context.lookup.events(start, days[-1] + DAY)
    theirs = [event for event in events if set(whose_is(event, household)) & set(sick)]
    off = [event for event in theirs if _is_off(event, sick, days, context)]
    steps = [
        *_notes_to_schools(sick, days, events, draft, context),
        *_words_to_drivers(sick, days, off, context),
        *(context.propose(CANCEL_EVENT.name, **event.as_args()) for event in off if not event.feed),
    ]
    context.remarks += _rest_of_the_day(sick, days, events, theirs, off, context)
    context.focus.people = sick
    return steps


def _who(draft: Draft, context: Context) -> list[str]:
    said = [re.sub(r"(?i)^little ", "", as_a_name(words)) for words in draft.every("who")]
    names = people_in(draft, "who", said, context)
    if not names:
        raise Gap("who", "Who is home sick?")
    if outsiders := [name for name in names if not context.household.member(name)]:
        raise Gap("who", f"I only keep the household's days, not {listed(outsiders)}'s. Who is home sick?")
    return names


def _days(draft: Draft, context: Context) -> list[date]:
    today, asked = context.lookup.now.date(), days_asked(draft, context)
    first, last = max(asked.first or today, today), asked.last or asked.first or today
    if not 0 <= (last - first).days < _MOST_DAYS:
        draft.when = None
        raise Gap("when", f"I can arrange up to {_MOST_DAYS} days, from today on. Which days?")
    if not asked.first:
        context.ledger.assume("Day", "today", "naming the days")
    return [first + DAY * number for number in range((last - first).days + 1)]


def _say_days(days: list[date], context: Context) -> str:
    """With dates, since a message may be read, or approved, the next morning."""
    today = context.lookup.now.date()
    first, last = say_day(days[0], today), say_day(days[-1], today)
    return f"from {first} to {last}" if days[1:] else f"today, {first}" if days[0] == today else f"on {first}"


def _news(sick: list[str], days: list[date], context: Context) -> str:
    verb = "will be" if days[0] > context.lookup.now.date() else "are" if sick[1:] else "is"
    return f"{listed(sick)} {verb} home sick {_say_days(days, context)}"


def _is_off(event: Event, sick: list[str], days: list[date], context: Context) -> bool:
    """Not what someone who is well still goes to, nor a birthday, nor what lasts beyond these days."""
    household = context.household
    well = set(whose_is(event, household)) - set(sick)
    if set(sick).isdisjoint(household.adults):
        well -= {event.dropoff, event.pickup}  # they go only to drive
    within = days[0] <= day_of(event.start) and instant(event.end, household.zone) <= instant(
        days[-1] + DAY, household.zone
    )
    return within and not well and not (event.all_day and "YEARLY" in (event.repeat or ""))


def _notes_to_schools(
    sick: list[str], days: list[date], events: list[Event], draft: Draft, context: Context
) -> list[Proposal]:
    children, now = [name for name in sick if name in context.household.children], context.lookup.now
    closed = [event for event in events if event.all_day and _NO_SCHOOL.search(fold(event.title))]
    missed = [
        day
        for day in days
        if day.weekday() < 5 and not any(event.start <= day < event.end for event in closed)
        if day > now.date() or now.time() < _SCHOOL_IS_OUT
    ]
    if children and not missed:
        context.remarks.append("There is no school to miss then, so I wrote no note. Tell me if it goes on.")
        return []
    pupils = defaultdict[str, list[str]](list)
    for child in children:
        if schools := _schools(child, context):
            try:
                pupils[choose_one(draft, f"school of {child}", schools, context)[0]].append(child)
            except Gap as gap:
                raise Gap(
                    gap.slot, f"Which school is {child}'s: {listed(schools, 'or')}?", gap.options
                ) from None
        else:
            context.remarks.append(
                f"I don't know {child}'s school, so it has not been told. "
                "Add it on the People screen, with “school” under Also called."
            )
    return [
        context.propose(
            SEND_MESSAGE.name,
            to=[school],
            body=f"{_news(names, missed, context)}, and will not be at school. Please excuse the absence.",
        )
        for school, names in pupils.items()
    ]


def _schools(child: str, context: Context) -> list[str]:
    """The child's own, by an alias like "Leo's school" or by their `relations`; or else any other."""
    household = context.household

    def labels(entry: Contact) -> list[str]:
        return [label for label in (entry.name, *entry.aliases) if _A_SCHOOL.search(fold(label))]

    def is_of(entry: Contact, name: str) -> bool:
        return any(stems(name)[0] in stems(label) for label in labels(entry))

    member, schools = household.member(child), [entry for entry in household.contacts if labels(entry)]
    if member and "school" in map(fold, member.relations):
        return candidates(household, "school", child)
    own = [entry.name for entry in schools if is_of(entry, child)]
    return own or [
        entry.name for entry in schools if not any(is_of(entry, name) for name in household.children)
    ]


def _words_to_drivers(
    sick: list[str], days: list[date], off: list[Event], context: Context
) -> list[Proposal]:
    """One message to each driver. An event that is a secret gets its own, which is kept with that secret."""
    trips = defaultdict[tuple[str, tuple[str, ...]], list[str]](list)
    for event in off:
        secrets = tuple(one.id for one in context.lookup.view.known_secrets if key_of(event) in one.things)
        for driver in dict.fromkeys(filter(None, (event.dropoff, event.pickup))):
            if driver == context.person or driver in sick:
                continue
            if context.household.known(driver):
                trips[driver, secrets].append(_named(event, context))
            else:
                context.remarks.append(
                    f"I have no way to reach {driver}, who drives for {_named(event, context)}."
                )
    return [
        context.propose(
            SEND_MESSAGE.name,
            to=[driver],
            body=f"{_news(sick, days, context)}, so there is no need to drive for {listed(events, 'or')}.",
        ).model_copy(update={"kept_with": list(secrets)})
        for (driver, secrets), events in trips.items()
    ]


def _rest_of_the_day(
    sick: list[str],
    days: list[date],
    events: list[Event],
    theirs: list[Event],
    off: list[Event],
    context: Context,
) -> list[str]:
    """What the steps do not show."""
    said = []
    if not theirs:
        said.append(f"Nothing is on the calendar for {listed(sick, 'or')} {_say_days(days, context)}.")
    if kept := [_named(event, context) for event in theirs if event not in off or event.feed]:
        said.append(f"Also on the calendar, and left as it is: {listed(kept)}.")
    return said + [
        f"Someone else is needed for {drive.driver}'s {drive.leg} for “{event.title}”, "
        f"{say_moment(drive.at, context.lookup.now.date())}."
        for event in events
        for drive in drives(event)
        if drive.driver in sick and event not in off and drive.at >= context.lookup.now
    ]


def _named(event: Event, context: Context) -> str:
    return f"{event.title} ({say_moment(event.start, context.lookup.now.date())})"
