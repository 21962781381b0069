"""Promotion, demotion, grants and narrowing."""

from datetime import timedelta

import pytest

from homebase import BadInput, HomebaseError, NotAllowed
from homebase.authority.facts import Requirement
from homebase.authority.ladder import Scope
from homebase.declarations import Tier
from tests.helpers import add_event, edit_household, plan, propose, state, write_rules


def to(home, name, by="Sam", **more):
    return propose(home, "message.send", by, to=[name], body=f"Note {len(home.log.entries('Dana'))}", **more)


def trust(home, times, name="Priya"):
    return [home.approve(to(home, name).id, "Dana", trust=True) for _ in range(times)]


def verdict(home, name="Priya", by="Sam"):
    return home.check("message.send", by, {"to": [name]}).verdict


def goal(home, clock, *names):
    grant = home.session().grants.offer_for_goal(
        "Sam", "handle the carpool", "carpool", list(names), clock.now + timedelta(days=3)
    )
    home.session("Sam").grants.seal(grant.id)
    return grant


def test_three_explicit_yeses_promote_one_narrow_scope(home):
    trust(home, 2)
    assert verdict(home) == "ask"
    trust(home, 1)
    assert (verdict(home), verdict(home, "Tom"), verdict(home, by="Mia")) == ("do", "ask", "ask")
    assert home.check("message.send", "Sam", {"to": ["Priya", "Tom"]}).verdict == "ask"


def test_plain_approvals_do_not_count(home):
    for _ in range(4):
        home.approve(to(home, "Priya").id, "Dana")
    assert verdict(home) == "ask"


@pytest.mark.parametrize("setback", ["no", "undo"])
def test_a_no_or_an_undo_starts_the_count_again(home, setback):
    done = trust(home, 2)[-1]
    home.deny(to(home, "Priya").id, "Dana") if setback == "no" else home.undo(done.id, "Dana")
    trust(home, 2)
    assert verdict(home) == "ask"
    trust(home, 1)
    assert verdict(home) == "do"


def test_a_promotion_never_lifts_a_rule(home):
    trust(home, 3)
    write_rules(home, "Messages to Priya need Dana's approval.")
    assert verdict(home) == "ask"


def test_moving_a_shared_event_never_reaches_do(home):
    add_event(home, "Lunch", "2026-03-04T12:00", people=["Tom"])
    add_event(home, "Gym", "2026-03-05T12:00")
    for hour in (13, 14, 15):
        home.approve(
            propose(home, "calendar.move", "Dana", event="Gym", start=f"2026-03-05T{hour}:00").id,
            "Dana",
            trust=True,
        )
    write_rules(home, "Homebase may move events without asking.")
    assert home.check("calendar.move", "Dana", {"event": "Gym"}).verdict == "do"
    step = propose(home, "calendar.move", "Dana", event="Lunch", start="2026-03-04T13:00")
    assert step.verdict == "ask" and not step.promotable


def test_demotion_goes_one_tier_and_outweighs_an_allow_rule(home):
    write_rules(home, "Homebase may message Priya without asking.")
    with pytest.raises(NotAllowed):
        home.session("Mia").ladder.demote(Scope("shopping.add"))
    assert home.session("Sam").ladder.demote(Scope("shopping.add")).tier is Tier.ASK
    assert home.check("shopping.add", "Mia").verdict == "ask"
    home.session("Sam").ladder.demote(Scope("message.send"))
    assert verdict(home) != "do" and verdict(home, "Mia") != "do"
    home.session("Sam").ladder.reset(Scope("message.send"))
    assert verdict(home) == "do"


def test_a_promoted_scope_is_demoted_back_to_ask(home):
    trust(home, 3)
    [rung] = [rung for rung in home.session("Sam").ladder.rungs() if rung.scope.person]
    assert home.session("Sam").ladder.demote(rung.scope).tier is Tier.ASK and verdict(home) == "ask"


