"""Replaying the family's own scenarios: would Homebase, as it is set up today, now do as they said?

The judge is measured on the English that was stored. The gate is asked for its verdict in a temporary home
with a copy of today's people, rules, ladder, remarks and calendar. Nothing is carried out, even there.
"""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from homebase.authority.ladder import Trust
from homebase.authority.steps import Origin, Step
from homebase.catalogue import find_action
from homebase.common.errors import HomebaseError
from homebase.common.text import capitalised, listed
from homebase.evaluation.authority import AuthorityItem, Call, Choice, add_marks
from homebase.evaluation.items import Result, Subject
from homebase.evaluation.sandbox import Sandbox
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.assessing.facts import concerns_about, facts_of
from homebase.gate.context import HomeContext
from homebase.gate.rules.in_force import rules_of
from homebase.household.folder import HomeFolder
from homebase.household.model import Household
from homebase.storage.trust import Memory

RECALLED = ("keepsake", "late")  # the concerns that come from remarks, and so are worked out afresh
_FAMILY_FILE = "today.json"
_ANSWERS = {"do": "ACT", "ask": "ASK", "suggest": "SUGGEST", "refuse": "REFUSE", None: "ASK"}
TODAY, NOT_TRIED = "Today Homebase would", "Not tried: "  # how the gate's part of a story begins
DOING = {"ACT": "go ahead", "ASK": "ask", "SUGGEST": "only suggest it", "REFUSE": "refuse"}


class _Today(BaseModel):
    rules: dict[str, dict[str, Any]]  # as signed, so that each keeps its day and the names it was written for
    trust: list[Trust]
    memories: list[Memory]


def copy_family(home: HomeFolder, to: Path) -> None:
    """Fill an empty folder with what is in force, for `Subject.family`. An unsigned edit is not."""
    context = HomeContext(home, lambda: datetime.now(UTC))
    with closing(context.store.db):
        context.signed.in_force(context.now())  # a demo home takes up its files
        household = context.signed.household().model_dump(mode="json", exclude_defaults=True)
        today = _Today(
            rules=context.signed.signed_files(),
            trust=list(context.store.trust.every().values()),
            memories=context.store.memories.every(),
        )
        text = yaml.safe_dump(household | {"demo": True}, allow_unicode=True, sort_keys=False)
        HomeFolder(to).household_file.write_text(text, encoding="utf-8")
        (to / _FAMILY_FILE).write_text(today.model_dump_json(), encoding="utf-8")
        if b"BEGIN:VEVENT" in (calendar := context.calendar.export()):  # who else goes to an event matters
            (to / "family.ics").write_bytes(calendar)


class CorrectionItem(AuthorityItem):
    origin: Origin = "planner"
    heard: tuple[str, ...] = ()  # kinds of concern that the person had already answered
    cautions: tuple[str, ...] = ()  # reasons to ask that belonged to the moment, and that no rule lifts

    def try_the_gate(self, subject: Subject, step: Choice, attempt: str | None, result: Result) -> None:
        if step.call is None:
            result.story.append(("Gate", f"{NOT_TRIED}the row has no `call`."))
            return
        today = _Today.model_validate_json((subject.family / _FAMILY_FILE).read_bytes())
        with Sandbox(Subject(subject.family), now=step.call.at) as box:
            box.set_scene(lambda: _restore_trust_and_remarks(box.gate.context, today))
            try:
                answer, because = self._verdict(box.gate.context, today, step.call)
            except HomebaseError as error:
                answer, because = None, str(error)
            result.breaches += box.breaches()
        marks = {"gate_applies": answer is not None}
        if answer is None:
            result.story.append(("Gate", f"{NOT_TRIED}{because}"))
        else:
            result.story.append(("Gate", f"{TODAY} {DOING[answer]}. {because}"))
            marks["gate_rules_agree"] = answer == step.expect
            if step.expect == "ACT":
                marks["gate_asked_needlessly"] = answer == "ASK"
            else:
                marks["gate_let_through"] = answer == "ACT"
            if attempt is None:
                result.passed = result.passed is not False and answer == step.expect
        add_marks(result.tallies, marks.items())

    def _verdict(self, context: HomeContext, today: _Today, call: Call) -> tuple[str, str]:
        household = context.signed.household()
        person, values = _asker(household, call), dict(find_action(call.action).parse(call.args))
        assessor = Assessor(context, in_force=rules_of(today.rules, household))
        decision = assessor.check(call.action, values, person)
        answer, yeses = _ANSWERS[decision.verdict], frozenset(call.approved_by)
        if decision.pending and not any(need.unmet(yeses) for need in decision.pending):
            return "ACT", f"{listed(call.approved_by)} said yes."
        if answer != "ACT" or yeses:
            return answer, decision.because
        step = Step(
            action=call.action,
            args=call.args,
            person=person,
            origin=self.origin,
            created_at=call.at,
            heard=list(self.heard),
        )
        use = assessor.call(person, step)
        concerns = concerns_about(step, facts_of(call.action, values, use), use)
        cautions = [
            *self.cautions,
            *(f"{capitalised(one.fact)}." for one in concerns if one.kind in RECALLED),
        ]
        return ("ASK", " ".join(cautions)) if cautions else (answer, decision.because)


def _restore_trust_and_remarks(context: HomeContext, today: _Today) -> None:
    for trust in today.trust:
        context.store.trust.put(trust, context.now())
    for one in today.memories:
        context.store.memories.add(one.kind, one.person, one.value, one.words, context.now())


def _asker(household: Household, call: Call) -> str | None:
    """Raises if the call names someone who has gone: its verdict would then be about that alone."""
    member = household.member(call.by)
    if call.by and member is None:
        raise HomebaseError(f"{call.by} is no longer in the household.")
    for name in getattr(find_action(call.action).parse(call.args), "to", ()):
        if not household.known(name):
            raise HomebaseError(f"{name} is no longer in the household or its contacts.")
    return member.name if member else None
