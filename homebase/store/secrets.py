"""The register of secrets: which steps and things are kept from whom."""

from functools import lru_cache

from pydantic import Field, TypeAdapter

from homebase.authority.steps import Secrecy, Step
from homebase.records import Event, Order, ShoppingItem, Task
from homebase.store.database import Database
from homebase.store.lists import item_key

_KEY = "secrets"


class Secret(Secrecy):
    steps: tuple[str, ...] = ()
    things: dict[str, str] = Field(default_factory=dict)  # each thing's key, and what people call it

    @property
    def secrecy(self) -> Secrecy:
        return Secrecy(id=self.id, keeper=self.keeper, kept_from=self.kept_from)


_REGISTER = TypeAdapter(tuple[Secret, ...])


def thing(kind: str, name: object) -> str:
    """The key of an event (by UID), a task or an order (by number), or a file (by path)."""
    return f"{kind} {name}"


def listed_item(name: str, added_by: str | None) -> str:
    """The key of an entry on the shopping list. The same words from someone else are another entry."""
    return thing("item", f"{item_key(name)}, from {added_by}")


def key_of(record: Event | Task | ShoppingItem | Order) -> str:
    match record:
        case Event():
            return thing("event", record.uid)
        case Task():
            return thing("task", record.id)
        case Order():
            return thing("order", record.id)
        case ShoppingItem():
            return listed_item(record.name, record.added_by)


def things_made_by(step: Step) -> dict[str, str]:
    """What the step brought into the home. What was there before cannot vanish by being touched."""
    if step.result is None:
        return {}
    args, data = step.args, step.result.data
    memo = step.result.reversal.memo if step.result.reversal else None
    match step.action:
        case "calendar.add" if "uid" in data:
            return {thing("event", data["uid"]): args["title"]}
        case "purchase.order" if "order" in data:
            return {thing("order", data["order"]): args["item"]}
        case "task.add" if memo:
            return {thing("task", memo["id"]): args["title"]}
        case "shopping.add" if memo and not memo["old"]:
            return {listed_item(args["item"], step.person): args["item"]}
        case "file.write" if memo and not memo["kept"]:
            return {thing("file", args["path"]): args["path"]}
    return {}


@lru_cache(maxsize=4)
def _read(text: str) -> tuple[Secret, ...]:
    return _REGISTER.validate_json(text)


class Secrets:
    def __init__(self, db: Database) -> None:
        self._db = db

    def every(self) -> tuple[Secret, ...]:
        """Oldest first."""
        return _read(self._db.get(_KEY) or "[]")

    def get(self, secret_id: str) -> Secret | None:
        return next((secret for secret in self.every() if secret.id == secret_id), None)

    def put(self, secret: Secret) -> None:
        self._write({**{other.id: other for other in self.every()}, secret.id: secret})

    def remove(self, secret_id: str) -> None:
        self._write({other.id: other for other in self.every() if other.id != secret_id})

    def follow(self, step: Step) -> None:
        """Bring the register up to date with a step, in the transaction that saves it."""
        if step.secret:
            secret = self.get(step.secret.id) or Secret(**dict(step.secret))
            steps = tuple(dict.fromkeys((*secret.steps, step.id)))
            self.put(
                secret.model_copy(update={"steps": steps, "things": secret.things | things_made_by(step)})
            )
        elif step.action in ("shopping.add", "file.write") and step.outcome == "done":
            self._release(set(things_made_by(step)))

    def _release(self, keys: set[str]) -> None:
        """A name that an old secret used now belongs to something that was made in the open."""
        for secret in self.every():
            if keys & secret.things.keys():
                things = {key: name for key, name in secret.things.items() if key not in keys}
                self.put(secret.model_copy(update={"things": things}))

    def _write(self, secrets: dict[str, Secret]) -> None:
        self._db.set(_KEY, _REGISTER.dump_json(tuple(secrets.values())).decode())
