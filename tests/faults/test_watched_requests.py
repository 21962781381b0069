"""The app's queue thread, or the daemon, may pass over the queue in the middle of someone's request."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from homebase.gate.queue.runner import Runner
from tests.helpers import notices, plan

MILK = {"action": "shopping.add", "args": {"item": "milk"}}
PIANO = {"action": "calendar.add", "args": {"title": "Piano", "start": "2026-03-06T16:00"}}


@pytest.fixture(autouse=True)
def overtaken(home, monkeypatch):
    """Another thread makes its pass just before each of the asker's own."""
    advance = Runner.advance

    def second(runner, **how):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(advance, Runner(runner._context)).result()
        advance(runner, **how)

    monkeypatch.setattr(Runner, "advance", second)


def test_whoever_watches_their_steps_run_gets_no_notice_of_them(home):
    steps = plan(home, "Sam", MILK, {"action": "task.add", "args": {"title": "Bins"}, "after": [0]})
    assert [step.outcome for step in steps] == ["done", "done"]
    assert notices(home, "Sam") == []
    assert list(home.folder.locks.glob("request-*")) == []


@pytest.mark.parametrize(("answer", "outcome"), [("approve", "done"), ("deny", "skipped")])
def test_nor_of_what_follows_from_their_own_answer(home, answer, outcome):
    event, milk = plan(home, "Sam", PIANO, MILK | {"after": [0]})
    getattr(home, answer)(event.id, "Sam")
    assert home._gate.steps.get(milk.id).outcome == outcome
    assert notices(home, "Sam") == []


def test_nor_of_what_their_grant_covers(home):
    reply = home.ask(
        "put piano on the calendar Friday at 4 and put drums on the calendar Saturday at 4", "Sam"
    )
    assert [step.outcome for step in home.session("Sam").grants.seal(reply.grant.grant.id)] == [
        "done",
        "done",
    ]
    assert notices(home, "Sam") == []


def test_someone_elses_yes_is_still_news(home):
    [event] = plan(home, "Mia", PIANO)
    assert home.approve(event.id, "Dana").outcome == "done"
    [notice] = notices(home, "Mia")
    assert notice.startswith("Dana said yes.")


def test_a_request_whose_watcher_was_stopped_is_finished_and_reported(home, monkeypatch):
    def stopped(runner, **how):
        if runner._watched:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "advance", stopped)
        plan(home, "Sam", MILK)
    [step] = home._gate.steps.having("held")
    (home.folder.locks / f"request-{step.request}").touch()  # as a killed process leaves it
    home.advance()
    assert home._gate.steps.get(step.id).outcome == "done"
    assert [notice[:5] for notice in notices(home, "Sam")] == ["Done:"]
