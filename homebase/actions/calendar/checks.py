"""What the gate asks about a change to the calendar: its times, its guests, and what it clashes with."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from homebase.actions.calendar import LIST_EVENTS, PickEvent
from homebase.actions.calendar.events import YEAR, emailed_by_the_server, guests, moved_span, pick
from homebase.actions.toolkit.checks import Checks, Records
from homebase.actions.toolkit.readers import repeats, with_readers
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.common.errors import HomebaseError
from homebase.common.records import Event
from homebase.common.text import stems
from homebase.common.times import Moment, day_of, instant, say_moment
from homebase.declarations import Action
from homebase.household.event_people import guest_labels, members_at
from homebase.storage import Store
from homebase.storage.secrets import thing

_CLASH_REACH = timedelta(days=90)


class EventChecks(Checks):
    warns_the_hand = True

    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        event, household = _event(args, call), call.household
        others = tuple(guest.name for guest in guests(event, call)) if event else ()
        facts = replace(
            facts,
            recipients=facts.recipients or others,
            occurrences=tuple(_booked(action, args, event, call)),
            shared_event=bool(others),
        )
        # An adult's event is no message, and neither is any event to an adult, who is asked about it, or to
        # a guest outside the household, who is never sent an invitation.
        if call.person in household.adults or not (action.makes_things or action.retitles):
            return facts
        going = members_at(facts.new_title or facts.title or "", facts.recipients, household)
        starts = (start for start, _ in facts.occurrences if isinstance(start, datetime))
        return with_readers(facts, (name for name in going if name not in household.adults), starts, call)

    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
        if step.declared.takes("start"):
            yield from _clashes(step, facts, call)
        event = _event(step.args, call) if step.origin == "hand" or not step.declared.pinned else None
        if event and (emailed := emailed_by_the_server(event, call)):
            yield Concern(kind="emails", fact=f"the calendar server may email {emailed} about it")

    def maybe_gone(self, steps: list[Step], records: Records) -> list[Step]:
        picked = [
            (step, (step.args["uid"], step.args.get("occurrence"))) for step in steps if "uid" in step.args
        ]
        held = records.calendar.holding(event for _, event in picked)
        return [step for step, event in picked if event not in held]

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        if "uid" not in step.args:
            return None
        found = records.calendar.get(step.args["uid"], step.args.get("occurrence"), now=now)
        is_gone = found is None and not records.calendar.problems()
        return f"“{step.args.get('event', 'That')}” is no longer on the calendar." if is_gone else None


def _event(args: dict[str, Any], call: Call) -> Event | None:
    if args.get("event"):
        with suppress(HomebaseError):
            return pick(
                PickEvent(event=args["event"], uid=args.get("uid"), occurrence=args.get("occurrence")), call
            )
    return None


def _booked(
    action: Action, args: dict[str, Any], event: Event | None, call: Call
) -> list[tuple[Moment, Moment]]:
    """The times that the step books; or, if it books none, those of the event that it changes."""
    if event and not action.takes("start"):
        others = _rest_of_the_series(args, event, call) if action.retitles else []
        return [(one.start, one.end) for one in (event, *others)]
    if not args.get("start"):
        return []
    zone, (start, end) = call.household.zone, moved_span(event, args["start"], args.get("end"), call)
    starts = [start]
    if args.get("repeat"):
        starts += repeats(args["repeat"], start)
    elif event:
        others = _rest_of_the_series(args, event, call)
        starts += [start + (day_of(other.start) - day_of(event.start)) for other in others]
    length = instant(end, zone) - instant(start, zone)
    return [(moment, moment + length) for moment in dict.fromkeys(starts)]


def _rest_of_the_series(args: dict[str, Any], event: Event, call: Call) -> list[Event]:
    """The coming year's occurrences, if the whole series is meant."""
    if not (event.repeat and args.get("uid")) or args.get("occurrence"):
        return []
    ahead = call.calendar.between(call.now, call.now + YEAR)
    return [other for other in ahead if other.uid == event.uid]


def _whose(title: str, going: Iterable[str], call: Call) -> set[str]:
    """The members and pets at an event. One that names nobody is taken to be the asker's."""
    pets = [pet for pet in call.household.pets if set(stems(pet)[:1]) <= set(stems(title))]
    return {*members_at(title, going, call.household), *pets} or {call.person or ""}


def _clashes(step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
    zone = call.household.zone
    times = [
        (start, instant(end, zone))
        for start, end in facts.occurrences
        if isinstance(start, datetime) and start - instant(facts.occurrences[0][0], zone) < _CLASH_REACH
    ]
    if not times or not call.may(LIST_EVENTS):
        return
    mine = _whose(facts.title or "", facts.recipients, call)
    for event in call.view.events(min(times)[0], max(times)[1]):
        both = sorted(mine & _whose(event.title, guest_labels(event), call))
        if event.all_day or event.uid == step.args.get("uid") or not both:
            continue
        if any(start < instant(event.end, zone) and instant(event.start, zone) < end for start, end in times):
            who = "you already have" if both[0] in (call.person, "") else f"{both[0]} already has"
            what = _name_for(event, step, facts, call)
            yield Concern(kind="clash", fact=f"{who} {what} on {say_moment(event.start, call.asked_on)}")
            return


def _name_for(event: Event, step: Step, facts: Facts, call: Call) -> str:
    """Whoever is asked to approve the step reads its concerns, so the title must be fit for all of them."""
    if _would_give_away(thing("event", event.uid), step, call.store):
        return "something secret"
    asked = {name for need in (*step.named, *call.view.rules(facts).requirements) for name in need.approvers}
    views = (replace(call.view, person=name) for name in asked)
    return f"“{event.title}”" if all(view.may_learn_of(event) for view in views) else "something private"


def _would_give_away(key: str, step: Step, store: Store) -> bool:
    """Whether naming a thing in this step could show it to someone from whom it is kept."""
    holders = [secret for secret in store.secrets.every() if key in secret.things]
    if step.secret is None or step.shown_to:
        return bool(holders)
    return any(secret.hides_from(name) for secret in holders for name in step.secret.shared_with)
