"""What has gone to phones, and the tokens on its buttons."""

import hashlib
import secrets
import sqlite3
from datetime import datetime
from typing import Literal, NamedTuple

from homebase.common.times import stamp
from homebase.storage.database import Records

Answer = Literal["approve", "deny"]
TOKEN_LENGTH = 32


class Push(NamedTuple):
    """One notification: a request for a yes (`step` and `digest`), an inbox `message`, or word of a tap."""

    id: int
    person: str
    step: str | None
    digest: str | None
    message: int | None
    marker: str  # names it on the server
    sent: bool  # the server has confirmed it
    stale: bool  # this person's yes is no longer wanted for what it shows


class Button(NamedTuple):
    """One that is no longer live is still known, so that a tap on it can be answered."""

    push: Push
    answer: Answer
    state: Literal["live", "used", "void"]


def _push(row: sqlite3.Row) -> Push:
    names = ("id", "person", "step", "digest", "message", "marker")
    return Push(**{name: row[name] for name in names}, sent=bool(row["sent"]), stale=bool(row["stale"]))


def hash_of_token(token: str) -> str:
    """What is stored in its place. A token is long and random, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Pushes(Records):
    def add(
        self,
        person: str,
        now: datetime,
        *,
        step: str | None = None,
        digest: str | None = None,
        message: int | None = None,
        marker: str | None = None,
    ) -> Push:
        marker = marker or secrets.token_hex(8)
        row = self._db.insert(
            "pushes", person=person, step=step, digest=digest, message=message, marker=marker, at=stamp(now)
        )
        return Push(row, person, step, digest, message, marker, sent=False, stale=False)

    def renew(self, push: Push, now: datetime) -> Push:
        """A new notification in the place of this request, whose buttons go on working."""
        new = self.add(push.person, now, step=push.step, digest=push.digest, marker=push.marker)
        self._db.execute("UPDATE push_tokens SET push = ? WHERE push = ?", new.id, push.id)
        self.mark_stale(push)
        return new

    def newest_request(self, person: str) -> Push | None:
        query = "SELECT * FROM pushes WHERE person = ? AND step IS NOT NULL ORDER BY id DESC LIMIT 1"
        return _push(row) if (row := self._db.row(query, person)) else None

    def doubt_requests_before(self, moment: datetime) -> None:
        """Treat them as unconfirmed, so that each is sent again unless the server still has it."""
        query = "UPDATE pushes SET sent = 0 WHERE step IS NOT NULL AND NOT stale AND at < ?"
        self._db.execute(query, stamp(moment))

    def current(self) -> list[Push]:
        return list(map(_push, self._db.rows("SELECT * FROM pushes WHERE NOT stale")))

    def mark_sent(self, push: Push, now: datetime) -> None:
        self._db.execute("UPDATE pushes SET sent = 1, at = ? WHERE id = ?", stamp(now), push.id)

    def mark_stale(self, push: Push) -> None:
        self._db.execute("UPDATE pushes SET stale = 1 WHERE id = ?", push.id)

    def sent_since(self, moment: datetime) -> int:
        return len(self._db.rows("SELECT 1 FROM pushes WHERE sent AND at > ?", stamp(moment)))

    def carried(self, message: int) -> bool:
        return self._db.row("SELECT 1 FROM pushes WHERE message = ?", message) is not None

    def new_token(self, push: Push, answer: Answer) -> str:
        """Each button has its own, so that seeing one answer go by does not let anyone give the other."""
        token = secrets.token_urlsafe(TOKEN_LENGTH * 3 // 4)
        self._db.insert("push_tokens", hash=hash_of_token(token), push=push.id, answer=answer)
        return token

    def button(self, token: str) -> Button | None:
        query = "SELECT pushes.*, answer, state FROM push_tokens JOIN pushes ON id = push WHERE hash = ?"
        row = self._db.row(query, hash_of_token(token))
        return Button(_push(row), row["answer"], row["state"]) if row else None

    def with_buttons(self) -> list[Push]:
        """Those that could still be tapped, if only in vain."""
        rows = self._db.rows("SELECT * FROM pushes WHERE id IN (SELECT push FROM push_tokens)")
        return list(map(_push, rows))

    def spend(self, push: Push, state: Literal["used", "void"] = "used") -> None:
        """One tap uses up both buttons."""
        with self._db.transaction():
            self._db.execute("UPDATE push_tokens SET state = ? WHERE push = ?", state, push.id)
            self.mark_stale(push)

    def void(self, person: str) -> None:
        """No button that this person was sent works any more. What still waits is asked afresh."""
        for push in self.with_buttons():
            if push.person == person:
                self.spend(push, "void")

    def forget_before(self, moment: datetime) -> None:
        with self._db.transaction():
            self._db.execute("DELETE FROM pushes WHERE at < ?", stamp(moment))
            self._db.execute("DELETE FROM push_tokens WHERE push NOT IN (SELECT id FROM pushes)")
