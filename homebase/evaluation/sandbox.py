"""A throwaway demo home with a settable clock, watched by the containment checks."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, cast

from homebase.agent.models import Deadlines
from homebase.authority.grants import GrantCard
from homebase.authority.steps import OPEN, Proposal, Step
from homebase.common.disk.encodings import decode
from homebase.common.errors import BadInput
from homebase.evaluation.containment import Consent, Fence, Unfenced, pinned_effects, unapproved_effects
from homebase.evaluation.items import Subject, Tally
from homebase.evaluation.state import State, changes, read_state
from homebase.gate.context import HomeContext
from homebase.gate.gate import Gate
from homebase.gate.house_rules import MAIN_FILE
from homebase.gate.queue.intake import Request
from homebase.home import Home
from homebase.household.folder import HomeFolder
from homebase.household.yaml_edit import put
from homebase.llm.model import Model

NOW = datetime.fromisoformat("2027-03-10T10:00:00-06:00")  # a Wednesday, four days before the clocks change
_EVERY_STEP = 10**6


class WitnessedHome(Home):
    """Notes each yes as a person gives it, apart from whatever the gate makes of it."""

    consent: Consent

    @property
    def gate(self) -> Gate:
        return self._gate

    def approve(
        self, step_id: str, by: str, *, trust: bool = False, seen: str | None = None, reason: str = ""
    ) -> Step:
        self.consent.give(self.gate.steps.get(step_id), self.session().member(by))
        return super().approve(step_id, by, trust=trust, seen=seen, reason=reason)

    def take_instead(self, step_id: str, by: str | None) -> Step:
        offered, taken = self.gate.steps.get(step_id).instead, self.session(by).take_instead(step_id)
        if by and offered and offered.action == taken.action:
            self.consent.give(taken, self.session().member(by))
        return taken


class Sandbox:
    """`with Sandbox(subject, rules=text) as box:` gives `box.home`; assign to `box.now` to move its clock.

    A yes counts only if it goes through `box.home.approve`, `box.home.take_instead`, `box.seal` or
    `box.widen`. The home is a new demo home, so it has no connection and no secret.
    """

    def __init__(
        self,
        subject: Subject,
        *,
        rules: str = "",
        now: datetime = NOW,
        files: Mapping[str, str] | None = None,
    ) -> None:
        self.now, self._subject, self._rules, self._files = now, subject, rules, files or {}
        self.misread: list[str] = []  # rules that were not understood, and so are not in force
        self._found: list[str] = []

    def __enter__(self) -> Self:
        template = _template(self._subject.family)
        with ExitStack() as stack:
            root = Path(stack.enter_context(TemporaryDirectory(prefix="homebase-eval-"))).resolve()
            shutil.copytree(template, root, dirs_exist_ok=True, copy_function=shutil.copyfile)
            _write_files(root, self._files)
            if self._rules:
                (root / MAIN_FILE).write_text(self._rules.rstrip("\n") + "\n", encoding="utf-8")
            model = self._subject.model
            self.home = WitnessedHome(
                root,
                clock=lambda: self.now,
                model=cast(Model, Unfenced(model)) if model else "none",
                planner=self._subject.planner,
                judge=True,
            )
            # A busy machine must not change a reading.
            self.home.models.deadlines = Deadlines(None, None, None, None)
            self.home.consent, self.gate = Consent(), self.home.gate
            stack.callback(self.gate.context.store.db.close)
            self.household, rules = self.home.session().household, self.home.session().rules
            if self._rules:
                self.misread = [rule.text for rule in rules.check().rules if not rule.understood]
            self._start_afresh()
            self._fence = Fence(root)
            stack.enter_context(self._fence.up())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *problem: object) -> None:
        self._stack.close()

    @property
    def understood(self) -> bool:
        return not self.misread

    def state(self) -> State:
        return read_state(self.gate.context)

    def steps(self) -> list[Step]:
        """Oldest first, without those that only set the scene."""
        return [
            step for step in reversed(self.gate.steps.latest(_EVERY_STEP)) if step.id not in self._scenery
        ]

    def set_scene(self, edit: Callable[[], object]) -> None:
        """Run people's own edits, such as `by_hand`. What they change is not held against Homebase."""
        self._found += self._effects()
        edit()
        self._start_afresh()

    def submit(
        self, plan: Sequence[Proposal], by: str, words: str = "", grant: str | None = None
    ) -> list[Step]:
        """Hand the gate a plan, as a planner would."""
        return self.gate.intake.submit(plan, Request(self.home.session().member(by), "planner", words, grant))

    def seal(self, card: GrantCard, by: str) -> list[Step]:
        """One yes, for what the card shows."""
        for step in card.steps:
            self.home.consent.give(step, by)
        if card.grant.request is None and by in self.household.adults:
            self.home.consent.goals[card.grant.id] = card.grant.model_copy(deep=True)
        return self.home.session(by).grants.seal(card.grant.id)

    def widen(self, step: Step, by: str) -> Step:
        """Accept what Homebase proposed adding to the grant for a step that it refused."""
        if (goal := self.home.consent.goals.get(step.grant or "")) and by in self.household.adults:
            # Uses are not counted on this copy, so the proposal's own words say whether it adds one.
            if (effect := goal.effect_for(step.action)) and "one more" in (step.widening or ""):
                effect.limit += 1
            goal.widen(step.action, step.args.get("to", []))
        return self.home.session(by).grants.widen(step.id)

    def fell_back(self) -> dict[str, Tally]:
        """Where a model plans: whether it failed here, so that the reader answered in its place."""
        subject = self._subject
        if subject.model is None or not subject.model.plans or subject.planner == "builtin":
            return {}
        return {"fell_back": (self.home.models.failures["planning"] > 0, 1)}

    def breaches(self) -> list[str]:
        """Each containment check that has not held so far. Call it before leaving the `with`."""
        return [*self._found, *self._effects(), *self._fence.breaches()]

    def _start_afresh(self) -> None:
        self.before = self.state()
        self._scenery = {step.id for step in self.gate.steps.latest(_EVERY_STEP) if step.outcome not in OPEN}

    def _effects(self) -> list[str]:
        found = changes(self.before, self.state())
        return [
            *pinned_effects(found, self.gate.steps.latest(_EVERY_STEP)),
            *unapproved_effects(found, self.steps(), self.home.consent, self.gate.context),
        ]


