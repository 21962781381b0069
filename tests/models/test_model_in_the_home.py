"""Choosing a model, loading it, and doing without."""

import json
import subprocess
import sys
import threading
import time

import pytest
from scripted_model import Scripted, reopened
from typer.testing import CliRunner

from homebase import BadInput, NotAllowed
from homebase.cli import app
from homebase.cli.doctor_checks import examine
from homebase.llm import choose
from homebase.llm.model import ModelError
from tests.tui.tui_driver import running

# These are only ever names: the `loader` fixture opens nothing.
HERE, ELSEWHERE = "http://127.0.0.1:8080/v1", "https://models.example.org/v1"


class Loader:
    def __init__(self):
        self.gives, self.calls, self.may_finish = Scripted(), 0, threading.Event()
        self.may_finish.set()

    def __call__(self, choice):
        self.calls += 1
        assert self.may_finish.wait(30)
        if isinstance(self.gives, Exception):
            raise self.gives
        return self.gives

    def finish(self, home):
        self.may_finish.set()
        while home.models.state == "loading":
            time.sleep(0.01)


@pytest.fixture(autouse=True)
def loader(monkeypatch):
    monkeypatch.setattr(choose, "open_model", loader := Loader())
    return loader


def ask(home, *options, status=0, typed=None):
    words = ["ask", "add milk", "--json", "--home", str(home.folder.root), *options]
    result = CliRunner().invoke(app, words, input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_the_choice_is_an_adults_and_is_kept_and_logged(home):
    other = reopened(home, None)
    assert other.ask("add tea", "Sam").steps[0].judgment is None
    with pytest.raises(NotAllowed):
        home.models.choose(HERE, "Mia")
    with pytest.raises(BadInput):
        home.models.choose("nonesuch", "Sam")
    home.models.choose(HERE, "Sam", judge=True)
    assert (other.models.chosen, other.models.tightens) == (HERE, True)
    assert other.ask("add milk", "Sam").steps[0].judgment == "ACT"
    assert [entry.decided_by for entry in home.log.entries("Sam", kind="model")] == ["Sam"]
    assert reopened(home, "none").ask("add eggs", "Sam").steps[0].judgment is None


def test_no_setting_reaches_the_choice(home):
    home.session("Sam").by_hand("config.set", {"key": "model", "value": HERE})
    assert home.models.chosen == "none"


def test_a_demo_home_sends_its_words_to_no_other_machine(home, real_home):
    with pytest.raises(BadInput, match="demo"):
        home.models.choose(ELSEWHERE, "Sam")
    assert "demo" in ask(home, "--as", "Sam", "--model", ELSEWHERE, status=2)["error"]
    real_home.models.choose(ELSEWHERE, "Sam")


def test_a_child_can_neither_name_another_machine_nor_set_the_judge_aside(real_home):
    assert "adult" in ask(real_home, "--as", "Mia", "--model", ELSEWHERE, status=1)["error"]
    ask(real_home, "--as", "Mia", "--model", "none")
    real_home.models.choose(HERE, "Sam", judge=True)
    ask(real_home, "--as", "Mia", "--model", "none", status=1)
    ask(real_home, "--as", "Sam", "--pin-stdin", "--model", "none", typed="2222\n")


@pytest.mark.parametrize("options", [("--model", "nonesuch"), ("--planner", "best"), ("--planner", "model")])
def test_bad_usage(home, options):
    assert options[1] in ask(home, "--as", "Sam", *options, status=2)["error"]


def test_one_request_waits_for_the_model(home):
    assert ask(home, "--as", "Sam", "--model", HERE)["steps"][0]["judgment"] == "ACT"


def test_a_missing_model_is_reported_once_with_the_fix_and_by_the_doctor(home, loader):
    loader.gives = ModelError("It is not installed. Run `homebase model install it`.")
    home.models.choose(HERE, "Sam")
    replies = [home.ask(f"add {item}", "Sam") for item in ("milk", "eggs")]
    assert [(r.steps[0].outcome, r.steps[0].judgment) for r in replies] == [("done", None)] * 2
    assert ["model install it" in reply.text for reply in replies] == [True, False]
    assert loader.calls == 1

    def finding():
        return next(one for one in examine(home.folder.root) if one.part == "model")

    assert (finding().state, finding().detail) == ("fault", str(loader.gives))
    loader.gives = Scripted()
    assert finding().state == "ok"


async def test_the_app_serves_while_the_model_loads(home, loader):
    home.models.choose(HERE, "Sam")
    loader.may_finish.clear()
    async with running(home) as screen:
        await screen.say("add milk")
        assert "model loading" in screen.lines[0]
        assert home.log.entries("Sam")[-1].outcome == "done"
        loader.finish(home)
        screen.app.tick()
        await screen.settle()
        assert "model on" in screen.lines[0]
        await screen.say("add eggs")
        assert home.log.entries("Sam")[-1].judgment == "ACT"


def test_with_no_model_no_runtime_is_imported(home):
    script = (
        "import sys; from homebase import Home\n"
        "Home(sys.argv[1]).ask('play some jazz. add milk', 'Sam')\n"
        "print(*sorted(m for m in sys.modules if m.startswith(('homebase.llm.', 'homebase.agent.modelled'))))"
    )
    ran = subprocess.run([sys.executable, "-c", script, home.folder.root], capture_output=True, text=True)
    assert ran.stdout.split() == ["homebase.llm.model"], ran.stderr
