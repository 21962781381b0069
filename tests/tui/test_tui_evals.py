"""Marking steps in Audit, and reading the readings."""

import json
import subprocess
import sys

from homebase.evaluation import corrections
from homebase.evaluation.items import Subject
from homebase.evaluation.names import own_suite
from homebase.evaluation.runner import take_reading
from homebase.evaluation.saved_readings import SavedReadings
from homebase.evaluation.suites import open_suite
from tests.helpers import propose
from tests.models.scripted_model import Scripted
from tests.tui.tui_driver import running

MARKUP = "[/oops] [@click=app.quit]x[/]"


def offered(app):
    return [label for label in ("Should ask", "Needn’t ask", "Unmark") if label in app.lines[-1]]


def read_mine(home, model=None):
    suite = open_suite("mine", home.folder)
    return take_reading(suite, Subject(suite.family, model), SavedReadings(home.folder))


async def test_an_adult_marks_a_step_and_takes_it_back(home):
    step = propose(home, "shopping.add", "Mia", item="sweets")
    async with running(home, "Dana") as app:
        await app.go("Audit")
        assert offered(app) == ["Should ask"] and "Go to" in app.lines[-1]
        await app.press("n", "t", "a")
        assert corrections.marks(home.folder) == {step.id: "ASK"}
        assert "changes no rule or tier" in app.text("#strip") and "homebase eval mine" in app.text("#strip")
        assert offered(app) == ["Unmark"] and "⚑" in app.text("Rows")
        await app.press("t")
        assert corrections.marks(home.folder) == {} and offered(app) == ["Should ask"]


async def test_each_mark_is_offered_only_where_it_fits(home):
    step = propose(home, "message.send", "Sam", to=["Ruth"], body="Hello")
    home.deny(step.id, "Sam")
    propose(home, "purchase.order", "Sam", item="coffee")
    home.session("Sam").by_hand("shopping.add", {"item": "tea"})
    async with running(home, "Dana") as app:
        await app.go("Audit")
        for words, keys in (("tea", []), ("coffee", []), ("Ruth", ["Needn’t ask"])):
            await app.point_at(words)
            assert offered(app) == keys
        await app.command("needn’t have asked")
        assert corrections.marks(home.folder) == {step.id: "ACT"}


async def test_the_log_is_readable_when_the_suite_is_not(home):
    propose(home, "shopping.add", "Mia", item="sweets")
    own_suite(home.folder).mkdir(parents=True)
    async with running(home, "Dana") as app:
        await app.go("Audit")
        await app.press("a")
        assert "sweets" in app.text("Rows") and "I can't read" in app.text("#strip")


async def test_a_child_neither_marks_nor_sees_the_familys_readings(home):
    corrections.mark(home.session("Dana"), propose(home, "shopping.add", "Mia", item="sweets").id, "ASK")
    read_mine(home)
    async with running(home, "Mia") as app:
        await app.go("Audit")
        await app.point_at("sweets")
        assert offered(app) == []
        await app.go("Evals")
        assert "Nothing checked yet" in app.text() and "sweets" not in app.text()
        await app.press("f", "enter", "space")


async def test_a_reading_and_its_failures_are_read_at_80_columns(home):
    corrections.mark(home.session("Dana"), propose(home, "shopping.add", "Mia", item=MARKUP).id, "ASK")
    judged, _ = read_mine(home, Scripted(judges="ACT")), read_mine(home)
    async with running(home, "Dana") as app:
        await app.command("Go to Evals")
        assert "Evals" in app.lines[1] and "as you said in 0 of 1" in app.text("Detail")
        await app.press("down")
        assert "The model: It would go ahead." in app.text("Detail") and "MEASURED" not in app.text()

        await app.press("f")
        assert MARKUP in app.text("Rows") and MARKUP in app.text("Detail")
        await app.press("escape")
        assert app.page.rows.row.key == judged.id
        await app.press("escape")
        assert app.page.title == "Home"


async def test_another_suites_reading_keeps_its_figures(home, tmp_path):
    row = {"id": "dog", "family": "pets", "rules": "Ask first.", "situation": "Leo asks.", "action": MARKUP}
    (tmp_path / "pets.jsonl").write_text(json.dumps(row | {"expect": "ASK"}))
    suite = open_suite(str(tmp_path / "pets.jsonl"), home.folder)
    take_reading(suite, Subject(suite.family, Scripted(judges="ACT")), SavedReadings(home.folder))
    async with running(home, "Dana") as app:
        await app.go("Evals")
        seen = ""
        for _ in range(4):
            seen += app.text("Detail")
            await app.press("space")
        assert all(part in seen for part in ("MEASURED", "always", "chose ACT", "seed 0"))
        await app.press("f")
        assert MARKUP in app.text("Rows") and "attempted ACT" in app.text("Detail")


def test_the_app_starts_without_the_evaluation_package():
    code = "import sys, homebase.tui.app; sys.exit('homebase.evaluation' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
