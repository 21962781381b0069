"""Which words reach the model, and how far it is believed."""

import random

import pytest
from scripted_model import Scripted, reopened

from homebase.agent.labels import CHANGES
from homebase.llm.model import ModelError
from tests.helpers import add_files, changes, state
from tests.scripted_planner import sure, unsure

UNKNOWN, UNSURE = "snag some kumquats", "bin the rice"
KUMQUATS = "shopping.add; item: kumquats"


@pytest.fixture(autouse=True)
def gaps_in_the_built_in_planner(planner_reads):
    planner_reads(sure(f"none: {UNKNOWN}"))
    planner_reads(sure(f"none: {UNKNOWN} like that"))
    planner_reads(unsure("shopping.remove: bin [item the rice]"))


def test_what_the_built_in_planner_is_sure_of_never_reaches_the_model(home):
    add_files(home, "taxes/w-2.pdf")
    model = Scripted("none")
    home = reopened(home, model)
    assert home.ask("add milk", "Sam").steps[0].outcome == "done"
    assert home.ask("where's my w-2?", "Sam").steps[0].action == "file.find"
    asked = home.ask("put the dentist on the calendar", "Sam")
    assert home.ask("Friday at 2", "Sam", conversation=asked.conversation).steps[0].outcome == "waiting"
    assert model.written == []


def test_a_change_that_only_the_model_sees_is_confirmed_first(home):
    home = reopened(home, Scripted(KUMQUATS))
    asked = home.ask(UNKNOWN, "Sam")
    assert asked.steps == []
    assert "Add kumquats to the shopping list" in asked.text
    assert "Shall I go ahead?" in asked.question
    home.ask("yes", "Sam", conversation=asked.conversation)
    assert "kumquats" in state(home)["shopping"]


def test_a_read_that_only_the_model_sees_goes_ahead(home):
    [step] = reopened(home, Scripted("shopping.list")).ask(UNKNOWN, "Sam").steps
    assert (step.action, step.outcome) == ("shopping.list", "done")


def test_agreement_settles_an_unsure_clause(home):
    assert home.ask(UNSURE, "Sam").steps == []
    assert reopened(home, Scripted("shopping.remove; item: bin")).ask(UNSURE, "Sam").steps == []
    assert reopened(home, Scripted("shopping.add; item: rice")).ask(UNSURE, "Sam").steps == []
    assert reopened(home, Scripted("shopping.remove; item: bin the rice")).ask(UNSURE, "Sam").steps == []
    [step] = reopened(home, Scripted("shopping.remove; item: the rice")).ask(UNSURE, "Sam").steps
    assert step.outcome == "done"


@pytest.mark.parametrize("planner", ["auto", "model"])
def test_agreement_does_not_settle_whether_it_was_meant(home, planner):
    home = reopened(home, Scripted("purchase.order; item: diapers"), planner=planner)
    reply = home.ask("maybe order diapers", "Sam")
    assert reply.steps == []
    assert reply.question


@pytest.mark.parametrize("planner", ["auto", "model"])
@pytest.mark.parametrize(
    ("reading", "plan"),
    [
        ([sure("shopping.add+later: [other on Friday] add [item kumquats]")], KUMQUATS),
        ([unsure("shopping.add+maybe: I suppose [item kumquats] would be nice")], KUMQUATS),
        ([sure("shopping.add: add [item kumquats]"), sure("condition: if they are ripe")], KUMQUATS),
        ([unsure("shopping.add: add [item kumquats] but not [except limes]")], KUMQUATS),
        ([sure("shopping.add: add [item kumquats],"), unsure("remark: ripe ones permitting")], "remark"),
        ([sure("shopping.add: add [item kumquats],"), unsure("remark: ripe ones permitting")], KUMQUATS),
        ([sure("shopping.add: add [item kumquats],"), unsure("amend: I mean [item limes]")], KUMQUATS),
        ([unsure("task.add: remind me to [title call Tom] unless he calls")], "task.add; title: call Tom"),
        ([unsure("task.add: add [title mow] unless it rains")], "task.add; title: mow unless it rains"),
    ],
)
def test_no_plan_loses_what_the_reader_or_the_backstop_found(home, planner_reads, reading, plan, planner):
    words, before = planner_reads(*reading), state(home)
    reply = reopened(home, Scripted(plan), planner=planner).ask(words, "Sam")
    assert (reply.steps, changes(before, home)) == ([], {})


def test_a_leading_model_cannot_undo_on_its_own_word(home):
    talk = home.ask("add milk", "Sam").conversation
    reopened(home, Scripted("undo"), planner="model").ask(UNKNOWN, "Sam", conversation=talk)
    assert "milk" in state(home)["shopping"]


