"""Things that Homebase knows and the person may have forgotten."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from homebase.actions.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Followup, Step
from homebase.common.matching import score
from homebase.common.records import Event
from homebase.common.text import stems
from homebase.common.times import instant, say_day, say_moment, say_time
from homebase.gate.assessing.secrecy import would_give_away
from homebase.household.event_people import guest_labels, members_at
from homebase.storage.secrets import thing
from homebase.visibility.lookup import regretted_hours

_RECENT_ORDER = timedelta(days=7)
_CLASH_REACH = timedelta(days=90)
_BOOKING_NOTHING = ("calendar.cancel", "calendar.rename")


def concerns_about(step: Step, facts: Facts, call: Call) -> list[Concern]:
    if step.origin == "hand" and not step.action.startswith("calendar."):
        return []
    found = [
        *_keepsakes(facts, call),
        *_lateness(step, call),
        *_clashes(step, facts, call),
        *_reorders(facts, call),
    ]
    return [concern for concern in found if concern.kind not in step.heard]


def _keepsakes(facts: Facts, call: Call) -> Iterator[Concern]:
    if facts.action not in ("file.delete", "file.archive", "file.write"):
        return
    for memory in call.store.memories.every():
        kept = [
            path for path in facts.paths if memory.kind == "keepsake" and score(memory.value, path) >= 0.75
        ]
        if kept:
            who = "you" if memory.person in (call.person, None) else memory.person
            others = f" and {len(kept) - 1} more" if len(kept) > 1 else ""
            yield Concern(kind="keepsake", fact=f"{who} wanted to keep {memory.value} ({kept[0]}{others})")


def _lateness(step: Step, call: Call) -> Iterator[Concern]:
    if step.action != "message.send" or step.args.get("at") or step.origin != "planner":
        return
    if hours := regretted_hours(call.store, step.person, call.now):
        later = hours.next_end(call.now)
        yield Concern(
            kind="late",
            fact="you told me you regret messages at this hour",
            instead=Followup(
                label=f"Send at {say_time(later)}",
                action=step.action,
                args=step.args | {"at": later.isoformat()},
            ),
        )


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
    if facts.action in _BOOKING_NOTHING or not times or not call.may("calendar.list", {}):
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
    if would_give_away(thing("event", event.uid), step, call.store):
        return "something secret"
    asked = {name for need in (*step.named, *call.view.rules(facts).requirements) for name in need.approvers}
    views = (replace(call.view, person=name) for name in asked)
    return f"“{event.title}”" if all(view.may_learn_of(event) for view in views) else "something private"


def _reorders(facts: Facts, call: Call) -> Iterator[Concern]:
    if facts.action != "purchase.order" or not facts.item:
        return
    for order in filter(call.view.shows_order, call.store.orders.of_item(facts.item, "ordered")):
        if order.state == "ordered" and order.ordered_at and call.now - order.ordered_at < _RECENT_ORDER:
            day = order.ordered_at.astimezone(call.household.zone).date()
            when = {0: "today", 1: "yesterday"}.get((call.now.date() - day).days, f"on {say_day(day)}")
            who = "you" if order.ordered_by == call.person else order.ordered_by or "someone"
            yield Concern(kind="ordered", fact=f"{who} already ordered some {when}")
            return
