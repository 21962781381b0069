"""What secrets and rules about reading mean for a step on its way through the gate."""

from collections.abc import Iterable
from dataclasses import replace

from homebase.authority.facts import Requirement
from homebase.authority.steps import Secrecy, Step
from homebase.gate.undo import is_private
from homebase.store import Store
from homebase.store.queue import no_such_step
from homebase.store.secrets import listed_item, thing
from homebase.tools.view import View, secret_file

# The reading actions that show what each family of actions changes.
_SHOWN_BY = {
    "calendar": ("calendar.list",),
    "config": ("config.read",),
    "pantry": ("pantry.list",),
    "purchase": ("pantry.list", "shopping.list"),
    "shopping": ("shopping.list",),
    "task": ("task.list",),
}


def things_touched_by(step: Step, store: Store) -> set[str]:
    args = step.args
    paths = [*args.get("paths", ()), *([args["path"]] if "path" in args else [])]
    keys = {secret_file(path) for path in paths}
    for argument, kind in (("uid", "event"), ("id", "task"), ("order", "order")):
        if argument in args:
            keys.add(thing(kind, args[argument]))
    if "item" in args and (item := store.shopping.find(args["item"])):
        keys.add(listed_item(item.name, item.added_by))
    return keys


def secrecy_owed(step: Step, store: Store) -> Secrecy | None:
    """Moving a secret event, or ticking off a secret task, is part of the same secret."""
    known = [secret for secret in store.secrets.every() if not secret.hides_from(step.person)]
    touched = things_touched_by(step, store) if known else set()
    for secret in known:
        if touched & secret.things.keys() or step.args.get("step") in secret.steps:
            return secret.secrecy
    return None


def step_known_to(person: str | None, step_id: str, store: Store) -> Step:
    """The step, unless it is a secret from this person: then its number leads nowhere."""
    step = store.steps.get(step_id)
    if step.is_secret_from(person):
        raise no_such_step(step_id)
    return step


def may_see_to_undo(step: Step, view: View) -> bool:
    """An undo shows what it would reverse, so it is no way past a secret or a rule about reading."""
    if step.seen_by(view.person, view.household.adults) is step:
        return True
    readings = _SHOWN_BY.get(step.action.partition(".")[0], ())
    return not (step.is_secret_from(view.person) or is_private(step) or any(map(view.is_limited, readings)))


def would_give_away(key: str, step: Step, store: Store) -> bool:
    """Whether naming a thing in this step could show it to someone from whom it is kept."""
    shut_out = set(step.secret.kept_from if step.secret else ())
    return any(key in one.things and not shut_out.issuperset(one.kept_from) for one in store.secrets.every())


def asked_discreetly(pending: Iterable[Requirement], secret: Secrecy | None) -> list[Requirement]:
    """Where someone else's yes will do, those it is kept from are not asked. A yes that must be theirs is."""

    def narrowed(need: Requirement) -> Requirement:
        others = tuple(name for name in need.approvers if not (secret and secret.hides_from(name)))
        return replace(need, approvers=others) if others and need.needs == "any" else need

    return list(map(narrowed, pending))