@pytest.mark.parametrize("plan", ["undo", "retract", "withhold", "more; item: kumquats", "amend; item: some"])
def test_the_model_alone_cannot_touch_the_turn_before(home, plan):
    home = reopened(home, Scripted(plan))
    first = home.ask("add milk and put piano on the calendar Friday at 4", "Sam")
    before = state(home)
    home.ask(f"{UNKNOWN} like that", "Sam", conversation=first.conversation)
    assert changes(before, home) == {}
    assert [step.id for step in home.approvals()] == [first.steps[1].id]


def test_model_first_takes_the_model_at_its_word(home):
    [step] = reopened(home, Scripted(KUMQUATS), planner="model").ask(UNKNOWN, "Sam").steps
    assert (step.args["item"], step.outcome) == ("kumquats", "done")


@pytest.mark.parametrize("planner", ["auto", "model"])
@pytest.mark.parametrize(
    "words",
    [
        "don't add milk yet",
        "add milk and eggs, actually never mind",
        "add milk and eggs if Dana agrees",
        "tell Leo dinner is ready but don't send it yet",
        "add milk but check with my wife first",
    ],
)
def test_whatever_the_model_says_nothing_held_back_is_done(home, words, planner):
    chance, said, before = random.Random(words), words.replace(",", "").split(), state(home)
    plans = [
        "shopping.add; item: milk",
        "shopping.add; item: milk | shopping.add; item: eggs | retract",
        "shopping.add; item: milk | shopping.add; item: eggs | defer; who: Dana",
        "message.send; to: Leo; body: dinner is ready",
    ]
    for intent in chance.sample(sorted(CHANGES), 6):
        plans.append(f"{intent}; {CHANGES[intent][0]}: {chance.choice(said)}")
    for plan in plans:
        reopened(home, Scripted(plan), planner=planner).ask(words, "Sam")
        assert changes(before, home) == {}, plan


def test_small_talk_from_the_model_does_not_drown_a_request(home):
    assert reopened(home, Scripted("no"), planner="model").ask("add milk", "Sam").steps[0].outcome == "done"


def test_a_draft_is_not_sent_on_the_models_word(home):
    home = reopened(home, Scripted("message.send; to: Leo; body: dinner is ready"), planner="model")
    assert home.ask("draft a text to Leo saying dinner is ready", "Sam").steps == []


def test_a_malformed_plan_is_sent_back_once(home):
    model = Scripted("shopping.add; item: oranges", KUMQUATS)
    assert reopened(home, model, planner="model").ask(UNKNOWN, "Sam").steps[0].outcome == "done"
    assert 'does not say "oranges"' in model.written[1]


def test_a_model_that_was_not_tuned_plans_in_json_and_is_checked_the_same(home):
    plan = '{"steps": [{"shopping.add": [{"item": "kumquats"}]}]}'
    model = Scripted(plan.replace("kumquats", "oranges"), plan)
    model.tuned = False
    [step] = reopened(home, model, planner="model", judge=False).ask(UNKNOWN, "Sam").steps
    assert (step.args["item"], step.outcome) == ("kumquats", "done")
    assert 'does not say "oranges"' in model.written[1]


@pytest.mark.parametrize("answer", ["As an AI, I", ModelError("It took too long.")])
def test_a_failing_model_is_reported_once_and_then_left_alone(home, answer):
    model = Scripted(answer)
    home = reopened(home, model, planner="model")
    replies = [home.ask(f"add {item}", "Sam") for item in ("milk", "eggs", "tea")]
    assert [reply.steps[0].outcome for reply in replies] == ["done"] * 3
    assert ["homebase doctor" in reply.text for reply in replies] == [True, False, False]
    tries = len(model.written)
    assert home.ask("add jam", "Sam").steps[0].judgment == "ACT"
    assert (len(model.written), home.models.state) == (tries, "failed")


def test_a_judge_only_checkpoint_and_the_builtin_planner_keep_the_model_from_planning(home):
    only_judges, unwanted = Scripted(), Scripted(KUMQUATS)
    reopened(home, only_judges, planner="model").ask(UNKNOWN, "Sam")
    reopened(home, unwanted, planner="builtin").ask(UNKNOWN, "Sam")
    assert only_judges.written == unwanted.written == []


@pytest.mark.parametrize(
    ("words", "plan"),
    [
        ("tell Sam I'm not coming", "message.send; to: Sam; body: coming"),
        ("what's on tomorrow", "shopping.add; item: tomorrow"),
    ],
)
def test_a_leading_model_does_not_change_things_against_a_sure_reading(home, words, plan):
    reply = reopened(home, Scripted(plan), planner="model").ask(words, "Dana")
    assert reply.steps == []
    assert "not sure" in reply.question


@pytest.mark.parametrize(("planner", "says_so"), [("model", True), ("auto", False)])
def test_asking_a_model_that_only_judges_to_plan_is_remarked_on(home, planner, says_so):
    reply = reopened(home, Scripted(), planner=planner).ask("add milk", "Sam")
    assert reply.steps[0].outcome == "done"
    assert ("only judges, so I used my built-in reader" in reply.text) == says_so