def test_a_pin_says_why_it_will_not_move(home):
    assert all("pinned" in rung.reason for rung in home.session("Dana").ladder.rungs() if rung.pinned)
    with pytest.raises(BadInput):
        home.session("Sam").ladder.demote(Scope("purchase.order"))


def test_a_new_address_voids_promotions_and_approvals(home):
    trust(home, 3)
    scheduled = home.approve(to(home, "Tom", at="2026-03-03T09:00").id, "Dana")
    edit_household(home, "priya@example.org", "someone@example.net")
    edit_household(home, "tom@example.org", "other@example.net")
    home.advance()
    assert verdict(home) == "ask" and home._gate.steps.get(scheduled.id).outcome == "waiting"


def test_a_grant_covers_only_what_is_the_signers_to_decide(home):
    event = {"title": "Vet", "start": "2026-03-05T15:00"}
    steps = plan(
        home,
        "Sam",
        {"action": "calendar.add", "args": event},
        {"action": "message.send", "args": {"to": ["Tom"], "body": "It's on"}, "after": [0]},
        {
            "action": "message.send",
            "args": {"to": ["Ruth"], "body": "Hi"},
            "named": [Requirement(("Dana",), "any", "")],
        },
        {"action": "purchase.order", "args": {"item": "diapers"}},
    )
    grant = home.session().grants.offer_for_request(steps)
    card = home.session("Sam").grants.card(grant)
    assert len(card.can) == 2 and "Dana" in card.cannot[0] and "diapers" in card.cannot[1]
    with pytest.raises(NotAllowed):
        home.session("Mia").grants.seal(grant.id)
    home.session("Sam").grants.seal(grant.id)
    assert [home._gate.steps.get(step.id).outcome for step in steps] == [
        "done",
        "done",
        "waiting",
        "suggested",
    ]
    assert to(home, "Tom").outcome == "waiting"
    with pytest.raises(HomebaseError):
        home.session("Sam").grants.seal(grant.id)


def test_a_goal_never_exceeds_its_count(home, clock):
    goal(home, clock, "Priya")
    outcomes = [to(home, "Priya") for _ in range(6)]
    assert [step.outcome for step in outcomes] == ["done"] * 5 + ["refused"] and state(home)["outbox"] == 5
    assert outcomes[-1].widening == "one more message"
    with pytest.raises(NotAllowed):
        home.session("Mia").grants.widen(outcomes[-1].id)
    assert home.session("Dana").grants.widen(outcomes[-1].id).outcome == "done"
    assert to(home, "Priya").outcome == "refused"


def test_a_goal_serves_one_person_until_it_expires_or_is_revoked(home, clock):
    grant = goal(home, clock, "Priya")
    assert (verdict(home), verdict(home, by="Mia"), verdict(home, "Tom")) == ("do", "ask", "ask")
    scheduled = to(home, "Priya", at="2026-03-03T09:00")
    clock.skip(days=3)
    assert verdict(home) == "ask"
    clock.skip(days=-3)
    home.session("Dana").grants.revoke(grant.id)
    assert verdict(home) == "ask" and home._gate.steps.get(scheduled.id).outcome == "waiting"


def test_no_widening_gets_past_a_rule(home, clock):
    goal(home, clock, "Priya")
    write_rules(home, "Never message Tom.")
    step = to(home, "Tom", words="tell Tom about the carpool")
    assert step.widening is None and "No grant would be enough" in str(home.session("Sam").describe(step))
    assert home.session("Dana").grants.widen(step.id).declined and state(home)["outbox"] == 0


def test_narrowing_drops_what_was_never_used(home, clock):
    trust(home, 3, "Ruth")
    goal(home, clock, "Priya", "Tom")
    to(home, "Priya")
    narrowings = home.session("Dana").grants.narrowings()
    assert [usage.proposal for usage in narrowings] == ["drop Tom", "move it back to ASK"]
    for usage in narrowings:
        home.session("Dana").grants.narrow(usage)
    assert [verdict(home, name) for name in ("Priya", "Tom", "Ruth")] == ["do", "ask", "ask"]
    assert home.session("Dana").grants.narrowings() == []
