"""What the gate asks about a change to the calendar: its times, its guests, and what it clashes with."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from homebase.actions.calendar import LIST_EVENTS, PickEvent
from homebase.actions.calendar.details import details_in, new_event
from homebase.actions.calendar.events import (
    emailed_by_the_server,
    guests,
    moved_span,
    occurrences_meant,
    pick,
)
from homebase.actions.toolkit.checks import Checks, Records
from homebase.actions.toolkit.readers import repeats, with_readers
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.common.errors import HomebaseError
from homebase.common.records import Event
from homebase.common.times import HOUR, Moment, day_of, instant, say_moment
from homebase.declarations import Action
from homebase.household.event_people import Clash, clash, members_at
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
            recipients=_on_it(event, call) if event else (*facts.recipients, *(args.get("whose") or ())),
            occurrences=tuple(_booked(action, args, event, call)),
            shared_event=bool(others),
        )
        if event and action.takes("whose"):
            edited = details_in(args, [event], call).applied_to(event)
            facts = replace(facts, new_recipients=_on_it(edited, call))
        # An adult's event is no message, and neither is any event to an adult, who is asked about it, or to
        # a guest outside the household, who is never sent an invitation.
        if call.person in household.adults or not (action.takes("notes") or action.retitles):
            return facts
        named = facts.new_recipients or facts.recipients
        going = members_at(facts.new_title or facts.title or "", named, household)
        starts = (start for start, _ in facts.occurrences if isinstance(start, datetime))
        return with_readers(facts, (name for name in going if name not in household.adults), starts, call)

    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
        if step.declared.takes("start") or step.declared.takes("whose"):
            yield from _clashes(step, facts, call)
        for driver in dict.fromkeys(filter(None, map(step.args.get, ("dropoff", "pickup")))):
            if step.secret and call.household.member(driver) and step.secret.hides_from(driver):
                yield Concern(
                    kind="driver", fact=f"it is kept secret from {driver}, who would not know to drive"
                )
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
        events = [event] if action.pinned else occurrences_meant(args, event, call)
        return [(one.start, one.end) for one in events]
    if not (begins := args.get("start") or (event and args.get("end") and event.start)):
        return []
    zone, (start, end) = call.household.zone, moved_span(event, begins, args.get("end"), call)
    starts = [start]
    if args.get("repeat"):
        starts += repeats(args["repeat"], start)
    elif event:
        others = occurrences_meant(args, event, call)
        starts += [start + (day_of(other.start) - day_of(event.start)) for other in others]
    length = instant(end, zone) - instant(start, zone)
    return [(moment, moment + length) for moment in dict.fromkeys(starts)]


def _on_it(event: Event, call: Call) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*(guest.name for guest in guests(event, call)), *event.whose)))


def _as_it_would_be(step: Step, facts: Facts, call: Call) -> list[tuple[Event, Event | None]]:
    """Each occurrence after the step. With it goes the one that it was, if it keeps its time."""
    args, event = step.args, _event(step.args, call)
    if event and not step.declared.takes("start"):
        events = occurrences_meant(args, event, call)
        details = details_in(args, events, call)
        return [(details.applied_to(one), one) for one in events]
    event = event or new_event(args, call.now, call.now, call)
    return [(replace(event, start=start, end=end), None) for start, end in facts.occurrences]


def _clashes(step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
    """The first person whom it would put in two places, and the first driver. An old clash is no news."""
    zone, household, asker = call.household.zone, call.household, [call.person or ""]
    timed = [(new, old) for new, old in _as_it_would_be(step, facts, call) if not new.all_day]
    if not timed or not call.may(LIST_EVENTS):
        return
    first = min(instant(new.start, zone) for new, _ in timed)
    timed = [(new, old) for new, old in timed if instant(new.start, zone) - first < _CLASH_REACH]
    last = max(instant(new.end, zone) for new, _ in timed)
    found: dict[bool, Concern] = {}
    for other in call.view.events(first - HOUR, last + HOUR):
        for new, old in timed if other.uid != step.args.get("uid") else ():
            met = clash(new, other, household, asker)
            if met and met.driving not in found and not (old and clash(old, other, household, asker) == met):
                what = f"{_name_for(other, step, facts, call)} on {say_moment(other.start, call.asked_on)}"
                found[met.driving] = Concern(
                    kind="driver" if met.driving else "clash", fact=_say(met, what, call)
                )
    yield from found.values()


def _say(met: Clash, other: str, call: Call) -> str:
    is_asker = met.name in (call.person, "")
    if met.driving:
        return f"{'you' if is_asker else met.name} would be needed in two places, here and for {other}"
    return f"you already have {other}" if is_asker else f"{met.name} already has {other}"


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
