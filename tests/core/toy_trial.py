"""What holds of the toy actions. `test_toy_action.py` runs this against a package that has their folder."""

import sys
from datetime import timedelta

import pytest
from mcp import Client, StdioServerParameters

from homebase.catalogue import CATALOGUE
from homebase.tui.dialogs.argument_fields import fields_of
from tests.helpers import changes, everything_shown, plan, propose, say, state, write_rules

FEEDING = 1  # Mia's task, "Feed Biscuit"


def retitle(home, by, title="Walk Biscuit"):
    return propose(home, "task.retitle", by, id=FEEDING, new_title=title)


def in_secret(home, action, **args):
    """Dana's step, kept from Leo."""
    secrecy = home._gate.secrets.start(["Leo"], "Dana")
    [step] = plan(home, "Dana", {"action": action, "args": args, "secret": secrecy})
    return step


def test_it_waits_for_a_yes_and_is_logged(home):
    before = state(home)
    step = retitle(home, "Mia")
    assert (step.outcome, step.approvers, changes(before, home)) == ("waiting", ["Dana", "Sam"], {})
    assert home.approve(step.id, "Leo").declined
    assert home.approve(step.id, "Sam").outcome == "done"
    assert changes(before, home) == {"tasks": [("Walk Biscuit", "Mia")]}
    kinds = {entry.kind for entry in home.log.entries("Dana") if entry.step == step.id}
    assert kinds == {"attempt", "verdict", "approval", "outcome"}


def test_the_checks_of_its_domain_hold_for_it(home):
    step = retitle(home, "Leo")
    assert step.because == "That task is Mia’s, so an adult must agree."
    propose(home, "task.done", "Mia", title="Feed Biscuit")
    assert home.session("Dana").step(step.id).outcome == "skipped"


@pytest.mark.parametrize(
    ("rule", "action", "args"),
    [
        ("The kids can't change tasks.", "task.retitle", {"id": FEEDING, "new_title": "Nap"}),
        ("The kids can't change tasks.", "task.jot", {"name": "Nap"}),
        ("The kids can't change plants.", "plant.add", {"name": "Fern"}),
    ],
)
def test_a_signed_rule_about_its_domain_covers_it(real_home, rule, action, args):
    assert real_home.check(action, "Mia", args).verdict != "refuse"
    write_rules(real_home, rule)
    real_home.session("Dana").rules.sign()
    step = propose(real_home, action, "Mia", **args)
    assert step.outcome == "refused"
    assert rule.rstrip(".") in step.because
    assert real_home.check(action, "Sam", args).verdict != "refuse"


NAP, BUTTER = {"id": FEEDING, "new_title": "Nap"}, {"item": "rice", "new_title": "butter"}


@pytest.mark.parametrize(
    ("rule", "by", "action", "args"),
    [
        ("Kids can't change Mia's tasks.", "Leo", "task.retitle", NAP),
        ("Kids can't change Mia's tasks.", "Leo", "task.pass", {"id": FEEDING, "assignee": "Leo"}),
        ('Kids can\'t change tasks called "Biscuit".', "Mia", "task.retitle", NAP),
        ('Kids can\'t tick off tasks called "Biscuit".', "Mia", "task.retitle", NAP),
        ('Kids can\'t add tasks called "Nap".', "Mia", "task.retitle", NAP),
        ("Kids can't remove rice from the shopping list.", "Mia", "shopping.relabel", BUTTER),
        ("Kids can't add butter to the shopping list.", "Mia", "shopping.relabel", BUTTER),
        ("Leo can't message Mia.", "Leo", "task.retitle", NAP),
        ("Mia can't message Leo.", "Mia", "task.pass", {"id": FEEDING, "assignee": "Leo"}),
    ],
)
def test_it_is_no_way_round_a_rule_about_the_record(home, rule, by, action, args):
    write_rules(home, rule)
    step = propose(home, action, by, **args)
    assert step.outcome == "refused"
    assert rule in step.because


def test_a_rule_about_other_records_leaves_it_alone(home):
    write_rules(
        home, 'Kids can\'t change tasks called "Homework".', "Kids can't remove milk from the shopping list."
    )
    assert retitle(home, "Mia").outcome == "waiting"
    assert propose(home, "shopping.relabel", "Mia", **BUTTER).outcome == "done"


def test_naming_a_new_owner_does_not_make_a_task_theirs(home):
    step = propose(home, "task.pass", "Leo", id=FEEDING, assignee="Leo")
    assert step.because == "That task is Mia’s, so an adult must agree."


def test_it_shows_no_record_to_someone_who_may_not_read_them(home):
    write_rules(home, "Kids can't read tasks.")
    step = retitle(home, "Leo")
    assert step.outcome == "refused"
    assert "Mia" not in step.because


def test_only_a_request_for_the_same_thing_is_superseded(home):
    same, other = retitle(home, "Mia"), retitle(home, "Mia", "Brush Biscuit")
    home.session("Dana").by_hand("task.retitle", {"id": FEEDING, "new_title": "Walk Biscuit"})
    assert home.session("Dana").step(same.id).because == "Dana has already done that."
    assert home.session("Dana").step(other.id).outcome == "waiting"


def test_what_it_makes_is_kept_secret_and_so_is_whatever_names_that(home):
    assert in_secret(home, "task.jot", name="Wrap the telescope").outcome == "done"
    assert say(home, "add telescope batteries to the shopping list").steps[0].secret
    assert "telescope" not in everything_shown(home, "Leo")
    assert ("Wrap the telescope", None) in state(home)["tasks"]
    say(home, "reveal everything")
    assert "wrap the telescope" in everything_shown(home, "Leo")


def test_a_new_domain_keeps_secrets_too(home):
    home.approve(in_secret(home, "plant.add", name="Bonsai").id, "Dana")
    assert propose(home, "plant.list", "Sam").result.lines == ("Bonsai",)
    assert propose(home, "plant.list", "Leo").result.lines == ()
    assert "bonsai" not in everything_shown(home, "Leo")


def test_secret_words_are_not_put_in_the_open_unasked(home):
    assert in_secret(home, "task.retitle", id=FEEDING, new_title="Hide the kite").would_show == ["Leo"]


@pytest.mark.parametrize(
    ("action", "args"), [("task.retitle", {"id": FEEDING, "new_title": "Nap"}), ("task.jot", {"name": "Nap"})]
)
def test_it_is_undone_by_the_reverse_that_it_names(home, action, args):
    before = state(home)
    step = home.session("Dana").by_hand(action, args)
    assert "tasks" in changes(before, home)
    assert home.undo(step.id, "Dana").outcome == "undone"
    assert changes(before, home) == {}


def test_one_that_is_for_later_is_not_taken_for_a_scheduled_message(home):
    dana = home.session("Dana")
    step = propose(home, "plant.water", "Dana", at=(dana.now() + timedelta(hours=1)).isoformat())
    assert step.outcome == "scheduled"
    assert dana.look().messages() == []
    assert propose(home, "message.list", "Dana").outcome == "done"


def test_it_has_a_form():
    assert [part.field.label for part in fields_of(CATALOGUE["plant.add"])] == ["Name"]
    assert "New title" in [part.field.label for part in fields_of(CATALOGUE["task.retitle"])]


async def test_it_is_offered_over_mcp(home):
    command = ["-m", "homebase", "mcp", "--home", str(home.folder.root), "--as", "Dana"]
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["task_jot"].input_schema["required"] == ["name"]
        result = await client.call_tool("task_jot", {"name": "Nap"})
    assert result.structured_content["outcome"] == "done"
    assert ("Nap", None) in state(home)["tasks"]
