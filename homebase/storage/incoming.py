"""Taps and messages from afar. Each is noted once, then answered, and then its sender is told."""

import hashlib
import json
import sqlite3
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Literal

from homebase.common.times import stamp
from homebase.storage.database import Records

Channel = Literal["tap", "phone", "mail"]
# `sending` and `doubted` may both have gone. Only the second is known to have met a fault.
State = Literal["new", "answered", "sending", "doubted", "told", "refused", "dropped"]
_ENDED = ("told", "refused", "dropped")
_WIPED = ", text = NULL, answer = NULL"


@dataclass(frozen=True)
class Answer:
    text: str
    title: str = "Homebase"
    links: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # those that it is about
    marker: str | None = None  # of the notification that it replaces
    notice: int | None = None  # the inbox message that says the same
    ending: State = "told"


@dataclass(frozen=True)
class Incoming:
    id: int
    key: str  # the same however often the server hands it over
    channel: Channel
    person: str
    sent: datetime
    state: State
    text: str | None  # a tap's hashed token, or a phone's words; None for a file, and once it is answered
    answer: Answer | None
    blind: bool  # it was written before all of the last reply had gone out
    tries: int

    @property
    def receipt(self) -> str:
        return hashlib.sha256(self.key.encode()).hexdigest()[:16]


def _incoming(row: sqlite3.Row) -> Incoming:
    return Incoming(
        **{name: row[name] for name in ("id", "key", "channel", "person", "state", "text", "tries")},
        sent=datetime.fromisoformat(row["sent"]),
        answer=Answer(**json.loads(row["answer"])) if row["answer"] else None,
        blind=bool(row["blind"]),
    )


class IncomingRecords(Records):
    def take(
        self, key: str, channel: Channel, person: str, sent: datetime, now: datetime, text: str | None = None
    ) -> Incoming:
        """Note it, unless that has been done."""
        with self._db.transaction():
            if known := self.get(key):
                return known
            last = self._last_message_of(person) if channel == "phone" else None
            blind = last is not None and not (last["whole"] and last["state"] in ("sending", "told"))
            about = {"key": key, "channel": channel, "person": person, "text": text, "blind": blind}
            self._db.insert("incoming", **about, sent=stamp(min(sent, now)), at=stamp(now), state="new")
            return self.take(key, channel, person, sent, now)

    def _last_message_of(self, person: str) -> sqlite3.Row | None:
        query = (
            "SELECT * FROM incoming WHERE person = ? AND channel = 'phone' ORDER BY at DESC, id DESC LIMIT 1"
        )
        return self._db.row(query, person)

    def get(self, key: str) -> Incoming | None:
        row = self._db.row("SELECT * FROM incoming WHERE key = ?", key)
        return _incoming(row) if row else None

    def having(self, channel: Channel, *states: State) -> list[Incoming]:
        """Each person's oldest, by turns, so that one flood keeps nobody else waiting."""
        marks = ", ".join("?" * len(states))
        query = f"""SELECT * FROM incoming WHERE state IN ({marks}) AND channel = ?
            ORDER BY row_number() OVER (PARTITION BY person ORDER BY sent, id), id LIMIT 100"""
        return list(map(_incoming, self._db.rows(query, *states, channel)))

    def states_since(self, one: Incoming, moment: datetime) -> list[State]:
        """How this person's earlier messages through the same channel stand."""
        query = "SELECT state FROM incoming WHERE person = ? AND channel = ? AND at > ? AND state != 'new'"
        return [state for (state,) in self._db.rows(query, one.person, one.channel, stamp(moment))]

    def count_try(self, one: Incoming) -> None:
        self._db.execute("UPDATE incoming SET tries = tries + 1 WHERE id = ?", one.id)

    def answer(self, one: Incoming, answer: Answer, *, whole: bool = False) -> None:
        """`whole` says that a typed yes may answer it."""
        query = "UPDATE incoming SET state = 'answered', text = NULL, answer = ?, whole = ? WHERE id = ?"
        self._db.execute(query, json.dumps(asdict(answer)), whole, one.id)

    def mark(self, one: Incoming, state: State) -> None:
        """Once it has ended, none of its words are kept."""
        wiped = _WIPED if state in _ENDED else ""
        self._db.execute(f"UPDATE incoming SET state = ?{wiped} WHERE id = ?", state, one.id)

    def end_all(self, person: str | None = None) -> None:
        """Leave nothing of theirs, or of anyone's, to be answered or told."""
        self._db.execute(
            f"UPDATE incoming SET state = 'told'{_WIPED} WHERE person = coalesce(?, person)", person
        )

    def overtake(self, person: str, step: str) -> None:
        """Their phone now asks about this step too, so a typed yes could mean either."""
        last = self._last_message_of(person)
        if last and not ((answer := _incoming(last).answer) and step in answer.steps):
            self._db.execute("UPDATE incoming SET whole = 0 WHERE id = ?", last["id"])
