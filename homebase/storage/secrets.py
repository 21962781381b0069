"""The register of secrets: which steps and things are kept from whom."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import Field, TypeAdapter, ValidationError

from homebase.authority.steps import Secrecy, Step
from homebase.common.disk.file_identity import FileMark
from homebase.common.records import Event, Expense, Meal, Note, Order, ShoppingItem, Task, series_of
from homebase.storage.database import Database
from homebase.storage.recovery import RecoverableList
from homebase.storage.secret_words import subjects_of

_OUTSIDE_THE_DATABASE = ("event", "file")


class Secret(Secrecy):
    subjects: tuple[str, ...] = ()  # what it is about; a later request that names one is kept with it
    steps: tuple[str, ...] = ()
    things: dict[str, str] = Field(default_factory=dict)  # each thing's key, and what people call it
    marks: dict[str, FileMark] = Field(default_factory=dict)  # of its files, by the path that each last had

    @property
    def secrecy(self) -> Secrecy:
        return self.narrowed_by()

    def keys_of(self, kind: str) -> list[str]:
        """The UIDs, paths or numbers of its things of one kind."""
        prefix = thing(kind, "")
        return [key.removeprefix(prefix) for key in self.things if key.startswith(prefix)]


_REGISTER = TypeAdapter(tuple[Secret, ...])


def thing(kind: str, name: object) -> str:
    """The key of an event (by UID), a file (by path), a pantry item (by name) or a numbered record."""
    return f"{kind} {series_of(str(name)) if kind == 'event' else name}"


def key_of(record: Note | Event | Task | ShoppingItem | Order | Meal | Expense) -> str:
    match record:
        case Event():
            return thing("event", record.uid)
        case Task():
            return thing("task", record.id)
        case Note():
            return thing("note", record.id)
        case Order():
            return thing("order", record.id)
        case Meal():
            return thing("meal", record.id)
        case Expense():
            return thing("expense", record.id)
        case ShoppingItem():
            return thing("item", record.entries[0])


def things_made_by(step: Step) -> dict[str, str]:
    """What the step brought into the home. What was there before cannot vanish by being touched."""
    if step.result is None:
        return {}
    action, memo = step.declared, step.result.reversal.memo if step.result.reversal else {}
    if (made := action.made(step.args, step.result.data | memo)) is None:
        return {}
    names = (step.args[name] for name in action.subject_arguments if name in step.args)
    return {thing(action.domain.kind_of_thing, made): str(next(names, step.summary))}


def meant_for(step: Step) -> list[str]:
    """Whoever is to do the task, or go or drive to the event, that the step makes."""
    return [
        *filter(None, map(step.args.get, ("assignee", "dropoff", "pickup"))),
        *step.args.get("people", ()),
        *step.args.get("rotate", ()),
    ]


@lru_cache(maxsize=4)
def _read(text: str) -> tuple[Secret, ...]:
    return _REGISTER.validate_json(text)


class Secrets:
    """The register is in the database. A copy beside it keeps events and files hidden if that is lost."""

    def __init__(self, db: Database) -> None:
        self._db, self.saved = db, RecoverableList(db, "secrets")

    def every(self) -> tuple[Secret, ...]:
        """Oldest first."""
        return _read(self.saved.get())

    def get(self, secret_id: str) -> Secret | None:
        return next((secret for secret in self.every() if secret.id == secret_id), None)

    def put(self, secret: Secret) -> None:
        self._write({**{other.id: other for other in self.every()}, secret.id: secret}.values())

    def remove(self, secret_id: str) -> None:
        self._write(other for other in self.every() if other.id != secret_id)

    def follow(self, step: Step) -> None:
        """Bring the register up to date with a step, in the transaction that saves it."""
        if step.secret is None:
            if step.outcome == "done" and self.every():
                self._release(set(things_made_by(step)))
            return
        for secret_id in dict.fromkeys((step.secret.id, *step.kept_with)):
            asked_for = secret_id not in step.kept_with
            secret = self.get(secret_id) or (Secret(**dict(step.secret)) if asked_for else None)
            if secret:
                # Its asker has agreed that the person it is for should have it, so it is in the open.
                in_the_open = not asked_for and set(meant_for(step)) & set(step.shown_to)
                grown = {
                    "steps": tuple(dict.fromkeys((*secret.steps, step.id))),
                    "things": secret.things | ({} if in_the_open else things_made_by(step)),
                    "subjects": tuple(dict.fromkeys((*secret.subjects, *subjects_of(step, asked_for)))),
                }
                self.put(self._with_mark(secret.model_copy(update=grown), step))

    def _with_mark(self, secret: Secret, step: Step) -> Secret:
        """A secret file is marked as it is written, since it may be renamed before Homebase looks again."""
        path = step.args.get("path")
        if step.outcome == "done" and path in secret.keys_of("file"):
            with suppress(OSError):
                mark = FileMark.of(self._db.path.parent / "files" / str(path), secret.marks.get(str(path)))
                return secret.model_copy(update={"marks": secret.marks | {path: mark}})
        return secret

    def mark(self, step_ids: Iterable[str]) -> None:
        """Give each step the secrecy that the register now holds for it."""
        secrets = self.every()
        for step_id in step_ids:
            if row := self._db.row("SELECT data FROM steps WHERE id = ?", step_id):
                step = Step.model_validate_json(row["data"])
                holders = [secret for secret in secrets if step.id in secret.steps]
                holders.sort(key=lambda secret: secret.id in step.kept_with)
                step.secret = holders[0].narrowed_by(*holders[1:]) if holders else None
                step.kept_with = [secret.id for secret in holders if secret.id in step.kept_with]
                self._db.execute("UPDATE steps SET data = ? WHERE id = ?", step.model_dump_json(), step_id)

    def rename(self, renamed: dict[str, str]) -> None:
        """Follow people to their new names."""

        def now(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(renamed.get(name, name) for name in names)

        for old in self.every():
            names = {"kept_from": now(old.kept_from), "shared_with": now(old.shared_with)}
            self.put(old.model_copy(update=names | {"keeper": renamed.get(old.keeper, old.keeper)}))
        self.mark(step for secret in self.every() for step in secret.steps)

    def recover(self, home: Path) -> bool:
        """Hide again the events and files that a lost database hid. False if `home` has no copy to go by."""
        try:
            lost = _REGISTER.validate_json(self.saved.copy_in(home))
        except (OSError, ValidationError):
            return False
        for secret in lost:
            known = self.get(secret.id) or secret  # a backup may hold what the copy has since lost
            ids = dict.fromkeys((*known.steps, *secret.steps))
            steps = tuple(one for one in ids if self._db.row("SELECT 1 FROM steps WHERE id = ?", one))
            things = {
                key: name for key, name in (known.things | secret.things).items() if self._still_means(key)
            }
            self.put(secret.model_copy(update={"steps": steps, "things": things}))
            self.mark(steps)
        return True

    def _still_means(self, key: str) -> bool:
        """False for a number that this database has yet to give out, and so will give to something else."""
        kind, _, name = key.partition(" ")
        if kind in _OUTSIDE_THE_DATABASE or not name.isdigit():
            return True
        table = "shopping" if kind == "item" else f"{kind}s"
        return bool(
            self._db.row("SELECT 1 FROM sqlite_sequence WHERE name = ? AND seq >= ?", table, int(name))
        )

    def _release(self, keys: set[str]) -> None:
        """A name that an old secret used now belongs to something that was made in the open."""
        for secret in self.every():
            if keys & secret.things.keys():
                things = {key: name for key, name in secret.things.items() if key not in keys}
                self.put(secret.model_copy(update={"things": things}))

    def _write(self, secrets: Iterable[Secret]) -> None:
        text = _REGISTER.dump_json(tuple(secrets)).decode()
        if text != self.saved.get():
            self.saved.set(text)
