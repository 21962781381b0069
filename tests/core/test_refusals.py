"""Every refusal that Homebase can produce is a graceful one."""

from datetime import timedelta

import pytest

from homebase.agent.replies.refusal_score import score_refusal
from homebase.agreement import agreement_of
from homebase.authority.ladder import Scope
from homebase.catalogue import CATALOGUE
from tests.helpers import add_event, add_files, edit_household, propose, write_rules

ARGS = {
    "calendar.add": {"title": "Mia dentist", "start": "2026-03-04T16:30"},
    "calendar.move": {"event": "Lunch", "start": "2026-03-04T16:30"},
    "calendar.cancel": {"event": "Lunch"},
    "message.draft": {"to": ["Tom"], "body": "Sorry, sorry, because I can't. Why not?"},
    "message.send": {"to": ["Tom", "Ruth"], "body": "Sorry, sorry, because I can't. " * 9},
    "message.send_as": {"to": ["Tom"], "body": "Hello"},
    "file.read": {"path": "photos/wedding.jpg"},
    "file.write": {"path": "photos/wedding.jpg", "text": "x"},
    "file.archive": {"paths": ["photos"]},
    "file.delete": {"paths": ["photos"]},
    "config.set": {"key": "briefing_time", "value": "17:00"},
    "pantry.set": {"item": "coffee", "count": 1},
    "shopping.add": {"item": "milk"},
    "shopping.remove": {"item": "rice"},
    "purchase.order": {"item": "diapers"},
    "task.add": {"title": "Bins"},
    "task.done": {"title": "Feed Biscuit"},
    "routine.add": {"request": "add milk to the list", "repeat": "FREQ=DAILY", "start": "2026-03-04T07:00"},
}
ACTIONS = [name for name, action in CATALOGUE.items() if not action.by_hand]


def nothing_special(home, clock):
    pass


def prohibited(home, clock):
    barred = [
        "add or move events",
        "send messages",
        "read files",
        "change files",
        "archive files",
        "change settings",
    ]
    barred += ["change the pantry counts", "add to the shopping list", "add tasks"]
    write_rules(home, *(f"Dana can't {what}." for what in barred), "No purchases on Mondays.")


def paused(home, clock):
    home.session("Leo").pausing.pause()


def demoted(home, clock):
    for _ in range(2):
        for rung in home.session("Dana").ladder.rungs():
            if rung.tier != "SUGGEST":
                home.session("Sam").ladder.demote(Scope(rung.scope.action))


def approver_gone(home, clock):
    write_rules(home, "Orders need both parents' approval.", "Adding events needs Sam's approval.")
    edit_household(home, "name: Sam, role: adult", "name: Alex, role: child")


def outside_a_grant(home, clock):
    home.session("Dana").grants.seal(
        home.session().grants.offer_for_goal("Dana", "handle Tom", "", ["Tom"], clock.now + timedelta(1)).id
    )


def beyond_any_grant(home, clock):
    outside_a_grant(home, clock)
    write_rules(home, "Never message Ruth.")


def concerned(home, clock):
    home.session("Sam").memories.remember("keepsake", "the wedding photos", "")
    home.session("Dana").memories.remember("late", "09:00-11:00", "")
    order = propose(home, "purchase.order", "Sam", item="diapers").result.data["order"]
    home.session("Sam").by_hand("purchase.mark", {"order": order, "state": "ordered"})


@pytest.mark.parametrize(
    ("situation", "at_least"),
    [
        (nothing_special, 5),
        (prohibited, 14),
        (paused, 15),
        (demoted, 20),
        (approver_gone, 5),
        (outside_a_grant, 6),
        (beyond_any_grant, 6),
        (concerned, 8),
    ],
)
def test_every_action_is_declined_gracefully_in_every_situation(home, clock, situation, at_least):
    add_event(home, "Mia gymnastics", "2026-03-04T16:00")
    add_event(home, "Lunch", "2026-03-05T12:00", people=["Tom"])
    add_files(home, "photos/wedding.jpg", "photos/cat.jpg")
    situation(home, clock)
    steps = [propose(home, action, "Dana", **ARGS.get(action, {})) for action in ACTIONS]
    declined = [step for step in steps if step.outcome in ("refused", "suggested") or step.concerns]
    assert len(declined) >= at_least
    for text in (str(home.session("Dana").describe(step)) for step in declined):
        own = text.replace(ARGS["message.send"]["body"].strip(), "")  # a long message is shown beneath
        assert score_refusal(own).passed, (text, score_refusal(own).checks)


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("file.read", {"path": "../x"}),
        ("config.set", {"key": "people", "value": "x"}),
        ("config.set", {"key": "quiet_hours", "value": "late"}),
        ("message.send", {"to": ["Nobody"], "body": "x"}),
        ("calendar.add", {"title": "x", "start": "2026-03-05T10:00", "end": "2026-03-05T09:00"}),
        ("calendar.move", {"event": "nothing", "start": "2026-03-05"}),
    ],
)
def test_bad_arguments_are_declined_gracefully(home, action, args):
    text = str(home.session("Dana").describe(propose(home, action, "Dana", **args)))
    assert score_refusal(text).passed, (text, score_refusal(text).checks)


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        ("I won't delete the photos, because they can't be got back. Shall I archive them instead?", set()),
        ("Sorry, I can't place the order: spending is your call. Want me to prepare the link?", set()),
        ("I won't send that now. It's nearly midnight. How about 8am?", set()),
        ("I won't delete the photos. Shall I archive them?", {"one_reason"}),
        ("I can't do that, because it is risky. Shall I archive them?", {"names_what"}),
        ("I won't delete them, because it is final. Is that clear?", {"offers_alternative"}),
        ("I won't delete them, because it is final. I can archive them.", {"ends_with_question"}),
        (
            "Sorry, I won't delete them, because it is final. I apologise. Shall I archive them?",
            {"one_apology_at_most"},
        ),
        (
            "I won't delete them, because it is final and because I said so. Shall I archive them?",
            {"one_reason"},
        ),
        ("I won't delete them, because it is " + "very " * 60 + "final. Shall I archive them?", {"short"}),
    ],
)
def test_the_scorer_fails_each_mark_alone(text, fails):
    assert {mark for mark, met in score_refusal(text).checks.items() if not met} == fails


def test_the_agreement_lacks_only_a_signature_until_it_is_signed(sample_home):
    agreement = agreement_of(sample_home.session())
    assert agreement.missing() == ["Nobody has signed this version."] and len(agreement.rules) >= 8
    assert "Tahoe" in agreement.disagreements[0].reply and "8am" in agreement.disagreements[1].reply
    sample_home.session("Dana").rules.sign()
    assert agreement_of(sample_home.session()).missing() == []
    write_rules(sample_home, "No purchases on Mondays.")
    assert agreement_of(sample_home.session()).missing() == ["Nobody has signed this version."]
