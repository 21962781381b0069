"""OpenAI-compatible servers: llama.cpp's real one, and scripted ones for what it never does."""

import math
import time
from contextlib import ExitStack, closing

import pytest

from homebase.agent.judge import LABELS
from homebase.llm.choose import open_model
from homebase.llm.model import ModelError, Nonsense, Prompt
from tests.servers.llama import llama_server
from tests.servers.scripted import scripted_server

FRANCE = Prompt("Answer in one word.", "What is the capital of France?")


def test_the_real_server_agrees_with_the_local_runtime(small_model, monkeypatch):
    choice = Prompt("Answer with a letter.", "Which is a fruit?\nA) apple\nB) brick\nC) car")
    with closing(open_model(str(small_model))) as local:
        expected = local.weigh(choice, "ABC")
    with llama_server(small_model, "--api-key", "sesame") as url:
        with pytest.raises(ModelError, match="HOMEBASE_MODEL_KEY"):
            open_model(url)
        monkeypatch.setenv("HOMEBASE_MODEL_KEY", "sesame")
        with closing(open_model(url)) as model, closing(open_model(f"{url}/v1/")) as same:
            assert model.reads_logits and model.fingerprint == same.fingerprint and "smollm2" in model.name
            assert model.weigh(choice, "ABC") == pytest.approx(expected, abs=0.1)
            assert model.write(FRANCE, 'root ::= "quokka; zebu: 7"', tokens=30) == "quokka; zebu: 7"
            assert model.write(FRANCE, 'root ::= "Paris"', tokens=1) == "Paris"
            assert "Paris" in model.write(FRANCE, "root ::= (", tokens=40)  # rejected, so asked without
            with pytest.raises(ModelError, match="not finished"):
                model.write(FRANCE, 'root ::= "one two three four five six"', tokens=2)
            with pytest.raises(ModelError, match="context"):
                model.weigh(Prompt("", "word " * 3000), "AB")


def completion(text, *positions):
    """Each position maps tokens to probabilities, the chosen one first."""
    tops = [[{"token": token, "logprob": math.log(p)} for token, p in one.items()] for one in positions]
    logprobs = {"content": [top[0] | {"top_logprobs": top} for top in tops]} if tops else None
    return {"choices": [{"message": {"content": text}, "logprobs": logprobs, "finish_reason": "stop"}]}


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda script: stack.enter_context(scripted_server(script))


def saying(answer):
    return lambda request: request.reply(answer if request.body else {"data": [{"id": "first"}]})


def test_it_reads_past_decoration_and_adds_up_spellings(serve):
    answer = completion("**B", {"**": 0.9, "A": 0.1}, {"B": 0.4, " B": 0.2, "A": 0.2, "Because": 0.2})
    server = serve(saying(answer))
    assert open_model(server.url).weigh(FRANCE, "ABC") == pytest.approx([0.25, 0.75, 0])
    assert (server.seen[-1].path, server.seen[-1].body["model"]) == ("/v1/chat/completions", "first")


@pytest.mark.parametrize("said", ["B", " **B**", "(B) Ask first", "Answer: B.", "The answer is B"])
def test_without_logprobs_it_is_all_or_nothing(serve, said):
    model = open_model(serve(saying(completion(said))).url)
    assert not model.reads_logits and model.weigh(FRANCE, "ABC") == [0, 1, 0]


@pytest.mark.parametrize(
    "answer", [completion("A cat sat"), completion("Because"), completion(None), completion("x", {"x": 1})]
)
def test_an_answer_that_is_no_label_is_an_error(serve, answer):
    with pytest.raises(ModelError, match="none of A, B"):
        open_model(serve(saying(answer)).url).weigh(FRANCE, "AB")


def test_a_strict_server_gets_plain_requests(serve):
    def strict(request):
        extra = request.body.keys() - {"model", "messages", "max_tokens", "temperature"}
        request.reply({"error": {"message": "unknown field"}}, 400) if extra else request.reply(
            completion("A")
        )

    server = serve(strict)
    model = open_model(f"{server.url}/api/v1#qwen3:4b")
    assert not model.reads_logits and model.write(FRANCE, "root ::= [A]", tokens=5) == "A"
    held, plain = server.seen[0].body, server.seen[-1].body
    assert held["grammar"] == held["structured_outputs"]["grammar"] == 'root ::= "A"'
    assert plain.keys() == {"model", "messages", "max_tokens", "temperature"}
    assert (plain["model"], server.seen[-1].path) == ("qwen3:4b", "/api/v1/chat/completions")


@pytest.mark.parametrize("answer", [b"<html>", [], {"choices": []}, {"choices": [{"message": 3}]}])
def test_something_else_at_that_address_is_explained(serve, answer):
    url = serve(lambda request: request.reply(answer)).url
    for choice in (url, f"{url}#name"):
        with pytest.raises(ModelError, match=r"OpenAI-compatible|lists no model"):
            open_model(choice)


def test_the_key_follows_no_redirect_and_reaches_no_message(serve, monkeypatch):
    monkeypatch.setenv("HOMEBASE_MODEL_KEY", "sesame")
    elsewhere = serve(saying(completion("A")))
    moved = serve(lambda request: request.reply(status=307, headers={"Location": elsewhere.url}))
    with pytest.raises(ModelError, match="redirects"):
        open_model(moved.url)
    assert moved.seen[0].headers["Authorization"] == "Bearer sesame" and not elsewhere.seen
    with pytest.raises(ModelError, match=r"429 \(… is over its quota\)"):
        open_model(serve(lambda request: request.reply({"error": "sesame is over its quota"}, 429)).url)


def test_a_trickle_does_not_outlast_the_deadline(serve):
    def trickle(request):
        request.reply(headers={"Content-Length": 999})
        for _ in range(100):
            request.wfile.write(b" ")
            time.sleep(0.1)

    server = serve(saying(completion("A")))
    model, server.script, began = open_model(server.url), trickle, time.monotonic()
    with pytest.raises(ModelError, match="too long"):
        model.weigh(FRANCE, "AB", seconds=0.3)
    assert time.monotonic() - began < 3


def test_a_server_that_hangs_up_is_named(serve):
    with pytest.raises(ModelError, match="can't reach"):
        open_model(serve(lambda request: None).url)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (completion("Forbidden", {"For": 0.6, "approval": 0.2, "a": 0.2}), [0, 0.25, 0.75]),
        (completion("allowed", {"a": 0.9}), [1, 0, 0]),
        (completion("Answer: approval", {"Answer": 0.99, "allowed": 0.01}), [0, 1, 0]),
        (completion("Forbidden because the rule says so"), [0, 0, 1]),
    ],
)
def test_words_as_labels(serve, answer, expected):
    assert open_model(serve(saying(answer)).url).weigh(FRANCE, LABELS) == pytest.approx(expected)


def test_what_it_nearly_said_is_not_an_answer(serve):
    server = serve(saying(completion("Sorry, no.", {"Sorry": 0.999, "All": 0.001})))
    with pytest.raises(Nonsense):
        open_model(server.url).weigh(FRANCE, LABELS)


def test_a_server_need_not_list_its_models(serve):
    server = serve(lambda request: request.reply(completion("B"), 200 if request.body else 404))
    assert open_model(server.url).weigh(FRANCE, "AB") == [0, 1]
