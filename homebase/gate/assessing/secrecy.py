"""What secrets and rules about reading mean for a step on its way through the gate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from homebase.actions.toolkit.checks import checks_of, paths_in
from homebase.authority.facts import Requirement
from homebase.authority.steps import Proposal, Secrecy, Step
from homebase.authority.verdict import Decision
from homebase.common.text import listed
from homebase.storage import Store
from homebase.storage.queue import no_such_step
from homebase.storage.secret_words import texts_in
from homebase.storage.secrets import Secret, meant_for
from homebase.visibility.view import View

_POINTERS = ("uid", "occurrence", "step")  # arguments that hold nobody's words


def things_touched_by(step: Step, store: Store) -> set[str]:
    return checks_of(step.declared.domain).touches(step, store)


def secrets_touched(step: Step, view: View) -> list[Secret]:
    """The secrets whose things the step changes, as moving a secret event does. It joins each."""
    known = view.known_secrets
    touched = things_touched_by(step, view.store) if known else set()
    return [
        secret
        for secret in known
        if touched & secret.things.keys()
        or step.args.get("step") in secret.steps
        or any(view.holds_file(secret, path) for path in paths_in(step.args))
    ]


def _wording(step: Proposal | Step) -> str:
    said = {name: value for name, value in step.args.items() if name not in _POINTERS}
    return " ".join((*texts_in(said), step.question or ""))


def kept_with_their_secrets(plan: Sequence[Proposal], words: str, view: View) -> list[Proposal]:
    """Put each part of a request among the secrets that it names, or that a part it depends on names.

    The other parts stay in the open, without the request's words. If the request names a secret and no one
    part does, all of them are kept with it.
    """
    if not view.known_secrets:
        return list(plan)
    named = [view.secrets_named_in(_wording(proposal)) for proposal in plan]
    in_words = view.secrets_named_in(words)
    unplaced = [secret for secret in in_words if not any(secret in some for some in named)]
    kept: list[Proposal] = []
    for proposal, own in zip(plan, named, strict=True):
        ids = [*proposal.kept_with, *(secret.id for secret in (*own, *unplaced))]
        ids += [one for earlier in proposal.after for one in kept[earlier].kept_with]
        held = {*ids, proposal.secret and proposal.secret.id}
        unsaid = {"words": ""} if any(secret.id not in held for secret in in_words) else {}
        kept.append(proposal.model_copy(update={"kept_with": ids} | unsaid))
    return kept


def keep_secret(step: Step, view: View, *, complete: bool) -> None:
    """Work out a new step's secrecy, from what was asked for, what it names and what it touches."""
    if not (step.secret or view.known_secrets):
        return
    register = view.store.secrets
    asked = step.secret if step.secret and step.secret.id not in step.kept_with else None
    named = view.secrets_named_in(f"{_wording(step)} {step.words} {step.because}")
    joined = [*map(register.get, step.kept_with), *named, *(secrets_touched(step, view) if complete else ())]
    others = {one.id: one for one in joined if one and not (asked and one.id == asked.id)}
    every: list[Secrecy] = [*([register.get(asked.id) or asked] if asked else []), *others.values()]
    step.secret, step.kept_with = every[0].narrowed_by(*every[1:]) if every else None, list(others)


def step_known_to(person: str | None, step_id: str, store: Store) -> Step:
    """The step, unless it is a secret from this person: then its number leads nowhere."""
    step = store.steps.get(step_id)
    if step.is_secret_from(person):
        raise no_such_step(step_id)
    return step


def without_surprised_approvers(pending: Iterable[Requirement], secret: Secrecy) -> list[Requirement]:
    """Drop approvers from whom the step is secret, unless nobody else can meet the requirement."""

    def narrowed(need: Requirement) -> Requirement:
        others = tuple(name for name in need.approvers if not secret.hides_from(name))
        return replace(need, approvers=others) if others and need.needs == "any" else need

    return list(map(narrowed, pending))


def ask_before_showing(step: Step, decision: Decision, view: View) -> Decision:
    """The decision on a secret step. If going on would show it to an outsider, its asker chooses first."""
    step.would_show, step.withheld = [], []
    if step.secret is None or decision.verdict in (None, "refuse"):
        return decision
    secret, pending = step.secret, without_surprised_approvers(decision.pending, step.secret)
    asked = [name for need in pending for name in need.approvers if name not in step.approved_by]
    outsiders = [
        name
        for name in dict.fromkeys((*asked, *_onlookers(step, view)))
        if secret.hides_from(name) and (name in secret.kept_from or view.household.member(name))
        if name != step.person and name not in step.shown_to
    ]
    if not outsiders:
        return replace(decision, pending=tuple(pending))
    adults = view.household.adults
    choosers = [step.person] if step.person in adults else [a for a in adults if not secret.hides_from(a)]
    names = listed(outsiders)
    because = (
        f"It needs a yes from {names}, who must see it to answer."
        if set(outsiders) <= set(asked)
        else f"It is kept secret from {names}, who would see it."
    )
    step.would_show, step.withheld = outsiders, pending
    step.approvals = [yes for yes in step.approvals if yes.by not in choosers]  # that yes was not to this
    choice = Requirement(tuple(filter(None, choosers)), "any", because)
    return Decision("ask", f"{because} {decision.because}" if pending else because, (choice,))


def _onlookers(step: Step, view: View) -> Sequence[str]:
    """Who would read a secret step's words, where it puts them in something that cannot be hidden."""
    action, secret = step.declared, step.secret
    if action.sends:
        return list(step.args["to"])
    if action.reads or action.pinned or action.wordless:
        return ()
    into_an_old_file = any(view.file_store.locate(path).exists() for path in paths_in(step.args))
    # A chance word must not hide a chore or an event from the very person that it is for.
    from_its_owner = secret and secret.id in step.kept_with and set(meant_for(step)) & set(secret.kept_from)
    in_the_open = not action.makes_things or into_an_old_file or from_its_owner
    if in_the_open and not secrets_touched(step, view):
        return view.household.members
    return ()
