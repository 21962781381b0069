"""Only a person's own hand removes an event: no card, phone, mail or assistant does."""

from typing import get_args

import pytest

from homebase.authority.steps import Origin
from tests.helpers import THURSDAY, add_event, propose
from tests.scripted_planner import sure


@pytest.fixture(autouse=True)
def vet(home):
    add_event(home, "Vet", "2026-03-05T15:00")


@pytest.mark.parametrize("origin", sorted(set(get_args(Origin)) - {"hand"}))
def test_a_request_from_anywhere_leaves_nothing_to_say_yes_to(home, origin):
    step = propose(home, "calendar.cancel", "Dana", origin=origin, event="Vet")
    assert step.outcome in ("suggested", "refused") and home.session("Dana").approvals() == []
    assert home.approve(step.id, "Dana").outcome == step.outcome
    assert len(home.agenda(THURSDAY)) == 1


def test_no_phone_is_offered_a_button_for_it(home, ntfy, exchange):
    dana = ntfy.connect(home, "Dana")
    propose(home, "calendar.cancel", "Mia", event="Vet")
    exchange()
    assert dana.requests == [] and len(home.agenda(THURSDAY)) == 1


def test_one_card_for_a_whole_request_does_not_cover_it(home, planner_reads):
    lines = (
        "message.send: tell [to Tom] [body hello]",
        "calendar.add: and add [title swim] [when Friday at 4]",
        "calendar.cancel: and cancel [event the vet]",
    )
    reply = home.ask(planner_reads(*map(sure, lines)), "Dana")
    sealed = home.session("Dana").grants.seal(reply.grant.grant.id)
    assert [step.outcome for step in sealed] == ["done", "done"] and len(home.agenda(THURSDAY)) == 1
