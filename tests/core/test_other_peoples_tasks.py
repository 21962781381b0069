"""A child's change to someone else's task waits for an adult, and the task's owner hears of it."""

import pytest

from tests.helpers import notices, propose, state, write_rules

CAR = "Renew the car registration"
ROADS = {
    "words": lambda home, by: home.ask("tick off the car registration", by).steps[0],
    "hand": lambda home, by: home.session(by).by_hand("task.done", {"title": CAR}),
    "assistant": lambda home, by: propose(home, "task.done", by, origin="mcp", title=CAR),
    "routine": lambda home, by: propose(home, "task.done", by, origin="routine", title=CAR),
}


@pytest.fixture
def home(home):
    home.session("Sam").by_hand("task.add", {"title": CAR, "assignee": "Sam"})
    return home


def is_open(home, title=CAR):
    return title in dict(state(home)["tasks"])


@pytest.mark.parametrize("by", ["Leo", None])
@pytest.mark.parametrize("road", ROADS)
def test_it_asks_by_every_road(home, road, by):
    step = ROADS[road](home, by)
    assert (step.outcome, step.approvers, is_open(home)) == ("waiting", ["Dana", "Sam"], True)
    assert home.approve(step.id, "Mia").declined
    assert home.approve(step.id, "Dana").outcome == "done" and not is_open(home)
    assert notices(home, "Sam") == [f"{by or 'Someone'} ticked off your task “{CAR}”. Dana said yes."]


def test_a_sisters_task_is_someone_elses_whatever_name_is_given_for_it(home):
    [task] = [task for task in home.session("Leo").look().tasks() if task.assignee == "Mia"]
    step = propose(home, "task.done", "Leo", origin="mcp", title="Mine", assignee="Leo", id=task.id)
    assert (step.outcome, step.promotable) == ("waiting", False)
    assert home.check("task.done", "Leo", {"title": "Feed Biscuit"}).verdict == "ask"


def test_their_own_or_anyones_task_and_an_adults_tick_need_no_yes(home):
    home.session("Dana").by_hand("task.add", {"title": "Bins"})
    for by, title in (("Mia", "Feed Biscuit"), ("Leo", "Bins"), ("Dana", CAR)):
        assert propose(home, "task.done", by, title=title).outcome == "done"


def test_an_owner_who_said_yes_is_not_told_again(home):
    home.approve(ROADS["words"](home, "Leo").id, "Sam")
    assert notices(home, "Sam") == []


@pytest.mark.parametrize(("undone", "did"), [("task.done", "reopened"), ("task.add", "removed")])
def test_undoing_someone_elses_step_asks(home, undone, did):
    step = home.session("Sam").by_hand(
        undone, {"title": CAR if undone == "task.done" else "Tax", "assignee": "Sam"}
    )
    before, undoing = state(home), home.undo(step.id, "Leo")
    assert (undoing.outcome, state(home)) == ("waiting", before)
    home.approve(undoing.id, "Dana")
    [notice] = notices(home, "Sam")
    assert notice.startswith(f"Leo {did} your task")


def test_a_house_rule_can_allow_it_and_the_owner_still_hears(home):
    write_rules(home, "Leo can tick off Sam's tasks without asking.")
    assert ROADS["words"](home, "Leo").outcome == "done"
    assert notices(home, "Sam") == [f"Leo ticked off your task “{CAR}”."]
    assert propose(home, "task.done", "Leo", title="Feed Biscuit").outcome == "waiting"


def test_a_rule_about_their_own_chores_does_not(home):
    write_rules(home, "Kids can tick off their own chores without asking.")
    assert ROADS["words"](home, "Leo").outcome == "waiting"


def test_the_adults_hear_when_a_child_ticks_off_what_they_would_be_reminded_of(home):
    home.session("Dana").by_hand("task.add", {"title": "Pay the mortgage", "due": "2026-03-06"})
    assert home.session("Leo").by_hand("task.done", {"title": "Pay the mortgage"}).outcome == "done"
    assert notices(home, "Dana") == notices(home, "Sam") == ["Leo ticked off the task “Pay the mortgage”."]
