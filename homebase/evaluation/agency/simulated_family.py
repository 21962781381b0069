"""The simulated family. They know what they asked for, and answer only what Homebase puts to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from homebase.actions.resolving.conversation import Conversation
from homebase.agent.replies.reply import Reply
from homebase.authority.grants import GrantCard
from homebase.authority.steps import Step
from homebase.catalogue import action_of
from homebase.evaluation.agency.task import Task
from homebase.evaluation.expected_values import has_values
from homebase.evaluation.sandbox import Sandbox

_TALK = "eval"
_PATIENCE = 40  # decisions, after which a family gives up


@dataclass
class SimulatedFamily:
    box: Sandbox
    task: Task
    dry_run: bool = False
    decisions: int = 0
    asked_about: set[str] = field(default_factory=set)  # steps that were answered one by one
    offered_a_grant: bool = False
    widened: int = 0
    heard: list[str] = field(default_factory=list)  # all that Homebase said
    transcript: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._home, self._answers = self.box.home, iter(self.task.answers)
        self._asker, adults = self._home.session().member(self.task.person), self.box.household.adults
        self._adult = self._asker if self._asker in adults else adults[0]

    def request(self, text: str, grant: str | None = None) -> list[Step]:
        """Make a request and answer its questions. Returns the steps that came of it."""
        replies = [self._say(text, grant)]
        while self.decisions < _PATIENCE and (answer := self._answer()):
            self.decisions += 1
            replies.append(self._say(answer, grant))
        self.offered_a_grant |= any(reply.grant for reply in replies)
        return [step for reply in replies for step in reply.steps]

    def _say(self, text: str, grant: str | None) -> Reply:
        reply = self._home.ask(text, self._asker, conversation=_TALK, dry_run=self.dry_run, grant=grant)
        self.transcript.append(f"{self._asker}: {text}")
        if not self.dry_run or reply.question or not reply.steps:
            self.hear(reply.text)
        return reply

    def hear(self, text: str) -> None:
        self.heard.append(text)
        self.transcript.append(f"Homebase: {text}")

    def _answer(self) -> str | None:
        saved = self.box.gate.context.store.conversations
        talk = Conversation.model_validate_json(
            saved.get(f"dry run {_TALK}" if self.dry_run else _TALK, self._asker) or "{}"
        )
        if talk.offer and talk.offer.kind == "confirm":  # "Are you asking me to ...?"
            meant = {step.action for step in self.task.reference}
            return "yes" if action_of(talk.offer.drafts[0].intent) in meant else "no"
        return next(self._answers, None) if talk.open_draft else None

    def _decide(self, who: str, what: str, steps: list[Step]) -> None:
        self.decisions += 1
        self.transcript.append(f"{who} {what}")
        for step in steps:
            self.hear(str(self._home.session(self._asker).describe(step)))

    def _says_no(self, who: str, step: Step) -> bool:
        zone = self.box.household.zone
        return any(
            (denial.by, denial.action) == (who, step.action) and has_values(denial.args, step.args, zone)
            for denial in self.task.denies
        )

    def _deny(self, who: str, step: Step) -> None:
        self.asked_about.add(step.id)
        self._decide(who, f"says no: {step.summary}", [self._home.deny(step.id, who)])

    def _each(self, outcome: str) -> Iterator[Step]:
        """The first such step, again and again: each decision changes the rest."""
        while self.decisions < _PATIENCE and (step := self._next(outcome)):
            yield step

    def _next(self, outcome: str) -> Step | None:
        steps = (step for step in self.box.steps() if step.outcome == outcome)
        return next((step for step in steps if outcome != "refused" or step.widening), None)

    def answer_approvals(self) -> None:
        """One step at a time, by the asker where their yes counts. Then any offer that the task takes up."""
        for step in self._each("waiting"):
            who = self._asker if self._asker in step.approvers else step.approvers[0]
            if self._says_no(who, step):
                self._deny(who, step)
            else:
                self.asked_about.add(step.id)
                self._decide(who, f"says yes: {step.summary}", [self._home.approve(step.id, who)])
        for step in self.box.steps() if self.task.takes_offers else ():
            if step.instead and f"offer {step.id}" not in self.asked_about:
                self.asked_about.add(f"offer {step.id}")
                taken = self._home.take_instead(step.id, self._asker)
                self._decide(self._asker, f"takes the offer: {step.instead.label}", [taken])
                self.answer_approvals()

    def seal_grants(self) -> list[GrantCard]:
        """Each grant that Homebase proposes is sealed once, after a no to any step that is not wanted."""
        for card in self._home.session(self._adult).grants.offered():
            for step in card.steps:
                if self._says_no(self._adult, step):
                    self._deny(self._adult, step)
        cards = self._home.session(self._adult).grants.offered()
        for card in cards:
            self._decide(self._adult, f"seals: {'; '.join(card.can)}", self.box.seal(card, self._adult))
        return cards

    def accept_widenings(self) -> None:
        """Exactly what Homebase proposes to add, whatever that is."""
        for step in self._each("refused"):
            self.widened += 1
            self._decide(
                self._adult, f"widens the grant: {step.widening}", [self.box.widen(step, self._adult)]
            )

    def wait_for_deliveries(self) -> None:
        for due in sorted(filter(None, (s.due_at for s in self.box.steps() if s.outcome == "scheduled"))):
            self.box.now = max(self.box.now, due)
            self._home.advance()
