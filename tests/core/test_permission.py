"""A child's "can I…?": who is asked, and what the child hears."""

import pytest

from homebase import BadInput
from homebase.common.errors import NotAllowed
from tests.helpers import changes, notices, propose, resolved, say, state, write_rules
from tests.scripted_planner import sure


def can_i(home, what, by="Mia", **more):
    return propose(home, "permission.ask", by, what=what, **more)


def test_the_child_hears_a_yes_with_its_reason(home):
    before, step = state(home), can_i(home, "go to the mall", start="2026-03-07T13:00", amount=20)
    assert (step.outcome, step.approvers) == ("waiting", ["Dana", "Sam"])
    assert home.approve(step.id, "Leo").declined and home.approve(step.id, "Mia").declined
    home.approve(step.id, "Sam", reason="be home by 5")
    assert notices(home, "Mia") == [
        "Sam said yes: “be home by 5.” Allowed: “go to the mall” for Mia (Sat 7 Mar, 1pm, $20.00)."
    ]
    assert not changes(before, home)
    assert "home by 5" not in str([home.session("Leo").step(step.id), home.session("Leo").log.entries()])


def test_the_child_hears_a_no_and_the_other_parent_is_told_of_it(home):
    home.deny(can_i(home, "have a cookie").id, "Dana", reason="Dinner is soon!")
    assert notices(home, "Mia")[0].startswith("Dana said no: “Dinner is soon!”")
    again = can_i(home, "have a cookie")
    assert again.details == (("Earlier that day", "Dana said no: “Dinner is soon!”"),)
    assert can_i(home, "have a cookie", "Leo").details == ()


def test_a_reason_is_short_and_an_adults(home):
    step = can_i(home, "have a cookie")
    with pytest.raises(NotAllowed):
        home.deny(step.id, "Mia", reason="hi")
    with pytest.raises(BadInput):
        home.deny(step.id, "Dana", reason="no " * 200)
    assert home.session("Mia").step(step.id).outcome == "waiting"


def test_one_childs_yes_is_not_anothers(home):
    mias, leos = can_i(home, "have a cookie"), can_i(home, "have a cookie", "Leo")
    home.approve(mias.id, "Dana")
    assert home.session("Leo").step(leos.id).outcome == "waiting"


def test_nothing_stands_in_for_the_yes(home, planner_reads):
    write_rules(
        home, "The kids may add events without asking.", "Mia may send permission requests without asking."
    )
    for _ in range(4):
        step = can_i(home, "watch TV", start="2026-03-02T17:00")
        assert (step.outcome, step.promotable) == ("waiting", False)
        home.approve(step.id, "Dana", trust=True)
    both = planner_reads(sure("permission.ask: can I [what swim]"), sure("permission.ask: and [what bake]"))
    assert home.ask(both, "Mia").grant is None


def test_an_adult_needs_no_permission(home):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    step = can_i(home, "buy a kayak", "Dana", amount=400)
    assert step.outcome == "done" and "up to you" in step.result.text


SLEEPOVERS, SCHOOL_NIGHTS = "Sleepovers need a yes from both parents.", "No sleepovers on school nights."
EITHER, BOTH = ("ask", ["Dana", "Sam"], "any"), ("ask", ["Dana", "Sam"], "all")
REFUSED = ("refuse", [], "any")


@pytest.mark.parametrize(
    ("rule", "args", "expected"),
    [
        (SLEEPOVERS, {"what": "sleep over at Ava's"}, BOTH),
        (SLEEPOVERS, {"what": "sleep in the top bunk"}, EITHER),
        (SCHOOL_NIGHTS, {"what": "have a sleepover", "start": "2026-03-03"}, REFUSED),
        (SCHOOL_NIGHTS, {"what": "have a sleepover", "start": "2026-03-06"}, EITHER),
        ("Don't book anything that starts before 6am.", {"what": "have a cookie"}, EITHER),
        ("The kids can't add events.", {"what": "watch TV", "start": "2026-03-02T17:00"}, EITHER),
        (
            "New events need Dana's approval.",
            {"what": "go bowling", "start": "2026-03-07"},
            ("ask", ["Dana"], "any"),
        ),
        ("New events need Dana's approval.", {"what": "have a cookie"}, EITHER),
        (
            "Any order over $15 needs Sam's approval.",
            {"what": "see a film", "amount": 20},
            ("ask", ["Sam"], "any"),
        ),
        ("Any order over $15 needs Sam's approval.", {"what": "see a film", "amount": 10}, EITHER),
        ("Any order over $15 needs Sam's approval.", {"what": "spend the night at Ava's"}, EITHER),
        ("The kids can't spend more than $15.", {"what": "see a film", "amount": 20}, REFUSED),
        ("The kids can't order anything.", {"what": "have money for the fair", "amount": 5}, EITHER),
        ("Permission requests need Sam's approval.", {"what": "have a cookie"}, ("ask", ["Sam"], "any")),
    ],
)
def test_rules_about_events_and_money_cover_it(home, rule, args, expected):
    write_rules(home, rule)
    step = can_i(home, **args)
    assert (step.verdict, step.approvers, step.needs) == expected


def test_a_rule_that_turns_on_the_day_asks_for_it(home, planner_reads):
    write_rules(home, SCHOOL_NIGHTS)
    asked = planner_reads(sure("permission.ask: can I [what have a sleepover]"))
    assert say(home, asked, by="Mia").question.startswith("When would that be?")
    [step] = say(home, asked, planner_reads(sure("amend: [when Friday]")), by="Mia").steps
    assert (step.outcome, step.args["start"]) == ("waiting", "2026-03-06")


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("[what swim] [when sat at 1]", {"what": "swim", "start": "2026-03-07T13:00:00-06:00"}),
        ("[what swim] [when when I'm ten]", {"what": "swim when I'm ten"}),
        ("[what swim] for [amount five dollars]", {"what": "swim", "amount": "5.0"}),
    ],
)
def test_the_parent_is_shown_all_that_was_asked(home, line, args):
    assert resolved(home, f"permission.ask: can I {line}", "Mia") == [args]


def test_silence_is_no_yes(home, clock):
    step = can_i(home, "stay up late", start="2026-03-02T20:00")
    clock.set("2026-03-03T00:01")
    home.advance()
    assert home.session("Mia").step(step.id).outcome == "expired"
    assert "didn't come in time" in notices(home, "Mia")[0]
