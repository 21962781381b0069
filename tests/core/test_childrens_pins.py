"""A child's PIN guards their name. A name without one is held to what holds for every child."""

import json

import pytest

from homebase import BadInput, Home, NotAllowed
from tests.conftest import HOUSEHOLD
from tests.core.test_cli import run
from tests.helpers import MONDAY, add_event, notices, propose, write_rules

INTERVIEW = "Ana\n\n\nBea\n\nCal\n\n\n\nAmerica/Chicago\nUSD\n"


def signed(home, *rules):
    write_rules(home, *rules)
    home.session("Dana").rules.sign()


def text(home, by, to="Dana"):
    return propose(home, "message.send", by, to=[to], body=f"Message {len(home.log.entries('Dana'))}")


@pytest.mark.parametrize(
    ("pins", "guarded"),
    [("1111\n", []), ("1111", []), ("1111\n2222\n3333\n", ["Bea", "Cal"]), ("1111\n\n3333\n", ["Cal"])],
)
def test_set_up_offers_each_child_a_pin(tmp_path, pins, guarded):
    said = run("init", "--home", tmp_path / "ours", "--json", typed=INTERVIEW + pins)
    home = Home(tmp_path / "ours")
    assert json.loads(said.stdout)["recovery_code"]
    assert [name for name in ("Bea", "Cal") if home.pins.needed(name)] == guarded
    assert ("Any child can pick" in said.stderr) == (len(guarded) < 2)
    home.advance()
    assert notices(home, "Ana") == []


def test_so_does_set_up_of_a_hand_written_household(tmp_path):
    (tmp_path / "household.yaml").write_text(HOUSEHOLD.replace("demo: true\n", ""))
    run("init", "--home", tmp_path, typed="1111\n2222\n3333\n")
    assert [Home(tmp_path).pins.needed(name) for name in ("Mia", "Leo")] == [True, False]


@pytest.mark.parametrize(("typed", "guarded"), [("1111\n", False), ("1111\n5555\n", True)])
def test_so_does_adding_a_child(real_home, typed, guarded):
    where = ("--home", real_home.folder.root, "--as", "Dana", "--pin-stdin")
    run("people", "add", "Nora", "--role", "child", *where, typed=typed)
    assert real_home.session().household.member("Nora") and real_home.pins.needed("Nora") == guarded


def test_a_child_with_a_pin_gives_it_as_an_adult_does(real_home):
    root = ("--home", real_home.folder.root)
    run("pin", "Mia", *root, "--as", "Dana", "--pin-stdin", typed="1111\n3333\n")
    ask = ("ask", "what are my messages", *root, "--as", "Mia")
    run(*ask, status=1)
    run(*ask, "--pin-stdin", typed="1111\n", status=1)
    run(*ask, "--pin-stdin", typed="3333\n")
    assert "token" in run("mcp", *root, "--as", "Mia", status=1).stderr

    run("pin", "Mia", "--remove", *root, "--as", "Leo", status=1)
    run("pin", "Mia", "--remove", *root, "--as", "Sam", "--pin-stdin", typed="2222\n")
    run(*ask)


def test_only_an_adult_sets_one_and_no_adult_goes_without(real_home):
    with pytest.raises(NotAllowed):
        real_home.session("Leo").pins.set("Mia", "3333")
    with pytest.raises(BadInput):
        real_home.session("Dana").pins.remove("Sam")
    with pytest.raises(BadInput):
        real_home.session("Dana").pins.set("Priya", "3333")


def test_a_childs_pin_outlasts_a_new_alias_but_not_becoming_an_adult(real_home):
    real_home.session("Dana").pins.set("Mia", "3333")
    real_home.session("Dana").people.save(
        {"name": "Mia", "role": "child", "aliases": ["mimi"]}, replacing="Mia"
    )
    assert real_home.pins.has("Mia")
    real_home.session("Dana").people.save({"name": "Mia", "role": "adult"}, replacing="Mia")
    assert not real_home.pins.has("Mia")


@pytest.mark.parametrize("leo_has_a_pin", [False, True])
def test_an_open_name_is_no_way_round_another_childs_rule(real_home, leo_has_a_pin):
    signed(real_home, "Leo can't text anyone.")
    if leo_has_a_pin:
        real_home.session("Dana").pins.set("Leo", "4444")
    step = text(real_home, "Mia")
    assert step.outcome == "refused"
    assert "That is for Leo" in step.because and "a PIN for Mia would lift this" in step.because
    assert "a PIN for Mia" in real_home.ask("tell Dad I'm home", by="Mia").text
    assert "PIN" not in text(real_home, "Leo").because

    real_home.session("Dana").pins.set("Mia", "3333")
    assert [text(real_home, name).outcome for name in ("Mia", "Leo")] == ["done", "refused"]


