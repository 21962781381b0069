"""One round with the ntfy server: read the taps, then send what is owed."""

from datetime import timedelta
from functools import cached_property, partial

from homebase.authority.steps import Step
from homebase.errors import HomebaseError
from homebase.gate.connections import Connection, Connections
from homebase.gate.phones import notifications
from homebase.gate.phones.due import Due, owed
from homebase.gate.phones.line import Line, saved_line
from homebase.gate.phones.pace import Pace
from homebase.gate.phones.taps import take_tap
from homebase.gate.premises import Premises

CURSOR = "phone_cursor"
_EAGER_SECONDS = 2  # while a yes is wanted, and the allowance lasts
_IDLE_SECONDS = 60  # while only dead buttons are out, so that a late tapper hears that it did not count
_KEPT = timedelta(days=3)  # longer than any request waits


class Exchange:
    """The caller holds the home's phone lock. No transaction is open while the network is used."""

    def __init__(self, premises: Premises, phones: list[Connection]) -> None:
        self._premises, self._store, self._phones = premises, premises.store, phones
        self._pace = Pace.load(self._store.db, premises.now())
        self._answered: list[Step] = []

    @cached_property
    def _line(self) -> Line:
        return saved_line(Connections(self._premises))

    def run(self) -> list[Step]:
        try:
            if not self._premises.paused_by and self._should_listen():
                self._listen()
            for due in owed(self._premises, self._phones, self._premises.now()):
                if not self._pace.allows(2 if due.unconfirmed else 1):
                    break
                if due.is_alarm or not self._premises.paused_by:
                    self._send(due)
        except HomebaseError as fault:
            self._pace.note_fault(str(fault))
            self._pace.save(self._store.db)
        return self._answered

    def _should_listen(self) -> bool:
        out = self._store.pushes.with_buttons()
        every = _IDLE_SECONDS if all(push.stale for push in out) else _EAGER_SECONDS
        return bool(out) and self._pace.allows_poll(every)

    def _count_request(self) -> None:
        self._pace.allowance -= 1
        self._pace.save(self._store.db)

    def _confirm(self) -> None:
        self._pace.note_success()
        self._pace.save(self._store.db)
        self._store.pushes.forget_before(self._premises.now() - _KEPT)

    def _listen(self) -> None:
        self._pace.polled_at = self._pace.now
        self._count_request()
        postings = self._line.server.poll(self._line.replies, self._store.db.get(CURSOR))
        self._confirm()
        for posting in postings:
            if step := take_tap(self._premises, posting.text):
                self._answered.append(step)
            if self._premises.paused_by:  # the taps are read again on resuming
                return
        if postings:
            self._store.db.set(CURSOR, postings[-1].id)

    def _send(self, due: Due) -> None:
        pushes, line, about, push = self._store.pushes, self._line, due.about, due.unconfirmed
        person, topic = due.phone.name, line.topic(due.phone.settings["salt"])
        if push:  # the answer was lost or the process died; the server's cache knows whether it went
            self._count_request()
            if push.marker in (posting.marker for posting in line.server.poll(topic)):
                pushes.mark_sent(push, self._premises.now())
                return self._confirm()
        with self._store.db.transaction():  # a button must work from the moment that it can be seen
            now = self._premises.now()
            if isinstance(about, Step):
                push = push or pushes.add(person, now, step=about.id, digest=about.digest)
                reply_to = f"{line.server.url}/{line.replies}"
                shown = notifications.request(about, person, reply_to, partial(pushes.new_token, push))
            else:
                push, shown = push or pushes.add(person, now, message=about.id), notifications.news(about)
            self._count_request()
        line.server.publish(topic, shown | {"sequence_id": push.marker})
        pushes.mark_sent(push, self._premises.now())
        return self._confirm()
