"""Telling the adults, once, which events an earlier version made in a way that skips short months."""

from homebase.actions.calendar import ADD_EVENT
from homebase.common.repeats import say_repeat, skipping_no_month
from homebase.common.times import day_of
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.services import SHORT_MONTHS_OWED

_OPENING = (
    "Homebase has been updated. These events skip a month that is too short for their day. "
    "Remove one and add it again, and it will fall on that month's last day instead."
)


def tell_of_skipping_events(context: HomeContext) -> None:
    """They are not rewritten, since that would add dates to a shared calendar that nobody agreed to."""
    store, assessor = context.store, Assessor(context)
    added = (step for step in store.steps.having("done") if step.action == ADD_EVENT.name)
    uids = (step.result.data.get("uid", "") for step in added if step.result and step.args.get("repeat"))
    skipping = [
        (event, f"- “{event.title}”, {say_repeat(event.repeat)}")
        for uid in uids
        if (event := context.calendar.get(uid, now=assessor.now))
        and event.repeat
        and day_of(event.start) >= assessor.now.date()
        and skipping_no_month(event.repeat, event.start) != event.repeat
    ]
    with store.db.transaction():
        if store.db.get(SHORT_MONTHS_OWED) is None:  # another process got there first
            return
        store.db.set(SHORT_MONTHS_OWED, None)
        for adult in context.adults:
            if lines := [line for event, line in skipping if assessor.view(adult).may_learn_of(event)]:
                store.mail.tell(adult, "\n".join([_OPENING, *lines]), assessor.now)
