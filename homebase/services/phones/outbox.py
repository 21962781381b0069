"""Which notifications are owed now. It is worked out afresh each time, so a crash loses none."""

from dataclasses import dataclass
from datetime import datetime

from homebase.actions.messages import LIST_MESSAGES
from homebase.authority.steps import Step
from homebase.common.records import Message
from homebase.common.times import DAY, HOUR
from homebase.connectors.connections import Connection
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.gate.queue.timing import has_expired, is_run_of_a_routine
from homebase.household.settings import quiet_hours
from homebase.storage.mail import HOMEBASE
from homebase.storage.pushes import Push

# ntfy.sh takes 250 messages a day, taps included. News stops first, so that requests still get through.
MOST_NEWS, MOST_IN_ALL = 180, 220


@dataclass(frozen=True)
class Due:
    phone: Connection
    about: Step | Message
    unconfirmed: Push | None  # an earlier try, which may or may not have arrived
    buried: Push | None = None  # it did arrive, but a later one has put its buttons out of use

    @property
    def is_alarm(self) -> bool:
        """Word of a pause, which is all that goes out during one."""
        return isinstance(self.about, Message) and self.about.urgency == "alarm"


def wants_yes(step: Step, person: str, now: datetime) -> bool:
    return step.outcome == "waiting" and step.awaits(person) and not has_expired(step, now)


def owed(context: HomeContext, phones: list[Connection], now: datetime) -> list[Due]:
    """What is for now, then requests, then news. Requests that no longer stand are marked stale."""
    store, hours = context.store, quiet_hours(context.household)
    quiet, today = hours is not None and now in hours, store.pushes.sent_since(now - DAY)
    requests = _requests(context, phones, now)
    news = [due for phone in phones for due in _news(context, phone, now, quiet)]
    if quiet:
        requests = [due for due in requests if _is_timed(due.about, now)]
    first = [due for due in news if _is_timed(due.about, now)]
    due = (first + requests)[: max(0, MOST_IN_ALL - today)]
    return due + [one for one in news if one not in first][: max(0, MOST_NEWS - today - len(due))]


def _is_timed(about: Step | Message, now: datetime) -> bool:
    """Whether it is for now, as a reminder is, or the request of a routine that has just run."""
    if isinstance(about, Message):
        return about.urgency != "usual"
    return is_run_of_a_routine(about) and now - about.created_at < HOUR


def _requests(context: HomeContext, phones: list[Connection], now: datetime) -> list[Due]:
    pushes = context.store.pushes
    known = {(push.step, push.digest, push.person): push for push in pushes.current() if push.step}
    due, shown = [], {}
    # A step is held for a moment after one of several yeses; the others' buttons must outlast that.
    for step in context.store.steps.having("waiting", "held"):
        for phone in phones:
            push = known.pop((step.id, step.digest, phone.name), None) if step.awaits(phone.name) else None
            if not wants_yes(step, phone.name, now):
                continue
            if push and push.sent:
                shown[phone.name] = Due(phone, step, None, buried=push)
            else:
                due.append(Due(phone, step, push))
    for push in known.values():
        pushes.mark_stale(push)
    # On an iPhone's lock screen only the newest buttons work. Once those are dead, others must be the newest.
    for person in shown.keys() - {each.phone.name for each in due}:
        if (newest := pushes.newest_request(person)) and newest.stale:
            due.append(shown[person])
    return due


def _news(context: HomeContext, phone: Connection, now: datetime, quiet: bool) -> list[Due]:
    """Unread messages of the last day. Quiet hours hold only those that Homebase timed itself."""
    store = context.store
    known = {push.message: push for push in store.pushes.current()}
    due = [
        Due(phone, message, push)
        for message in store.mail.unread_after(phone.name, int(phone.settings["after"]))
        if now - message.at < DAY
        and not (quiet and message.sender == HOMEBASE and message.urgency == "usual")
        if (push := known.get(message.id)) is None or not push.sent
    ]
    # A phone is no side door past a rule about reading messages.
    return (
        due
        if due and Assessor(context, now).check(LIST_MESSAGES.name, {}, phone.name).verdict == "do"
        else []
    )