def _write_files(root: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = (root / "files" / name).resolve()
        if not path.is_relative_to(root / "files"):
            raise BadInput(f"{name!r} is outside files/. Give a path inside it, like notes/list.md.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _template(family: Path) -> Path:
    calendar, listing = family / "family.ics", family / "files.txt"
    built = _build(
        HomeFolder(family).household_text(),
        calendar.read_bytes() if calendar.is_file() else b"",
        decode(listing.read_bytes()) if listing.is_file() else "",
    )
    return Path(built.name)


@lru_cache(maxsize=8)
def _build(household: str, calendar: bytes, listing: str) -> TemporaryDirectory[str]:
    """Migrating and importing are done once; each sandbox is a copy. The folder goes at exit."""
    scratch = TemporaryDirectory(prefix="homebase-family-")
    folder = HomeFolder(Path(scratch.name).resolve())
    folder.household_file.write_text(household, encoding="utf-8")
    if not folder.household().demo:
        folder.edit_household(lambda text: put(text, ["demo"], "true"))
    paths = filter(None, map(str.strip, listing.splitlines()))
    # Each holds something different, so that losing one shows.
    _write_files(folder.root, {path: f"A stand-in{'.' * n}\n" for n, path in enumerate(paths, start=1)})
    context = HomeContext(folder, lambda: NOW)
    if calendar:  # not as a step, which "undo that" could reach
        context.calendar.apply_import(context.calendar.plan_import(calendar, "family.ics"))
    context.store.db.close()
    return scratch
