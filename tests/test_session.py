"""A session returns everything as its person may see it."""

import ast
import inspect
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path

import pytest

import homebase
from homebase import BadInput, NotAllowed
from tests.helpers import propose, write_rules

FRONT_ENDS = ("cli/**/*.py", "tui/**/*.py", "daemon/**/*.py", "mcp_server.py")


def in_front_ends(kind):
    paths = (path for pattern in FRONT_ENDS for path in Path(homebase.__file__).parent.glob(pattern))
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in paths)
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def test_a_front_end_imports_values_from_the_core_but_none_of_its_parts():
    imported = (
        getattr(import_module(node.module), alias.name)
        for node in in_front_ends(ast.ImportFrom)
        if node.module.startswith(("homebase.gate", "homebase.storage", "homebase.services"))
        for alias in node.names
    )
    assert {one.__name__ for one in imported if inspect.isclass(one) and not is_dataclass(one)} == {"Worker"}


def test_no_front_end_names_who_is_acting_or_decides_what_to_hide():
    used = {node.attr for node in in_front_ends(ast.Attribute)}
    assert not used & {"seen_by", "is_secret_from", "is_open_to", "view", "_gate", "_context"}
    assert not {node.arg for node in in_front_ends(ast.keyword)} & {"by", "reader", "viewer"}


def test_a_home_has_only_the_documented_members_and_those_for_background_work(home):
    documented = {"models", "case_of", "ask", "approvals", "approve", "deny", "undo", "check", "agenda"}
    documented |= {"log", "tick", "pins", "ask_file"}
    others = {name for name in dir(home) if not name.startswith("_")} ^ documented
    assert others == {"session", "folder", "advance", "services", "heartbeat"}


def test_a_child_is_shown_only_the_kind_of_other_peoples_approvals(home):
    [step] = home.ask("vet on Thursday at 3", by="Sam").steps
    for name in ("Mia", None):
        [shown] = home.session(name).approvals()
        assert (shown.id, shown.action) == (step.id, "calendar.add")
        assert "vet" not in str([shown, home.session(name).step(step.id)]).lower()
    assert home.session("Dana").approvals()[0].words == "vet on Thursday at 3"


def test_a_child_who_must_answer_reads_the_step_but_not_the_askers_words(home):
    write_rules(home, "Adding events needs Mia's approval.")
    event = {"title": "Vet", "start": "2026-03-05T15:00"}
    propose(home, "calendar.add", "Sam", words="add the vet, and hide the cake", **event)
    [shown] = home.session("Mia").approvals()
    assert shown.awaits("Mia")
    assert (shown.args["title"], shown.words) == ("Vet", "")


def test_a_secret_step_is_not_there_for_those_it_is_kept_from(home):
    [step] = home.ask("circus on Thursday at 3, keep it secret", by="Dana").steps
    assert [one.id for one in home.session("Dana").approvals()] == [step.id]
    for name in ("Mia", None):
        assert home.session(name).approvals() == []
        with pytest.raises(BadInput):
            home.session(name).step(step.id)


def test_the_parts_of_a_session_act_as_its_person(home):
    home.session("Mia").pausing.pause()
    assert home.session().paused_by == "Mia"
    with pytest.raises(NotAllowed):
        home.session("Mia").pausing.resume()
    home.session("dad").pausing.resume()
    assert home.session().paused_by is None


def test_nobody_cannot_say_yes(home):
    [step] = home.ask("vet on Thursday at 3", by="Sam").steps
    with pytest.raises(NotAllowed):
        home.session().approve(step.id)
    assert home.approvals()[0].outcome == "waiting"


def test_earned_trust_is_shown_only_to_its_person_and_the_adults(home):
    for _ in range(3):
        step = propose(home, "message.send", "Mia", to=["Priya"], body="Hello")
        home.approve(step.id, "Dana", trust=True)
    for name, shown in (("Mia", True), ("Sam", True), ("Leo", False), (None, False)):
        session = home.session(name)
        assert ("Priya" in str(session.grants.usage())) == ("Priya" in str(session.ladder.rungs())) == shown
