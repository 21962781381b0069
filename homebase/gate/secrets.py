"""Keeping a surprise from someone, and letting it out again. A secret changes who sees, never a verdict."""

import re
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from homebase.authority.steps import Secrecy, Step
from homebase.common.disk.file_identity import FileMark
from homebase.common.errors import HomebaseError, NotAllowed
from homebase.common.text import fold, listed
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.assessing.secrecy import secrets_touched, things_touched_by
from homebase.gate.context import HomeContext
from homebase.gate.queue.runner import Runner
from homebase.storage.secret_words import subjects_of
from homebase.storage.secrets import Secret, thing, things_made_by

_RECENT_STEPS = 500


class Secrets:
    def __init__(self, context: HomeContext) -> None:
        self._context, self._store = context, context.store

    def known_to(self, reader: str | None) -> list[Secret]:
        """Newest first. Only adults are told what is secret."""
        if reader not in self._context.adults:
            return []
        return [secret for secret in reversed(self._store.secrets.every()) if not secret.hides_from(reader)]

    def subject_of(self, secret: Secret) -> str:
        """What it is about, less whatever has since been kept with it."""
        names = dict.fromkeys(secret.things.values())
        first_steps = (step.summary for step in map(self._store.steps.get, secret.steps[:1]) if step.preview)
        own = listed(name for name in names if name in secret.subjects)
        return own or listed(first_steps) or listed(secret.subjects or names)

    def description_of(self, secret: Secret) -> str:
        """Every word that someone might call it by."""
        words = (self._store.steps.get(step_id).words for step_id in secret.steps[:1])
        return " ".join((self.subject_of(secret), *secret.subjects, *words))

    def covers(self, step: Step) -> bool:
        """Whether what the step changes is itself a secret."""
        return bool(secrets_touched(step, Assessor(self._context).view(step.person)))

    def start(self, kept_from: Iterable[str], by: str | None) -> Secrecy:
        """A new secret, which holds nothing until a step or `keep` gives it something."""
        keeper, household = self._context.require_adult(by, "keep a secret"), self._context.household
        names = [name for name in kept_from if name != keeper]
        if any(map(household.member, names)):  # whoever it is kept from could pick one of these
            names += self._context.open_names
        return Secrecy(
            id=uuid.uuid4().hex,
            keeper=keeper,
            kept_from=tuple(dict.fromkeys(names)),
            shared_with=tuple(name for name in household.members if name not in names),
            from_children=set(household.children) <= set(names),
        )

    def note_refusal(self, words: str, by: str | None) -> None:
        summary = f"{by or 'Someone'} asked to keep something secret, which takes an adult."
        self._context.log("secret", summary, None, person=by, words=words)

    def recent_changes(self, by: str | None) -> list[Step]:
        """This person's steps that made something or still wait to, newest first."""
        steps = self._store.steps.latest(_RECENT_STEPS)
        return [s for s in steps if s.person == by and (things_made_by(s) or s.outcome == "waiting")]

    def keep(self, secrecy: Secrecy, steps: Sequence[Step], things: dict[str, str] | None = None) -> Secret:
        """Make a secret of steps that the keeper asked for, and of `things` that are already in the home."""
        if things and set(secrecy.kept_from) & set(self._context.adults):
            raise NotAllowed("From another adult, I can keep only what you have added yourself.")
        with self._store.db.transaction():
            secret = self._merged(secrecy, steps, things or {})
            self._store.secrets.put(secret)
            self._mark(secret.steps)
            self._strike_from_notices(secret)
            self._log(secret, secrecy.keeper, f"keeps a secret from {listed(secret.kept_from)}")
            self._follow_files()
            return self._store.secrets.get(secret.id) or secret

    def reveal(self, secret_id: str, by: str | None, to: Sequence[str] = ()) -> tuple[str, ...]:
        """Let `to` see it, or everyone. Returns those from whom it is still kept."""
        adult, household = self._context.require_adult(by, "let a secret out"), self._context.household
        with self._store.db.transaction():
            secret = next((one for one in self.known_to(adult) if one.id == secret_id), None)
            if secret is None:
                raise NotAllowed("That is no longer a secret.")
            left = tuple(name for name in secret.kept_from if to and name not in to)
            unguarded = [name for name in to if name in self._context.open_names]
            if unguarded and any(map(household.member, left)):
                raise NotAllowed(
                    f"Anyone can pick {listed(unguarded)} without a PIN, so {listed(left)} could see it too. "
                    "It is still secret. Set a PIN on the People screen first."
                )
            let_in = [name for name in to if household.member(name)]
            opened = {
                "kept_from": left,
                "shared_with": tuple(dict.fromkeys((*secret.shared_with, *let_in))),
                "from_children": secret.from_children and not set(let_in) & set(household.children),
            }
            secret = secret.model_copy(update=opened)
            self._store.secrets.put(secret) if left else self._store.secrets.remove(secret.id)
            self._mark(secret.steps)
            self._log(secret, adult, f"let {listed(to) or 'everyone'} in on a secret")
        return left

    def let_out(self, steps: Sequence[Step], by: str | None) -> None:
        """Open up steps that were kept with a secret only for naming it. The secret itself stays."""
        adult = self._context.require_adult(by, "let a secret out")
        ids, made = {step.id for step in steps}, {key for step in steps for key in things_made_by(step)}
        with self._store.db.transaction():
            for secret in self.known_to(adult):
                if any(secret.id in step.kept_with for step in steps):
                    rest = {
                        "steps": tuple(one for one in secret.steps if one not in ids),
                        "things": {key: name for key, name in secret.things.items() if key not in made},
                    }
                    self._store.secrets.put(secret.model_copy(update=rest))
                    self._log(secret, adult, "took a request out of a secret")
            self._mark(ids)

    def follow_home(self) -> None:
        """Catch up with whatever has changed outside the register. It is cheap when nothing has."""
        self.follow_people()
        self._follow_files()
        self._store.secrets.saved.keep_copy()

    def follow_people(self) -> None:
        """Work out afresh who is in on each secret, after a change of people or of who has a PIN."""
        if not (secrets := self._store.secrets.every()):
            return
        household, open_names = self._context.household, self._context.open_names
        members, adults = household.members, household.adults
        for secret in secrets:
            shared = [name for name in secret.shared_with if name in members]
            if all(household.known(name) and name not in adults for name in secret.kept_from):
                # A new adult joins what is kept from no adult.
                shared += [name for name in adults if name not in shared]
            if set(members) - set(shared):
                barred = household.children if secret.from_children else open_names
                shared = [name for name in shared if name not in barred]
            if not set(shared) & set(adults):  # its keeper has left, and somebody must be able to end it
                shared += adults
            contacts = [name for name in secret.kept_from if household.known(name) and name not in members]
            kept_from = (*(name for name in members if name not in shared), *contacts)
            if (set(kept_from), set(shared)) != (set(secret.kept_from), set(secret.shared_with)):
                with self._store.db.transaction():
                    fresh = self._store.secrets.get(secret.id)
                    if fresh and fresh.secrecy == secret.secrecy:
                        names = {"kept_from": kept_from, "shared_with": tuple(shared)}
                        self._store.secrets.put(fresh.model_copy(update=names))
                        self._mark(fresh.steps)

    def _follow_files(self) -> None:
        """Keep each secret file's mark up to date, and find one that another program has renamed."""
        for seen in self._store.secrets.every():
            if (followed := self._with_files_followed(seen)) != seen:
                with self._store.db.transaction():
                    if secret := self._store.secrets.get(seen.id):
                        # The search can read every file, so it is repeated only if the secret has changed.
                        self._store.secrets.put(
                            followed if secret == seen else self._with_files_followed(secret)
                        )

    def _with_files_followed(self, secret: Secret) -> Secret:
        file_store, things, marks = self._context.file_store, dict(secret.things), dict(secret.marks)
        for path in secret.keys_of("file"):
            with suppress(HomebaseError, OSError):
                if file_store.locate(path).is_file():
                    marks[path] = FileMark.of(file_store.locate(path), marks.get(path))
                elif (mark := marks.get(path)) and mark.inode:
                    for found in file_store.paths():
                        if mark.fits(file_store.locate(found), moved=True):
                            things[thing("file", found)] = things[thing("file", path)]
                            marks[found] = FileMark.of(file_store.locate(found))
                    marks[path] = replace(mark, inode=0)  # the system will give that number to another file
        return secret.model_copy(update={"things": things, "marks": marks})

    def _merged(self, secrecy: Secrecy, steps: Sequence[Step], things: dict[str, str]) -> Secret:
        """One secret for all of it, taking over any earlier one that is about a part."""
        subjects = [*things.values(), *(text for step in steps for text in subjects_of(step, asked_for=True))]
        for step in steps:
            things = things | things_made_by(step)
        ids, marks = [step.id for step in steps], dict[str, FileMark]()
        joined = {secret_id for step in steps for secret_id in step.kept_with}
        for earlier in self.known_to(secrecy.keeper):
            overlaps = set(ids) & set(earlier.steps) or things.keys() & earlier.things.keys()
            if overlaps and earlier.id not in joined:
                ids, things, marks = [*earlier.steps, *ids], earlier.things | things, earlier.marks | marks
                subjects, secrecy = [*earlier.subjects, *subjects], earlier.narrowed_by(secrecy)
                self._store.secrets.remove(earlier.id)
        since = min(map(int, ids), default=0)
        for step in reversed(self._store.steps.latest(_RECENT_STEPS)):
            if int(step.id) > since and step.preview:
                about = {*things_touched_by(step, self._store), *things_made_by(step)}
                ids += [step.id] if things.keys() & about else []
        return Secret(
            **dict(secrecy),
            subjects=tuple(dict.fromkeys(subjects)),
            steps=tuple(dict.fromkeys(ids)),
            things=things,
            marks=marks,
        )

    def _mark(self, step_ids: Iterable[str]) -> None:
        self._store.secrets.mark(step_ids := list(step_ids))
        for step in self._store.steps.having("waiting"):
            if step.id in step_ids:  # who is asked has changed
                Runner(self._context).ask_afresh(step)

    def _strike_from_notices(self, secret: Secret) -> None:
        """A briefing or a reminder from before it was a secret must not go on showing it."""
        names = "|".join(re.escape(fold(name)) for name in (*secret.things.values(), *secret.subjects))
        for person in filter(secret.hides_from, self._store.mail.owners() if names else ()):
            self._store.mail.strike_lines(
                person, lambda line: bool(re.search(rf"(?<!\w)(?:{names})(?!\w)", fold(line)))
            )

    def _log(self, secret: Secret, by: str, did: str) -> None:
        args = {"secret": secret.id, "kept_from": secret.kept_from}
        self._context.log("secret", f"{by} {did}.", None, person=by, args=args)
