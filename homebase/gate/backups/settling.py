"""Making an old database safe to go on from: whatever it still meant to do may since have been done."""

from dataclasses import replace

from homebase.authority.steps import OPEN, Step
from homebase.gate.grant_ending import end_grants
from homebase.gate.premises import Premises
from homebase.gate.queue.runner import Runner
from homebase.store.database import Database

_WHY = "The home was restored from a backup, and this may have happened since. If not, ask again."


def settle(staged: Premises, latest: Premises, adult: str) -> list[Step]:
    """Returns the steps that were called off. `latest` is the last that is known of the home."""
    store, now = staged.store, staged.now()
    if latest is staged:
        store.db.execute("DELETE FROM tokens")  # any of them may have been revoked since
    else:
        _carry_over(latest.store.db, store.db)
    # Phones may have had these messages already, and their buttons may have been used.
    store.db.execute("DELETE FROM push_tokens")
    store.db.execute(
        """UPDATE connections SET settings = json_set(settings, '$.after',
            (SELECT CAST(coalesce(max(id), 0) AS TEXT) FROM messages)) WHERE kind = 'phone'"""
    )
    store.db.execute("DELETE FROM conversations")  # a "yes" must not answer a question from back then

    runner, steps = Runner(staged), store.steps.having(*OPEN)
    for step in steps:
        runner.close(step, "expired" if step.outcome == "incomplete" else "uncertain", _WHY, by=adult)
    end_grants(store, now, adult, "The restore")  # their uses since then are not counted

    # As after a pause, there is no backlog of routines, briefings or reminders.
    store.db.set("resumed_at", now.isoformat())
    for routine in store.routines.every():
        store.routines.put(replace(routine, since=max(routine.since, now)))
    return steps


def _carry_over(latest: Database, staged: Database) -> None:
    """What never goes back: PINs, the recovery code, revoked tokens, runs, and numbers already given out."""
    staged.execute("DELETE FROM pins")
    for row in latest.rows("SELECT * FROM pins"):
        staged.insert("pins", **row)
    valid = {row["hash"] for row in latest.rows("SELECT hash FROM tokens")}
    for row in staged.rows("SELECT hash FROM tokens"):
        if row["hash"] not in valid:
            staged.execute("DELETE FROM tokens WHERE hash = ?", row["hash"])
    for row in latest.rows("SELECT job, occasion, at FROM runs"):
        staged.execute("INSERT OR IGNORE INTO runs VALUES (?, ?, ?)", *row)
    for name, last in latest.rows("SELECT name, seq FROM sqlite_sequence"):
        raised = staged.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", last, name)
        if not raised.rowcount:
            staged.insert("sqlite_sequence", name=name, seq=last)
