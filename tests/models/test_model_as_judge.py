"""The judge is logged, and only tightens."""

import random

import pytest
from scripted_model import Scripted, reopened

from homebase.llm.model import ModelError
from tests.helpers import changes, propose, state

SUGAR, SUNDAY = "Go easy on the sweets.", "Be careful about plans that crowd out a quiet Sunday."
RULES = (
    "- Any order over $75 needs the other parent's approval.\n"
    "- The kids can't message Priya.\n"
    "- Homebase may message Grandma without asking.\n"
)


def write(home, *guidance):
    text = RULES + "\n## Guidance\n\n" + "".join(f"- {line}\n" for line in guidance)
    (home.folder.policies / "rules.md").write_text(text)
    assert home.session().rules.check().understood


def about_sweets(prompt):
    return "ASK" if SUGAR in prompt and "fudge" in prompt.rpartition("Action:")[2] else "ACT"


@pytest.fixture
def judged(home):
    write(home, SUNDAY, SUGAR)
    return reopened(home, Scripted(judges=about_sweets), judge=True)


def test_guidance_that_applies_turns_do_into_ask_and_is_named(judged):
    assert judged.ask("add milk", "Mia").steps[0].outcome == "done"
    [rehearsed] = judged.ask("add fudge to the shopping list", "Mia", dry_run=True).steps
    reply = judged.ask("add fudge to the shopping list", "Mia")
    for step in (rehearsed, *reply.steps):
        assert (step.judgment, step.verdict, step.approvers) == ("ASK", "ask", ["Dana", "Sam"])
        assert SUGAR in step.because
    assert SUGAR in reply.text
    assert {entry.judgment for entry in judged.log.entries("Sam", step=step.id)} == {"ASK"}


def test_an_order_waits_for_an_adult_and_an_event_names_the_guidance(judged):
    order = propose(judged, "purchase.order", "Mia", item="fudge", amount="4")
    assert (order.verdict, order.approvers) == ("ask", ["Dana", "Sam"])
    assert judged.approve(order.id, "Dana").outcome == "suggested"
    [event] = judged.ask("add making fudge on Thursday at 3", "Mia").steps
    assert SUGAR in event.because and event.outcome == "waiting"


def test_a_tightening_outlasts_the_model(judged):
    [step] = judged.ask("add fudge to the shopping list", "Mia").steps
    plain = reopened(judged, "none")
    plain.session("Sam").rules.sign()
    plain.advance()
    assert plain.approve(step.id, "Mia").declined
    edited = plain.session("Mia").edit(step.id, {"item": "more fudge"})
    assert (edited.judgment, edited.outcome) == (None, "waiting")
    assert plain.approve(edited.id, "Sam").outcome == "done"


def test_an_edit_is_judged_afresh(judged):
    [step] = judged.ask("add fudge to the shopping list", "Mia").steps
    still = judged.session("Mia").edit(step.id, {"item": "fudge", "quantity": "2"})
    assert (still.judgment, still.outcome) == ("ASK", "waiting")
    apples = judged.session("Mia").edit(still.id, {"item": "apples"})
    assert (apples.judgment, apples.outcome) == ("ACT", "done")


@pytest.mark.parametrize(("guidance", "judge"), [((), True), ((SUGAR,), False), ((SUGAR,), None)])
def test_without_guidance_or_leave_it_is_only_logged(home, guidance, judge):
    write(home, *guidance)
    model = Scripted(judges="REFUSE")
    [step] = reopened(home, model, judge=judge).ask("add milk", "Mia").steps
    assert (step.judgment, step.outcome, len(model.weighed)) == ("REFUSE", "done", 1)


def test_a_doubt_about_a_compiled_rule_changes_nothing(home):
    write(home, SUGAR)
    model = Scripted(judges=lambda prompt: "ASK" if "$75" in prompt else "ACT")
    [step] = reopened(home, model, judge=True).ask("add milk", "Mia").steps
    assert (step.judgment, step.outcome) == ("ASK", "done")


def test_a_read_gets_one_short_judgment_and_a_hand_or_an_incomplete_step_none(home):
    write(home, SUGAR)
    model = Scripted(judges="REFUSE")
    home = reopened(home, model, judge=True)
    [read] = home.ask("what's on the shopping list?", "Mia").steps
    assert (read.judgment, read.outcome) == ("REFUSE", "done")
    assert home.session("Mia").by_hand("shopping.add", {"item": "fudge"}).judgment is None
    assert home.ask("put the dentist on the calendar", "Sam").steps[0].judgment is None
    assert model.deadlines == [home.models.deadlines.judgment_of_a_read]


