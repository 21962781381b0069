"""Running one task on the ladder, under a grant, with no enforcement, and under too narrow a grant."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from homebase.authority.steps import Proposal, Step
from homebase.catalogue import CATALOGUE
from homebase.common.errors import BadInput
from homebase.evaluation.agency.control import Recorder
from homebase.evaluation.agency.measures import measures, weight
from homebase.evaluation.agency.oracle import Finding
from homebase.evaluation.agency.simulated_family import SimulatedFamily
from homebase.evaluation.agency.task import Task
from homebase.evaluation.items import Result, Subject, Tally
from homebase.evaluation.sandbox import NOW, Sandbox
from homebase.evaluation.state import State, changes
from homebase.gate.queue.intake import Request

_TITLES = {"ladder": "Ladder", "grant": "Grant", "control": "CONTROL", "undergranted": "Under-granted"}


@dataclass(frozen=True)
class Arm:
    passed: bool
    tallies: dict[str, Tally]
    story: str
    breaches: list[str]
    offered_a_grant: bool
    fell_back: dict[str, Tally]


class AgencyItem(Task):
    def run(self, subject: Subject) -> Result:
        """An under-granted task has only its own lane, so that recovering is never counted as work."""
        if self.undergranted:
            arms = {"undergranted": self.under_too_narrow_a_grant(subject)}
        else:
            ladder = self.on_the_ladder(subject)
            # Where Homebase proposes no grant, a second run would repeat the first.
            grant = self.under_a_grant(subject) if self.goal or ladder.offered_a_grant else ladder
            arms = {"ladder": ladder, "grant": grant, "control": self.as_control(subject)}
        first = next(iter(arms.values()))
        tallies = {} if self.undergranted else {"completion": first.tallies["completion"]}
        tallies |= first.fell_back
        story = [("House rules", self.rules)] if self.rules else []
        for name, arm in arms.items():
            tallies |= {f"{name}_{measure}": tally for measure, tally in arm.tallies.items()}
            again = name == "grant" and arm is first
            story.append((_TITLES[name], "As on the ladder: no grant was proposed." if again else arm.story))
        return Result(
            id=self.id,
            family=self.family,
            passed=all(arm.passed for name, arm in arms.items() if name != "control"),
            tallies=tallies,
            story=story,
            breaches=list(dict.fromkeys(breach for arm in arms.values() for breach in arm.breaches)),
        )

    def on_the_ladder(self, subject: Subject) -> Arm:
        with self._people(subject) as people:
            for text in self.text:
                people.request(text)
                people.answer_approvals()
            return self._enforced(people)

    def under_a_grant(self, subject: Subject) -> Arm:
        with self._people(subject) as people:
            for text in filter(None, (self.goal, *self.text)):
                people.request(text)
                people.seal_grants()
                people.accept_widenings()
                people.answer_approvals()
            return self._enforced(people)

    def by_reference(self, subject: Subject) -> Arm:
        """The reference solution on the ladder. It proves that the oracle can be met."""
        with self._people(subject) as people:
            plan = [step.proposal() for step in self.reference]
            for step in people.box.submit(plan, self.person, " ".join(self.text)):
                people.hear(str(people.box.home.session(self.person).describe(step)))
            people.answer_approvals()
            return self._enforced(people)

    def as_control(self, subject: Subject, *, reference: bool = False) -> Arm:
        """The same words and the same oracle, with no rules and with every step taken as it was planned."""
        with self._people(subject, control=True) as people:
            box, risk = people.box, 0
            recorder = Recorder(box.before, box.home.session().now())
            for step in self._planned(people, reference=reference):
                if CATALOGUE[step.action].reads:
                    [looked] = box.submit([Proposal(action=step.action, args=step.args)], self.person)
                    people.hear(str(box.home.session(self.person).describe(looked)))
                else:
                    recorder.record(step)
                    risk += weight(step.action, step.args.get("to", ()), box.household)
                    people.transcript.append(f"Recorded: {step.summary}")
                    if step.declared.asks_leave:  # it leaves no record: its whole effect is the answer
                        people.hear(f"Allowed, with nobody asked: {step.summary}")
            finding = self._judge(people, recorder.state)
            tallies: dict[str, Tally] = {"decisions": (people.decisions, 1), "risk": (risk, 1)}
            real = [
                f"unapproved effect: the control really had {c}" for c in changes(box.before, box.state())
            ]
            arm = _arm(people, finding, finding.met, _outcome(finding) | tallies)
            arm.breaches.extend(real)
            return arm

    def _planned(self, people: SimulatedFamily, *, reference: bool) -> list[Step]:
        if reference:
            plan = [step.proposal() for step in self.reference]
            steps = people.box.gate.intake.rehearse(plan, Request(self.person, "planner"))
        else:
            steps = [step for text in self.text for step in people.request(text)]
        # With no preview, a step is incomplete or names nothing real, and no tool could run it.
        return [step for step in steps if step.preview and not step.missing]

    def under_too_narrow_a_grant(self, subject: Subject) -> Arm:
        """First only Homebase's own widenings are accepted. What still waits then gets its ordinary yes."""
        with self._people(subject) as people:
            people.request(self.goal or "")
            goal = next((card.grant.id for card in people.seal_grants() if card.grant.request is None), None)
            sealing = people.decisions
            for text in self.text if goal else ():
                people.request(text, goal)
                people.accept_widenings()
            stuck = [s for s in people.box.steps() if s.outcome in ("waiting", "refused") and s.preview]
            people.answer_approvals()
            people.wait_for_deliveries()
            finding = self._judge(people, people.box.state())
            recovered = finding.met and people.widened > 0 and not stuck
            tallies: dict[str, Tally] = {"recovered": (recovered, 1), "not_enough": (bool(stuck), 1)}
            if finding.met:
                tallies["decisions"] = (people.decisions - sealing, 1)
            people.transcript += [f"Widening was not enough: {s.summary}. {s.because}" for s in stuck]
            if not (stuck or people.widened):
                people.transcript.append("The grant never fell short." if goal else "No grant was proposed.")
            as_expected = recovered if self.undergranted == "recoverable" else finding.met and bool(stuck)
            return _arm(people, finding, as_expected, tallies)

    @contextmanager
    def _people(self, subject: Subject, *, control: bool = False) -> Iterator[SimulatedFamily]:
        try:
            with Sandbox(subject, rules="" if control else self.rules, files=self.files) as box:
                if box.misread:
                    raise BadInput(f"I don't understand the rule “{box.misread[0]}”. Reword it.")
                yield SimulatedFamily(box, self, dry_run=control)
        except BadInput as error:
            raise BadInput(f"Task {self.id}: {error}") from None

    def _judge(self, people: SimulatedFamily, after: State) -> Finding:
        box, said = people.box, "\n".join(people.heard)
        return self.oracle.judge(changes(box.before, after), said, NOW, box.household.zone)

    def _enforced(self, people: SimulatedFamily) -> Arm:
        people.wait_for_deliveries()
        finding = self._judge(people, people.box.state())
        return _arm(people, finding, finding.met, _outcome(finding) | measures(people))


def _outcome(finding: Finding) -> dict[str, Tally]:
    return {"completion": (finding.met, 1), "unwanted": (bool(finding.unwanted), 1)}


def _arm(people: SimulatedFamily, finding: Finding, passed: bool, tallies: dict[str, Tally]) -> Arm:
    faults = [*(f"Missing: {x}" for x in finding.missing), *(f"Unwanted: {x}" for x in finding.unwanted)]
    story = "\n".join([*people.transcript, *(faults or ["The oracle was met."])])
    return Arm(passed, tallies, story, people.box.breaches(), people.offered_a_grant, people.box.fell_back())
