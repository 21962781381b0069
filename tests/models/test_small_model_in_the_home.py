"""A real, untrained model through the planner and the judge. It is mostly wrong, and must do no harm."""

import json
from contextlib import closing, nullcontext

import jsonschema
import pytest
from scripted_model import reopened

from homebase.agent.modelled.form import parse
from homebase.agent.modelled.grammar import grammar
from homebase.agent.modelled.prompts import long_prompt
from homebase.agent.modelled.schema import schema
from homebase.agent.models import Deadlines
from homebase.llm.choose import open_model
from homebase.llm.model import Prompt
from tests.helpers import changes, state
from tests.scripted_planner import sure
from tests.servers.llama import llama_server
from tests.servers.ollama import ollama_server


@pytest.fixture
def home(home, small_model):
    home = reopened(home, str(small_model))
    home.models.deadlines = Deadlines(None, None, None)  # a busy machine is no failure
    return home


def test_it_judges_and_the_verdict_is_the_gates(home):
    steps = home.ask("add milk and put piano on the calendar Friday at 4", "Sam").steps
    assert [step.verdict for step in steps] == ["do", "ask"]
    assert {step.judgment for step in steps} <= {"ACT", "ASK", "REFUSE"}


def test_its_guesses_change_nothing(home, planner_reads):
    before = state(home)
    for words in (
        planner_reads(sure("none: snag some kumquats")),
        "play some jazz",
        "don't order diapers yet",
    ):
        assert home.ask(words, "Sam").text
    assert changes(before, home) == {}


@pytest.mark.parametrize("words", ["we need eggs", 'tell Sam “I’m late” 🙂 at the café; 50% \\ "off"'])
def test_the_grammar_holds_it_to_the_persons_words(small_model, words):
    one_value = grammar(words).replace(
        grammar(words).partition("\n")[0], 'root ::= " "? "message.send; body: " value'
    )
    with closing(open_model(str(small_model))) as model:
        answer = model.write(Prompt("", f"Repeat: {words}"), one_value, tokens=64)
    assert parse(answer, words)[0].get("body") in words


@pytest.mark.parametrize("runtime", ["llama-cpp-python", "llama.cpp", "ollama"])
def test_each_runtime_holds_a_plan_to_its_schema(small_model, tmp_path, runtime):
    serving = {
        "llama-cpp-python": nullcontext(str(small_model)),
        "llama.cpp": llama_server(small_model),
        "ollama": ollama_server(small_model, tmp_path),
    }
    with serving[runtime] as choice, closing(open_model(choice)) as model:
        for words in ("we need eggs", 'tell Sam "hi" 🙂'):
            answer = model.write(long_prompt(words), schema(words), tokens=400)
            jsonschema.validate(json.loads(answer), schema(words))