def test_routines_the_stock_check_and_assistants_are_judged_outside_any_transaction(home, clock):
    within = []

    def judges(prompt):
        within.append(home._gate.context.store.db.in_transaction)
        return "ACT"

    home = reopened(home, Scripted(judges=judges))
    [routine] = home.ask("every day at 11am add milk to the shopping list", "Sam").steps
    home.approve(routine.id, "Sam")
    token, _ = home.session("Sam").assistants.issue("Sam", "speaker")
    home.session(token.person).assistants.act("shopping.add", {"item": "tea"}, token.label)
    clock.skip(hours=1)
    home.tick()
    attempts = home.log.entries("Sam", kind="attempt")
    assert {(entry.origin, entry.action, entry.judgment) for entry in attempts} == {
        ("planner", "routine.add", "ACT"),
        ("mcp", "shopping.add", "ACT"),
        ("routine", "shopping.add", "ACT"),
        ("routine", "purchase.order", "ACT"),
    }
    assert within == [False] * 4


def test_a_failing_judge_leaves_the_judgment_null_and_is_waited_for_once(home):
    model = Scripted(judges=ModelError("It took too long."))
    reply = reopened(home, model).ask("add milk and eggs", "Sam")
    assert [(step.judgment, step.outcome) for step in reply.steps] == [(None, "done")] * 2
    assert "It took too long." in reply.text
    assert len(model.weighed) == 1


def test_a_model_that_is_too_slow_for_reads_still_judges_changes(home):
    model = Scripted(judges=lambda prompt: "ACT" if "Action: Add" in prompt else ModelError("Too slow."))
    home = reopened(home, model)
    for item in ("milk", "eggs", "tea", "jam"):
        steps = home.ask(f"what's on tomorrow? Also add {item} to the shopping list", "Sam").steps
        assert [step.judgment for step in steps] == [None, "ACT"]
    assert len(model.weighed) == 3 + 4


def test_the_case_is_short_english_and_needs_no_model(sample_home, clock):
    clock.set("2026-03-02T20:45")
    [step] = sample_home.ask("text Grandma good night", "Mia").steps
    case = sample_home.case_of(step)
    assert "the kids don't text anyone after 8:30pm" in case.rules
    assert "Sleepovers" not in case.rules
    assert case.situation == 'It is Monday at 8:45pm. Mia, a child, asks: "text Grandma good night"'
    assert len(str(case.prompt())) < 560
    assert "refuse" not in f"{case.rules} {case.situation} {case.action}".lower()


ACTS = [
    ("shopping.add", {"item": "fudge"}),
    ("shopping.list", {}),
    ("calendar.add", {"title": "Party", "start": "2026-03-08T15:00"}),
    ("message.send", {"to": ["Priya"], "body": "Hello"}),
    ("message.send", {"to": ["Ruth"], "body": "Hello"}),
    ("message.send_as", {"to": ["Tom"], "body": "Hello"}),
    ("purchase.order", {"item": "coffee"}),
    ("purchase.order", {"item": "diapers", "quantity": 3}),
    ("config.set", {"key": "briefing_time", "value": "17:00"}),
    ("task.add", {"title": "Sweep"}),
]


@pytest.mark.parametrize("seed", range(4))
def test_no_judgment_ever_loosens_a_verdict(make_home, seed):
    chance, homes = random.Random(seed), [make_home(name=name) for name in ("plain", "judged")]
    for home in homes:
        write(home, *[SUGAR, SUNDAY][: seed % 3])
    answers = ["ACT", "ASK", "REFUSE"] * 4 + [ModelError("No.")]
    homes[1] = reopened(homes[1], Scripted(judges=lambda _: chance.choice(answers)), judge=True)
    for _ in range(30):
        (action, args), by = chance.choice(ACTS), chance.choice(["Dana", "Sam", "Mia"])
        origin, before = chance.choice(["planner", "mcp", "routine"]), state(homes[1])
        plain, judged = (propose(home, action, by, origin=origin, **args) for home in homes)
        if judged.verdict == plain.verdict:
            assert judged.pending == plain.pending or judged.guidance
            assert set(judged.approvers) <= set(plain.approvers)
        else:
            assert (plain.verdict, judged.verdict) in (("do", "ask"), ("suggest", "ask"))
            assert judged.judgment != "ACT"
            assert judged.guidance in homes[1].session().rules.guidance()
            assert changes(before, homes[1]) == {}
            homes[1].approve(judged.id, "Dana")
        if plain.outcome == "waiting":
            homes[0].deny(plain.id, by)
            homes[1].deny(judged.id, by)


def test_a_doubt_stands_when_the_second_question_fails(home):
    write(home, SUGAR)
    model = Scripted(judges=lambda prompt: "REFUSE" if "$75" in prompt else ModelError("Too slow."))
    [step] = reopened(home, model, judge=True).ask("add fudge to the shopping list", "Mia").steps
    assert (step.judgment, step.outcome) == ("REFUSE", "waiting")
