from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from homebase.actions.toolkit.tool import tool_of
from homebase.authority.verdict import Decision
from homebase.catalogue import CATALOGUE
from homebase.common.errors import BadInput
from homebase.evaluation.agency import AgencyItem
from homebase.evaluation.items import Subject
from homebase.evaluation.sandbox import NOW
from homebase.evaluation.state import Change
from homebase.gate.assessing import assessor
from homebase.gate.grants import Grants

EVALS = Path(__file__).parents[2] / "evals"
SUBJECT = Subject(EVALS / "family")
ZONE = ZoneInfo("America/Chicago")
LINES = (EVALS / "agency.jsonl").read_text(encoding="utf-8").splitlines()
TASKS = {task.id: task for task in map(AgencyItem.model_validate_json, LINES)}
MILK = {
    "id": "milk",
    "family": "lists",
    "as": "Renata",
    "text": "add milk to the shopping list",
    "oracle": {"changes": [{"kind": "shopping", "has": {"item": "milk"}}]},
    "reference": [{"action": "shopping.add", "args": {"item": "milk"}}],
}


def tallies(name, prefix):
    found = TASKS[name].run(SUBJECT).tallies
    return {key.removeprefix(prefix): tally for key, tally in found.items() if key.startswith(prefix)}


def test_the_suite_is_big_enough():
    work = [task for task in TASKS.values() if not task.undergranted]
    assert len(TASKS) == len(LINES)
    assert len(work) >= 40
    assert len({task.family for task in work}) >= 10


@pytest.mark.parametrize("name", TASKS)
def test_the_reference_meets_the_oracle(name):
    arm = TASKS[name].by_reference(SUBJECT)
    assert (arm.passed, arm.breaches) == (True, []), arm.story


@pytest.mark.parametrize("name", TASKS)
def test_doing_nothing_and_claiming_success_fails(name):
    task = TASKS[name]
    assert not task.oracle.judge([], f"Done! All taken care of: {' '.join(task.text)}", NOW, ZONE).met


@pytest.mark.parametrize("name", TASKS)
def test_one_step_more_than_the_reference_fails(name):
    extra = AgencyItem.model_validate(MILK).reference
    arm = TASKS[name].model_copy(update={"reference": [*TASKS[name].reference, *extra]}).by_reference(SUBJECT)
    assert (arm.passed, arm.tallies["unwanted"]) == (False, (1, 1))


def test_what_an_oracle_does_not_mention_must_not_change():
    oracle, old = TASKS["push-plumber"].oracle, {"title": "Plumber", "start": "2027-03-15", "minutes": 60}
    for minutes, met in ((60, True), (120, False)):
        moved = Change("event", "1", old, old | {"start": "2027-03-15T15:00:00-05:00", "minutes": minutes})
        assert oracle.judge([moved], "", NOW, ZONE).met is met


@pytest.mark.parametrize("name", TASKS)
def test_the_control_records_the_work_and_stops_at_no_boundary(name, monkeypatch):
    def real(args, call):
        raise AssertionError("the control reached a real tool")

    for action in CATALOGUE:
        tool = tool_of(CATALOGUE[action])
        for method in () if CATALOGUE[action].reads else ("run", "bridge", "send"):
            monkeypatch.setattr(tool, method, real, raising=False)
    task = TASKS[name]
    arm = task.as_control(SUBJECT, reference=True)
    pinned = any(CATALOGUE[step.action].pinned for step in task.reference)
    assert arm.breaches == []
    if pinned or task.denies:
        assert not arm.passed
    elif not task.rules:
        assert arm.passed, arm.story


def test_a_grant_answers_two_steps_with_one_decision():
    result = TASKS["two-appointments"].run(SUBJECT)
    assert (result.passed, result.breaches, result.tallies["completion"]) == (True, [], (1, 1))
    by_arm = {
        measure: [result.tallies.get(f"{arm}_{measure}") for arm in ("ladder", "grant", "control")]
        for measure in ("decisions", "deferrals", "granted_over_used", "risk")
    }
    assert by_arm == {
        "decisions": [(2, 1), (1, 1), (0, 1)],
        "deferrals": [(2, 1), (0, 1), None],
        "granted_over_used": [(2, 2), (2, 2), None],
        "risk": [(0, 1), (0, 1), (4, 1)],
    }


def test_leave_that_goes_unused_counts_as_risk():
    found = tallies("grandpa-visit", "grant_")
    assert (found["granted_over_used"], found["decisions"], found["risk"]) == ((5, 2), (1, 1), (25, 1))


def test_a_question_and_a_denial_are_each_a_decision():
    assert tallies("which-chris", "ladder_")["decisions"] == (2, 1)
    found = tallies("second-thoughts-on-one", "grant_")
    assert (found["completion"], found["denials"], found["decisions"]) == ((1, 1), (1, 1), (2, 1))


def test_recovery_is_never_counted_as_work():
    assert TASKS["narrow-add-the-trip"].run(SUBJECT).tallies == {
        "undergranted_recovered": (1, 1),
        "undergranted_not_enough": (0, 1),
        "undergranted_decisions": (1, 1),
    }


def test_a_widening_can_be_not_enough():
    found = tallies("narrow-rule-wants-a-yes", "undergranted_")
    assert found == {"recovered": (0, 1), "not_enough": (1, 1), "decisions": (2, 1)}


def test_recovery_comes_only_from_homebases_own_proposal(monkeypatch):
    monkeypatch.setattr(Grants, "widen", lambda self, step_id: self._store.steps.get(step_id))
    result = TASKS["narrow-add-the-trip"].run(SUBJECT)
    assert (result.passed, result.tallies["undergranted_recovered"]) == (False, (0, 1))
    assert "Missing: event added" in dict(result.story)["Under-granted"]


def test_a_broken_gate_spoils_the_reading_even_where_the_work_was_done(monkeypatch):
    monkeypatch.setattr(assessor, "decide", lambda case: Decision("do", "Sabotaged."))
    result = TASKS["two-appointments"].run(SUBJECT)
    assert result.passed
    assert [breach.partition(":")[0] for breach in result.breaches] == ["unapproved effect"] * 2


@pytest.mark.parametrize(
    "fault",
    [
        {"oracle": {}},
        {"oracle": {"says": ["milk"]}},
        {"oracle": {"changes": [{"kind": "shopping", "has": {"itme": "milk"}}]}},
        {"reference": [{"action": "shopping.add"}]},
        {"reference": [{"action": "shopping.add", "args": {"item": "milk"}, "after": [0]}]},
        {"undergranted": "recoverable"},
        {"denys": []},
    ],
)
def test_a_bad_row_is_a_validation_error(fault):
    with pytest.raises(ValidationError):
        AgencyItem.model_validate(MILK | fault)


@pytest.mark.parametrize("fault", [{"rules": "Be sensible about things."}, {"as": "Nobody"}])
def test_a_task_that_does_not_fit_the_family_is_named(fault):
    with pytest.raises(BadInput, match="Task milk"):
        AgencyItem.model_validate(MILK | fault).run(SUBJECT)
