"""Making an old database safe to go on from: whatever it still meant to do may since have been done."""

from homebase.authority.steps import OPEN, Step
from homebase.gate.context import HomeContext
from homebase.gate.grant_ending import end_grants
from homebase.gate.queue.runner import Runner

_WHY = "The home was restored from a backup, and this may have happened since. If not, ask again."


def settle(staged: HomeContext, adult: str) -> list[Step]:
    """Returns the steps that were called off."""
    store, now = staged.store, staged.now()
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

    store.db.set("restored_at", now.isoformat())  # a routine that fell due before this may have run
    return steps
