"""Holding the events of an import to the house rules and the secrets, as if each were asked for alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from homebase.actions.calendar import ADD_EVENT, CANCEL_EVENT, IMPORT_EVENTS, MOVE_EVENT, RENAME_EVENT
from homebase.actions.calendar.events import YEAR, guests
from homebase.actions.toolkit.tool import Call
from homebase.authority.counterparts import findings_with_counterparts
from homebase.authority.facts import Facts
from homebase.common.records import Event
from homebase.common.times import Moment, day_of, instant
from homebase.declarations import Action
from homebase.storage.calendar import ImportPlan
from homebase.storage.secrets import Secret

if TYPE_CHECKING:
    from homebase.storage.calendar.entries import Entry


def objections_to(plan: ImportPlan, call: Call) -> dict["Entry", str]:
    """What the rules hold against each event still to come, beyond what they ask of the import itself."""
    if not any(map(call.view.is_limited, (ADD_EVENT, MOVE_EVENT, CANCEL_EVENT))):
        return {}
    met = call.findings(IMPORT_EVENTS, {}).requirements
    own_yes = frozenset({call.person or ""}) & set(call.household.adults)
    objections = {}
    for old, new in plan.versions:
        reasons: list[str] = []
        for facts in _as_steps(old, new, call):
            found = findings_with_counterparts(facts, call.view.rules)
            unmet = (need for need in found.requirements if need not in met and need.unmet(own_yes))
            reasons += [*found.prohibitions, *(need.because for need in unmet)]
        if reasons:
            objections[new] = " ".join(dict.fromkeys(reasons))
    return objections


def _as_steps(old: "Entry | None", new: "Entry", call: Call) -> Iterator[Facts]:
    """The adding, moving, cancelling or renaming that would have the same effect."""
    after = _to_come(new, call)
    before = _to_come(old, call) if old else []
    had, has = ({_span(event): event.title for event in events} for events in (before, after))
    fresh = [event for event in after if _span(event) not in had]
    gone = [event for event in before if _span(event) not in has]
    yield from _facts(ADD_EVENT, fresh if len(fresh) > len(gone) else [], call)
    yield from _facts(CANCEL_EVENT, gone if len(gone) > len(fresh) else [], call)
    if gone:
        yield from _facts(MOVE_EVENT, [replace(gone[0], start=e.start, end=e.end) for e in fresh], call)
    for event in after:
        if old and (was := had.get(_span(event), old.title)) != event.title:
            [facts] = _facts(RENAME_EVENT, [replace(event, title=was)], call)
            yield replace(facts, new_title=event.title)


def _span(event: Event) -> tuple[Moment, Moment]:
    return event.start, event.end


def _to_come(entry: "Entry", call: Call) -> list[Event]:
    """A year of its occurrences, from now or from when it begins; and any that were moved beyond that."""
    zone = call.household.zone
    starts = (day_of(entry.event(part).start) for part in entry.parts)
    days = sorted(max(call.now.date(), min(day, date.max - 2 * YEAR)) for day in starts)
    since, until = max(call.now, instant(days[0], zone)), instant(days[-1] + YEAR, zone)
    return list(entry.between(since, until))


def _facts(action: Action, events: list[Event], call: Call) -> Iterator[Facts]:
    """One for each title and set of guests among the occurrences."""
    spans = defaultdict(list)
    for event in events:
        spans[event.title, tuple(guest.name for guest in guests(event, call)), event.whose].append(
            _span(event)
        )
    for (title, going, whose), times in spans.items():
        facts = Facts(
            action.name, call.person, call.now, going + whose, title=title, shared_event=bool(going)
        )
        yield replace(facts, occurrences=tuple(times))


def secrets_named_by(entry: "Entry | None", call: Call) -> list[Secret]:
    """Those that its words give away, among the secrets that the importer is in on."""
    if entry is None or not call.view.known_secrets:
        return []
    fields = ("SUMMARY", "LOCATION", "DESCRIPTION")
    words = (str(part.get(field, "")) for part in entry.parts for field in fields)
    return call.view.secrets_named_in(" ".join(words))