def test_a_demo_home_stays_as_it_is(home):
    write_rules(home, "Leo can't text anyone.")
    assert text(home, "Mia").outcome == "done"
    assert home.pins.caution() is None


def test_requirements_add_up(real_home):
    signed(real_home, "Leo needs Sam's OK to add to the shopping list.")
    step = propose(real_home, "shopping.add", "Mia", item="gum")
    assert step.approvers == ["Sam"]
    assert real_home.approve(step.id, "Sam").outcome == "done"


def test_an_allowance_counts_only_if_it_is_for_each(real_home):
    signed(real_home, "Mia may message Priya without asking.", "The kids may message Ruth without asking.")
    assert [text(real_home, "Mia", to).verdict for to in ("Priya", "Ruth")] == ["ask", "do"]
    assert "a PIN for Mia would lift this" in text(real_home, "Mia", "Priya").because


def test_so_does_a_promotion(real_home):
    for child, verdict in (("Mia", "ask"), ("Leo", "do")):
        for _ in range(3):
            real_home.approve(text(real_home, child, "Tom").id, "Dana", trust=True)
        assert real_home.check("message.send", "Mia", {"to": ["Tom"]}).verdict == verdict


def test_and_a_grant(real_home):
    goal = real_home.ask("handle the carpool messages this week", by="Mia").as_json()["grant"]
    real_home.session("Dana").grants.seal(goal["id"])
    step = text(real_home, "Mia", "Priya")
    assert step.verdict == "ask" and "a PIN for Mia would lift this" in step.because
    real_home.deny(step.id, "Dana")
    real_home.session("Dana").pins.set("Mia", "3333")
    assert text(real_home, "Mia", "Priya").verdict == "do"


def test_it_reads_only_what_each_child_may(real_home):
    signed(real_home, "Leo can't see events that mention therapy.", "Leo can't see the shopping list.")
    add_event(real_home, "Therapy", "2026-03-02T15:00")
    assert real_home.agenda(MONDAY, by="Mia") == []
    with pytest.raises(NotAllowed, match="a PIN for Mia"):
        real_home.session("Mia").look().shopping()
    real_home.session("Dana").pins.set("Mia", "3333")
    assert len(real_home.agenda(MONDAY, by="Mia")) == 1


def test_its_own_chores_stay_its_own(real_home):
    signed(real_home, "Kids can only see their own tasks.")
    assert [len(real_home.session(name).look().tasks()) for name in ("Mia", "Leo")] == [1, 0]


def test_taking_a_pin_away_judges_again_what_waits(real_home):
    signed(real_home, "Leo can't text anyone.")
    real_home.session("Dana").pins.set("Mia", "3333")
    step = text(real_home, "Mia", "Priya")
    real_home.session("Dana").pins.remove("Mia")
    assert real_home._gate.steps.get(step.id).outcome == "refused"


def test_signing_and_the_doctor_say_so(real_home):
    write_rules(real_home, "Leo can't text anyone.", "The kids can't order anything.")
    root = ("--home", real_home.folder.root)
    said = run("rules", "--sign", *root, "--as", "Dana", "--pin-stdin", "--json", typed="1111\n")
    [warning] = json.loads(said.stdout)["warnings"]
    assert "Leo can't text" in warning and "PIN" in warning
    assert "Mia and Leo have no PIN" in run("doctor", *root, "--json").stdout


def test_the_adults_of_an_older_home_are_told_once(real_home):
    real_home._gate.context.store.db.set("told_of_open_names", None)
    real_home.advance()
    real_home.advance()
    [notice] = notices(real_home, "Sam")
    assert "read its messages" in notice
    assert notices(real_home, "Mia") == []


@pytest.mark.parametrize("guarded", [False, True])
def test_a_yes_under_a_name_that_any_child_can_pick_takes_an_adults_after_it(real_home, guarded):
    if guarded:
        run(
            "pin", "Mia", "--home", real_home.folder.root, "--as", "Dana", "--pin-stdin", typed="1111\n3333\n"
        )
    signed(real_home, "Messages to Tom need Mia's approval.")
    step = text(real_home, "Leo", to="Tom")
    for name in ("Dana", "Mia"):
        step = real_home.approve(step.id, name)
    if not guarded:
        assert (step.outcome, step.approvers) == (
            "waiting",
            ["Dana", "Sam"],
        ) and "PIN for Mia" in step.because
        step = real_home.approve(step.id, "Dana")
    assert step.outcome == "done"
