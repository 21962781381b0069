"""Keeping a surprise from someone, and letting it out again. A secret changes who sees, never a verdict."""

import uuid
from collections.abc import Iterable, Sequence

from homebase.authority.steps import Secrecy, Step
from homebase.errors import NotAllowed
from homebase.gate.assessing.discretion import secrecy_owed, things_touched_by
from homebase.gate.premises import Premises
from homebase.gate.queue.runner import Runner
from homebase.store.secrets import Secret, things_made_by
from homebase.text import listed

_RECENT_STEPS = 500


class Secrets:
    def __init__(self, premises: Premises) -> None:
        self._premises, self._store = premises, premises.store

    def known_to(self, reader: str | None) -> list[Secret]:
        """Newest first. Only adults are told what is secret."""
        if reader not in self._premises.adults:
            return []
        return [secret for secret in reversed(self._store.secrets.every()) if not secret.hides_from(reader)]

    def subject_of(self, secret: Secret) -> str:
        first_steps = (self._store.steps.get(step_id).summary for step_id in secret.steps[:1])
        return listed(dict.fromkeys(secret.things.values())) or listed(first_steps)

    def description_of(self, secret: Secret) -> str:
        """Every word that someone might call it by."""
        words = (self._store.steps.get(step_id).words for step_id in secret.steps[:1])
        return " ".join((self.subject_of(secret), *words))

    def covers(self, step: Step) -> bool:
        """Whether what the step changes is itself a secret."""
        return secrecy_owed(step, self._store) is not None

    def start(self, kept_from: Iterable[str], by: str | None) -> Secrecy:
        """A new secret, which holds nothing until a step or `keep` gives it something."""
        keeper = self._premises.require_adult(by, "keep a secret")
        names = tuple(name for name in dict.fromkeys(kept_from) if name != keeper)
        return Secrecy(id=uuid.uuid4().hex, keeper=keeper, kept_from=names)

    def note_refusal(self, words: str, by: str | None) -> None:
        summary = f"{by or 'Someone'} asked to keep something secret, which takes an adult."
        self._store.log.append("secret", self._premises.now(), person=by, words=words, summary=summary)

    def recent_changes(self, by: str | None) -> list[Step]:
        """This person's steps that made something or still wait to, newest first."""
        steps = self._store.steps.latest(_RECENT_STEPS)
        return [s for s in steps if s.person == by and (things_made_by(s) or s.outcome == "waiting")]

    def keep(self, secrecy: Secrecy, steps: Sequence[Step], things: dict[str, str] | None = None) -> Secret:
        """Make a secret of steps that the keeper asked for, and of `things` that are already in the home."""
        if things and set(secrecy.kept_from) & set(self._premises.adults):
            raise NotAllowed("From another adult, I can keep only what you have added yourself.")
        with self._store.db.transaction():
            secret = self._merged(secrecy, steps, things or {})
            self._store.secrets.put(secret)
            self._mark(secret.steps, secret.secrecy)
            self._log(secret, secrecy.keeper, f"keeps a secret from {listed(secret.kept_from)}")
            return self._store.secrets.get(secret.id) or secret

    def reveal(self, secret_id: str, by: str | None, to: Sequence[str] = ()) -> tuple[str, ...]:
        """Let `to` see it, or everyone. Returns those from whom it is still kept."""
        adult = self._premises.require_adult(by, "let a secret out")
        with self._store.db.transaction():
            secret = next((one for one in self.known_to(adult) if one.id == secret_id), None)
            if secret is None:
                raise NotAllowed("That is no longer a secret.")
            left = tuple(name for name in secret.kept_from if to and name not in to)
            secret = secret.model_copy(update={"kept_from": left})
            self._store.secrets.put(secret)
            self._mark(secret.steps, secret.secrecy if left else None)
            if not left:
                self._store.secrets.remove(secret.id)
            self._log(secret, adult, f"let {listed(to) or 'everyone'} in on a secret")
        return left

    def _merged(self, secrecy: Secrecy, steps: Sequence[Step], things: dict[str, str]) -> Secret:
        """One secret for all of it, taking over any earlier one that holds a part."""
        for step in steps:
            things = things | things_made_by(step)
        ids, kept_from = [step.id for step in steps], list(secrecy.kept_from)
        for earlier in self.known_to(secrecy.keeper):
            if set(ids) & set(earlier.steps) or things.keys() & earlier.things.keys():
                ids, things = [*earlier.steps, *ids], earlier.things | things
                kept_from = [*earlier.kept_from, *kept_from]
                self._store.secrets.remove(earlier.id)
        since = min(map(int, ids), default=0)
        for step in reversed(self._store.steps.latest(_RECENT_STEPS)):
            about = {*things_touched_by(step, self._store), *things_made_by(step)} if step.preview else set()
            if int(step.id) > since and things.keys() & about:
                ids.append(step.id)
        return Secret(
            id=secrecy.id,
            keeper=secrecy.keeper,
            kept_from=tuple(dict.fromkeys(kept_from)),
            steps=tuple(dict.fromkeys(ids)),
            things=things,
        )

    def _mark(self, step_ids: Iterable[str], secrecy: Secrecy | None) -> None:
        for step in map(self._store.steps.get, step_ids):
            step.secret = secrecy
            self._store.steps.save(step)
            if step.outcome == "waiting":  # who is asked has changed
                Runner(self._premises).ask_afresh(step)

    def _log(self, secret: Secret, by: str, did: str) -> None:
        now, args = self._premises.now(), {"secret": secret.id, "kept_from": secret.kept_from}
        self._store.log.append("secret", now, person=by, args=args, summary=f"{by} {did}.")
