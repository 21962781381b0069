"""Resolving a routine: its request, its schedule, and whether the request can run unattended."""

from datetime import datetime, time

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.half_of_day import likeliest
from homebase.authority.steps import Proposal


def add_routine(draft: Draft, context: Context) -> list[Proposal]:
    request = str(draft.chosen.get("request", [draft.get("request") or ""])[-1]).strip()
    context.args["request"] = request or None
    when = times.settle(draft, context)
    if not (when.repeat and when.day):
        raise Gap("when", "How often should it run? For example, “every Monday at 7am”.")
    if not request:
        raise Gap("request", "What should it do each time?")
    if when.part:  # "every night at 9"
        when = times.nearest_to(when, when.part[0])
    draft.when = when = likeliest(when, request, context, errand=True)
    clock = when.time or (max(when.part[0], time(8)) if when.part else time(9))
    if not when.time:
        context.ledger.assume("Time", f"{clock:%H:%M}", "naming a time")
    start = datetime.combine(when.day or context.lookup.now.date(), clock, context.household.zone)
    context.args |= {"repeat": when.repeat, "start": start}
    try:
        context.plan_run(request, context.lookup.as_of(max(start, context.lookup.now)))
    except Gap as gap:
        asking = "" if gap.options else " What exactly should it do each time?"
        raise Gap("request", gap.question + asking, gap.options) from None
    context.ledger.note("Routine", request, "you said")
    return [context.propose("routine.add")]
