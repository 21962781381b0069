"""One round with the ntfy server: read the taps, then send what is owed."""

from datetime import timedelta
from functools import cached_property, partial

from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError, KeyringLocked
from homebase.connectors.connections import Connection
from homebase.gate.gate import Gate
from homebase.services.phones import notifications
from homebase.services.phones.outbox import Due, owed
from homebase.services.phones.rate_limit import RateLimit
from homebase.services.phones.taps import Tap, take_tap
from homebase.services.phones.topics import Topics, saved_topics

CURSOR = "phone_cursor"
_EAGER_SECONDS = 2  # while a yes is wanted, and the allowance lasts
_IDLE_SECONDS = 60  # while only dead buttons are out, so that a late tapper hears that it did not count
_AFTERGLOW = timedelta(minutes=2)  # of eager listening after anything is sent, since a second tap comes soon
_KEPT = timedelta(days=30)  # an iPhone goes on showing old buttons
_CACHED = timedelta(hours=12)  # how long the server keeps a tap


class Exchange:
    """The caller holds the home's phone lock. No transaction is open while the network is used."""

    def __init__(self, gate: Gate, phones: list[Connection]) -> None:
        self._gate, self._context, self._store, self._phones = gate, gate.context, gate.context.store, phones
        self._limit = RateLimit.load(self._store.db, gate.context.now())
        self._answered: list[Step] = []

    @cached_property
    def _topics(self) -> Topics:
        return saved_topics(self._context.connections)

    def run(self) -> list[Step]:
        try:
            if not self._context.paused_by and self._should_listen():
                self._listen()
            for due in owed(self._context, self._phones, self._context.now()):
                if not self._limit.allows(2 if due.unconfirmed else 1):
                    break
                if due.is_alarm or not self._context.paused_by:
                    self._send(due)
        except HomebaseError as fault:
            if isinstance(fault, KeyringLocked):  # no server was troubled, so the rest stays under a minute
                self._limit.faults = 2
            self._limit.note_fault(str(fault))
            self._limit.save(self._store.db)
        return self._answered

    def _should_listen(self) -> bool:
        out = self._store.pushes.with_buttons()
        lately = self._store.pushes.sent_since(self._context.now() - _AFTERGLOW)
        every = _EAGER_SECONDS if lately or not all(push.stale for push in out) else _IDLE_SECONDS
        return bool(out) and self._limit.allows_poll(every)

    def _count_request(self) -> None:
        self._limit.allowance -= 1
        self._limit.save(self._store.db)

    def _confirm(self) -> None:
        self._limit.note_success()
        self._limit.save(self._store.db)
        self._store.pushes.forget_before(self._context.now() - _KEPT)

    def _listen(self) -> None:
        topics = self._topics
        self._count_request()
        postings = topics.server.poll(topics.replies, self._store.db.get(CURSOR))
        if self._limit.now - self._limit.polled_at > _CACHED.total_seconds():  # a tap may have come and gone
            self._store.pushes.doubt_requests_before(self._context.now() - _CACHED)
        self._limit.polled_at = self._limit.now
        self._confirm()
        taps: dict[str, Tap | None] = {}
        for token in dict.fromkeys(posting.text for posting in postings):
            tap = taps[token] = take_tap(self._gate, token)
            if tap and tap.counted:
                self._answered.append(tap.counted)
            if self._context.paused_by:  # the taps are read again on resuming
                return
        # The cursor passes a tap only once the phone has been told, so no fault loses an acknowledgement.
        for posting in postings:
            if tap := taps.pop(posting.text, None):
                if not self._limit.allows(1):
                    return
                self._acknowledge(tap)
                self._store.db.set(CURSOR, posting.id)
        if postings:
            self._store.db.set(CURSOR, postings[-1].id)

    def _acknowledge(self, tap: Tap) -> None:
        """Even in quiet hours, since an iPhone gives no sign of a tap. On Android it replaces the request."""
        pushes, topics, person = self._store.pushes, self._topics, tap.push.person
        for phone in (phone for phone in self._phones if phone.name == person):
            self._count_request()
            shown = notifications.acknowledgement(tap.title, tap.text) | {"sequence_id": tap.push.marker}
            topics.server.publish(topics.topic(phone.settings["salt"]), shown)
            with self._store.db.transaction():
                now = self._context.now()
                pushes.mark_sent(pushes.add(person, now, message=tap.notice), now)

    def _send(self, due: Due) -> None:
        pushes, topics, about, push = self._store.pushes, self._topics, due.about, due.unconfirmed
        person, topic = due.phone.name, topics.topic(due.phone.settings["salt"])
        if push:  # the answer was lost or the process died; the server's cache knows whether it went
            self._count_request()
            if push.marker in (posting.marker for posting in topics.server.poll(topic)):
                pushes.mark_sent(push, self._context.now())
                return self._confirm()
        with self._store.db.transaction():  # a button must work from the moment that it can be seen
            now = self._context.now()
            if isinstance(about, Step):
                push = pushes.renew(due.buried, now) if due.buried else push
                push = push or pushes.add(person, now, step=about.id, digest=about.digest)
                reply_to = f"{topics.server.url}/{topics.replies}"
                token_for = partial(pushes.new_token, push)
                shown = notifications.request(about, person, reply_to, token_for, again=bool(due.buried))
            else:
                push = push or pushes.add(person, now, message=about.id)
                # On an iPhone, any newer button would put those of a waiting request out of use.
                asked = any(other.step and other.person == person for other in pushes.current())
                shown = notifications.news(about, with_button=not asked)
            self._count_request()
        topics.server.publish(topic, shown | {"sequence_id": push.marker})
        pushes.mark_sent(push, self._context.now())
        return self._confirm()
